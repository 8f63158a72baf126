using System;
using System.Runtime.InteropServices;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Aether
{
    /// <summary>
    /// One avatar's material for each draw of a tier. It is the shared one, or a copy while an expression or a fade changes it.
    /// A property block would do the same, but it takes a renderer out of the SRP Batcher.
    /// </summary>
    internal sealed class TierMaterials : IDisposable
    {
        private readonly AssetMaterials source;
        private readonly AetherDrawCall[] draws;
        private readonly Material[] shared, copies;
        // What the copies were last given.
        private readonly byte[] lastConstants;
        private Vector2 lastKept = AetherMaterials.AllPixels;

        /// <summary>Null for a draw that is left out.</summary>
        public Material[] Current { get; }

        public TierMaterials(AssetMaterials source, AetherDrawCall[] draws)
        {
            this.source = source;
            this.draws = draws;
            shared = Array.ConvertAll(draws, draw => source.Find(draw));
            copies = new Material[draws.Length];
            Current = (Material[])shared.Clone();
            lastConstants = (byte[])source.Constants.Clone();
        }

        /// <summary>Gives whether <see cref="Current"/> has other materials than before.</summary>
        public bool Update(byte[] constants, AetherMaterialValue[] values, Vector2 kept)
        {
            bool isSameFade = kept == lastKept;
            if (isSameFade && (values.Length == 0 || constants.AsSpan().SequenceEqual(lastConstants))) return false;
            bool hasSwapped = false;
            for (int index = 0; index < draws.Length; index++)
            {
                Span<byte> wanted = AssetMaterials.Slice(constants, draws[index]);
                bool isUnchanged = isSameFade && wanted.SequenceEqual(AssetMaterials.Slice(lastConstants, draws[index]));
                if (isUnchanged || shared[index] == null) continue;
                Material material = shared[index];
                if (kept != AetherMaterials.AllPixels || !wanted.SequenceEqual(AssetMaterials.Slice(source.Constants, draws[index])))
                {
                    material = copies[index] ??= new Material(shared[index]);
                    source.Apply(material, new AetherMaterialState(draws[index], MemoryMarshal.Cast<byte, Vector4>(wanted), values, kept));
                }
                hasSwapped |= Current[index] != material;
                Current[index] = material;
            }
            constants.CopyTo(lastConstants, 0);
            lastKept = kept;
            return hasSwapped;
        }

        public void Dispose()
        {
            foreach (Material copy in copies)
                if (copy != null) Object.Destroy(copy);
        }
    }
}
