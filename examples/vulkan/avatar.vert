#version 450
#extension GL_GOOGLE_include_directive : require
#include "bindings.glsl"

// From the skinned buffer, relative to the root.
layout(location = 0) in vec3 skinned_position;
layout(location = 1) in vec3 skinned_normal;
layout(location = 2) in vec4 skinned_tangent;
// From the model. `model_uvs` holds both sets.
layout(location = 3) in vec4 model_uvs;
layout(location = 4) in vec4 model_color;

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec4 tangent;
layout(location = 3) out vec4 uvs;
layout(location = 4) out vec4 color;

vec3 rotate(vec4 q, vec3 v) { return v + 2 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

void main() {
    position = draw.position + rotate(draw.rotation, skinned_position);
    normal = rotate(draw.rotation, skinned_normal);
    tangent = vec4(rotate(draw.rotation, skinned_tangent.xyz), skinned_tangent.w);
    uvs = model_uvs;
    color = model_color;
    if (aether_is_outline(draw.permutation)) {
        vec4 mask = textureLod(maps[AETHER_SLOT_UV_ANIMATION_MASK], slot_uv(AETHER_SLOT_UV_ANIMATION_MASK, uvs), 0);
        vec4 width = textureLod(maps[AETHER_SLOT_OUTLINE_WIDTH], slot_uv(AETHER_SLOT_OUTLINE_WIDTH, animated(uvs, mask)), 0);
        float screen_height = draw.screen_height * (draw.to_clip * vec4(position, 1)).w;
        position += aether_outline_offset(material, draw.permutation, normal, width, screen_height);
    }
    gl_Position = draw.to_clip * vec4(position, 1);
}
