using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;
using Object = UnityEngine.Object;

namespace Aether
{
    /// <summary>
    /// Hides a driven humanoid's head from one camera at a time. Each skinned mesh that the head moves gets a twin, in which the
    /// head's bones are one of no size. That needs no readable mesh. For the wearer, the twin is drawn and the original casts the shadow.
    /// </summary>
    internal sealed class HeadlessAnimator : IDisposable
    {
        // Not zero, which would leave normals undefined.
        private const float CollapsedScale = 1e-4f;

        private readonly GameObject collapsed = new GameObject("Aether collapsed head");
        private readonly List<Part> parts = new List<Part>();
        private readonly List<Material> materials = new List<Material>(), twinMaterials = new List<Material>();
        private bool isHeadless;

        private sealed class Part
        {
            public Renderer Original;
            /// <summary>Null for a rigid part of the head, such as a hat.</summary>
            public SkinnedMeshRenderer Twin;
            /// <summary>What the host had set, while the head is hidden.</summary>
            public ShadowCastingMode Shadows;
            public bool WasOff;
        }

        public HeadlessAnimator(Animator animator, Transform head)
        {
            foreach (Renderer renderer in animator.GetComponentsInChildren<Renderer>(includeInactive: true))
            {
                Transform[] bones = renderer is SkinnedMeshRenderer skinned ? skinned.bones : Array.Empty<Transform>();
                bool IsInHead(Transform bone) => bone != null && bone.IsChildOf(head);
                if (Array.Exists(bones, IsInHead))
                {
                    Transform[] twinBones = Array.ConvertAll(bones, bone => IsInHead(bone) ? collapsed.transform : bone);
                    parts.Add(new Part { Original = renderer, Twin = CreateTwin((SkinnedMeshRenderer)renderer, twinBones) });
                }
                else if (IsInHead(renderer.transform))
                {
                    parts.Add(new Part { Original = renderer });
                }
            }
            collapsed.transform.SetParent(head, false);
            collapsed.transform.localScale = Vector3.one * CollapsedScale;
        }

        /// <summary>Gives the twins what the host may have changed in the originals.</summary>
        public void Follow()
        {
            foreach (Part part in parts)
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
            foreach (Part part in parts)
            {
                if (part.Original == null) continue;
                if (isHeadless) Hide(part);
                else Restore(part);
            }
        }

        public void Dispose()
        {
            SetHeadless(false);
            foreach (Part part in parts)
                if (part.Twin != null) Object.Destroy(part.Twin.gameObject);
            Object.Destroy(collapsed);
        }

        private static void Hide(Part part)
        {
            part.Shadows = part.Original.shadowCastingMode;
            part.WasOff = part.Original.forceRenderingOff;
            if (part.Shadows == ShadowCastingMode.Off) part.Original.forceRenderingOff = true;
            else part.Original.shadowCastingMode = ShadowCastingMode.ShadowsOnly;
            if (part.Twin != null) part.Twin.forceRenderingOff = part.WasOff || part.Shadows == ShadowCastingMode.ShadowsOnly;
        }

        private static void Restore(Part part)
        {
            part.Original.shadowCastingMode = part.Shadows;
            part.Original.forceRenderingOff = part.WasOff;
            if (part.Twin != null) part.Twin.forceRenderingOff = true;
        }

        private static SkinnedMeshRenderer CreateTwin(SkinnedMeshRenderer original, Transform[] bones)
        {
            var holder = new GameObject(original.name + ", first person") { layer = original.gameObject.layer };
            holder.transform.SetParent(original.transform, false);
            var twin = holder.AddComponent<SkinnedMeshRenderer>();
            twin.sharedMesh = original.sharedMesh;
            twin.bones = bones;
            twin.rootBone = original.rootBone;
            twin.quality = original.quality;
            twin.shadowCastingMode = ShadowCastingMode.Off;
            twin.forceRenderingOff = true;
            // A wearer's own bones move again just before rendering.
            twin.forceMatrixRecalculationPerRender = original.forceMatrixRecalculationPerRender = true;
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
