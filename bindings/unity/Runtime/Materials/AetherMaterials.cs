using System;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;

namespace Aether
{
    /// <summary>The package's MToon, PBR and unlit materials. Their shaders are resources, so that no build leaves them out.</summary>
    public sealed class AetherMaterials : IAetherMaterials
    {
        internal const int ConstantVectors = AetherNative.MaterialConstantsSize / 16;
        internal static readonly int Kept = Shader.PropertyToID("_Kept");
        internal static readonly Vector2 AllPixels = new Vector2(0, 1);

        // Only this variant has a discard, which would cost opaque pixels their early depth test.
        private const string CutoutKeyword = "AETHER_CUTOUT";
        private const string MtoonKeyword = "AETHER_MTOON";
        private static readonly int[] ConstantIds = Enumerable.Range(0, ConstantVectors).Select(index => Shader.PropertyToID("_Constants" + index)).ToArray();
        // By AetherSlot.
        private static readonly int[] TextureIds = Array.ConvertAll(new[]
        {
            "_BASE_COLOR", "_METALLIC_ROUGHNESS", "_NORMAL", "_OCCLUSION", "_EMISSIVE", "_SHADE",
            "_SHADING_SHIFT", "_MATCAP", "_RIM", "_OUTLINE_WIDTH", "_UV_ANIMATION_MASK",
        }, Shader.PropertyToID);

        /// <summary>What the files that are loaded from now on use.</summary>
        public static IAetherMaterials Current { get; set; } = new AetherMaterials();

        public Material Create(in AetherMaterialSource source)
        {
            AetherDrawFlags flags = source.Draw.Permutation;
            bool Has(AetherDrawFlags flag) => (flags & flag) != 0;
            bool blends = Has(AetherDrawFlags.Blend);
            CullMode culled = Has(AetherDrawFlags.CullBack) ? CullMode.Back : Has(AetherDrawFlags.CullFront) ? CullMode.Front : CullMode.Off;

            var material = new Material(Resources.Load<Shader>("Aether/Avatar")) { renderQueue = source.Draw.Queue };
            // A float holds 24 bits exactly, so the permutation goes in two halves.
            material.SetVector("_Permutation", new Vector4((uint)flags & ushort.MaxValue, (uint)flags >> 16, 0, 0));
            material.SetFloat("_Cull", (float)culled);
            material.SetFloat("_SrcBlend", (float)(blends ? BlendMode.SrcAlpha : BlendMode.One));
            material.SetFloat("_DstBlend", (float)(blends ? BlendMode.OneMinusSrcAlpha : BlendMode.Zero));
            material.SetFloat("_ZWrite", Has(AetherDrawFlags.DepthWrite) ? 1 : 0);
            material.SetOverrideTag("RenderType", blends ? "Transparent" : Has(AetherDrawFlags.Mask) ? "TransparentCutout" : "Opaque");
            // Blended layers such as a blush lie on a surface that casts the shadow already.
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
            copy.SetVector(Kept, state.Kept);
            AetherDrawFlags flags = state.Draw.Permutation;
            bool hasClearShadow = (flags & AetherDrawFlags.Blend) != 0 && (flags & AetherDrawFlags.DepthWrite) != 0;
            if ((flags & AetherDrawFlags.Mask) != 0 || hasClearShadow || state.Kept != AllPixels) copy.EnableKeyword(CutoutKeyword);
            else copy.DisableKeyword(CutoutKeyword);
        }

        /// <summary>
        /// A lit material of one linear colour, for scenery that a script builds: a primitive's own is missing from a URP build.
        /// </summary>
        public static Material CreateMatte(Color color)
        {
            // Where AetherMaterialConstants has its base colour, and its metallic and roughness.
            const int BaseColor = 0, Metallic = 6;
            var material = new Material(Resources.Load<Shader>("Aether/Avatar"));
            material.SetVector(ConstantIds[BaseColor], color);
            material.SetVector(ConstantIds[Metallic], new Vector4(0, 1, 0, 0));
            return material;
        }

        /// <summary>For billboards, or with no atlas, dots.</summary>
        internal static Material CreateDistant(Texture2D atlas)
        {
            var material = new Material(Resources.Load<Shader>("Aether/Distant")) { mainTexture = atlas };
            material.SetFloat("_Round", atlas == null ? 1 : 0);
            return material;
        }
    }
}
