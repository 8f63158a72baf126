using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;
using Object = UnityEngine.Object;

namespace Aether
{
    /// <summary>
    /// Hides the head of an Animator's humanoid from one camera at a time. Each skinned mesh that the head moves gets a
    /// twin renderer, in which a transform of almost no size stands in for the head's bones. That needs no readable
    /// mesh. For the first-person camera, the twin is drawn, and the original only casts the shadow.
    /// </summary>
    internal sealed class HeadlessAnimator : IDisposable
    {
        // The scale is not zero, which would leave normals undefined.
        private const float CollapsedScale = 1e-4f;

        private readonly GameObject collapsedHead = new GameObject("Aether collapsed head");
        private readonly List<HeadRenderer> parts = new List<HeadRenderer>();
        private readonly List<Material> materials = new List<Material>(), twinMaterials = new List<Material>();
        private bool isHeadless;

        /// <summary>A renderer that draws some of the head.</summary>
        private sealed class HeadRenderer
        {
            public Renderer Original;
            /// <summary>Null for a rigid part of the head, such as a hat.</summary>
            public SkinnedMeshRenderer Twin;
            /// <summary>The original's settings, which are saved while the head is hidden.</summary>
            public ShadowCastingMode SavedShadowMode;
            public bool SavedForceRenderingOff;
        }

        public HeadlessAnimator(Animator animator, Transform head)
        {
            foreach (Renderer renderer in animator.GetComponentsInChildren<Renderer>(includeInactive: true))
            {
                Transform[] bones = renderer is SkinnedMeshRenderer skinned ? skinned.bones : Array.Empty<Transform>();
                bool IsInHead(Transform bone) => bone != null && bone.IsChildOf(head);
                if (Array.Exists(bones, IsInHead))
                {
                    Transform[] twinBones =
                        Array.ConvertAll(bones, bone => IsInHead(bone) ? collapsedHead.transform : bone);
                    parts.Add(new HeadRenderer { Original = renderer,
                        Twin = CreateTwin((SkinnedMeshRenderer)renderer, twinBones) });
                }
                else if (IsInHead(renderer.transform))
                {
                    parts.Add(new HeadRenderer { Original = renderer });
                }
            }
            collapsedHead.transform.SetParent(head, false);
            collapsedHead.transform.localScale = Vector3.one * CollapsedScale;
        }

        /// <summary>Copies to the twins what the host may have changed in the originals.</summary>
        public void CopyFromOriginals()
        {
            foreach (HeadRenderer part in parts)
            {
                if (part.Twin == null || part.Original == null) continue;
                var original = (SkinnedMeshRenderer)part.Original;
                part.Twin.enabled = original.enabled;
                part.Twin.localBounds = original.localBounds;
                for (int shape = 0; shape < original.sharedMesh.blendShapeCount; shape++)
                    part.Twin.SetBlendShapeWeight(shape, original.GetBlendShapeWeight(shape));
                original.GetSharedMaterials(materials);
                part.Twin.GetSharedMaterials(twinMaterials);
                if (!HaveSameItems(materials, twinMaterials)) part.Twin.sharedMaterials = materials.ToArray();
            }
        }

        public void SetHeadless(bool wantsHeadless)
        {
            if (wantsHeadless == isHeadless) return;
            isHeadless = wantsHeadless;
            foreach (HeadRenderer part in parts)
            {
                if (part.Original == null) continue;
                if (isHeadless) Hide(part);
                else Restore(part);
            }
        }

        public void Dispose()
        {
            SetHeadless(false);
            foreach (HeadRenderer part in parts)
                if (part.Twin != null) Object.Destroy(part.Twin.gameObject);
            Object.Destroy(collapsedHead);
        }

        private static void Hide(HeadRenderer part)
        {
            part.SavedShadowMode = part.Original.shadowCastingMode;
            part.SavedForceRenderingOff = part.Original.forceRenderingOff;
            if (part.SavedShadowMode == ShadowCastingMode.Off) part.Original.forceRenderingOff = true;
            else part.Original.shadowCastingMode = ShadowCastingMode.ShadowsOnly;
            bool wasInvisible = part.SavedForceRenderingOff || part.SavedShadowMode == ShadowCastingMode.ShadowsOnly;
            if (part.Twin != null) part.Twin.forceRenderingOff = wasInvisible;
        }

        private static void Restore(HeadRenderer part)
        {
            part.Original.shadowCastingMode = part.SavedShadowMode;
            part.Original.forceRenderingOff = part.SavedForceRenderingOff;
            if (part.Twin != null) part.Twin.forceRenderingOff = true;
        }

        private static SkinnedMeshRenderer CreateTwin(SkinnedMeshRenderer original, Transform[] bones)
        {
            var twinObject = new GameObject(original.name + ", first person") { layer = original.gameObject.layer };
            twinObject.transform.SetParent(original.transform, false);
            var twin = twinObject.AddComponent<SkinnedMeshRenderer>();
            twin.sharedMesh = original.sharedMesh;
            twin.bones = bones;
            twin.rootBone = original.rootBone;
            twin.quality = original.quality;
            twin.shadowCastingMode = ShadowCastingMode.Off;
            twin.forceRenderingOff = true;
            // A first-person avatar's bones move again just before rendering.
            original.forceMatrixRecalculationPerRender = true;
            twin.forceMatrixRecalculationPerRender = true;
            return twin;
        }

        private static bool HaveSameItems(List<Material> first, List<Material> second)
        {
            for (int index = 0; index < first.Count && index < second.Count; index++)
                if (first[index] != second[index]) return false;
            return first.Count == second.Count;
        }
    }
}
