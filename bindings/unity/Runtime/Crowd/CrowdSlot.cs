using System;
using UnityEngine;

namespace Aether
{
    /// <summary>
    /// The vertices, indices and submeshes that one avatar has in a page of the crowd, for all its tiers.
    /// </summary>
    internal sealed class CrowdSlot : IDisposable
    {
        private readonly ComputeCrowd crowd;
        private readonly MeshExtent start;

        public AetherAvatarAsset Asset { get; }
        public CrowdPage Page { get; }
        /// <summary>One view for each of the asset's tiers.</summary>
        public CrowdView[] Views { get; }
        /// <summary>
        /// Whether GPU skinning failed for this avatar. The owner must then dispose of the slot and skin on the CPU.
        /// </summary>
        public bool HasFailed { get; set; }

        public CrowdSlot(ComputeCrowd crowd, CrowdPage page, AetherAvatarAsset asset, Transform root)
        {
            this.crowd = crowd;
            Asset = asset;
            Page = page;
            Views = new CrowdView[asset.Tiers.Length];
            start = page.Allocate(MeshExtent.Of(asset));
            MeshExtent tierStart = start;
            for (int tier = 0; tier < Views.Length; tier++)
            {
                Views[tier] = new CrowdView(page, asset.Tiers[tier], tierStart, root);
                tierStart += new MeshExtent(asset.Tiers[tier]);
            }
        }

        public void Dispose()
        {
            Page.Free(start, MeshExtent.Of(Asset));
            crowd.Remove(this);
        }
    }
}
