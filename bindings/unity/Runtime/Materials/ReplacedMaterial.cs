using UnityEngine;

namespace Aether
{
    /// <summary>
    /// Applies expressions and fades to a material that the host put in <see cref="AetherAvatarAsset.Materials"/>,
    /// through four vector properties that its shader may declare.
    /// </summary>
    internal static class ReplacedMaterial
    {
        private static readonly int BaseColor = Shader.PropertyToID("_LinearColor");
        private static readonly int Emissive = Shader.PropertyToID("_LinearEmissive");
        private static readonly int UvTransform = Shader.PropertyToID("_MainTex_ST");

        public static void Apply(Material copy, in AetherMaterialState state)
        {
            copy.SetVector(AetherMaterials.KeptId, state.Kept);
            foreach (AetherMaterialValue value in state.Values.Writable())
            {
                if (value.Material != state.Draw.Material) continue;
                if (value.Property == AetherProperty.BaseColor) copy.SetVector(BaseColor, value.Value.ToVector());
                if (value.Property == AetherProperty.Emissive) copy.SetVector(Emissive, value.Value.ToVector());
                if (value.Property == AetherProperty.UvTransform) copy.SetVector(UvTransform, value.Value.ToVector());
            }
        }
    }
}
