// An avatar material's properties, and its surface at a pixel.

// The SRP Batcher needs every property here, and allows no array. The constants are an AetherMaterialConstants.
CBUFFER_START(UnityPerMaterial)
    float4 _Constants0, _Constants1, _Constants2, _Constants3, _Constants4, _Constants5, _Constants6, _Constants7,
        _Constants8, _Constants9, _Constants10, _Constants11, _Constants12, _Constants13, _Constants14, _Constants15,
        _Constants16, _Constants17, _Constants18, _Constants19, _Constants20, _Constants21, _Constants22, _Constants23,
        _Constants24, _Constants25, _Constants26, _Constants27, _Constants28, _Constants29, _Constants30, _Constants31;
    // The draw's permutation, as its low and its high 16 bits.
    float4 _Permutation;
    // The range of the dither that is drawn.
    float4 _Kept;
    float _Cull, _SrcBlend, _DstBlend, _ZWrite;
CBUFFER_END

// By AETHER_SLOT_.
Texture2D _Slot0;
Texture2D _Slot1;
Texture2D _Slot2;
Texture2D _Slot3;
Texture2D _Slot4;
Texture2D _Slot5;
Texture2D _Slot6;
Texture2D _Slot7;
Texture2D _Slot8;
Texture2D _Slot9;
Texture2D _Slot10;
SamplerState sampler_Slot0, sampler_Slot1, sampler_Slot2, sampler_Slot3, sampler_Slot4, sampler_Slot5,
    sampler_Slot6, sampler_Slot7, sampler_Slot8, sampler_Slot9, sampler_Slot10;

uint get_permutation()
{
    uint flags = ((uint)_Permutation.x | (uint)_Permutation.y << 16) & ~AETHER_DRAW_MTOON;
    // As a constant, it leaves the other kind of shading out of the variant.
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

// Each reads slot `number` into `texel`, if the draw has a texture there.
#define SLOT_UV(number, uvs) aether_texture_uv(material, number, uvs.xy, uvs.zw)
#define SAMPLE_AT(texel, number, uv) \
    if (aether_has_texture(permutation, number)) texel = _Slot##number.Sample(sampler_Slot##number, uv)
#define SAMPLE(texel, number, uvs) SAMPLE_AT(texel, number, SLOT_UV(number, uvs))
#define SAMPLE_LARGEST_MIP(texel, number, uvs) \
    if (aether_has_texture(permutation, number)) texel = _Slot##number.SampleLevel(sampler_Slot##number, SLOT_UV(number, uvs), 0)

float4 animate(AetherMaterialConstants material, float4 uvs, float4 mask)
{
    return float4(aether_animate_uv(material, uvs.xy, mask, _Time.y), aether_animate_uv(material, uvs.zw, mask, _Time.y));
}

// What an outline adds to a vertex, and zero for any other draw.
float3 get_outline_offset(float3 world, float3 normal, float4 uvs)
{
    uint permutation = get_permutation();
    if (!aether_is_outline(permutation)) return 0;
    AetherMaterialConstants material = get_material();
    float4 mask = 1, width = 1;
    SAMPLE_LARGEST_MIP(mask, 10, uvs);
    float4 animated = animate(material, uvs, mask);
    SAMPLE_LARGEST_MIP(width, 9, animated);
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

// It discards a pixel that the mask or a fade leaves out.
AetherSurface get_surface(Varyings own, AetherView view, bool is_front_face)
{
    uint permutation = get_permutation();
    AetherMaterialConstants material = get_material();
    float4 uvs = own.uvs, mask = 1, normal_texel = 1;
    SAMPLE(mask, 10, uvs);
    if (aether_has(permutation, AETHER_DRAW_UV_ANIMATION)) uvs = animate(material, uvs, mask);
    SAMPLE(normal_texel, 2, uvs);
    float3 normal = aether_normal(material, permutation, own.normal, own.tangent, normal_texel, is_front_face);

    AetherTexels texels = aether_no_texels();
    SAMPLE(texels.base_color, 0, uvs);
    SAMPLE(texels.emissive, 4, uvs);
#ifdef AETHER_MTOON
    SAMPLE(texels.shade, 5, uvs);
    SAMPLE(texels.shading_shift, 6, uvs);
    SAMPLE_AT(texels.matcap, 7, aether_matcap_uv(material, normal, view));
    SAMPLE(texels.rim, 8, uvs);
#else
    SAMPLE(texels.metallic_roughness, 1, uvs);
    SAMPLE(texels.occlusion, 3, uvs);
#endif
    texels.base_color.rgb = aether_decode(texels.base_color.rgb);
    texels.emissive.rgb = aether_decode(texels.emissive.rgb);
    texels.shade.rgb = aether_decode(texels.shade.rgb);
    texels.matcap.rgb = aether_decode(texels.matcap.rgb);
    texels.rim.rgb = aether_decode(texels.rim.rgb);

    AetherSurface surface = aether_surface(material, permutation, texels, own.color, normal, view);
#ifdef AETHER_CUTOUT
    bool is_kept = aether_fade_keeps(own.pos.xy, _Kept.y, false) && aether_fade_keeps(own.pos.xy, 1 - _Kept.x, true);
    if (surface.is_hole || !is_kept) discard;
#endif
    return surface;
}
