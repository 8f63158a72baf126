// The monkey's random values of each of the header's types: mostly sensible, and sometimes anything.
#pragma once

#include <atomic>
#include <cmath>
#include <cstddef>
#include <fstream>
#include <memory>
#include <mutex>
#include <random>

#include "aether_avatar.hpp"

inline thread_local std::mt19937_64 generator;
inline size_t below(size_t end) { return generator() % end; }
inline bool one_in(size_t times) { return below(times) == 0; }
template <class T> T pick(std::initializer_list<T> all) { return all.begin()[below(all.size())]; }

template <class T, class = void> constexpr bool is_growable = false;
template <class T> constexpr bool is_growable<T, std::void_t<decltype(T::struct_size)>> = true;
template <class T, class = void> constexpr bool is_handle = false;
template <class T> constexpr bool is_handle<T, std::void_t<decltype(T::id)>> = true;

// Blocks that last for a call, each an allocation of its own.
class Memory {
  public:
    uint8_t *take(size_t size, uint8_t fill = 0) {
        blocks.emplace_back(new uint8_t[size]);
        return static_cast<uint8_t *>(std::memset(blocks.back().get(), fill, size));
    }
    // What the library wrote to the last, which was a size.
    size_t last_size() const { return *reinterpret_cast<size_t *>(blocks.back().get()); }

  private:
    std::vector<std::unique_ptr<uint8_t[]>> blocks;
};

// Valid inputs to start from.
inline struct Sample {
    std::string file, calibration, appearance, packet;
    std::string graph = R"({"layers": [{"states": [{"name": "a", "clip": "walk", "root_motion": true, "events": [["aa", 0.5]]}]}]})";
    aether::Model model;
    aether::Model figure;
    std::vector<AetherIkBone> bones;
    std::vector<std::string> names;
    size_t bone_count = 0;
    std::mutex lock;

    static std::string read(const char *path) {
        std::ifstream in(path, std::ios::binary);
        return std::string(std::istreambuf_iterator<char>(in), {});
    }
    void prepare(const char *path) {
        file = read(path);
        figure = *aether::Model::load(aether::as_bytes(read("tests/frozen/v1/figure.aavatar")));
        model = *aether::Model::load(aether::as_bytes(file));
        auto world = aether::World::create();
        auto avatar = world->create_avatar(model);
        if (!world->update(0) || !avatar->calibrate_by_height(1.6f)) std::abort();
        for (const AetherRigBone &bone : *model.bones()) {
            const AetherTransform at = *avatar->bone(uint32_t(bone_count));
            bones.push_back({{{at.translation[0], at.translation[1], at.translation[2]}, {0, 0, 0, 1}}, 0.1f, bone.parent});
            names.push_back(*model.text(AETHER_TEXT_BONE_NAME, uint32_t(bone_count++)));
        }
        const auto saved = *avatar->save_calibration();
        calibration.assign(saved.begin(), saved.end());
        if (!avatar->set_mesh_shown(0, false) || !avatar->set_expression(0, 0.5f) || !avatar->set_morph(0, 0.5f)) std::abort();
        const auto dressed = *avatar->write_appearance();
        appearance.assign(dressed.begin(), dressed.end());
    }
    void remember(const uint8_t *bytes, size_t size) {
        const std::lock_guard<std::mutex> guard(lock);
        packet.assign(bytes, bytes + size);
    }
    std::string recall() {
        const std::lock_guard<std::mutex> guard(lock);
        return packet;
    }
} sample;

// The threads share a few handles of each kind. Relaxed order hides no race of the library's from a sanitizer.
template <class T> inline std::atomic<uint64_t> kept[std::is_same_v<T, AetherAvatar> ? 6 : std::is_same_v<T, AetherWorld> ? 2 : 1];
inline std::atomic<uint64_t> any_handle;

template <class T> T live() { return {kept<T>[below(std::size(kept<T>))].load(std::memory_order_relaxed)}; }

template <class T> void keep(T handle) {
    const T old{kept<T>[below(std::size(kept<T>))].exchange(handle.id, std::memory_order_relaxed)};
    any_handle.store(one_in(2) ? old.id : handle.id, std::memory_order_relaxed);
    const aether::Owner<T> ended(old);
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
    using aether::defaults;
#define IS(Type) constexpr(std::is_same_v<T, Type>)
    if constexpr (is_handle<T>) return one_in(10) ? T{pick<uint64_t>({0, generator(), any_handle.load(std::memory_order_relaxed)})} : live<T>();
    else if IS(float) return one_in(12) ? wild_float() : plain_float();
    else if IS(uint32_t) return one_in(4) ? wild_number() : uint32_t(below(1 + below(5)));
    else if IS(int16_t) return int16_t(generator());
    else if IS(const char *) return one_in(3) ? pick({"", "aa", "speed", "\xff"}) : sample.names[below(sample.bone_count)].c_str();
    else if IS(AetherPose) return spoilt(pose());
    else if IS(AetherTransform) return spoilt(T{{plain_float(), 1, 0}, {0, plain_float(), 0, 1}, {1, 1, 1}});
    else if IS(AetherGround) return spoilt(T{{0, plain_float(), 0}, {0, 1, 0}});
    else if IS(AetherCapsule) return spoilt(T{{plain_float(), 1, 0}, {0, plain_float(), 0}, 0.2f});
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
        const std::string packet = sample.recall();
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
            for (uint32_t slot = 0; slot < 11; slot++)
                if (slot < 3 || one_in(3))
                    aether::set_tracker(own, 1u << slot, is_t && slot < 3 ? AetherPose{{places[slot][0], places[slot][1], 0}, {0, 0, 0, 1}} : pose());
        } else if constexpr (std::is_same_v<T, AetherSeat> || std::is_same_v<T, AetherTarget>) {
            own.pose = pose();
            own.anchor = uint32_t(below(3));
            own.fade = pick({0.0f, 0.02f, 0.4f});
        } else if IS(AetherGrab) {
            own.bone = uint32_t(below(sample.bone_count));
            own.position[1] = plain_float();
        } else if IS(AetherRay) {
            own.volume_kind = uint32_t(below(3));
            own.origin[1] = plain_float();
            own.radius = float(below(2));
        } else if IS(AetherBehavior) {
            own.springs_hit_own_hands = own.springs_hit_floor = uint32_t(below(2));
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
        } else if IS(AetherOptimizeOptions) {
            plain = offsetof(T, budget);
            own.budget = optional<AetherBudget>(memory);
            own.toggle_count = one_in(4);
            own.toggles = array<const char *>(memory, own.toggle_count);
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
