using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;
using Object = UnityEngine.Object;

namespace Aether
{
    /// <summary>
    /// Draws one tier of one avatar with a renderer. Either Unity skins it from bones, or the library does on the CPU.
    /// </summary>
    internal sealed class RendererView : IMeshView
    {
        private readonly TierData source;
        private readonly bool isHeadless;
        private readonly Renderer renderer;
        // These three are null unless Unity skins the mesh.
        private readonly SkinnedMeshRenderer skinned;
        private readonly List<int> morphOfShape;
        private readonly float[] shapeWeights;
        // Null unless the library skins the mesh.
        private readonly AetherSkinnedVertex[] vertices;
        // The index range that each of the mesh's submeshes has now.
        private readonly (int First, int Count)[] ranges;
        private Mesh mesh;
        private bool ownsMesh, hasMaterials;

        /// <summary>
        /// Adds a renderer to <c>rendererObject</c>. If <c>joints</c> is null, the library does the skinning.
        /// </summary>
        public RendererView(AetherAvatarAsset asset, TierData source, GameObject rendererObject, Transform[] joints,
            bool isHeadless)
        {
            this.source = source;
            this.isHeadless = isHeadless;
            ranges = new (int, int)[source.Draws.Length];
            for (int draw = 0; draw < ranges.Length; draw++) ranges[draw] = source.GetRange(draw, isHeadless: false);
            if (joints != null)
            {
                mesh = asset.Meshes[(int)source.Tier];
                morphOfShape = asset.Shapes[(int)source.Tier];
                shapeWeights = new float[morphOfShape.Count];
                skinned = rendererObject.AddComponent<SkinnedMeshRenderer>();
                renderer = skinned;
                skinned.sharedMesh = mesh;
                skinned.bones = joints;
                skinned.rootBone = rendererObject.transform;
                skinned.quality = SkinQuality.Bone4;
            }
            else
            {
                mesh = MeshBuilder.Create(source, null);
                ownsMesh = true;
                vertices = new AetherSkinnedVertex[source.VertexCount];
                rendererObject.AddComponent<MeshFilter>().sharedMesh = mesh;
                renderer = rendererObject.AddComponent<MeshRenderer>();
            }
            renderer.enabled = false;
            if (isHeadless) renderer.shadowCastingMode = ShadowCastingMode.Off;
        }

        /// <summary>
        /// Switches between a first-person avatar's two renderers for the next camera. If that wants no head, the
        /// headless renderer is drawn, and the other only casts the shadow.
        /// </summary>
        public void SelectForCamera(bool wantsHeadless)
        {
            // A first-person avatar's bones move again just before rendering.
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
                CopyMeshIfShared();
                ranges[draw] = range;
                MeshBuilder.SetRange(mesh, draw, range);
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
            if (renderer != null)
            {
                // Destroy takes effect only at the end of the frame.
                renderer.enabled = false;
                Object.Destroy(renderer.gameObject);
            }
            if (ownsMesh) Object.Destroy(mesh);
        }

        private void SetShapes(float[] morphWeights)
        {
            for (int shape = 0; shape < shapeWeights.Length; shape++)
            {
                float weight = morphWeights[morphOfShape[shape]];
                if (weight != shapeWeights[shape])
                    skinned.SetBlendShapeWeight(shape, MeshBuilder.FullShapeWeight * weight);
                shapeWeights[shape] = weight;
            }
        }

        // Copy on write: avatars share the asset's mesh until one of them has to change its submeshes.
        private void CopyMeshIfShared()
        {
            if (ownsMesh) return;
            mesh = Object.Instantiate(mesh);
            skinned.sharedMesh = mesh;
            ownsMesh = true;
            // NaN equals no weight, so every blend shape is set again on the new mesh.
            Array.Fill(shapeWeights, float.NaN);
        }
    }
}
