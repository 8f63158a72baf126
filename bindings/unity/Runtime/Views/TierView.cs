using System;
using System.Collections.Generic;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Aether
{
    /// <summary>The renderer of one avatar's full or simplified mesh.</summary>
    internal sealed class TierView : IDisposable
    {
        private static readonly int Kept = Shader.PropertyToID("_Kept");

        private readonly AetherTier tier;
        private readonly AetherMeshData source;
        private readonly List<int> shapes;
        private readonly Renderer renderer;
        private readonly SkinnedMeshRenderer skinned;
        private readonly AetherSkinnedVertex[] vertices;
        private readonly ComputeSkinner.Output computed;
        private readonly MaterialPropertyBlock block = new MaterialPropertyBlock();
        private readonly (int First, int Count)[] drawn;
        private Mesh mesh;
        private bool ownsMesh, wasFading;

        public TierView(AetherAvatarAsset asset, AetherTier tier, GameObject own, Transform[] joints, AetherWorldBehaviour world)
        {
            (this.tier, source, shapes, mesh) = (tier, asset.Data.Tiers[(int)tier], asset.Shapes[(int)tier], asset.Meshes[(int)tier]);
            drawn = Array.ConvertAll(source.Submeshes, submesh => ((int)submesh.FirstIndex, (int)submesh.ThirdPersonCount));
            if (asset.Output == AetherOutput.Bones)
            {
                renderer = skinned = own.AddComponent<SkinnedMeshRenderer>();
                (skinned.sharedMesh, skinned.bones, skinned.rootBone) = (mesh, joints, own.transform);
                skinned.quality = SkinQuality.Bone4;
            }
            else
            {
                OwnMesh();
                own.AddComponent<MeshFilter>().sharedMesh = mesh;
                renderer = own.AddComponent<MeshRenderer>();
                if (asset.Output == AetherOutput.Compute) computed = world.Skinner.Add(mesh, asset.GetGpuMesh(tier), tier);
                else vertices = new AetherSkinnedVertex[source.Vertices.Length];
            }
            uint last = (uint)asset.Materials.Length - 1;
            renderer.sharedMaterials = Array.ConvertAll(source.Submeshes, submesh => asset.Materials[Math.Min(submesh.Material, last)]);
            renderer.enabled = false;
        }

        /// <summary>Gives whether it shows. The finer of two tiers keeps the low part of a dither, and the coarser the rest.</summary>
        public bool Fade(in AetherAvatarState state, AetherMaterialValue[] values)
        {
            float weight = state.Posed == 0 ? 0 : state.GetWeight(tier);
            renderer.enabled = weight > 0;
            if (computed != null) computed.Avatar = default;
            if (weight == 0) return false;
            if (weight == 1 && !wasFading && values.Length == 0) return true;
            wasFading = weight < 1;
            bool isCoarser = state.Tier < tier || state.PreviousTier < tier;
            for (int submesh = 0; submesh < drawn.Length; submesh++)
            {
                block.Clear();
                block.SetVector(Kept, isCoarser ? new Vector4(1 - weight, 1, 0, 0) : new Vector4(0, weight, 0, 0));
                foreach (AetherMaterialValue value in values)
                    if (value.Material == source.Submeshes[submesh].Material) MaterialBuilder.Set(block, value);
                renderer.SetPropertyBlock(block, submesh);
            }
            return true;
        }

        public void SetDrawn(byte[] shown, bool firstPerson)
        {
            for (int submesh = 0; submesh < drawn.Length; submesh++)
            {
                var indices = source.GetDrawn(submesh, shown, firstPerson);
                if (indices == drawn[submesh]) continue;
                OwnMesh();
                MeshBuilder.SetDrawn(mesh, source, submesh, drawn[submesh] = indices);
                computed?.Refetch(mesh);
            }
            // A wearer's own bones move again just before rendering.
            if (skinned != null) skinned.forceMatrixRecalculationPerRender = firstPerson;
        }

        public void Deform(AetherSnapshot snapshot, AetherAvatarId avatar, in AetherAvatarState state, float[] weights)
        {
            var bounds = new Bounds();
            bounds.SetMinMax(state.BoundsMin.ToVector(), state.BoundsMax.ToVector());
            renderer.localBounds = bounds;
            for (int shape = 0; shape < shapes.Count; shape++) skinned.SetBlendShapeWeight(shape, 100 * weights[shapes[shape]]);
            if (computed != null) computed.Avatar = avatar;
            if (vertices == null) return;
            snapshot.Skin(avatar, tier, vertices);
            mesh.SetVertexBufferData(vertices, 0, 0, vertices.Length, 0, MeshBuilder.Unchecked);
        }

        public void Dispose()
        {
            computed?.Dispose();
            if (ownsMesh) Object.Destroy(mesh);
        }

        // Avatars share the asset's mesh until one of them has to change it.
        private void OwnMesh()
        {
            if (ownsMesh) return;
            (mesh, ownsMesh) = (Object.Instantiate(mesh), true);
            if (skinned != null) skinned.sharedMesh = mesh;
        }
    }
}
