#version 450
#extension GL_GOOGLE_include_directive : require
#include "bindings.glsl"

layout(location = 0) in vec2 corner;
layout(location = 0) out vec4 pixel;

void main() {
    if (draw.is_dot != 0) {
        pixel = aether_shade_dot(draw.card_face.rgb, corner, sun(), sky());
    } else {
        vec2 uv = mix(draw.card_face.xy, draw.card_face.zw, 0.5 + corner * vec2(0.5, -0.5));
        pixel = aether_shade_billboard(texture(maps[0], uv), sun(), sky());
    }
    if (pixel.a == 0 || !aether_fade_keeps(gl_FragCoord.xy, draw.fade_weight, draw.is_coarser != 0)) discard;
}
