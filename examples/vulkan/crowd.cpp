// A foreign engine that draws a crowd in all four tiers, straight from its own skinned buffer, by either route.
// In this folder:
//
//     for shader in avatar.vert avatar.frag card.vert card.frag; do
//         glslangValidator -V -I../../shaders --vn ${shader/./_} $shader -o $shader.h
//     done
//     c++ -std=c++17 crowd.cpp -I../../include -L../../target/release -laether_avatar -lvulkan -o crowd
//     LD_LIBRARY_PATH=../../target/release ./crowd AVATAR.vrm host|library crowd.ppm

#include <optional>

#include "dispatcher.hpp"
#include "frame.hpp"

constexpr uint32_t COLUMNS = 10, COUNT = 80, FRAMES = 8;
constexpr float FRAME_SECONDS = 0.1f;
constexpr Vec3 SKY = {0.75f, 0.82f, 0.9f}, TO_SUN = {0.36f, 0.48f, 0.8f};

// Each walks its own circle, at its own speed. Each row is further behind the last, so that the crowd reaches every tier.
static AetherPose root_of(uint32_t index, float time) {
    const float angle = 2.4f * index + time * 1.2f * (index % 4);
    const float distance = 4 * std::pow(1.63f, float(index / COLUMNS));
    const float x = (0.6f + 0.12f * distance) * (index % COLUMNS - (COLUMNS - 1) / 2.0f);
    return {{x - 0.35f * std::cos(angle), 0, 0.35f * std::sin(angle) - distance}, {0, std::sin(angle / 2), 0, std::cos(angle / 2)}};
}

int main(int argc, char **argv) {
    if (argc != 4 || (std::strcmp(argv[2], "host") && std::strcmp(argv[2], "library")))
        return std::fprintf(stderr, "usage: %s AVATAR.vrm host|library PICTURE.ppm\n", argv[0]), 2;
    const std::vector<char> file = read_file(argv[1]);
    AetherModel model;
    check(aether_model_load(file.data(), file.size(), nullptr, &model));
    Device device;
    Renderer renderer(device, {1280, 720}, skinned_layout(model, AETHER_TIER_FULL_MESH));
    const Look look(renderer, model);
    const Buffer skinned = skinned_buffer(device, model, COUNT);

    const float eye[] = {0, 2.2f, 0};
    const Camera camera = Camera::looking(vec3(eye), {0, 0, -8}, 53);
    AetherWorld world;
    AetherGraph graph;
    std::vector<AetherAvatar> avatars(COUNT);
    check(aether_world_create(nullptr, &world));
    check(aether_world_set_cameras(world, eye, 1));
    check(aether_graph_create(nullptr, 0, nullptr, 0, &graph));
    for (AetherAvatar &avatar : avatars) {
        check(aether_avatar_create(world, model, &avatar));
        check(aether_avatar_set_graph(avatar, graph));
        check(aether_avatar_set_eye_height(avatar, 1.5f));
    }

    AetherSkinnerConfig config;
    check(aether_skinner_config_default(&config, sizeof config));
    config.format = GPU_FORMAT;
    const AetherVulkanDevice handles = device.handles();
    std::optional<Dispatcher> dispatcher;
    std::unique_ptr<Buffer> meshes[2];
    if (std::strcmp(argv[2], "host") == 0) {
        dispatcher.emplace(device);
        for (uint32_t tier = 0; tier < 2; tier++) meshes[tier] = upload_mesh(device, model, tier);
    } else {
        config.vulkan = &handles;
    }
    AetherSkinner skinner;
    check(aether_skinner_create(&config, &skinner));

    for (uint32_t step = 0; step < FRAMES; step++) {
        // The game's thread.
        const float seconds = step * FRAME_SECONDS;
        for (uint32_t index = 0; index < COUNT; index++) {
            const AetherPose root = root_of(index, seconds);
            check(aether_avatar_move_root(avatars[index], &root));
        }
        check(aether_world_update(world, FRAME_SECONDS));

        // The render thread, which could run beside the next update.
        AetherSnapshot snapshot;
        check(aether_snapshot_acquire(world, &snapshot));
        std::vector<AetherGpuTarget> targets = mesh_targets(snapshot, model, avatars, skinned);
        if (dispatcher) {
            for (AetherGpuTarget &target : targets) target.mesh_buffer = meshes[target.tier]->id();
        } else {
            check(aether_skinner_submit(skinner, snapshot, targets.data(), targets.size(), sizeof targets[0]));
        }
        const Frame frame{renderer, look, snapshot, targets, TO_SUN, seconds};
        device.run([&] {
            if (dispatcher) dispatcher->record(skinner, snapshot, targets, VK_PIPELINE_STAGE_VERTEX_INPUT_BIT, VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT);
            renderer.record(SKY, [&] { frame.draw(camera); });
        });
        check(aether_snapshot_release(snapshot));
    }

    // The skinner goes before the device.
    check(aether_skinner_destroy(skinner));
    check(aether_graph_destroy(graph));
    check(aether_world_destroy(world));
    check(aether_model_destroy(model));
    renderer.save(argv[3]);
    std::printf("drew %u avatars on %s\n", COUNT, device.properties.deviceName);
}
