// The monkey's random values of each of the header's types: mostly sensible, and sometimes anything.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "aether_avatar.h"

[[noreturn]] inline void fail(const std::string &what) {
    char message[AETHER_MESSAGE_CAPACITY] = "";
    aether_error_message(message, sizeof message, nullptr);
    std::fprintf(stderr, "%s (last message: %s)\n", what.c_str(), message);
    std::exit(1);
}
#define OK(call) ((call) == AETHER_STATUS_OK ? (void)0 : fail(#call))

inline std::mt19937_64 generator;
inline size_t below(size_t end) { return generator() % end; }
inline bool one_in(size_t times) { return below(times) == 0; }
template <class T> T pick(std::initializer_list<T> all) { return all.begin()[below(all.size())]; }

template <class T, class = void> constexpr bool is_handle = false;
template <class T> constexpr bool is_handle<T, std::void_t<decltype(T::id)>> = true;

// An input struct with its defaults.
template <class T> T defaults();
#define DEFAULTS(Type, function) template <> inline Type defaults() { Type own; OK(function(&own, sizeof own)); return own; }
DEFAULTS(AetherBehavior, aether_behavior_default)
DEFAULTS(AetherBodyConfig, aether_body_config_default)
DEFAULTS(AetherBudget, aether_budget_default)
DEFAULTS(AetherFabrikConfig, aether_fabrik_config_default)
DEFAULTS(AetherGpuTarget, aether_gpu_target_default)
DEFAULTS(AetherLoadOptions, aether_load_options_default)
DEFAULTS(AetherLodConfig, aether_lod_config_default)
DEFAULTS(AetherMeshArrays, aether_mesh_arrays_default)
DEFAULTS(AetherModelArrays, aether_model_arrays_default)
DEFAULTS(AetherSkinnerConfig, aether_skinner_config_default)
DEFAULTS(AetherStats, aether_stats_default)
DEFAULTS(AetherTrackingFrame, aether_tracking_frame_default)
DEFAULTS(AetherVertexLayout, aether_vertex_layout_default)
DEFAULTS(AetherVulkanDevice, aether_vulkan_device_default)
DEFAULTS(AetherWorldConfig, aether_world_config_default)

// Blocks that last for a call. Guard bytes follow each one: a write past its end changes them, and a read past it
// finds a wild number or pointer.
class Memory {
  public:
    uint8_t *take(size_t size, uint8_t fill = 0) {
        std::vector<uint8_t> &block = blocks.emplace_back(size + GUARD_SIZE, fill);
        std::fill_n(block.end() - GUARD_SIZE, GUARD_SIZE, GUARD);
        return block.data();
    }
    bool is_overrun() const {
        const auto is_hit = [](auto &block) { return std::count(block.end() - GUARD_SIZE, block.end(), GUARD) != GUARD_SIZE; };
        return std::any_of(blocks.begin(), blocks.end(), is_hit);
    }
    // What the library wrote to the last, which was a size.
    size_t last_size() const { return *reinterpret_cast<const size_t *>(blocks.back().data()); }

  private:
    static constexpr int GUARD_SIZE = 64;
    static constexpr uint8_t GUARD = 0xa5;
    std::vector<std::vector<uint8_t>> blocks;
};

// Valid inputs to start from.
inline struct Sample {
    std::string file, calibration, packet;
    std::string graph = R"({"layers": [{"states": [{"name": "a", "clip": "walk", "root_motion": true, "events": [["aa", 0.5]]}]}]})";
    AetherModel model, figure;
    std::vector<AetherIkBone> bones;
    std::vector<std::string> names;
    size_t bone_count = 0;

    static std::string read(const char *path) {
        std::ifstream in(path, std::ios::binary);
        return std::string(std::istreambuf_iterator<char>(in), {});
    }
    void prepare(const char *path) {
        file = read(path);
        const std::string stored = read("tests/frozen/v1/figure.aavatar");
        const auto options = defaults<AetherLoadOptions>();
        OK(aether_model_load(stored.data(), stored.size(), &options, &figure));
        OK(aether_model_load(file.data(), file.size(), &options, &model));
        AetherWorld world;
        AetherAvatar avatar;
        OK(aether_world_create(nullptr, &world));
        OK(aether_avatar_create(world, model, &avatar));
        OK(aether_world_update(world, 0));
        OK(aether_avatar_calibrate_by_height(avatar, 1.6f));

        OK(aether_model_get_bones(model, nullptr, 0, 0, &bone_count));
        std::vector<AetherRigBone> rig(bone_count);
        OK(aether_model_get_bones(model, rig.data(), rig.size(), 0, nullptr));
        for (uint32_t index = 0; index < bone_count; index++) {
            AetherTransform at;
            char name[256];
            OK(aether_avatar_get_bone(avatar, index, &at));
            OK(aether_model_get_text(model, AETHER_TEXT_BONE_NAME, index, name, sizeof name, nullptr));
            bones.push_back({{{at.translation[0], at.translation[1], at.translation[2]}, {0, 0, 0, 1}}, 0.1f, rig[index].parent});
            names.push_back(name);
        }

        size_t size;
        OK(aether_avatar_save_calibration(avatar, nullptr, 0, &size));
        calibration.resize(size);
        OK(aether_avatar_save_calibration(avatar, reinterpret_cast<uint8_t *>(calibration.data()), size, nullptr));
        OK(aether_world_destroy(world));
    }
} sample;

