// Billboards or dots as one mesh, so that a crowd of them is one draw call.
#pragma once

#include <array>

#include "core.hpp"

namespace aether {

struct QuadVertex {
    // In world space.
    Vector3 position;
    std::array<float, 2> uv;
    // Alpha is the quad's weight in a fade between tiers. For a dot, RGB is its linear colour. For a billboard, red is
    // 255 if the billboard is the coarser of the two tiers that fade, and else 0.
    std::array<uint8_t, 4> color;
};

struct Quads {
    // The indices of one quad's two triangles, relative to its first vertex.
    static constexpr uint32_t INDICES[] = {0, 1, 2, 0, 2, 3};
    // Four to a quad, clockwise from the top left.
    std::vector<QuadVertex> vertices;

    // Adds a billboard. `state` is the state of the billboard's avatar.
    void add(const AetherBillboard &quad, const AetherAvatarState &state) {
        const bool is_coarser = state.tier != AETHER_TIER_DOT && state.previous_tier != AETHER_TIER_DOT;
        const std::array<uint8_t, 4> color{uint8_t(is_coarser ? 255 : 0), 0, 0, detail::to_unorm8(quad.weight)};
        add_corners(quad.center, quad.right, quad.up, quad.uv_top_left, quad.uv_bottom_right, color);
    }

    // Adds a dot. `right` and `up` are the camera's unit axes. The UVs run from -1 to 1, so the disc is where their
    // length is at most 1.
    void add(const AetherDot &dot, Vector3 right, Vector3 up) {
        const float to_right[] = {right.x * dot.radius, right.y * dot.radius, right.z * dot.radius};
        const float to_top[] = {up.x * dot.radius, up.y * dot.radius, up.z * dot.radius};
        const float uv_top_left[] = {-1, 1}, uv_bottom_right[] = {1, -1};
        using detail::to_unorm8;
        const std::array<uint8_t, 4> color{to_unorm8(dot.color[0]), to_unorm8(dot.color[1]), to_unorm8(dot.color[2]),
                                           to_unorm8(dot.weight)};
        add_corners(dot.position, to_right, to_top, uv_top_left, uv_bottom_right, color);
    }

  private:
    // `right` and `up` go from the centre to the quad's edges.
    void add_corners(const float *center, const float *right, const float *up, const float *uv_top_left,
                     const float *uv_bottom_right, std::array<uint8_t, 4> color) {
        for (int corner = 0; corner < 4; corner++) {
            const bool is_right = corner == 1 || corner == 2, is_top = corner < 2;
            const auto coordinate = [&](int axis) {
                return center[axis] + (is_right ? right[axis] : -right[axis]) + (is_top ? up[axis] : -up[axis]);
            };
            const std::array<float, 2> uv{(is_right ? uv_bottom_right : uv_top_left)[0],
                                          (is_top ? uv_top_left : uv_bottom_right)[1]};
            vertices.push_back({{coordinate(0), coordinate(1), coordinate(2)}, uv, color});
        }
    }
};

} // namespace aether
