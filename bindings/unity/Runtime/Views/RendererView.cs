using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;
using Object = UnityEngine.Object;

namespace Aether
{
    /// <summary>A tier in a renderer of its own, which Unity skins from bones, or the library on the CPU.</summary>
    internal sealed class RendererView : IMeshView
    {
        private readonly TierData source;
        private readonly bool isHeadless;
        private readonly Renderer renderer;
        // If Unity skins it.
        private readonly SkinnedMeshRenderer skinned;
        private readonly List<int> shapes;
        private readonly float[] shapeWeights;
        // If the library does.
        private readonly AetherSkinnedVertex[] vertices;
        private readonly (int First, int Count)[] ranges;
        private Mesh mesh;
        private bool ownsMesh, hasMaterials;

        /// <summary>With no joints, the library skins it.</summary>
        public RendererView(AetherAvatarAsset asset, TierData source, GameObject holder, Transform[] joints, bool isHeadless)
        {
            this.source = source;
            this.isHeadless = isHeadless;
            ranges = new (int, int)[source.Draws.Length];
            for (int draw = 0; draw < ranges.Length; draw++) ranges[draw] = source.GetRange(draw, isHeadless: false);
            if (joints != null)
            {
                mesh = asset.Meshes[(int)source.Tier];
                shapes = asset.Shapes[(int)source.Tier];
                shapeWeights = new float[shapes.Count];
                renderer = skinned = holder.AddComponent<SkinnedMeshRenderer>();
                skinned.sharedMesh = mesh;
                skinned.bones = joints;
                skinned.rootBone = holder.transform;
                skinned.quality = SkinQuality.Bone4;
            }
            else
            {
                mesh = MeshBuilder.Create(source, null);
                ownsMesh = true;
                vertices = new AetherSkinnedVertex[source.VertexCount];
                holder.AddComponent<MeshFilter>().sharedMesh = mesh;
                renderer = holder.AddComponent<MeshRenderer>();
            }
            renderer.enabled = false;
            if (isHeadless) renderer.shadowCastingMode = ShadowCastingMode.Off;
        }

        /// <summary>For a wearer, whose bones move again just before rendering, and whose two renderers take turns.</summary>
        public void ShowToCamera(bool wantsHeadless)
        {
            if (skinned != null) skinned.forceMatrixRecalculationPerRender = true;
            if (isHeadless) renderer.forceRenderingOff = !wantsHeadless;
            else renderer.shadowCastingMode = wantsHeadless ? ShadowCastingMode.ShadowsOnly : ShadowCastingMode.On;
        }

        public void Show(in MeshFrame frame, Material[] materials, bool areMaterialsNew)
        {
            renderer.enabled = true;
            renderer.localBounds = frame.Bounds;
            if (areMaterialsNew || !hasMaterials) renderer.sharedMaterials = materials;
            hasMaterials = true;
            for (int draw = 0; draw < ranges.Length; draw++)
            {
                var range = source.GetRange(draw, isHeadless);
                if (frame.ShownMeshes[source.Draws[draw].Mesh] == 0 || materials[draw] == null) range.Count = 0;
                if (range == ranges[draw]) continue;
                OwnMesh();
                MeshBuilder.SetRange(mesh, draw, ranges[draw] = range);
            }
            if (vertices == null)
            {
                SetShapes(frame.MorphWeights);
                return;
            }
            frame.Snapshot.Skin(frame.Avatar, source.Tier, vertices);
            mesh.SetVertexBufferData(vertices, 0, 0, vertices.Length, MeshBuilder.SkinnedStream, MeshBuilder.Unchecked);
        }

        public void Hide() => renderer.enabled = false;

        public void Dispose()
        {
            if (renderer != null) renderer.enabled = false;
            if (renderer != null) Object.Destroy(renderer.gameObject);
            if (ownsMesh) Object.Destroy(mesh);
        }

        private void SetShapes(float[] morphWeights)
        {
            for (int shape = 0; shape < shapeWeights.Length; shape++)
            {
                float weight = morphWeights[shapes[shape]];
                if (weight != shapeWeights[shape]) skinned.SetBlendShapeWeight(shape, 100 * weight);
                shapeWeights[shape] = weight;
            }
        }

        // Avatars share the asset's mesh until one of them has to change it.
        private void OwnMesh()
        {
            if (ownsMesh) return;
            skinned.sharedMesh = mesh = Object.Instantiate(mesh);
            ownsMesh = true;
            Array.Fill(shapeWeights, float.NaN);
        }
    }
}
