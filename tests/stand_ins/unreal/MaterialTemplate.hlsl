// What a Custom node can name in the engine's material template.

#define BRANCH [branch]
#define UNROLL [unroll]

struct FMaterialPixelParameters {
    float3x3 TangentToWorld;
    float3 CameraVector;
    float4 SvPosition;
    float TwoSidedSign;
};

struct FMaterialVertexParameters {
    float3x3 TangentToWorld;
    float3 WorldPosition;
};

struct ViewState {
    float4 DirectionalLightColor;
    float3 DirectionalLightDirection;
    float4x4 TranslatedWorldToClip;
    float4x4 ViewToClip;
};

cbuffer Frame {
    ViewState ResolvedView;
    FMaterialPixelParameters PixelParameters;
    FMaterialVertexParameters VertexParameters;
    float4 AnyValue;
};
Texture2D AnyTexture;
SamplerState AnySampler;

float3 GetTranslatedWorldPosition(FMaterialVertexParameters Parameters) { return Parameters.WorldPosition; }
float4 Texture2DSample(Texture2D Tex, SamplerState Sampler, float2 UV) { return Tex.Sample(Sampler, UV); }
float4 Texture2DSampleLevel(Texture2D Tex, SamplerState Sampler, float2 UV, float Mip) { return Tex.SampleLevel(Sampler, UV, Mip); }
