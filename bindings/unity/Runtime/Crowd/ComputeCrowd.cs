using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Aether
{
    /// <summary>
    /// Skins and draws a world's <see cref="AetherOutput.Compute"/> avatars. Each avatar has a <see cref="CrowdSlot"/>
    /// in a <see cref="CrowdPage"/>, a large mesh that many avatars share, and one compute dispatch skins a whole page.
    /// </summary>
    internal sealed class ComputeCrowd : IDisposable
    {
        /// <summary>
        /// The first page has room for this many avatars of its first avatar's size. Each later page has twice the
        /// vertices of all earlier pages together.
        /// </summary>
        private const int FirstPageAvatars = 8;
        /// <summary>
        /// Factors of extra room for indices and submeshes, since other models have more of them per vertex.
        /// </summary>
        private const float IndexSlack = 1.25f, SubmeshSlack = 4;
        private const long MaxBindingBytes = 1 << 30;

        private readonly SkinningShader shader = new SkinningShader();
        private readonly List<CrowdPage> pages = new List<CrowdPage>();
        private readonly List<CrowdSlot> slots = new List<CrowdSlot>();
        private readonly AetherPlan plan = new AetherPlan();
        private readonly SourceMeshes sources;
        // Null if the GPU failed the self-test.
        private readonly AetherSkinner skinner;
        private readonly int maxPageVertices;
        private AetherGpuTarget[] targets = { };
        private CrowdSlot[] slotOfTarget = { };
        private ulong lastPageId;

        public ComputeCrowd()
        {
            // Unity cannot bind a buffer from an offset. The library plans no offset for a buffer that fits in one
            // binding.
            long maxBytes = Math.Min(SystemInfo.maxGraphicsBufferSize, MaxBindingBytes);
            maxPageVertices = (int)(maxBytes / CrowdPage.VertexSize);
            sources = new SourceMeshes(maxBytes);
            if (!shader.PassesSelfTest(out string reason))
            {
                Debug.LogWarning($"Aether skins on the CPU, because this GPU failed the self-test: {reason}");
                return;
            }
            var config = AetherSkinnerConfig.Default;
            config.MaxBindingBytes = (uint)maxBytes;
            config.SkipFailedTargets = 1;
            skinner = AetherSkinner.Create(config);
        }

        /// <summary>Gives an avatar a slot. Returns null if the avatar must be skinned on the CPU.</summary>
        public CrowdSlot TryAdd(AetherAvatarAsset asset, Transform root)
        {
            MeshExtent size = MeshExtent.Of(asset);
            if (skinner == null || size.Indices == 0 || size.Vertices > maxPageVertices) return null;
            if (!sources.TryAdd(asset)) return null;
            CrowdPage page = pages.Find(candidate => candidate.HasRoom(size)) ?? AddPage(size);
            var slot = new CrowdSlot(this, page, asset, root);
            slots.Add(slot);
            // During a fade, both of an avatar's mesh tiers are skinned.
            int maxTargets = 2 * slots.Count;
            if (targets.Length < maxTargets)
            {
                targets = new AetherGpuTarget[2 * maxTargets];
                slotOfTarget = new CrowdSlot[targets.Length];
            }
            return slot;
        }

        public void Remove(CrowdSlot slot)
        {
            slots.Remove(slot);
            sources.Remove(slot.Asset);
            if (!slot.Page.IsUnused) return;
            pages.Remove(slot.Page);
            slot.Page.Dispose();
        }

        /// <summary>Skins the avatar <c>only</c>, or every avatar if that is the default id.</summary>
        public void Skin(AetherSnapshot snapshot, AetherAvatarId only)
        {
            int count = ListTargets(only);
            if (count == 0) return;
            skinner.Plan(snapshot, targets.AsSpan(0, count), plan);
            foreach (AetherGpuFailure failure in skinner.GetFailures())
            {
                Debug.LogWarning($"An avatar is skinned on the CPU, because {failure.Message}");
                slotOfTarget[failure.Target].HasFailed = true;
            }
            int dispatchIndex = 0;
            foreach (AetherGpuDispatch dispatch in plan.Dispatches.Writable())
            {
                CrowdPage page = FindPage(dispatch.Output.Buffer);
                shader.Dispatch(dispatchIndex, dispatch, plan.Data, sources.Buffer, page.SkinnedVertices);
                dispatchIndex++;
            }
        }

        public void Draw()
        {
            foreach (CrowdSlot slot in slots)
                foreach (CrowdView view in slot.Views)
                    if (view.IsShown && !slot.HasFailed) view.Draw();
        }

        /// <summary>The caller must have disposed of every slot, which has disposed of every page.</summary>
        public void Dispose()
        {
            skinner?.Dispose();
            sources.Dispose();
            shader.Dispose();
        }

        /// <summary>Writes a target for each shown tier to <c>targets</c>, and returns their number.</summary>
        private int ListTargets(AetherAvatarId only)
        {
            int count = 0;
            foreach (CrowdSlot slot in slots)
                for (int tier = 0; tier < slot.Views.Length; tier++)
                {
                    CrowdView view = slot.Views[tier];
                    if (!view.IsShown || (only.Id != 0 && !only.Equals(view.Avatar))) continue;
                    slotOfTarget[count] = slot;
                    targets[count++] = view.GetTarget(sources.GetOffset(slot.Asset, tier));
                }
            return count;
        }

        private CrowdPage AddPage(MeshExtent size)
        {
            long existingVertices = pages.Sum(page => (long)page.VertexCapacity);
            float wantedAvatars = Math.Max(FirstPageAvatars, 2f * existingVertices / size.Vertices);
            int avatars = Math.Min((int)Math.Ceiling(wantedAvatars), maxPageVertices / size.Vertices);
            int indices = (int)Math.Min(IndexSlack * avatars * size.Indices, MaxBindingBytes / sizeof(uint));
            int submeshes = (int)(SubmeshSlack * avatars * size.Submeshes);
            lastPageId++;
            var newPage = new CrowdPage(lastPageId, new MeshExtent(avatars * size.Vertices, indices, submeshes));
            pages.Add(newPage);
            return newPage;
        }

        private CrowdPage FindPage(ulong id)
        {
            foreach (CrowdPage page in pages)
                if (page.Id == id) return page;
            throw new InvalidOperationException("A plan names a page that is gone.");
        }
    }
}
