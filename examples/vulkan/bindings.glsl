// What the renderer binds for every draw, and the lights that it gives to the library's shading.

#include "shade.glsl"

// DrawUniforms in renderer.hpp.
layout(set = 0, binding = 0) uniform Draw {
    mat4 to_clip;
    vec3 eye;
    float seconds;
    vec3 camera_up;
    // The length that fills the picture's height at a distance of 1.
    float screen_height;
    vec3 to_light;
    uint permutation;
    // An avatar's root, or a card's centre.
    vec3 position;
    float fade_weight;
    vec4 rotation;
    vec3 card_right;
    uint is_coarser;
    vec3 card_up;
    uint is_dot;
    // A billboard's UVs at its top left and bottom right, or a dot's colour.
    vec4 card_face;
} draw;
layout(set = 0, binding = 1) uniform Material { AetherMaterialConstants material; };
// One for each AETHER_SLOT_. A slot with no texture is bound to white.
layout(set = 1, binding = 0) uniform sampler2D maps[11];

AetherLight sun() { return AetherLight(draw.to_light, vec3(0.8), 1.0); }
AetherEnvironment sky() { return AetherEnvironment(vec3(0.2), vec3(0.2), vec3(0.2)); }

vec2 slot_uv(uint slot, vec4 uvs) { return aether_texture_uv(material, slot, uvs.xy, uvs.zw); }

vec4 animated(vec4 uvs, vec4 mask) {
    return vec4(aether_animate_uv(material, uvs.xy, mask, draw.seconds), aether_animate_uv(material, uvs.zw, mask, draw.seconds));
}
