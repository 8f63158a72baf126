// The stages of Avatar.shader. A pipeline's file comes before this.
#include "Material.hlsl"

Varyings vertex_stage(Attributes v)
{
    Varyings result = (Varyings)0;
    UNITY_SETUP_INSTANCE_ID(v);
    UNITY_TRANSFER_INSTANCE_ID(v, result);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(result);
    result.color = v.color;
    result.uvs = float4(v.uv, v.second_uv);
    result.normal = aether_normal_to_world(v.normal);
    result.tangent = float4(aether_direction_to_world(v.tangent.xyz), v.tangent.w * unity_WorldTransformParams.w);
    result.world = aether_to_world(v.vertex.xyz);
#ifdef AETHER_SHADOW_CASTER
    // An outline casts no shadow, which would darken the surface inside it.
    bool is_outline = aether_is_outline(get_permutation());
    result.pos = is_outline ? float4(0, 0, 0, 1) : aether_to_shadow_clip(result.world, result.normal);
#else
    float3 offset = get_outline_offset(result.world, result.normal, result.uvs);
    result.world += offset;
    result.pos = aether_to_clip(result.world);
    // The built-in pipeline's shadow coordinates start from this.
    v.vertex.xyz = aether_to_object(result.world);
    AETHER_TRANSFER_SHADOW(result);
#ifdef AETHER_MOTION
#if UNITY_VERSION < 60000000
    // The pass is tested against the camera's depth, and this bias keeps gaps out of it.
#if UNITY_REVERSED_Z
    result.pos.z -= unity_MotionVectorsParams.z * result.pos.w;
#else
    result.pos.z += unity_MotionVectorsParams.z * result.pos.w;
#endif
#endif
    // Unity gives a skinned mesh's last positions if x is 1.
    float3 before = unity_MotionVectorsParams.x == 1 ? v.previous_vertex : aether_to_object(result.world - offset);
    result.clip_now = mul(_NonJitteredViewProjMatrix, float4(result.world, 1));
    result.clip_before = mul(_PrevViewProjMatrix, mul(UNITY_PREV_MATRIX_M, float4(before, 1)) + float4(offset, 0));
#endif
#endif
    return result;
}

AetherSurface begin_pixel(Varyings input, bool is_front_face)
{
    UNITY_SETUP_INSTANCE_ID(input);
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
    return get_surface(input, get_view(input.world), is_front_face);
}

float4 depth_stage(Varyings input, bool is_front_face : SV_IsFrontFace) : SV_Target
{
    begin_pixel(input, is_front_face);
    return input.pos.z;
}

float4 normal_stage(Varyings input, bool is_front_face : SV_IsFrontFace) : SV_Target
{
    // As one expression, this is an internal error of FXC.
    AetherSurface surface = begin_pixel(input, is_front_face);
    return aether_encode_normal(surface.normal);
}

#ifdef AETHER_MOTION
float4 motion_stage(Varyings input, bool is_front_face : SV_IsFrontFace) : SV_Target
{
    begin_pixel(input, is_front_face);
    float2 motion = (input.clip_now.xy / input.clip_now.w - input.clip_before.xy / input.clip_before.w) / 2;
#if UNITY_UV_STARTS_AT_TOP
    motion.y = -motion.y;
#endif
    // y is 0 for a renderer that is forced to have no motion.
    return float4(unity_MotionVectorsParams.y == 0 ? float2(0, 0) : motion, 0, 0);
}
#endif

#ifdef AETHER_LIT
float4 lit_stage(Varyings input, bool is_front_face : SV_IsFrontFace) : SV_Target
{
    AetherSurface surface = begin_pixel(input, is_front_face);
    AetherView view = get_view(input.world);
    AetherLight light = aether_main_light(input);
    float3 lit = aether_direct(surface, view, light);
    float3 incoming = light.color * light.visibility;
#ifdef AETHER_ADDS
    // The base pass has drawn all that does not depend on this light.
    float4 color = aether_finish(surface, lit, incoming);
    color.rgb -= aether_finish(surface, 0, 0).rgb;
#else
    AetherEnvironment environment;
    environment.diffuse = aether_ambient(surface.normal);
    environment.mean = (aether_ambient(float3(0, 1, 0)) + aether_ambient(float3(0, -1, 0))) / 2;
    environment.reflected = aether_reflection(input, reflect(-view.to_eye, surface.normal), surface.roughness);
    lit += aether_indirect(surface, view, environment);
    incoming += aether_mtoon_ambient(surface, environment);
    aether_add_lights(input, surface, view, lit, incoming);
    float4 color = aether_finish(surface, lit, incoming);
#endif
    return float4(aether_fog(input, aether_encode(color.rgb)), color.a);
}
#endif
