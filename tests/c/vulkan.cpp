// Both routes into a host's buffer against the CPU, on a bare Vulkan 1.1 device.
// Arguments: two avatars, then `host [SHADER.spv]`, `library`, `faults`, or `unguarded`, which leaves out a barrier.

#include <atomic>
#include <cmath>
#include <cstring>
#include <optional>
#include <string>
#include <thread>

#include "../../examples/vulkan/dispatcher.hpp"

#define REQUIRE(claim) ((claim) ? (void)0 : (std::fprintf(stderr, "line %d: %s\n", __LINE__, #claim), std::exit(1)))

static bool refused(AetherStatus status, AetherStatus expected, const char *words) {
    char message[AETHER_MESSAGE_CAPACITY];
    aether_error_message(message, sizeof message, nullptr);
    return status == expected && std::strstr(message, words);
}

using Vertices = std::vector<AetherSkinnedVertex>;
constexpr uint32_t COUNT = 26, GAP = 48;
constexpr unsigned char UNTOUCHED = 0xAB;
static AetherModel models[2];
static std::vector<char> shader, first_file;
static VkPipelineStageFlags readers = VK_PIPELINE_STAGE_TRANSFER_BIT;

// Two worlds' methods are tested in turn. In each, models and tiers are mixed, and over ten avatars share one mesh.
struct Crowd {
    const Device &device;
    uint32_t format;
    AetherWorld world;
    AetherSkinner skinner;
    std::vector<AetherGpuTarget> targets;
    std::vector<AetherGpuLayout> layouts;
    std::unique_ptr<Buffer> meshes[2][2], output, copy;
    std::optional<Dispatcher> dispatcher;
    size_t size = GAP;

    Crowd(const Device &device, const AetherVulkanDevice *vulkan, uint32_t format, uint32_t method, uint32_t max_bytes,
          bool skips_failures = false)
        : device(device), format(format), targets(COUNT), layouts(COUNT) {
        AetherWorldConfig config;
        check(aether_world_config_default(&config, sizeof config));
        config.skinning_method = method, config.viseme_smoothing = 0, config.minimum_rating = AETHER_RATING_OVER_BUDGET;
        check(aether_world_create(&config, &world));
        AetherSkinnerConfig own;
        check(aether_skinner_config_default(&own, sizeof own));
        own.format = format, own.vulkan = vulkan, own.max_binding_bytes = max_bytes, own.batch_vertices = 1000;
        own.skip_failed_targets = skips_failures;
        check(aether_skinner_create(&own, &skinner));
        if (!vulkan) dispatcher.emplace(device, shader);
        AetherBehavior still;
        check(aether_behavior_default(&still, sizeof still));
        still.blinks = still.saccades = still.springs = 0;
        for (uint32_t i = 0; i < COUNT; i++) {
            AetherGpuTarget &target = targets[i];
            const uint32_t model = i % 6 == 5;
            check(aether_gpu_target_default(&target, sizeof target));
            check(aether_avatar_create(world, models[model], &target.avatar));
            check(aether_avatar_set_behavior(target.avatar, &still));
            target.tier = i % 4 != 1;
            check(aether_model_get_gpu_layout(models[model], target.tier, format, &layouts[i], sizeof layouts[i]));
            target.output_offset = size, target.output_size = layouts[i].size;
            size += layouts[i].size + GAP;
            auto &mesh = meshes[model][target.tier];
            if (!vulkan && !mesh) mesh = upload_mesh(device, models[model], target.tier);
            if (!vulkan) target.mesh_buffer = mesh->id();
        }
        const VkBufferUsageFlags copies = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
        output = std::make_unique<Buffer>(device, size, copies | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Buffer::OnDevice);
        copy = std::make_unique<Buffer>(device, size, copies, Buffer::Mapped);
        for (auto &target : targets) target.output_buffer = output->id();
        wipe();
    }
    ~Crowd() {
        check(aether_skinner_destroy(skinner));
        check(aether_world_destroy(world));
    }

