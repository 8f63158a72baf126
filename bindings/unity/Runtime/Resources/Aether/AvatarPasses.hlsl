// The vertex and fragment stages of Avatar.shader. Include Universal.hlsl or BuiltIn.hlsl before this file.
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
    // An outline must cast no shadow, which would darken the surface inside it, so its triangles collapse to a point.
    bool is_outline = aether_is_outline(get_permutation());
    result.pos = is_outline ? float4(0, 0, 0, 1) : aether_to_shadow_clip(result.world, result.normal);
#else
    float3 outline_offset = get_outline_offset(result.world, result.normal, result.uvs);
    result.world += outline_offset;
    result.pos = aether_to_clip(result.world);
    // The built-in pipeline's macro computes shadow coordinates from v.vertex, so that needs the outline's offset too.
    v.vertex.xyz = aether_to_object(result.world);
    AETHER_TRANSFER_SHADOW(result);
#ifdef AETHER_MOTION
#if UNITY_VERSION < 60000000
    // This pass is depth-tested against the camera's depth buffer, and Unity's bias keeps it from failing in patches.
#if UNITY_REVERSED_Z
    result.pos.z -= unity_MotionVectorsParams.z * result.pos.w;
#else
    result.pos.z += unity_MotionVectorsParams.z * result.pos.w;
#endif
#endif
    // If x is 1, Unity supplies a skinned mesh's positions of the previous frame.
    float3 previous_position = unity_MotionVectorsParams.x == 1 ? v.previous_vertex : aether_to_object(result.world - outline_offset);
    result.clip_now = mul(_NonJitteredViewProjMatrix, float4(result.world, 1));
    result.clip_before = mul(_PrevViewProjMatrix, mul(UNITY_PREV_MATRIX_M, float4(previous_position, 1)) + float4(outline_offset, 0));
#endif
#endif
    return result;
}

// Sets up instancing and stereo, and returns the pixel's surface. It discards a masked or faded pixel, so even the
// stages that need no surface call it.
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
    // Keep these two statements apart: as one expression, they cause an internal error in FXC.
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
    // The base pass has drawn all that does not depend on this light, so subtract that part.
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
