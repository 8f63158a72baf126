using System;
using UnityEngine;

namespace Aether
{
    /// <summary>Makes a file's materials, and shows its expressions and fades in them. Both calls come on the main thread.</summary>
    public interface IAetherMaterials
    {
        /// <summary>A new material, which the asset then owns. With null, such as for an outline, the draw is left out.</summary>
        Material Create(in AetherMaterialSource source);

        /// <summary>Writes a state into one avatar's own copy of such a material. It is called in frames in which that changes.</summary>
        void Apply(Material copy, in AetherMaterialState state);
    }

    /// <summary>One surface or outline of a model's material.</summary>
    public readonly ref struct AetherMaterialSource
    {
        public AetherModel Model { get; }
        /// <summary>Its <c>Material</c> is an index into the model's <c>GetMaterials</c>, or one past them for glTF's default.</summary>
        public AetherDrawCall Draw { get; }
        /// <summary>The 32 vectors of <c>AetherMaterialConstants</c> in shade.hlsl.</summary>
        public ReadOnlySpan<Vector4> Constants { get; }
        /// <summary>By <see cref="AetherSlot"/>, and null where there is none. Their first row is the top one, so sample at 1 - V.</summary>
        public Texture2D[] Textures { get; }

        internal AetherMaterialSource(AetherModel model, AetherDrawCall draw, ReadOnlySpan<Vector4> constants, Texture2D[] textures)
        {
            Model = model;
            Draw = draw;
            Constants = constants;
            Textures = textures;
        }
    }

    /// <summary>What expressions and a fade have done to one draw of one avatar.</summary>
    public readonly ref struct AetherMaterialState
    {
        public AetherDrawCall Draw { get; }
        /// <summary>As in <see cref="AetherMaterialSource"/>, with the expressions in them.</summary>
        public ReadOnlySpan<Vector4> Constants { get; }
        /// <summary>The same changes by property, in linear colours. They are the whole model's: take those of the draw's material.</summary>
        public ReadOnlySpan<AetherMaterialValue> Values { get; }
        /// <summary>Draw only the pixels whose dither, from 0 to 1, lies from x to y. Outside a fade that is all.</summary>
        public Vector2 Kept { get; }

        internal AetherMaterialState(AetherDrawCall draw, ReadOnlySpan<Vector4> constants, ReadOnlySpan<AetherMaterialValue> values, Vector2 kept)
        {
            Draw = draw;
            Constants = constants;
            Values = values;
            Kept = kept;
        }
    }
}
