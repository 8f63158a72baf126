#version 450
#extension GL_GOOGLE_include_directive : require
#include "bindings.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec4 vertex_uvs;
layout(location = 4) in vec4 color;
layout(location = 0) out vec4 pixel;

// Samples a slot into `texel`, if the draw has a texture there.
#define SAMPLE(texel, slot, uv) if (aether_has_texture(draw.permutation, slot)) texel = texture(maps[slot], uv)

void main() {
    vec4 uvs = vertex_uvs;
    if (aether_has(draw.permutation, AETHER_DRAW_UV_ANIMATION))
        uvs = animated(uvs, texture(maps[AETHER_SLOT_UV_ANIMATION_MASK], slot_uv(AETHER_SLOT_UV_ANIMATION_MASK, uvs)));

    AetherView view = AetherView(normalize(draw.eye - position), draw.camera_up);
    vec4 normal_texel = vec4(1);
    SAMPLE(normal_texel, AETHER_SLOT_NORMAL, slot_uv(AETHER_SLOT_NORMAL, uvs));
    vec3 normal = aether_normal(material, draw.permutation, vertex_normal, tangent, normal_texel, gl_FrontFacing);

    AetherTexels texels = aether_no_texels();
    SAMPLE(texels.base_color, AETHER_SLOT_BASE_COLOR, slot_uv(AETHER_SLOT_BASE_COLOR, uvs));
    SAMPLE(texels.metallic_roughness, AETHER_SLOT_METALLIC_ROUGHNESS, slot_uv(AETHER_SLOT_METALLIC_ROUGHNESS, uvs));
    SAMPLE(texels.occlusion, AETHER_SLOT_OCCLUSION, slot_uv(AETHER_SLOT_OCCLUSION, uvs));
    SAMPLE(texels.emissive, AETHER_SLOT_EMISSIVE, slot_uv(AETHER_SLOT_EMISSIVE, uvs));
    SAMPLE(texels.shade, AETHER_SLOT_SHADE, slot_uv(AETHER_SLOT_SHADE, uvs));
    SAMPLE(texels.shading_shift, AETHER_SLOT_SHADING_SHIFT, slot_uv(AETHER_SLOT_SHADING_SHIFT, uvs));
    SAMPLE(texels.rim, AETHER_SLOT_RIM, slot_uv(AETHER_SLOT_RIM, uvs));
    SAMPLE(texels.matcap, AETHER_SLOT_MATCAP, aether_matcap_uv(material, normal, view));

    AetherSurface surface = aether_surface(material, draw.permutation, texels, color, normal, view);
    if (surface.is_hole || !aether_fade_keeps(gl_FragCoord.xy, draw.fade_weight, draw.is_coarser != 0)) discard;
    pixel = aether_shade(surface, view, sun(), sky());
}
