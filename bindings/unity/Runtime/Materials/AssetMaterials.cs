using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using UnityEngine;

namespace Aether
{
    /// <summary>
    /// The materials that all avatars of one asset share: one for each surface, and one for each outline.
    /// </summary>
    internal sealed class AssetMaterials
    {
        private const AetherDrawFlags OutlineFlags = AetherDrawFlags.WorldOutline | AetherDrawFlags.ScreenOutline;

        private readonly IAetherMaterials factory;
        // Keyed by the model's material index and the draw's permutation.
        private readonly Dictionary<(uint, AetherDrawFlags), Material> createdMaterials =
            new Dictionary<(uint, AetherDrawFlags), Material>();
        private readonly AetherModel model;
        // What the factory put in Surfaces, to tell which of those the host has replaced.
        private readonly Material[] originalSurfaces;

        /// <summary>
        /// The surface material for each of the model's materials. The host may replace entries before any avatar uses
        /// the asset.
        /// </summary>
        public Material[] Surfaces { get; }
        /// <summary>The shader constants of every material, end to end, with no expression applied.</summary>
        public byte[] Constants { get; }

        public AssetMaterials(AetherModel model, IAetherMaterials factory)
        {
            this.model = model;
            this.factory = factory;
            Constants = model.GetMaterialConstants();
            Surfaces = new Material[Constants.Length / AetherNative.MaterialConstantsSize];
            originalSurfaces = new Material[Surfaces.Length];
        }

        /// <summary>Returns the part of <c>constants</c> that belongs to a draw's material.</summary>
        public static Span<byte> Slice(byte[] constants, in AetherDrawCall draw) =>
            constants.AsSpan((int)draw.Material * AetherNative.MaterialConstantsSize,
                AetherNative.MaterialConstantsSize);

        /// <summary>
        /// Creates and returns the material for a draw. Returns null if an earlier draw has created it.
        /// </summary>
        public Material Add(AetherDrawCall draw, Texture2D[] uploads)
        {
            if (createdMaterials.ContainsKey((draw.Material, draw.Permutation))) return null;
            Texture2D[] textures = Array.ConvertAll(draw.Uploads.ToArray(), upload =>
                upload == AetherNative.None ? null : uploads[upload]);
            Span<Vector4> constants = MemoryMarshal.Cast<byte, Vector4>(Slice(Constants, draw));
            Material material = factory.Create(new AetherMaterialSource(model, draw, constants, textures));
            createdMaterials[(draw.Material, draw.Permutation)] = material;
            if ((draw.Permutation & OutlineFlags) == 0)
            {
                Surfaces[draw.Material] = material;
                originalSurfaces[draw.Material] = material;
            }
            return material;
        }

        /// <summary>
        /// Returns a draw's material, or null if the draw is skipped, as the outline of a replaced material is.
        /// </summary>
        public Material Find(in AetherDrawCall draw)
        {
            if (!IsReplaced(draw)) return createdMaterials[(draw.Material, draw.Permutation)];
            return (draw.Permutation & OutlineFlags) == 0 ? Surfaces[draw.Material] : null;
        }

        /// <summary>Writes one avatar's material state into its private copy of a shared material.</summary>
        public void Apply(Material copy, in AetherMaterialState state)
        {
            if (IsReplaced(state.Draw)) ReplacedMaterial.Apply(copy, state);
            else factory.Apply(copy, state);
        }

        private bool IsReplaced(in AetherDrawCall draw) => Surfaces[draw.Material] != originalSurfaces[draw.Material];
    }
}