    void wipe() {
        device.run([&] { vkCmdFillBuffer(device.commands, output->raw, 0, size, UNTOUCHED * 0x01010101u); });
    }

    void pose(float time) {
        for (uint32_t i = 0; i < COUNT; i++) {
            AetherTrackingFrame frame;
            check(aether_tracking_frame_default(&frame, sizeof frame));
            frame.tracked = AETHER_TRACKER_HEAD | AETHER_TRACKER_LEFT_HAND;
            frame.head = {{0.1f * time, 1 - 0.01f * i, 0}, {0, 0.1f * time, 0, 1}};
            frame.left_hand = {{0.3f, 0.7f + 0.1f * time, 0.2f}, {0.5f, 0, 0, 1}};
            check(aether_avatar_set_tracking(targets[i].avatar, &frame));
            AetherVisemes visemes{};
            visemes.weights[i % 15] = 0.9f;
            check(aether_avatar_set_visemes(targets[i].avatar, &visemes));
        }
    }

    AetherStatus submit(AetherSnapshot snapshot) {
        return aether_skinner_submit(skinner, snapshot, targets.data(), COUNT, sizeof targets[0]);
    }

    // Skins the last update, copies the buffer back, and returns what the CPU makes of it.
    std::vector<Vertices> skin() {
        AetherSnapshot snapshot;
        check(aether_snapshot_acquire(world, &snapshot));
        if (!dispatcher) check(submit(snapshot));
        device.run([&] {
            if (dispatcher) dispatcher->record(skinner, snapshot, targets, readers, VK_ACCESS_MEMORY_READ_BIT);
            VkBufferCopy whole{0, 0, size};
            vkCmdCopyBuffer(device.commands, output->raw, copy->raw, 1, &whole);
        });
        std::vector<Vertices> all;
        for (auto &target : targets) {
            size_t bytes;
            check(aether_snapshot_skin(snapshot, target.avatar, target.tier, nullptr, nullptr, 0, &bytes));
            all.emplace_back(bytes / sizeof(AetherSkinnedVertex), AetherSkinnedVertex{{NAN, 0, 0}, {}, {}});
            check(aether_snapshot_skin(snapshot, target.avatar, target.tier, nullptr, all.back().data(), bytes, nullptr));
        }
        check(aether_snapshot_release(snapshot));
        return all;
    }

    bool is_untouched(size_t at, size_t count) const { return std::string(copy->bytes + at, count) == std::string(count, UNTOUCHED); }

    void expect(const std::vector<Vertices> &now, const std::vector<Vertices> &before) const {
        std::vector<char> bytes(copy->bytes, copy->bytes + size);
        for (uint32_t i = 0; i < COUNT; i++) {
            const AetherGpuLayout &own = layouts[i];
            REQUIRE(is_untouched(targets[i].output_offset - GAP, GAP) && is_untouched(size - GAP, GAP));
            for (size_t v = 0; v < now[i].size(); v++) {
                auto same = [&](uint32_t offset, uint32_t stride, const float *expected, int count, bool is_packed) {
                    const char *at = &bytes[targets[i].output_offset + offset + v * stride];
                    for (int k = 0; k < count; k++) {
                        float found = static_cast<signed char>(at[k]) / 127.0f;
                        if (!is_packed) std::memcpy(&found, at + 4 * k, 4);
                        if (!(std::fabs(found - expected[k]) < (is_packed ? 0.00395f : 1e-5f))) return false;
                    }
                    return true;
                };
                // The CPU leaves out meshes that are off.
                if (std::isnan(now[i][v].position[0])) continue;
                const bool is_packed = format & AETHER_GPU_FORMAT_PACKED;
                REQUIRE(same(own.position_offset, own.position_stride, now[i][v].position, 3, false));
                REQUIRE(same(own.normal_offset, own.normal_stride, now[i][v].normal, 3, is_packed));
                REQUIRE(same(own.tangent_offset, own.tangent_stride, now[i][v].tangent, 4, is_packed));
                if (format & AETHER_GPU_FORMAT_PREVIOUS_POSITIONS)
                    REQUIRE(same(own.previous_position_offset, own.previous_position_stride, before[i][v].position, 3, false));
            }
        }
    }
};

