using System;
using UnityEngine;

namespace Aether
{
    /// <summary>One avatar's room in a page of the crowd, for all its tiers.</summary>
    internal sealed class CrowdSlot : IDisposable
    {
        private readonly ComputeCrowd crowd;
        private readonly MeshExtent start;

        public AetherAvatarAsset Asset { get; }
        public CrowdPage Page { get; }
        /// <summary>By the asset's tier.</summary>
        public CrowdView[] Views { get; }
        /// <summary>The GPU could not take it, so its owner must give it up and skin on the CPU.</summary>
        public bool HasFailed { get; set; }

        public CrowdSlot(ComputeCrowd crowd, CrowdPage page, AetherAvatarAsset asset, Transform root)
        {
            this.crowd = crowd;
            Asset = asset;
            Page = page;
            Views = new CrowdView[asset.Tiers.Length];
            MeshExtent next = start = page.Take(MeshExtent.Of(asset));
            for (int tier = 0; tier < Views.Length; tier++)
            {
                Views[tier] = new CrowdView(page, asset.Tiers[tier], next, root);
                next += new MeshExtent(asset.Tiers[tier]);
            }
        }

        public void Dispose()
        {
            Page.Return(start, MeshExtent.Of(Asset));
            crowd.Remove(this);
        }
    }
}
