using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Aether
{
    /// <summary>
    /// The bind-pose meshes that the skinning shader reads, for every asset in the crowd. They are in one growing
    /// buffer, so that avatars of different models can share a dispatch.
    /// </summary>
    internal sealed class SourceMeshes : IDisposable
    {
        private readonly Dictionary<AetherAvatarAsset, Entry> entries = new Dictionary<AetherAvatarAsset, Entry>();
        private readonly int maxWords;
        private RangePool wordPool = new RangePool(0);

        private sealed class Entry
        {
            public int FirstWord, ReferenceCount;
        }

        public GraphicsBuffer Buffer { get; private set; }

        public SourceMeshes(long maxBytes) => maxWords = (int)(maxBytes / sizeof(uint));

        /// <summary>
        /// Returns the byte offset of a tier's mesh in <see cref="Buffer"/>. Offsets change when the buffer grows.
        /// </summary>
        public ulong GetOffset(AetherAvatarAsset asset, int tier)
        {
            // An asset has at most two tiers, and the second follows the first.
            int wordsBefore = tier == 0 ? 0 : asset.Tiers[0].Mesh.GpuMesh.Length;
            return sizeof(uint) * (ulong)(entries[asset].FirstWord + wordsBefore);
        }

        /// <summary>
        /// Adds a reference to an asset, and uploads its meshes on the first. Returns false if the buffer would be
        /// larger than the device can bind.
        /// </summary>
        public bool TryAdd(AetherAvatarAsset asset)
        {
            if (!entries.ContainsKey(asset))
            {
                if (!wordPool.HasRoom(CountWords(asset)) && !TryGrow(CountWords(asset))) return false;
                var entry = new Entry();
                entries[asset] = entry;
                Upload(asset, entry);
            }
            entries[asset].ReferenceCount++;
            return true;
        }

        public void Remove(AetherAvatarAsset asset)
        {
            entries[asset].ReferenceCount--;
            if (entries[asset].ReferenceCount > 0) return;
            wordPool.Free(entries[asset].FirstWord, CountWords(asset));
            entries.Remove(asset);
        }

        public void Dispose() => Buffer?.Dispose();

        private static int CountWords(AetherAvatarAsset asset) => asset.Tiers.Sum(tier => tier.Mesh.GpuMesh.Length);

        private bool TryGrow(int extraWords)
        {
            long needed = extraWords + entries.Keys.Sum(asset => (long)CountWords(asset));
            if (needed > maxWords) return false;
            Buffer?.Dispose();
            wordPool = new RangePool((int)Math.Min(2 * needed, maxWords));
            Buffer = SkinningShader.CreateBuffer(wordPool.Capacity);
            foreach (KeyValuePair<AetherAvatarAsset, Entry> pair in entries) Upload(pair.Key, pair.Value);
            return true;
        }

        private void Upload(AetherAvatarAsset asset, Entry entry)
        {
            entry.FirstWord = wordPool.Allocate(CountWords(asset));
            for (int tier = 0; tier < asset.Tiers.Length; tier++)
            {
                uint[] mesh = asset.Tiers[tier].Mesh.GpuMesh;
                Buffer.SetData(mesh, 0, (int)(GetOffset(asset, tier) / sizeof(uint)), mesh.Length);
            }
        }
    }
}
