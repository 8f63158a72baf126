// The built-in pipeline's transforms, lights and fog. Universal.hlsl defines the same functions for URP. A lit pass
// defines AETHER_LIT, and a ForwardAdd pass also defines AETHER_ADDS.
#include "UnityCG.cginc"
#ifdef AETHER_LIT
#include "UnityStandardUtils.cginc"
#include "UnityLightingCommon.cginc"
#include "UnityImageBasedLighting.cginc"
#include "AutoLight.cginc"
#define AETHER_SHADOW_COORDS UNITY_SHADOW_COORDS(7)
#define AETHER_TRANSFER_SHADOW(result) UNITY_TRANSFER_SHADOW(result, float2(0, 0))
#else
#define AETHER_SHADOW_COORDS
#define AETHER_TRANSFER_SHADOW(result)
#endif
#include "Varyings.hlsl"

float3 aether_to_world(float3 position) { return mul(unity_ObjectToWorld, float4(position, 1)).xyz; }
float3 aether_to_object(float3 position) { return mul(unity_WorldToObject, float4(position, 1)).xyz; }
float3 aether_direction_to_world(float3 direction) { return UnityObjectToWorldDir(direction); }
float3 aether_normal_to_world(float3 normal) { return UnityObjectToWorldNormal(normal); }
float4 aether_to_clip(float3 world) { return UnityWorldToClipPos(world); }

float4 aether_to_shadow_clip(float3 world, float3 normal)
{
    return UnityApplyLinearShadowBias(UnityClipSpaceShadowCasterPos(aether_to_object(world), UnityWorldToObjectDir(normal)));
}

float4 aether_encode_normal(float3 normal) { return float4(normal, 0); }

#ifdef AETHER_LIT
AetherLight aether_main_light(Varyings input)
{
    UNITY_LIGHT_ATTENUATION(attenuation, input, input.world);
    AetherLight light;
    light.to_light = normalize(UnityWorldSpaceLightDir(input.world) + float3(0, AETHER_EPSILON, 0));
    light.color = aether_decode(_LightColor0.rgb);
    light.visibility = 1;
#ifdef AETHER_ADDS
    // Unity gives falloff and shadow as one number. It scales the colour, so an additional light adds nothing in
    // shadow.
    light.color *= attenuation;
#else
    light.visibility = attenuation;
#endif
    return light;
}

// This is empty, since each additional light has a separate ForwardAdd pass.
void aether_add_lights(Varyings input, AetherSurface surface, AetherView view, inout float3 lit, inout float3 incoming) { }

float3 aether_ambient(float3 normal) { return aether_decode(max(0, ShadeSH9(float4(normal, 1)))); }

float3 aether_reflection(Varyings input, float3 direction, float roughness)
{
    Unity_GlossyEnvironmentData probe;
    probe.roughness = roughness;
    probe.reflUVW = direction;
    return aether_decode(Unity_GlossyEnvironment(UNITY_PASS_TEXCUBE(unity_SpecCube0), unity_SpecCube0_HDR, probe));
}

float3 aether_fog(Varyings input, float3 color)
{
#if defined(FOG_LINEAR) || defined(FOG_EXP) || defined(FOG_EXP2)
    UNITY_CALC_FOG_FACTOR_RAW(aether_view_depth(input.world));
#ifdef AETHER_ADDS
    return color * saturate(unityFogFactor);
#else
    return lerp(unity_FogColor.rgb, color, saturate(unityFogFactor));
#endif
#else
    return color;
#endif
}
#endif
