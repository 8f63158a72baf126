// An avatar material's properties, and its surface at a pixel.

// The SRP Batcher needs every property in this buffer, and allows no array. _Constants0 to _Constants31 are the vectors
// of an AetherMaterialConstants.
CBUFFER_START(UnityPerMaterial)
    float4 _Constants0, _Constants1, _Constants2, _Constants3, _Constants4, _Constants5, _Constants6, _Constants7,
        _Constants8, _Constants9, _Constants10, _Constants11, _Constants12, _Constants13, _Constants14, _Constants15,
        _Constants16, _Constants17, _Constants18, _Constants19, _Constants20, _Constants21, _Constants22, _Constants23,
        _Constants24, _Constants25, _Constants26, _Constants27, _Constants28, _Constants29, _Constants30, _Constants31;
    // The draw's permutation, as its low and its high 16 bits.
    float4 _Permutation;
    // In a fade, only the pixels with x <= dither < y are drawn.
    float4 _Kept;
    float _Cull, _SrcBlend, _DstBlend, _ZWrite;
CBUFFER_END

// Each texture is named after its AETHER_SLOT_ constant, which the macros below rely on.
Texture2D _BASE_COLOR;
Texture2D _METALLIC_ROUGHNESS;
Texture2D _NORMAL;
Texture2D _OCCLUSION;
Texture2D _EMISSIVE;
Texture2D _SHADE;
Texture2D _SHADING_SHIFT;
Texture2D _MATCAP;
Texture2D _RIM;
Texture2D _OUTLINE_WIDTH;
Texture2D _UV_ANIMATION_MASK;
SamplerState sampler_BASE_COLOR, sampler_METALLIC_ROUGHNESS, sampler_NORMAL, sampler_OCCLUSION, sampler_EMISSIVE, sampler_SHADE,
    sampler_SHADING_SHIFT, sampler_MATCAP, sampler_RIM, sampler_OUTLINE_WIDTH, sampler_UV_ANIMATION_MASK;

uint get_permutation()
{
    uint flags = ((uint)_Permutation.x | (uint)_Permutation.y << 16) & ~AETHER_DRAW_MTOON;
    // Setting this bit from the keyword makes it a compile-time constant, so each variant has only one kind of shading.
#ifdef AETHER_MTOON
    flags |= AETHER_DRAW_MTOON;
#endif
    return flags;
}

AetherMaterialConstants get_material()
{
    AetherMaterialConstants material = {
        _Constants0, _Constants1, _Constants2, _Constants3, _Constants4, _Constants5, _Constants6, _Constants7,
        _Constants8, _Constants9, _Constants10, _Constants11, _Constants12, _Constants13, _Constants14, _Constants15,
        _Constants16, _Constants17, _Constants18, _Constants19, _Constants20, _Constants21, _Constants22, _Constants23,
        _Constants24, _Constants25, _Constants26, _Constants27, _Constants28, _Constants29, _Constants30, _Constants31
    };
    return material;
}

// The SAMPLE macros read a slot into `texel` if the draw has a texture there. They use the caller's `permutation` and
// `material`. The condition is uniform, so sampling inside the branch is safe.
#define IF_BOUND(slot) [branch] if (aether_has_texture(permutation, AETHER_SLOT_##slot))
#define SLOT_UV(slot, uvs) aether_texture_uv(material, AETHER_SLOT_##slot, uvs.xy, uvs.zw)
#define SAMPLE_AT(texel, slot, uv) IF_BOUND(slot) texel = _##slot.Sample(sampler_##slot, uv)
#define SAMPLE(texel, slot, uvs) SAMPLE_AT(texel, slot, SLOT_UV(slot, uvs))
#define SAMPLE_LARGEST_MIP(texel, slot, uvs) IF_BOUND(slot) texel = _##slot.SampleLevel(sampler_##slot, SLOT_UV(slot, uvs), 0)

// Applies MToon's UV animation to both UV sets.
float4 animate(AetherMaterialConstants material, float4 uvs, float4 mask)
{
    return float4(aether_animate_uv(material, uvs.xy, mask, _Time.y), aether_animate_uv(material, uvs.zw, mask, _Time.y));
}

// Returns the world-space offset of an outline's vertex, or zero for a draw that is no outline.
float3 get_outline_offset(float3 world, float3 normal, float4 uvs)
{
    uint permutation = get_permutation();
    if (!aether_is_outline(permutation)) return 0;
    AetherMaterialConstants material = get_material();
    float4 mask = 1, width = 1;
    SAMPLE_LARGEST_MIP(mask, UV_ANIMATION_MASK, uvs);
    float4 animated = animate(material, uvs, mask);
    SAMPLE_LARGEST_MIP(width, OUTLINE_WIDTH, animated);
    // The height of the view at this vertex's depth, in world units.
    float screen_height = 2 * aether_to_clip(world).w / abs(UNITY_MATRIX_P[1][1]);
    return aether_outline_offset(material, permutation, normal, width, screen_height);
}

// The world's up orients the matcap, so that highlights do not roll with a headset.
AetherView get_view(float3 world)
{
    AetherView view;
    view.to_eye = normalize(_WorldSpaceCameraPos - world);
    view.up = float3(0, 1, 0);
    return view;
}

// Samples the textures and returns the pixel's surface. It discards a pixel that the alpha mask or a fade leaves out.
AetherSurface get_surface(Varyings input, AetherView view, bool is_front_face)
{
    uint permutation = get_permutation();
    AetherMaterialConstants material = get_material();
    float4 uvs = input.uvs, mask = 1, normal_texel = 1;
    SAMPLE(mask, UV_ANIMATION_MASK, uvs);
    if (aether_has(permutation, AETHER_DRAW_UV_ANIMATION)) uvs = animate(material, uvs, mask);
    SAMPLE(normal_texel, NORMAL, uvs);
    float3 normal = aether_normal(material, permutation, input.normal, input.tangent, normal_texel, is_front_face);

    AetherTexels texels = aether_no_texels();
    SAMPLE(texels.base_color, BASE_COLOR, uvs);
    SAMPLE(texels.emissive, EMISSIVE, uvs);
#ifdef AETHER_MTOON
    SAMPLE(texels.shade, SHADE, uvs);
    SAMPLE(texels.shading_shift, SHADING_SHIFT, uvs);
    SAMPLE_AT(texels.matcap, MATCAP, aether_matcap_uv(material, normal, view));
    SAMPLE(texels.rim, RIM, uvs);
#else
    SAMPLE(texels.metallic_roughness, METALLIC_ROUGHNESS, uvs);
    SAMPLE(texels.occlusion, OCCLUSION, uvs);
#endif
    texels.base_color.rgb = aether_decode(texels.base_color.rgb);
    texels.emissive.rgb = aether_decode(texels.emissive.rgb);
    texels.shade.rgb = aether_decode(texels.shade.rgb);
    texels.matcap.rgb = aether_decode(texels.matcap.rgb);
    texels.rim.rgb = aether_decode(texels.rim.rgb);

    AetherSurface surface = aether_surface(material, permutation, texels, input.color, normal, view);
#ifdef AETHER_CUTOUT
    bool is_kept = aether_fade_keeps(input.pos.xy, _Kept.y, false) && aether_fade_keeps(input.pos.xy, 1 - _Kept.x, true);
    if (surface.is_hole || !is_kept) discard;
#ifdef AETHER_SHADOW_CASTER
    // The transparent part of a blended hair card casts no shadow.
    if (surface.alpha < 0.5) discard;
#endif
#endif
    return surface;
}