static void follow_frames(Crowd &crowd) {
    check(aether_avatar_set_mesh_shown(crowd.targets[2].avatar, 0, 0));
    crowd.pose(0), check(aether_world_update(crowd.world, 0.5f));
    auto first = crowd.skin();
    crowd.expect(first, first);

    // A late update changes the positions, and not the previous ones.
    crowd.pose(1), check(aether_world_update(crowd.world, 0.5f));
    crowd.expect(crowd.skin(), first);
    crowd.pose(2), check(aether_avatar_update_late(crowd.targets[0].avatar));
    auto late = crowd.skin();
    crowd.expect(late, first);

    // A mesh that comes back has no previous positions but its own.
    check(aether_avatar_set_mesh_shown(crowd.targets[2].avatar, 0, 1));
    for (auto &target : crowd.targets) check(aether_avatar_clear_tracking(target.avatar));
    check(aether_world_update(crowd.world, 0.5f));
    auto rest = crowd.skin();
    late[2] = rest[2];
    crowd.expect(rest, late);
    check(aether_world_update(crowd.world, 0.5f));
    crowd.expect(crowd.skin(), rest);

    // Nothing has changed, so only the one that is forced is written.
    check(aether_world_update(crowd.world, 0.5f));
    crowd.wipe(), crowd.targets[COUNT - 1].force = 1, crowd.skin();
    const AetherGpuTarget &forced = crowd.targets[COUNT - 1];
    REQUIRE(crowd.is_untouched(0, forced.output_offset) && !crowd.is_untouched(forced.output_offset, 12));
}

static void skin_beside_updates(Crowd &crowd) {
    std::atomic<bool> is_done{false};
    std::thread game([&] {
        for (int frame = 0; !is_done; frame++) crowd.pose(frame % 7 / 3.0f), check(aether_world_update(crowd.world, 0.01f));
    });
    for (auto &target : crowd.targets) target.force = 1;
    for (int frame = 0; frame < 8; frame++) {
        AetherSnapshot snapshot;
        check(aether_snapshot_acquire(crowd.world, &snapshot));
        if (!crowd.dispatcher) check(crowd.submit(snapshot));
        check(aether_snapshot_release(snapshot));
    }
    auto now = crowd.skin();
    crowd.expect(now, now);
    is_done = true, game.join();
}

// A driver on which the function of this name is missing, or fails.
static std::string missing, failing;
static int submits = 0;
static std::atomic<int> allocations{0};

static VKAPI_ATTR VkResult VKAPI_CALL allocate(VkDevice device, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *host, VkDeviceMemory *out) {
    allocations++;
    return failing == "vkAllocateMemory" ? VK_ERROR_OUT_OF_DEVICE_MEMORY : vkAllocateMemory(device, info, host, out);
}

static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence) {
    submits++;
    return failing == "vkQueueSubmit" ? VK_ERROR_DEVICE_LOST : vkQueueSubmit(queue, count, infos, fence);
}

