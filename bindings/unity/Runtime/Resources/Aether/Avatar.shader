// MToon, PBR and unlit shading. The first SubShader is for URP, and the second for the built-in pipeline.
// AetherMaterials.cs sets the properties.
Shader "Aether/Avatar"
{
    Properties
    {
        [NoScaleOffset] _BASE_COLOR ("Base colour", 2D) = "white" {}
        [NoScaleOffset] _METALLIC_ROUGHNESS ("Metallic and roughness", 2D) = "white" {}
        [NoScaleOffset] _NORMAL ("Normal", 2D) = "white" {}
        [NoScaleOffset] _OCCLUSION ("Occlusion", 2D) = "white" {}
        [NoScaleOffset] _EMISSIVE ("Emission", 2D) = "white" {}
        [NoScaleOffset] _SHADE ("Shade", 2D) = "white" {}
        [NoScaleOffset] _SHADING_SHIFT ("Shading shift", 2D) = "white" {}
        [NoScaleOffset] _MATCAP ("Matcap", 2D) = "white" {}
        [NoScaleOffset] _RIM ("Rim", 2D) = "white" {}
        [NoScaleOffset] _OUTLINE_WIDTH ("Outline width", 2D) = "white" {}
        [NoScaleOffset] _UV_ANIMATION_MASK ("UV animation mask", 2D) = "white" {}
        [HideInInspector] _Constants0 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants1 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants2 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants3 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants4 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants5 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants6 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants7 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants8 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants9 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants10 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants11 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants12 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants13 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants14 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants15 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants16 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants17 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants18 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants19 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants20 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants21 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants22 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants23 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants24 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants25 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants26 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants27 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants28 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants29 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants30 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Constants31 ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Permutation ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Kept ("", Vector) = (0, 1, 0, 0)
        [HideInInspector] _Cull ("", Float) = 2
        [HideInInspector] _SrcBlend ("", Float) = 1
        [HideInInspector] _DstBlend ("", Float) = 0
        [HideInInspector] _ZWrite ("", Float) = 1
    }
    SubShader
    {
        PackageRequirements { "com.unity.render-pipelines.universal": "14.0" }
        Tags { "RenderPipeline" = "UniversalPipeline" }
        Cull [_Cull]
        Pass
        {
            Name "Lit"
            Tags { "LightMode" = "UniversalForwardOnly" }
            Blend [_SrcBlend] [_DstBlend], One [_DstBlend]
            ZWrite [_ZWrite]
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex vertex_stage
            #pragma fragment lit_stage
            #pragma multi_compile_local_fragment _ AETHER_CUTOUT
            #pragma multi_compile_local_fragment _ AETHER_MTOON
            #pragma multi_compile _ _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE _MAIN_LIGHT_SHADOWS_SCREEN
            #if UNITY_VERSION >= 60010000
            #pragma multi_compile _ _CLUSTER_LIGHT_LOOP
            #pragma multi_compile_fragment _ _REFLECTION_PROBE_ATLAS
            #else
            #pragma multi_compile _ _FORWARD_PLUS
            #pragma multi_compile_fragment _ _REFLECTION_PROBE_BLENDING
            #endif
            #pragma multi_compile_fragment _ _ADDITIONAL_LIGHT_SHADOWS
            #pragma multi_compile_fog
            #pragma multi_compile_instancing
            #define AETHER_LIT
            #include "Universal.hlsl"
            #include "AvatarPasses.hlsl"
            ENDHLSL
        }
        Pass
        {
            Name "ShadowCaster"
            Tags { "LightMode" = "ShadowCaster" }
            ColorMask 0
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex vertex_stage
            #pragma fragment depth_stage
            #pragma multi_compile_local_fragment _ AETHER_CUTOUT
            #pragma multi_compile_vertex _ _CASTING_PUNCTUAL_LIGHT_SHADOW
            #pragma multi_compile_instancing
            #define AETHER_SHADOW_CASTER
            #include "Universal.hlsl"
            #include "AvatarPasses.hlsl"
            ENDHLSL
        }
        Pass
        {
            Name "Depth"
            Tags { "LightMode" = "DepthOnly" }
            ColorMask R
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex vertex_stage
            #pragma fragment depth_stage
            #pragma multi_compile_local_fragment _ AETHER_CUTOUT
            #pragma multi_compile_instancing
            #include "Universal.hlsl"
            #include "AvatarPasses.hlsl"
            ENDHLSL
        }
        Pass
        {
            Name "Normals"
            Tags { "LightMode" = "DepthNormalsOnly" }
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex vertex_stage
            #pragma fragment normal_stage
            #pragma multi_compile_local_fragment _ AETHER_CUTOUT
            #pragma multi_compile_fragment _ _GBUFFER_NORMALS_OCT
            #pragma multi_compile_instancing
            #include "Universal.hlsl"
            #include "AvatarPasses.hlsl"
            ENDHLSL
        }
        Pass
        {
            Name "Motion"
            Tags { "LightMode" = "MotionVectors" }
            ColorMask RG
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex vertex_stage
            #pragma fragment motion_stage
            #pragma multi_compile_local_fragment _ AETHER_CUTOUT
            #pragma multi_compile_instancing
            #define AETHER_MOTION
            #include "Universal.hlsl"
            #include "AvatarPasses.hlsl"
            ENDHLSL
        }
    }
    SubShader
    {
        Cull [_Cull]
        Pass
        {
            Name "Lit"
            Tags { "LightMode" = "ForwardBase" }
            Blend [_SrcBlend] [_DstBlend], One [_DstBlend]
            ZWrite [_ZWrite]
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex vertex_stage
            #pragma fragment lit_stage
            #pragma multi_compile_local_fragment _ AETHER_CUTOUT
            #pragma multi_compile_local_fragment _ AETHER_MTOON
            #pragma multi_compile_fwdbase nolightmap nodirlightmap nodynlightmap novertexlight
            #pragma multi_compile_fog
            #pragma multi_compile_instancing
            #define AETHER_LIT
            #include "BuiltIn.hlsl"
            #include "AvatarPasses.hlsl"
            ENDHLSL
        }
        Pass
        {
            Name "Added"
            Tags { "LightMode" = "ForwardAdd" }
            Blend [_SrcBlend] One, Zero One
            ZWrite Off
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex vertex_stage
            #pragma fragment lit_stage
            #pragma multi_compile_local_fragment _ AETHER_CUTOUT
            #pragma multi_compile_local_fragment _ AETHER_MTOON
            #pragma multi_compile_fwdadd_fullshadows
            #pragma multi_compile_fog
            #pragma multi_compile_instancing
            #define AETHER_LIT
            #define AETHER_ADDS
            #include "BuiltIn.hlsl"
            #include "AvatarPasses.hlsl"
            ENDHLSL
        }
        Pass
        {
            Name "ShadowCaster"
            Tags { "LightMode" = "ShadowCaster" }
            ColorMask 0
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex vertex_stage
            #pragma fragment depth_stage
            #pragma multi_compile_local_fragment _ AETHER_CUTOUT
            #pragma multi_compile_shadowcaster
            #pragma multi_compile_instancing
            #define AETHER_SHADOW_CASTER
            #include "BuiltIn.hlsl"
            #include "AvatarPasses.hlsl"
            ENDHLSL
        }
    }
}
