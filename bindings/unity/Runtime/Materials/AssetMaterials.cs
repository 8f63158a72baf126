using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using UnityEngine;

namespace Aether
{
    /// <summary>The materials that all wearers of a file share: one for each surface, and one for each outline.</summary>
    internal sealed class AssetMaterials
    {
        private const AetherDrawFlags Outline = AetherDrawFlags.WorldOutline | AetherDrawFlags.ScreenOutline;

        private readonly IAetherMaterials factory;
        private readonly Dictionary<(uint, AetherDrawFlags), Material> made = new Dictionary<(uint, AetherDrawFlags), Material>();
        private readonly AetherModel model;
        private readonly Material[] originalSurfaces;

        /// <summary>By the model's material. The host may replace them.</summary>
        public Material[] Surfaces { get; }
        /// <summary>Every material's, with no expression.</summary>
        public byte[] Constants { get; }

        public AssetMaterials(AetherModel model, IAetherMaterials factory)
        {
            this.model = model;
            this.factory = factory;
            Constants = model.GetMaterialConstants();
            Surfaces = new Material[Constants.Length / AetherNative.MaterialConstantsSize];
            originalSurfaces = new Material[Surfaces.Length];
        }

        public static Span<byte> Slice(byte[] constants, in AetherDrawCall draw) =>
            constants.AsSpan((int)draw.Material * AetherNative.MaterialConstantsSize, AetherNative.MaterialConstantsSize);

        /// <summary>Gives the draw's material if that is new.</summary>
        public Material Add(AetherDrawCall draw, Texture2D[] uploads)
        {
            if (made.ContainsKey((draw.Material, draw.Permutation))) return null;
            Texture2D[] textures = Array.ConvertAll(draw.Uploads.ToArray(), upload => upload == AetherNative.None ? null : uploads[upload]);
            Span<Vector4> constants = MemoryMarshal.Cast<byte, Vector4>(Slice(Constants, draw));
            Material material = factory.Create(new AetherMaterialSource(model, draw, constants, textures));
            made[(draw.Material, draw.Permutation)] = material;
            if ((draw.Permutation & Outline) == 0) Surfaces[draw.Material] = originalSurfaces[draw.Material] = material;
            return material;
        }

        /// <summary>Null for a draw that is left out. A replaced material has no outline of ours.</summary>
        public Material Find(in AetherDrawCall draw)
        {
            if (!IsReplaced(draw)) return made[(draw.Material, draw.Permutation)];
            return (draw.Permutation & Outline) == 0 ? Surfaces[draw.Material] : null;
        }

        public void Apply(Material copy, in AetherMaterialState state)
        {
            if (IsReplaced(state.Draw)) ReplacedMaterial.Apply(copy, state);
            else factory.Apply(copy, state);
        }

        private bool IsReplaced(in AetherDrawCall draw) => Surfaces[draw.Material] != originalSurfaces[draw.Material];
    }
}
