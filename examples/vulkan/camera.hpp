// A perspective camera, and its image in a mirror.
#pragma once

#include <array>
#include <cmath>

struct Vec3 {
    float x, y, z;
};

inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator*(Vec3 a, float scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
inline float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
inline Vec3 normalize(Vec3 a) { return a * (1 / std::sqrt(dot(a, a))); }
inline Vec3 vec3(const float (&xyz)[3]) { return {xyz[0], xyz[1], xyz[2]}; }

struct Camera {
    static constexpr float NEAR_PLANE = 0.02f;
    Vec3 eye, right, up, forward;
    // The length that fills the picture's height at a distance of 1.
    float screen_height;
    // A mirror reverses the winding of what it shows.
    bool is_mirrored;

    // The field of view is vertical.
    static Camera looking(Vec3 eye, Vec3 target, float degrees) {
        const Vec3 forward = normalize(target + eye * -1);
        const Vec3 right = normalize(cross(forward, {0, 1, 0}));
        return {eye, right, cross(right, forward), forward, 2 * std::tan(degrees * 3.14159265f / 360), false};
    }

    // The camera that draws what this one sees in a mirror on the plane at `z`.
    Camera mirrored(float z) const {
        auto flip = [](Vec3 v) { return Vec3{v.x, v.y, -v.z}; };
        return {flip(eye) + Vec3{0, 0, 2 * z}, flip(right), flip(up), flip(forward), screen_height, !is_mirrored};
    }

    // In columns. Depth is reversed: 1 at the near plane, and 0 at infinity.
    std::array<float, 16> to_clip(float aspect) const {
        const Vec3 x = right * (2 / (screen_height * aspect)), y = up * (-2 / screen_height), w = forward;
        return {x.x, y.x, 0, w.x, x.y, y.y, 0, w.y, x.z, y.z, 0, w.z, -dot(x, eye), -dot(y, eye), NEAR_PLANE, -dot(w, eye)};
    }
};