inline void destroy(AetherModel own) { aether_model_destroy(own); }
inline void destroy(AetherGraph own) { aether_graph_destroy(own); }
inline void destroy(AetherVoice own) { aether_voice_destroy(own); }
inline void destroy(AetherWorld own) { aether_world_destroy(own); }
inline void destroy(AetherAvatar own) { aether_avatar_destroy(own); }
inline void destroy(AetherSnapshot own) { aether_snapshot_release(own); }
inline void destroy(AetherSkinner own) { aether_skinner_destroy(own); }

// The calls share a few handles of each kind.
template <class T> inline uint64_t kept[std::is_same_v<T, AetherAvatar> ? 6 : std::is_same_v<T, AetherWorld> ? 2 : 1];
inline uint64_t any_handle;

template <class T> T live() { return {kept<T>[below(std::size(kept<T>))]}; }

template <class T> void keep(T handle) {
    const T old{std::exchange(kept<T>[below(std::size(kept<T>))], handle.id)};
    any_handle = one_in(2) ? old.id : handle.id;
    destroy(old);
}

inline float wild_float() { return pick<float>({NAN, INFINITY, -INFINITY, 3e38f, -3e38f, 1e19f, 1e9f, 9e5f, -1, 0, 0, 1e-20f, 1e-42f}); }
inline uint32_t wild_number() { return pick<uint32_t>({0, 1, 2, 3, 4, 5, 7, 16, 55, 64, 2047, 48000, 1u << 31, AETHER_NONE}); }

// Changes a word or two among the first `size` bytes, now and then.
template <class T> T spoilt(T own, size_t size = sizeof(T)) {
    while (one_in(5)) {
        const float real = wild_float();
        const uint32_t whole = wild_number();
        std::memcpy(reinterpret_cast<uint8_t *>(&own) + 4 * below(size / 4), one_in(2) ? static_cast<const void *>(&real) : &whole, 4);
    }
    return own;
}

inline float plain_float() { return float(below(2001)) / 1000 - 0.5f; }
inline AetherPose pose() { return {{plain_float(), plain_float(), plain_float()}, {0, plain_float(), 0, 1}}; }

template <class T> T value(Memory &memory);

template <class T> const T *array(Memory &memory, size_t count) {
    T *first = reinterpret_cast<T *>(memory.take(count * sizeof(T)));
    for (size_t index = 0; index < count; index++) first[index] = value<T>(memory);
    return one_in(30) ? nullptr : first;
}

template <class T> const T *optional(Memory &memory) { return one_in(2) ? nullptr : array<T>(memory, 1); }

