using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Aether
{
    /// <summary>
    /// The meshes that the shader reads, for every asset that the crowd wears. They are in one buffer, which grows, so that different
    /// models share dispatches.
    /// </summary>
    internal sealed class SourceMeshes : IDisposable
    {
        private readonly Dictionary<AetherAvatarAsset, Entry> entries = new Dictionary<AetherAvatarAsset, Entry>();
        private readonly int maxWords;
        private RangePool words = new RangePool(0);

        private sealed class Entry
        {
            public int FirstWord, Wearers;
        }

        public GraphicsBuffer Buffer { get; private set; }

        public SourceMeshes(long maxBytes) => maxWords = (int)(maxBytes / sizeof(uint));

        /// <summary>In bytes. It changes when the buffer grows.</summary>
        public ulong GetOffset(AetherAvatarAsset asset, int tier) =>
            sizeof(uint) * (ulong)(entries[asset].FirstWord + (tier == 0 ? 0 : asset.Tiers[0].Mesh.GpuMesh.Length));

        /// <summary>Counts a wearer. False if the device can bind no more.</summary>
        public bool TryAdd(AetherAvatarAsset asset)
        {
            if (!entries.ContainsKey(asset))
            {
                if (!words.HasRoom(CountWords(asset)) && !TryGrow(CountWords(asset))) return false;
                Upload(asset, entries[asset] = new Entry());
            }
            entries[asset].Wearers++;
            return true;
        }

        public void Remove(AetherAvatarAsset asset)
        {
            if (--entries[asset].Wearers > 0) return;
            words.Return(entries[asset].FirstWord, CountWords(asset));
            entries.Remove(asset);
        }

        public void Dispose() => Buffer?.Dispose();

        private static int CountWords(AetherAvatarAsset asset) => asset.Tiers.Sum(tier => tier.Mesh.GpuMesh.Length);

        private bool TryGrow(int extraWords)
        {
            long needed = extraWords + entries.Keys.Sum(asset => (long)CountWords(asset));
            if (needed > maxWords) return false;
            Buffer?.Dispose();
            words = new RangePool((int)Math.Min(2 * needed, maxWords));
            Buffer = SkinningShader.CreateBuffer(words.Capacity);
            foreach (KeyValuePair<AetherAvatarAsset, Entry> pair in entries) Upload(pair.Key, pair.Value);
            return true;
        }

        private void Upload(AetherAvatarAsset asset, Entry entry)
        {
            entry.FirstWord = words.Take(CountWords(asset));
            for (int tier = 0; tier < asset.Tiers.Length; tier++)
            {
                uint[] mesh = asset.Tiers[tier].Mesh.GpuMesh;
                Buffer.SetData(mesh, 0, (int)(GetOffset(asset, tier) / sizeof(uint)), mesh.Length);
            }
        }
    }
}
