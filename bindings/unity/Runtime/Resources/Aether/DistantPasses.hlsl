// The vertex and fragment stages of Distant.shader. Include Universal.hlsl or BuiltIn.hlsl before this file.

CBUFFER_START(UnityPerMaterial)
    float _Round;
CBUFFER_END
Texture2D _MainTex;
SamplerState sampler_MainTex;

Varyings vertex_stage(Attributes v)
{
    Varyings result = (Varyings)0;
    UNITY_SETUP_INSTANCE_ID(v);
    UNITY_TRANSFER_INSTANCE_ID(v, result);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(result);
    result.color = v.color;
    result.uvs.xy = v.uv;
    result.world = aether_to_world(v.vertex.xyz);
    result.pos = aether_to_clip(result.world);
    return result;
}

// Returns the pixel's unlit colour. It discards a pixel outside the billboard's silhouette or the dot's disc, and one
// that a fade leaves out.
float4 begin_pixel(Varyings input)
{
    UNITY_SETUP_INSTANCE_ID(input);
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
    float4 texel = _MainTex.Sample(sampler_MainTex, input.uvs.xy);
    bool is_outside = texel.a < 0.5 || _Round * dot(input.uvs.xy, input.uvs.xy) > 1;
    // Alpha is the quad's weight in a fade. It is negative for a billboard that shares the fade with a dot.
    bool is_coarser = input.color.a >= 0;
    if (is_outside || !aether_fade_keeps(input.pos.xy, abs(input.color.a), is_coarser)) discard;
    return float4(aether_decode(texel.rgb) * input.color.rgb, 1);
}

float4 depth_stage(Varyings input) : SV_Target
{
    begin_pixel(input);
    return input.pos.z;
}

float4 normal_stage(Varyings input) : SV_Target
{
    begin_pixel(input);
    return aether_encode_normal(float3(0, 1, 0));
}

#ifdef AETHER_LIT
float4 lit_stage(Varyings input) : SV_Target
{
    float4 texel = begin_pixel(input);
    AetherEnvironment environment = (AetherEnvironment)0;
    environment.mean = (aether_ambient(float3(0, 1, 0)) + aether_ambient(float3(0, -1, 0))) / 2;
    float3 color = aether_shade_billboard(texel, aether_main_light(input), environment).rgb;
    return float4(aether_fog(input, aether_encode(color)), 1);
}
#endif