template <class T> T value(Memory &memory) {
#define IS(Type) constexpr(std::is_same_v<T, Type>)
    if constexpr (is_handle<T>) return one_in(10) ? T{pick<uint64_t>({0, generator(), any_handle})} : live<T>();
    else if IS(float) return one_in(12) ? wild_float() : plain_float();
    else if IS(uint32_t) return one_in(4) ? wild_number() : uint32_t(below(1 + below(5)));
    else if IS(int16_t) return int16_t(generator());
    else if IS(const char *) return one_in(3) ? pick({"", "aa", "speed", "\xff"}) : sample.names[below(sample.bone_count)].c_str();
    else if IS(AetherPose) return spoilt(pose());
    else if IS(AetherTransform) return spoilt(T{{plain_float(), 1, 0}, {0, plain_float(), 0, 1}, {1, 1, 1}});
    else if IS(AetherGround) return spoilt(T{{0, plain_float(), 0}, {0, 1, 0}});
    else if IS(AetherVisemes) return spoilt(T{{0, plain_float(), 0.5f}});
    else if IS(AetherJointConstraint) return spoilt(T{uint32_t(below(20)), {0, -0.1f, -0.1f}, {2, 0.1f, 0.1f}, 0.2f});
    else if IS(AetherIkBone) return spoilt(T{pose(), 0.3f, pick<uint32_t>({AETHER_NONE, 0})});
    else if IS(AetherRigBone) return spoilt(T{pick<uint32_t>({AETHER_NONE, 0}), value<AetherTransform>(memory)});
    else if IS(AetherSkinVertex) return spoilt(T{{plain_float(), 1, 0}, {0, 0, 1}, {1, 0, 0, 1}, {}, {1}});
    else if IS(AetherVertexDelta) return spoilt(T{0, {0.1f}, {}, {}});
    else if IS(AetherMorphArrays) return {value<const char *>(memory), array<AetherVertexDelta>(memory, 1), 1};
    else if IS(AetherNamedClip) return {value<const char *>(memory), value<AetherModel>(memory), uint32_t(below(2)), 0};
    else if IS(AetherHumanBoneOverride) return {value<uint32_t>(memory), value<uint32_t>(memory)};
    else if IS(AetherFile) return {value<const char *>(memory), memory.take(9), 9};
    else if IS(AetherPacket) {
        const std::string &packet = sample.packet;
        return {std::memcpy(memory.take(packet.size()), packet.data(), packet.size()), packet.size()};
    } else if IS(AetherCpuTarget) {
        const uint32_t size = pick<uint32_t>({0, 100, 2 << 20});
        return {value<AetherAvatar>(memory), value<uint32_t>(memory), size, one_in(20) ? nullptr : memory.take(size)};
    } else {
        // The rest are growable. One that has pointers is spoilt only before them.
        T own = defaults<T>();
        size_t plain = sizeof own;
        if IS(AetherTrackingFrame) {
            const float places[][2] = {{0, 1.6f}, {0.75f, 1.4f}, {-0.75f, 1.4f}};
            const bool is_t = one_in(2);
            AetherPose *const poses[] = {&own.head,  &own.left_hand,  &own.right_hand,  &own.hips,      &own.left_foot, &own.right_foot,
                                         &own.chest, &own.left_elbow, &own.right_elbow, &own.left_knee, &own.right_knee};
            for (uint32_t slot = 0; slot < std::size(poses); slot++) {
                if (slot >= 3 && !one_in(3)) continue;
                *poses[slot] = is_t && slot < 3 ? AetherPose{{places[slot][0], places[slot][1], 0}, {0, 0, 0, 1}} : pose();
                own.tracked |= 1u << slot;
            }
        } else if IS(AetherGpuTarget) {
            own.avatar = value<AetherAvatar>(memory);
            own.output_size = 2 << 20;
            own.output_buffer = below(100);
        } else if IS(AetherLoadOptions) {
            plain = offsetof(T, files);
            own.file_count = one_in(4);
            own.human_bone_count = one_in(4);
            own.files = array<AetherFile>(memory, own.file_count);
            own.human_bones = array<AetherHumanBoneOverride>(memory, own.human_bone_count);
        } else if IS(AetherWorldConfig) {
            plain = offsetof(T, lod);
            own.threads += uint32_t(below(3));
            own.skinning_method = uint32_t(below(2));
            own.lod = optional<AetherLodConfig>(memory);
            own.budget = optional<AetherBudget>(memory);
        } else if IS(AetherFabrikConfig) {
            plain = offsetof(T, rest);
            own.constraint_count = below(2);
            own.constraints = array<AetherJointConstraint>(memory, own.constraint_count);
        } else if IS(AetherSkinnerConfig) {
            plain = offsetof(T, vulkan);
            own.vulkan = one_in(10) ? array<AetherVulkanDevice>(memory, 1) : nullptr;
        } else if IS(AetherVulkanDevice) {
            plain = offsetof(T, get_instance_proc_addr);
        } else if IS(AetherMeshArrays) {
            own.vertex_count = own.index_count = 3;
            own.morph_count = 1;
            own.vertices = array<AetherSkinVertex>(memory, 3);
            own.uvs = array<float>(memory, 6);
            own.indices = array<uint32_t>(memory, 3);
            own.morphs = array<AetherMorphArrays>(memory, 1);
            return own;
        } else if IS(AetherModelArrays) {
            own.bone_count = uint32_t(below(3));
            own.mesh_count = uint32_t(below(2));
            own.mesh_stride = sizeof(AetherMeshArrays);
            own.bones = array<AetherRigBone>(memory, own.bone_count);
            own.bone_names = array<const char *>(memory, own.bone_count);
            own.meshes = array<AetherMeshArrays>(memory, own.mesh_count);
            return own;
        }
        T changed = spoilt(own, plain);
        changed.struct_size = own.struct_size;
        return changed;
    }
#undef IS
}
