// URP's transforms, lights and fog. BuiltIn.hlsl defines the same functions for the built-in pipeline. A lit pass
// defines AETHER_LIT.

// With _SHADOWS_SOFT always defined, each light's setting chooses its soft shadow quality at run time. URP's four
// keywords for that would multiply the variants.
#define _SHADOWS_SOFT 1
#ifdef _REFLECTION_PROBE_ATLAS
#define _REFLECTION_PROBE_BLENDING 1
#endif
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"
#define AETHER_SHADOW_COORDS
#define AETHER_TRANSFER_SHADOW(result)
#include "Varyings.hlsl"

// URP sets these for a shadow caster.
float3 _LightDirection, _LightPosition;

float3 aether_to_world(float3 position) { return TransformObjectToWorld(position); }
float3 aether_to_object(float3 position) { return TransformWorldToObject(position); }
float3 aether_direction_to_world(float3 direction) { return TransformObjectToWorldDir(direction); }
float3 aether_normal_to_world(float3 normal) { return TransformObjectToWorldNormal(normal); }
float4 aether_to_clip(float3 world) { return TransformWorldToHClip(world); }

float4 aether_to_shadow_clip(float3 world, float3 normal)
{
#ifdef _CASTING_PUNCTUAL_LIGHT_SHADOW
    float3 to_light = normalize(_LightPosition - world);
#else
    float3 to_light = _LightDirection;
#endif
    float4 position = TransformWorldToHClip(ApplyShadowBias(world, normal, to_light));
    // Clamp to the near plane, so that geometry in front of it still casts a shadow.
#if UNITY_REVERSED_Z
    position.z = min(position.z, UNITY_NEAR_CLIP_VALUE * position.w);
#else
    position.z = max(position.z, UNITY_NEAR_CLIP_VALUE * position.w);
#endif
    return position;
}

float4 aether_encode_normal(float3 normal)
{
#ifdef _GBUFFER_NORMALS_OCT
    return float4(PackFloat2To888(saturate(PackNormalOctQuadEncode(normal) * 0.5 + 0.5)), 0);
#else
    return float4(normal, 0);
#endif
}

#ifdef AETHER_LIT
AetherLight aether_light(Light source)
{
    AetherLight light;
    light.to_light = source.direction;
    light.color = aether_decode(source.color) * source.distanceAttenuation;
    light.visibility = source.shadowAttenuation;
    return light;
}

AetherLight aether_main_light(Varyings input)
{
#ifdef _MAIN_LIGHT_SHADOWS_SCREEN
    float4 shadow_coordinates = ComputeScreenPos(TransformWorldToHClip(input.world));
#else
    float4 shadow_coordinates = TransformWorldToShadowCoord(input.world);
#endif
    return aether_light(GetMainLight(shadow_coordinates, input.world, half4(1, 1, 1, 1)));
}

void aether_add_light(uint index, Varyings input, AetherSurface surface, AetherView view, inout float3 lit, inout float3 incoming)
{
    AetherLight light = aether_light(GetAdditionalLight(index, input.world, half4(1, 1, 1, 1)));
    // The shadow scales the colour, so an additional light adds nothing in shadow.
    light.color *= light.visibility;
    light.visibility = 1;
    lit += aether_direct(surface, view, light);
    incoming += light.color;
}

// Adds every additional light. This needs no keyword: if they are switched off, their count is 0.
void aether_add_lights(Varyings input, AetherSurface surface, AetherView view, inout float3 lit, inout float3 incoming)
{
    // URP's LIGHT_LOOP_BEGIN macro reads a variable of this name.
    InputData inputData = (InputData)0;
    inputData.positionWS = input.world;
    inputData.normalizedScreenSpaceUV = GetNormalizedScreenSpaceUV(input.pos);
#if defined(_FORWARD_PLUS) || defined(_CLUSTER_LIGHT_LOOP)
    [loop] for (uint index = 0; index < min(URP_FP_DIRECTIONAL_LIGHTS_COUNT, MAX_VISIBLE_LIGHTS); index++)
        aether_add_light(index, input, surface, view, lit, incoming);
#endif
    uint count = GetAdditionalLightsCount();
    LIGHT_LOOP_BEGIN(count)
        aether_add_light(lightIndex, input, surface, view, lit, incoming);
    LIGHT_LOOP_END
}

float3 aether_ambient(float3 normal) { return aether_decode(SampleSH(normal)); }

float3 aether_reflection(Varyings input, float3 direction, float roughness)
{
    return aether_decode(GlossyEnvironmentReflection(direction, input.world, roughness, 1, GetNormalizedScreenSpaceUV(input.pos)));
}

float3 aether_fog(Varyings input, float3 color)
{
    return MixFog(color, ComputeFogFactorZ0ToFar(max(aether_view_depth(input.world) - _ProjectionParams.y, 0)));
}
#endif
