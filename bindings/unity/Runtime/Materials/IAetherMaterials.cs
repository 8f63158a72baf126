using System;
using UnityEngine;

namespace Aether
{
    /// <summary>
    /// Creates a file's materials, and applies expressions and fades to them. Both methods are called on the main
    /// thread.
    /// </summary>
    public interface IAetherMaterials
    {
        /// <summary>
        /// Returns a new material, which the asset then owns. Return null to skip the draw, such as an outline.
        /// </summary>
        Material Create(in AetherMaterialSource source);

        /// <summary>
        /// Applies a state to one avatar's copy of a material from <see cref="Create"/>. It is called only in frames in
        /// which the state changes.
        /// </summary>
        void Apply(Material copy, in AetherMaterialState state);
    }

    /// <summary>What is needed to create the material for one surface or outline of a model.</summary>
    public readonly ref struct AetherMaterialSource
    {
        public AetherModel Model { get; }
        /// <summary>
        /// The draw call. Its <c>Material</c> is an index into the model's <c>GetMaterials</c>, or one past the end for
        /// glTF's default material.
        /// </summary>
        public AetherDrawCall Draw { get; }
        /// <summary>The 32 vectors of <c>AetherMaterialConstants</c> in shade.hlsl.</summary>
        public ReadOnlySpan<Vector4> Constants { get; }
        /// <summary>
        /// The texture for each <see cref="AetherSlot"/>, or null where there is none. The top row is first, so sample
        /// at 1 - V.
        /// </summary>
        public Texture2D[] Textures { get; }

        internal AetherMaterialSource(AetherModel model, AetherDrawCall draw, ReadOnlySpan<Vector4> constants,
            Texture2D[] textures)
        {
            Model = model;
            Draw = draw;
            Constants = constants;
            Textures = textures;
        }
    }

    /// <summary>The effect of expressions and of a fade between tiers on one draw of one avatar.</summary>
    public readonly ref struct AetherMaterialState
    {
        public AetherDrawCall Draw { get; }
        /// <summary>
        /// The constants as in <see cref="AetherMaterialSource"/>, with the avatar's expressions applied.
        /// </summary>
        public ReadOnlySpan<Vector4> Constants { get; }
        /// <summary>
        /// The properties that expressions drive, with linear colours. These are for the whole model, so use only those
        /// of the draw's material.
        /// </summary>
        public ReadOnlySpan<AetherMaterialValue> Values { get; }
        /// <summary>
        /// The dither range of a fade: draw only the pixels whose dither value, from 0 to 1, lies from x to y. It is
        /// (0, 1) when there is no fade.
        /// </summary>
        public Vector2 Kept { get; }

        internal AetherMaterialState(AetherDrawCall draw, ReadOnlySpan<Vector4> constants,
            ReadOnlySpan<AetherMaterialValue> values, Vector2 kept)
        {
            Draw = draw;
            Constants = constants;
            Values = values;
            Kept = kept;
        }
    }
}
