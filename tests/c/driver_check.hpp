// Holds one graphics API's run of the skinning shader to the CPU: the self-test, and then an avatar, in every format.
#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <functional>
#include <iterator>

#include "aether_avatar.hpp"

#define REQUIRE(claim) \
    ((claim) ? (void)0 : (std::fprintf(stderr, "line %d: %s (%s)\n", __LINE__, #claim, aether::error_message().c_str()), std::exit(1)))

using Contents = std::vector<uint8_t>;
// Uploads the three buffers, dispatches so many workgroups, and reads the output back.
using Dispatch = std::function<void(const Contents &meshes, const Contents &data, Contents &output, const uint32_t groups[3])>;

inline float largest_difference(const uint8_t *first, const uint8_t *second, int floats) {
    float worst = 0;
    for (int index = 0; index < floats; index++) {
        float values[2];
        std::memcpy(&values[0], first + 4 * index, 4);
        std::memcpy(&values[1], second + 4 * index, 4);
        const float difference = std::fabs(values[0] - values[1]);
        worst = std::isnan(difference) ? INFINITY : std::fmax(worst, difference);
    }
    return worst;
}

// Two frames of a crouching, talking avatar. The second has the first's positions as its previous ones.
inline float check_avatar(const Dispatch &dispatch, const aether::Model &model, uint32_t format) {
    using namespace aether;
    auto world_config = defaults<AetherWorldConfig>();
    world_config.skinning_method = format % 3 == 1 ? AETHER_SKINNING_DUAL_QUATERNION : AETHER_SKINNING_LINEAR;
    World world = *World::create(world_config);
    Avatar avatar = *world.create_avatar(model);
    auto config = defaults<AetherSkinnerConfig>();
    config.format = format;
    Skinner skinner = *Skinner::create(config);

    const AetherGpuLayout gpu = *model.gpu_layout(AETHER_TIER_FULL_MESH, format);
    const bool is_packed = format & AETHER_GPU_FORMAT_PACKED;
    const AetherVertexLayout cpu = vertex_layout(gpu, format);
    AetherGpuTarget targets[] = {defaults<AetherGpuTarget>()};
    targets[0].avatar = avatar;
    targets[0].output_size = gpu.size;

    const Contents mesh = *model.gpu_mesh(AETHER_TIER_FULL_MESH);
    Contents output(gpu.size), expected(gpu.size), before;
    float worst = 0;
    for (int frame = 0; frame < 2; frame++) {
        auto trackers = defaults<AetherTrackingFrame>();
        set_tracker(trackers, AETHER_TRACKER_HEAD, {{0.1f * frame, 0.9f, 0}, {0, 0, 0, 1}});
        REQUIRE(avatar.set_tracking(trackers) && avatar.set_morph(frame, 0.8f) && world.update(0.2f));
        const Snapshot snapshot = *world.snapshot();
        Plan plan;
        REQUIRE(skinner.plan(snapshot, targets, plan) && plan.dispatches.size() == 1);
        dispatch(mesh, plan.data, output, plan.dispatches[0].groups);

        REQUIRE(aether_snapshot_skin(snapshot, avatar, AETHER_TIER_FULL_MESH, &cpu, expected.data(), expected.size(), nullptr) == AETHER_STATUS_OK);
        if (frame == 0) before = expected;
        for (size_t vertex = 0; vertex < model.info()->vertex_count; vertex++) {
            auto compare = [&](size_t at, int count, bool are_bytes) {
                for (int index = 0; are_bytes && index < 4; index++) REQUIRE(std::abs(int8_t(output[at + index]) - int8_t(expected[at + index])) <= 1);
                if (!are_bytes) worst = std::fmax(worst, largest_difference(&output[at], &expected[at], count));
            };
            const size_t position = gpu.position_offset + vertex * gpu.position_stride;
            compare(position, 3, false);
            compare(gpu.normal_offset + vertex * gpu.normal_stride, 3, is_packed);
            compare(gpu.tangent_offset + vertex * gpu.tangent_stride, 4, is_packed);
            const size_t previous = gpu.previous_position_offset + vertex * gpu.previous_position_stride;
            if (gpu.previous_position_stride) worst = std::fmax(worst, largest_difference(&output[previous], &before[position], 3));
        }
    }
    return worst;
}

inline void check_driver(const char *name, const Dispatch &dispatch, const char *avatar_path) {
    std::ifstream file(avatar_path, std::ios::binary);
    const Contents bytes{std::istreambuf_iterator<char>(file), {}};
    const auto model = aether::Model::load(bytes);
    REQUIRE(model);
    float worst = 0;
    for (uint32_t format = 0; format < 8; format++) {
        const aether::SelfTest test = *aether::SelfTest::create(format);
        Contents output(test.dispatch.output.size);
        REQUIRE(!test.check_output(output));
        dispatch(test.meshes, test.data, output, test.dispatch.groups);
        REQUIRE(test.check_output(output));
        worst = std::fmax(worst, check_avatar(dispatch, *model, format));
    }
    std::printf("%s: within %g of the CPU\n", name, worst);
    REQUIRE(worst < 1e-5f);
}