static size_t frees;
static VKAPI_ATTR void VKAPI_CALL release(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *callbacks) {
    frees += memory != VK_NULL_HANDLE;
    vkFreeMemory(device, memory, callbacks);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_on_device(VkDevice device, const char *name) {
    if (!std::strcmp(name, "vkFreeMemory")) return reinterpret_cast<PFN_vkVoidFunction>(release);
    if (!std::strcmp(name, "vkAllocateMemory")) return reinterpret_cast<PFN_vkVoidFunction>(allocate);
    if (!std::strcmp(name, "vkQueueSubmit")) return reinterpret_cast<PFN_vkVoidFunction>(submit);
    return missing == name || std::strstr(name, "WaitIdle") ? nullptr : vkGetDeviceProcAddr(device, name);
}

static VKAPI_ATTR void VKAPI_CALL describe_as_old(VkPhysicalDevice device, VkPhysicalDeviceProperties *out) {
    vkGetPhysicalDeviceProperties(device, out);
    out->apiVersion = VK_API_VERSION_1_0;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find(VkInstance instance, const char *name) {
    if (!std::strcmp(name, "vkGetDeviceProcAddr")) return reinterpret_cast<PFN_vkVoidFunction>(find_on_device);
    if (failing == name) return reinterpret_cast<PFN_vkVoidFunction>(describe_as_old);
    return missing == name ? nullptr : vkGetInstanceProcAddr(instance, name);
}

// A loading thread uploads while frames go on. Its models share a few allocations, and give them back when they are gone.
static void upload_ahead(const Device &device, const AetherVulkanDevice &vulkan) {
    Crowd crowd(device, &vulkan, 0, AETHER_SKINNING_LINEAR, 1 << 27);
    check(aether_world_update(crowd.world, 0));
    for (auto &target : crowd.targets) target.force = 1;
    for (int frame = 0; frame < 3; frame++) crowd.skin();

    const int before = allocations;
    std::vector<AetherModel> copies(60);
    std::thread loader([&] {
        for (AetherModel &copy : copies) {
            check(aether_model_load(first_file.data(), first_file.size(), nullptr, &copy));
            check(aether_skinner_upload_model(crowd.skinner, copy));
        }
    });
    for (int frame = 0; frame < 4; frame++) crowd.skin();
    loader.join();
    crowd.skin();
    const int uploaded = allocations;
    REQUIRE(uploaded > before && uploaded - before < 12);

    check(aether_avatar_set_model(crowd.targets[0].avatar, copies.back()));
    check(aether_world_update(crowd.world, 0));
    auto now = crowd.skin();
    crowd.expect(now, now);
    REQUIRE(allocations == uploaded);

    const size_t freed = frees;
    for (AetherModel copy : copies) check(aether_model_destroy(copy));
    for (int frame = 0; frame < 2; frame++) crowd.skin();
    REQUIRE(frees > freed);
}

// A target that fails is named and left as it was, and all the others are skinned.
static void skip_failures(const Device &device, const AetherVulkanDevice *vulkan) {
    Crowd crowd(device, vulkan, 0, AETHER_SKINNING_LINEAR, 1 << 27, true);
    crowd.pose(1), check(aether_world_update(crowd.world, 0.5f));
    AetherGpuTarget &wrong = crowd.targets[3];
    wrong.output_size--;
    auto now = crowd.skin();
    AetherGpuFailure failure;
    size_t count;
    check(aether_skinner_get_failures(crowd.skinner, &failure, 1, sizeof failure, &count));
    REQUIRE(count == 1 && failure.target == 3 && failure.status == AETHER_STATUS_INVALID_ARGUMENT && std::strstr(failure.message, "output_size"));
    REQUIRE(crowd.is_untouched(wrong.output_offset, wrong.output_size));
    now[3].clear();
    crowd.expect(now, now);

    wrong.output_size++;
    now = crowd.skin();
    crowd.expect(now, now);
    check(aether_skinner_get_failures(crowd.skinner, nullptr, 0, 0, &count));
    REQUIRE(count == 0);
}

static void faults(const Device &device) {
    AetherVulkanDevice vulkan = device.handles();
    vulkan.get_instance_proc_addr = reinterpret_cast<void (*)()>(find);
    auto create = [](AetherVulkanDevice vulkan) {
        AetherSkinnerConfig config;
        AetherSkinner skinner;
        check(aether_skinner_config_default(&config, sizeof config));
        config.vulkan = &vulkan;
        return aether_skinner_create(&config, &skinner);
    };
    for (const char *name : {"vkCmdDispatch", "vkGetPhysicalDeviceProperties"}) missing = name, REQUIRE(refused(create(vulkan), AETHER_STATUS_GPU, name));
    missing = "", failing = "vkGetPhysicalDeviceProperties", REQUIRE(refused(create(vulkan), AETHER_STATUS_GPU, "only Vulkan 1.0"));
    AetherVulkanDevice wrong = vulkan;
    failing = "", wrong.queue_family = 99, REQUIRE(refused(create(wrong), AETHER_STATUS_GPU, "queue family 99"));
    wrong.queue = nullptr, REQUIRE(refused(create(wrong), AETHER_STATUS_INVALID_ARGUMENT, "null"));
    {
        Crowd crowd(device, &vulkan, 0, AETHER_SKINNING_LINEAR, 1 << 27);
        AetherSnapshot snapshot;
        check(aether_world_update(crowd.world, 0));
        check(aether_snapshot_acquire(crowd.world, &snapshot));
        failing = "vkAllocateMemory", REQUIRE(refused(crowd.submit(snapshot), AETHER_STATUS_GPU, "out of memory"));
        failing = "vkQueueSubmit", REQUIRE(refused(crowd.submit(snapshot), AETHER_STATUS_GPU, "was lost"));
        failing = "";
        AetherGpuTarget &target = crowd.targets[1], kept = target;
        target.output_offset -= 64, REQUIRE(refused(crowd.submit(snapshot), AETHER_STATUS_INVALID_ARGUMENT, "0 and 1 overlap"));
        target.output_offset = kept.output_offset + 4, REQUIRE(refused(crowd.submit(snapshot), AETHER_STATUS_INVALID_ARGUMENT, "multiple of 16"));
        target = kept, target.output_size--, REQUIRE(refused(crowd.submit(snapshot), AETHER_STATUS_INVALID_ARGUMENT, "target 1: the vertices need"));
        target = kept, target.tier = AETHER_TIER_DOT, REQUIRE(refused(crowd.submit(snapshot), AETHER_STATUS_INVALID_ARGUMENT, "with a mesh"));
        target = kept, check(aether_snapshot_release(snapshot));
        // What failed is not taken as done.
        auto now = crowd.skin();
        crowd.expect(now, now);
    }
    REQUIRE(submits == 2);
    {
        // It is destroyed with work in flight.
        Crowd crowd(device, &vulkan, 0, AETHER_SKINNING_LINEAR, 1 << 27);
        AetherSnapshot snapshot;
        check(aether_world_update(crowd.world, 0));
        check(aether_snapshot_acquire(crowd.world, &snapshot));
        check(crowd.submit(snapshot));
        check(aether_skinner_submit(crowd.skinner, snapshot, nullptr, 0, 0));
        check(crowd.submit(snapshot));
        check(aether_snapshot_release(snapshot));
    }
    upload_ahead(device, vulkan);
    skip_failures(device, &vulkan);
    skip_failures(device, nullptr);

    Crowd crowd(device, nullptr, 0, AETHER_SKINNING_LINEAR, 1 << 27);
    check(aether_world_update(crowd.world, 0));
    crowd.targets[0].mesh_buffer = crowd.targets[1].mesh_buffer;
    crowd.skin();
    REQUIRE(crowd.is_untouched(0, crowd.targets[1].output_offset));
}

int main(int argc, char **argv) {
    for (int i = 0; i < 2; i++) {
        std::vector<char> file = read_file(argv[1 + i]);
        check(aether_model_load(file.data(), file.size(), nullptr, &models[i]));
    }
    first_file = read_file(argv[1]);
    const std::string mode = argv[3];
    shader = argc > 4 ? read_file(argv[4]) : skinning_shader();
    if (mode == "unguarded") readers = VK_PIPELINE_STAGE_VERTEX_INPUT_BIT;
    Device device;
    AetherVulkanDevice handles = device.handles();
    if (mode == "faults") faults(device);
    for (uint32_t format = 0; format < (mode == "faults" ? 0 : mode == "unguarded" ? 1 : 8); format++) {
        // The smaller limit splits the crowd among several bindings.
        Crowd crowd(device, mode == "library" ? &handles : nullptr, format, format % 3 == 1, format % 2 ? 1 << 27 : 2 << 20);
        follow_frames(crowd);
        if (format == 0) skin_beside_updates(crowd);
    }
    for (AetherModel model : models) check(aether_model_destroy(model));
}
