// A player's own view: their hands and body with no head, and all of them in a mirror. Build it as crowd.cpp says.
//
//     LD_LIBRARY_PATH=../../target/release ./mirror AVATAR.vrm mirror.ppm

#include "frame.hpp"

constexpr float EYE_HEIGHT = 1.6f, MIRROR_Z = 1.0f;
// Radians by which the player looks down.
constexpr float NOD = 0.35f;
constexpr Vec3 WALL = {0.75f, 0.82f, 0.9f}, TO_LAMP = {0.3f, 0.6f, 0.75f};

// The head looks a little down, and both hands are raised in front.
static AetherTrackingFrame trackers() {
    AetherTrackingFrame frame;
    check(aether_tracking_frame_default(&frame, sizeof frame));
    frame.tracked = AETHER_TRACKER_HEAD | AETHER_TRACKER_LEFT_HAND | AETHER_TRACKER_RIGHT_HAND;
    frame.head = {{0, EYE_HEIGHT, 0}, {std::sin(NOD / 2), 0, 0, std::cos(NOD / 2)}};
    frame.left_hand = {{0.3f, 1.3f, 0.35f}, {0, 0, 0, 1}};
    frame.right_hand = {{-0.25f, 1.15f, 0.35f}, {0, 0, 0, 1}};
    return frame;
}

int main(int argc, char **argv) {
    if (argc != 3) return std::fprintf(stderr, "usage: %s AVATAR.vrm PICTURE.ppm\n", argv[0]), 2;
    const std::vector<char> file = read_file(argv[1]);
    AetherModel model;
    check(aether_model_load(file.data(), file.size(), nullptr, &model));
    Device device;
    Renderer renderer(device, {1280, 720}, skinned_layout(model, AETHER_TIER_FULL_MESH));
    const Look look(renderer, model);
    const Buffer skinned = skinned_buffer(device, model, 1);

    AetherWorld world;
    AetherAvatar player;
    const AetherTrackingFrame tracking = trackers();
    check(aether_world_create(nullptr, &world));
    check(aether_avatar_create(world, model, &player));
    check(aether_avatar_set_eye_height(player, EYE_HEIGHT));
    check(aether_avatar_calibrate_by_height(player, EYE_HEIGHT));
    for (int step = 0; step < 90; step++) {
        check(aether_avatar_set_tracking(player, &tracking));
        check(aether_world_update(world, 1 / 90.0f));
    }

    AetherSkinnerConfig config;
    check(aether_skinner_config_default(&config, sizeof config));
    const AetherVulkanDevice handles = device.handles();
    config.format = GPU_FORMAT;
    config.vulkan = &handles;
    AetherSkinner skinner;
    check(aether_skinner_create(&config, &skinner));

    // The avatar is skinned once, and drawn for both cameras.
    AetherSnapshot snapshot;
    check(aether_snapshot_acquire(world, &snapshot));
    const std::vector<AetherGpuTarget> targets = mesh_targets(snapshot, model, {player}, skinned);
    check(aether_skinner_submit(skinner, snapshot, targets.data(), targets.size(), sizeof targets[0]));
    const Frame frame{renderer, look, snapshot, targets, TO_LAMP, 0};
    const Vec3 eye = vec3(tracking.head.position);
    const Camera camera = Camera::looking(eye, eye + Vec3{0, -std::sin(NOD), std::cos(NOD)}, 80);
    device.run([&] {
        renderer.record(WALL, [&] {
            // The mirror is a whole wall, so its image needs no stencil. It shows the player as others see them.
            frame.draw(camera.mirrored(MIRROR_Z));
            frame.draw(camera, player);
        });
    });

    check(aether_snapshot_release(snapshot));
    check(aether_skinner_destroy(skinner));
    check(aether_world_destroy(world));
    check(aether_model_destroy(model));
    renderer.save(argv[2]);
    std::printf("drew a player and their mirror on %s\n", device.properties.deviceName);
}
