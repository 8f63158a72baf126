#version 450
#extension GL_GOOGLE_include_directive : require
#include "bindings.glsl"

// A billboard or a dot: two triangles with no vertex buffer.
const vec2 CORNERS[] = {{-1, -1}, {1, -1}, {1, 1}, {1, 1}, {-1, 1}, {-1, -1}};

layout(location = 0) out vec2 corner;

void main() {
    corner = CORNERS[gl_VertexIndex];
    gl_Position = draw.to_clip * vec4(draw.position + draw.card_right * corner.x + draw.card_up * corner.y, 1);
}
