using System;
using System.Runtime.InteropServices;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Aether
{
    /// <summary>
    /// One avatar's materials for the draws of a tier. Each is the asset's shared material, or a copy while an
    /// expression or a fade changes it. A property block would avoid the copy, but would take the renderer out of the
    /// SRP Batcher.
    /// </summary>
    internal sealed class TierMaterials : IDisposable
    {
        private readonly AssetMaterials source;
        private readonly AetherDrawCall[] draws;
        private readonly Material[] shared, copies;
        // The constants and the dither range of the last update.
        private readonly byte[] lastConstants;
        private Vector2 lastDitherRange = AetherMaterials.AllPixels;

        /// <summary>The material to use for each draw, or null if the draw is skipped.</summary>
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

        /// <summary>
        /// Applies a frame's expressions and dither range. Returns whether any entry of <see cref="Current"/> became
        /// another object.
        /// </summary>
        public bool Update(byte[] constants, AetherMaterialValue[] values, Vector2 ditherRange)
        {
            bool isSameFade = ditherRange == lastDitherRange;
            if (isSameFade && (values.Length == 0 || constants.AsSpan().SequenceEqual(lastConstants))) return false;
            bool hasSwapped = false;
            for (int index = 0; index < draws.Length; index++)
            {
                Span<byte> drawConstants = AssetMaterials.Slice(constants, draws[index]);
                bool isUnchanged =
                    isSameFade && drawConstants.SequenceEqual(AssetMaterials.Slice(lastConstants, draws[index]));
                if (isUnchanged || shared[index] == null) continue;
                Material material = shared[index];
                bool needsCopy = ditherRange != AetherMaterials.AllPixels ||
                    !drawConstants.SequenceEqual(AssetMaterials.Slice(source.Constants, draws[index]));
                if (needsCopy)
                {
                    copies[index] ??= new Material(shared[index]);
                    material = copies[index];
                    Span<Vector4> vectors = MemoryMarshal.Cast<byte, Vector4>(drawConstants);
                    source.Apply(material, new AetherMaterialState(draws[index], vectors, values, ditherRange));
                }
                hasSwapped |= Current[index] != material;
                Current[index] = material;
            }
            constants.CopyTo(lastConstants, 0);
            lastDitherRange = ditherRange;
            return hasSwapped;
        }

        public void Dispose()
        {
            foreach (Material copy in copies)
                if (copy != null) Object.Destroy(copy);
        }
    }
}
