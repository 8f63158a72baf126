// The vertex formats and colour helpers that the package's shaders share in both pipelines. Packaging copies the
// library's shade.hlsl into this folder.
#include "shade.hlsl"

// The built-in pipeline's macros need the members to be named `vertex` and `pos`.
struct Attributes
{
    float4 vertex : POSITION;
    float3 normal : NORMAL;
    float4 tangent : TANGENT;
    float4 color : COLOR;
    float2 uv : TEXCOORD0;
    float2 second_uv : TEXCOORD1;
#ifdef AETHER_MOTION
    float3 previous_vertex : TEXCOORD4;
#endif
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct Varyings
{
    float4 pos : SV_POSITION;
    float4 color : COLOR;
    float4 uvs : TEXCOORD0;
    float3 world : TEXCOORD1;
    float3 normal : TEXCOORD2;
    float4 tangent : TEXCOORD3;
#ifdef AETHER_MOTION
    float4 clip_now : TEXCOORD4;
    float4 clip_before : TEXCOORD5;
#endif
    AETHER_SHADOW_COORDS
    UNITY_VERTEX_INPUT_INSTANCE_ID
    UNITY_VERTEX_OUTPUT_STEREO
};

// The shading works in linear space. In a gamma-space project, textures and lights are decoded to it, and the result is
// encoded again.
#ifdef UNITY_COLORSPACE_GAMMA
float3 aether_decode(float3 color) { return pow(max(color, 0), 2.2); }
float3 aether_encode(float3 color) { return pow(max(color, 0), 1 / 2.2); }
#else
float3 aether_decode(float3 color) { return color; }
float3 aether_encode(float3 color) { return color; }
#endif

float aether_view_depth(float3 world) { return -mul(UNITY_MATRIX_V, float4(world, 1)).z; }
