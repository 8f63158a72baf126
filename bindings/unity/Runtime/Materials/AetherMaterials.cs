using System;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;

namespace Aether
{
    /// <summary>
    /// The package's MToon, PBR and unlit materials. Their shaders are resources, so that no build leaves them out.
    /// </summary>
    public sealed class AetherMaterials : IAetherMaterials
    {
        // The number of float4 properties, of 16 bytes each, that hold a material's constants.
        internal const int ConstantVectors = AetherNative.MaterialConstantsSize / 16;
        internal static readonly int KeptId = Shader.PropertyToID("_Kept");
        // The dither range that discards nothing. See AetherMaterialState.Kept.
        internal static readonly Vector2 AllPixels = new Vector2(0, 1);

        // Only this shader variant can discard pixels, since a discard would cost opaque materials their early depth
        // test.
        private const string CutoutKeyword = "AETHER_CUTOUT";
        private const string MtoonKeyword = "AETHER_MTOON";
        private static readonly int[] ConstantIds =
            Enumerable.Range(0, ConstantVectors).Select(index => Shader.PropertyToID("_Constants" + index)).ToArray();
        // The shader's texture properties, indexed by AetherSlot.
        private static readonly int[] TextureIds = Array.ConvertAll(new[]
        {
            "_BASE_COLOR", "_METALLIC_ROUGHNESS", "_NORMAL", "_OCCLUSION", "_EMISSIVE", "_SHADE",
            "_SHADING_SHIFT", "_MATCAP", "_RIM", "_OUTLINE_WIDTH", "_UV_ANIMATION_MASK",
        }, Shader.PropertyToID);

        /// <summary>The material factory for the files that are loaded from now on.</summary>
        public static IAetherMaterials Current { get; set; } = new AetherMaterials();

        public Material Create(in AetherMaterialSource source)
        {
            AetherDrawFlags flags = source.Draw.Permutation;
            bool Has(AetherDrawFlags flag) => (flags & flag) != 0;
            bool isBlended = Has(AetherDrawFlags.Blend);
            CullMode cullMode = CullMode.Off;
            if (Has(AetherDrawFlags.CullBack)) cullMode = CullMode.Back;
            else if (Has(AetherDrawFlags.CullFront)) cullMode = CullMode.Front;
            string renderType = "Opaque";
            if (isBlended) renderType = "Transparent";
            else if (Has(AetherDrawFlags.Mask)) renderType = "TransparentCutout";

            var material = new Material(Resources.Load<Shader>("Aether/Avatar")) { renderQueue = source.Draw.Queue };
            // A float holds only 24 bits exactly, so the 32 bits of flags go in two halves.
            material.SetVector("_Permutation", new Vector4((uint)flags & ushort.MaxValue, (uint)flags >> 16, 0, 0));
            material.SetFloat("_Cull", (float)cullMode);
            material.SetFloat("_SrcBlend", (float)(isBlended ? BlendMode.SrcAlpha : BlendMode.One));
            material.SetFloat("_DstBlend", (float)(isBlended ? BlendMode.OneMinusSrcAlpha : BlendMode.Zero));
            material.SetFloat("_ZWrite", Has(AetherDrawFlags.DepthWrite) ? 1 : 0);
            material.SetOverrideTag("RenderType", renderType);
            // A layer that writes no depth, such as a blush, lies on a surface that casts the shadow already.
            material.SetShaderPassEnabled("ShadowCaster", Has(AetherDrawFlags.DepthWrite));
            if (Has(AetherDrawFlags.Mtoon)) material.EnableKeyword(MtoonKeyword);
            for (int slot = 0; slot < TextureIds.Length; slot++)
                if (source.Textures[slot] != null) material.SetTexture(TextureIds[slot], source.Textures[slot]);
            Apply(material, new AetherMaterialState(source.Draw, source.Constants, default, AllPixels));
            return material;
        }

        public void Apply(Material copy, in AetherMaterialState state)
        {
            // Colours are set as vectors, since they are linear already.
            Span<Vector4> constants = state.Constants.Writable();
            for (int index = 0; index < ConstantVectors; index++) copy.SetVector(ConstantIds[index], constants[index]);
            copy.SetVector(KeptId, state.Kept);
            AetherDrawFlags flags = state.Draw.Permutation;
            bool isMasked = (flags & AetherDrawFlags.Mask) != 0;
            // A blended draw that writes depth casts a shadow, from which its transparent pixels are discarded.
            bool hasCutoutShadow = (flags & AetherDrawFlags.Blend) != 0 && (flags & AetherDrawFlags.DepthWrite) != 0;
            bool isFading = state.Kept != AllPixels;
            if (isMasked || hasCutoutShadow || isFading) copy.EnableKeyword(CutoutKeyword);
            else copy.DisableKeyword(CutoutKeyword);
        }

        /// <summary>
        /// Creates a lit material of one linear colour, for scenery that a script builds. The default material of
        /// Unity's primitives is missing from a URP build.
        /// </summary>
        public static Material CreateMatte(Color color)
        {
            // The indices of two vectors in AetherMaterialConstants. The second has metallic in x and roughness in y.
            const int BaseColor = 0, MetallicRoughness = 6;
            var material = new Material(Resources.Load<Shader>("Aether/Avatar"));
            material.SetVector(ConstantIds[BaseColor], color);
            material.SetVector(ConstantIds[MetallicRoughness], new Vector4(0, 1, 0, 0));
            return material;
        }

        /// <summary>Creates the material for a model's billboards, or with a null atlas, for dots.</summary>
        internal static Material CreateDistant(Texture2D atlas)
        {
            var material = new Material(Resources.Load<Shader>("Aether/Distant")) { mainTexture = atlas };
            material.SetFloat("_Round", atlas == null ? 1 : 0);
            return material;
        }
    }
}
