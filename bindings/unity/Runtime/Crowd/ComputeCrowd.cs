using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Aether
{
    /// <summary>Skins a world's <see cref="AetherOutput.Compute"/> avatars, with one dispatch for each page, and draws them.</summary>
    internal sealed class ComputeCrowd : IDisposable
    {
        /// <summary>The first page has room for so many like its first avatar, and each later one for twice all before it.</summary>
        private const int FirstPageAvatars = 8;
        /// <summary>A page has more indices and submeshes than that takes, since other models have other shares of them.</summary>
        private const float IndexSlack = 1.25f, SubmeshSlack = 4;
        private const long MaxBindingBytes = 1 << 30;

        private readonly SkinningShader shader = new SkinningShader();
        private readonly List<CrowdPage> pages = new List<CrowdPage>();
        private readonly List<CrowdSlot> slots = new List<CrowdSlot>();
        private readonly AetherPlan plan = new AetherPlan();
        private readonly SourceMeshes sources;
        // Null if the self-test failed.
        private readonly AetherSkinner skinner;
        private readonly int maxPageVertices;
        private AetherGpuTarget[] targets = { };
        private CrowdSlot[] slotOfTarget = { };
        private ulong lastPageId;

        public ComputeCrowd()
        {
            // Unity binds whole buffers, and within this size the library asks for no offset.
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

        /// <summary>Null if the avatar must be skinned on the CPU.</summary>
        public CrowdSlot TryAdd(AetherAvatarAsset asset, Transform root)
        {
            MeshExtent size = MeshExtent.Of(asset);
            if (skinner == null || size.Indices == 0 || size.Vertices > maxPageVertices || !sources.TryAdd(asset)) return null;
            var slot = new CrowdSlot(this, pages.Find(page => page.HasRoom(size)) ?? AddPage(size), asset, root);
            slots.Add(slot);
            if (targets.Length >= 2 * slots.Count) return slot;
            targets = new AetherGpuTarget[4 * slots.Count];
            slotOfTarget = new CrowdSlot[targets.Length];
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

        /// <summary>For one avatar, or with a null id, all.</summary>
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
            int index = 0;
            foreach (AetherGpuDispatch dispatch in plan.Dispatches.Writable())
                shader.Dispatch(index++, dispatch, plan.Data, sources.Buffer, FindPage(dispatch.Output.Buffer).SkinnedVertices);
        }

        public void Draw()
        {
            foreach (CrowdSlot slot in slots)
                foreach (CrowdView view in slot.Views)
                    if (view.IsShown && !slot.HasFailed) view.Draw();
        }

        /// <summary>Every slot has been given up by now, and so every page.</summary>
        public void Dispose()
        {
            skinner?.Dispose();
            sources.Dispose();
            shader.Dispose();
        }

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
            float wanted = Math.Max(FirstPageAvatars, 2f * pages.Sum(page => (long)page.VertexCapacity) / size.Vertices);
            int avatars = Math.Min((int)Math.Ceiling(wanted), maxPageVertices / size.Vertices);
            int indices = (int)Math.Min(IndexSlack * avatars * size.Indices, MaxBindingBytes / sizeof(uint));
            var capacity = new MeshExtent(avatars * size.Vertices, indices, (int)(SubmeshSlack * avatars * size.Submeshes));
            pages.Add(new CrowdPage(++lastPageId, capacity));
            return pages[pages.Count - 1];
        }

        private CrowdPage FindPage(ulong id)
        {
            foreach (CrowdPage page in pages)
                if (page.Id == id) return page;
            throw new InvalidOperationException("A plan names a page that is gone.");
        }
    }
}
