// Billboards and dots. The first SubShader is for URP, and the second for the built-in pipeline. A vertex's alpha is
// its weight in a fade between tiers.
Shader "Aether/Distant"
{
    Properties
    {
        [NoScaleOffset] _MainTex ("Atlas", 2D) = "white" {}
        _Round ("Is a dot", Float) = 0
    }
    SubShader
    {
        PackageRequirements { "com.unity.render-pipelines.universal": "14.0" }
        Tags { "RenderPipeline" = "UniversalPipeline" "Queue" = "AlphaTest" }
        Cull Off
        Pass
        {
            Name "Lit"
            Tags { "LightMode" = "UniversalForwardOnly" }
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex vertex_stage
            #pragma fragment lit_stage
            #if UNITY_VERSION >= 60010000
            #pragma multi_compile _ _CLUSTER_LIGHT_LOOP
            #else
            #pragma multi_compile _ _FORWARD_PLUS
            #endif
            #pragma multi_compile_fog
            #pragma multi_compile_instancing
            #define AETHER_LIT
            #include "Universal.hlsl"
            #include "DistantPasses.hlsl"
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
            #pragma multi_compile_instancing
            #include "Universal.hlsl"
            #include "DistantPasses.hlsl"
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
            #pragma multi_compile_fragment _ _GBUFFER_NORMALS_OCT
            #pragma multi_compile_instancing
            #include "Universal.hlsl"
            #include "DistantPasses.hlsl"
            ENDHLSL
        }
    }
    SubShader
    {
        Tags { "Queue" = "AlphaTest" }
        Cull Off
        Pass
        {
            Name "Lit"
            Tags { "LightMode" = "ForwardBase" }
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex vertex_stage
            #pragma fragment lit_stage
            #pragma multi_compile DIRECTIONAL
            #pragma multi_compile_fog
            #pragma multi_compile_instancing
            #define AETHER_LIT
            #include "BuiltIn.hlsl"
            #include "DistantPasses.hlsl"
            ENDHLSL
        }
        // The built-in pipeline fills its depth texture with the ShadowCaster pass. Billboards are drawn with shadows
        // off.
        Pass
        {
            Name "Depth"
            Tags { "LightMode" = "ShadowCaster" }
            ColorMask 0
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex vertex_stage
            #pragma fragment depth_stage
            #pragma multi_compile_instancing
            #include "BuiltIn.hlsl"
            #include "DistantPasses.hlsl"
            ENDHLSL
        }
    }
}
