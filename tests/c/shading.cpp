// Draws a model at rest with the Vulkan example's renderer, as `aether render --plain` does:
// `shading MODEL PICTURE.ppm EYE_HEIGHT DISTANCE SECONDS`.

#include "frame.hpp"

int main(int argc, char **argv) {
    if (argc != 6) return 2;
    const float height = std::strtof(argv[3], nullptr), distance = std::strtof(argv[4], nullptr);
    const std::vector<char> file = read_file(argv[1]);
    AetherModel model;
    check(aether_model_load(file.data(), file.size(), nullptr, &model));
    Device device;
    Renderer renderer(device, {768, 768}, skinned_layout(model, AETHER_TIER_FULL_MESH));
    const Look look(renderer, model);
    const Buffer skinned = skinned_buffer(device, model, 1);

    AetherWorld world;
    AetherAvatar avatar;
    check(aether_world_create(nullptr, &world));
    check(aether_avatar_create(world, model, &avatar));
    check(aether_world_update(world, 0));
    AetherSkinnerConfig config;
    check(aether_skinner_config_default(&config, sizeof config));
    const AetherVulkanDevice handles = device.handles();
    config.format = GPU_FORMAT;
    config.vulkan = &handles;
    AetherSkinner skinner;
    check(aether_skinner_create(&config, &skinner));

    AetherSnapshot snapshot;
    check(aether_snapshot_acquire(world, &snapshot));
    const std::vector<AetherGpuTarget> targets = mesh_targets(snapshot, model, {avatar}, skinned);
    check(aether_skinner_submit(skinner, snapshot, targets.data(), targets.size(), sizeof targets[0]));
    const Frame frame{renderer, look, snapshot, targets, {0.6f, 0.5f, 0.5f}, std::strtof(argv[5], nullptr)};
    const float grey = 0.2158605f;
    device.run([&] { renderer.record({grey, grey, grey}, [&] { frame.draw(Camera::looking({0.3f, height, distance}, {0, height, 0}, 30)); }); });

    check(aether_snapshot_release(snapshot));
    check(aether_skinner_destroy(skinner));
    check(aether_world_destroy(world));
    check(aether_model_destroy(model));
    renderer.save(argv[2]);
}
