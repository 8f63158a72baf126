// The program of docs/guide.md. One player wears an avatar and speaks, and another player's machine draws it.
// Build it as crowd.cpp says.
//
//     LD_LIBRARY_PATH=../../target/release ./two_players AVATAR.vrm two_players.ppm

#include "frame.hpp"
#include "user.hpp"

constexpr float FRAME_SECONDS = 1.0f / FRAMES_A_SECOND;
constexpr int FRAMES = 2 * FRAMES_A_SECOND, FRAMES_A_PACKET = FRAMES_A_SECOND / 20;
constexpr Vec3 SKY = {0.75f, 0.82f, 0.9f}, TO_SUN = {0.36f, 0.48f, 0.8f};

static AetherModel load_model(const std::vector<char> &file) {
    AetherLoadOptions options;
    check(aether_load_options_default(&options, sizeof options));
    options.space = AETHER_SPACE_GLTF;
    AetherModel model;
    check(aether_model_load(file.data(), file.size(), &options, &model));
    return model;
}

static AetherWorld create_world() {
    AetherWorldConfig config;
    check(aether_world_config_default(&config, sizeof config));
    config.space = AETHER_SPACE_GLTF;
    AetherWorld world;
    check(aether_world_create(&config, &world));
    return world;
}

static AetherVoice give_voice(AetherAvatar avatar) {
    AetherVoice voice;
    check(aether_voice_create(SAMPLE_RATE, 1, &voice));
    check(aether_avatar_set_voice(avatar, voice));
    return voice;
}

static AetherTrackingFrame tracking_frame(const XrPoses &xr) {
    AetherTrackingFrame trackers;
    check(aether_tracking_frame_default(&trackers, sizeof trackers));
    trackers.tracked = AETHER_TRACKER_HEAD | AETHER_TRACKER_LEFT_HAND | AETHER_TRACKER_RIGHT_HAND;
    trackers.head = xr.headset;
    trackers.left_hand = xr.left_grip;
    trackers.right_hand = xr.right_grip;
    return trackers;
}

static void print_warnings(AetherWorld world) {
    for (;;) {
        AetherWarning warning;
        check(aether_world_poll_warning(world, &warning, sizeof warning));
        if (warning.kind == AETHER_WARNING_NONE) break;
        std::fprintf(stderr, "warning: %s\n", warning.message);
    }
}

// The machine of the player who wears the avatar.
struct Speaker {
    AetherWorld world = create_world();
    AetherAvatar player;
    AetherVoice voice;

    explicit Speaker(AetherModel model) {
        check(aether_avatar_create(world, model, &player));
        check(aether_avatar_pin_tier(player, AETHER_TIER_FULL_MESH));
        const AetherTrackingFrame standing = tracking_frame(read_xr_poses(0));
        check(aether_avatar_calibrate(player, &standing, AETHER_CALIBRATION_HEADSET));
        voice = give_voice(player);
    }

    void tick(int frame, const std::vector<float> &samples, Link &link) {
        check(aether_voice_push(voice, samples.data(), samples.size()));

        const float seconds = frame * FRAME_SECONDS;
        const AetherPose origin = read_xr_origin(seconds);
        const AetherTrackingFrame trackers = tracking_frame(read_xr_poses(seconds));
        check(aether_avatar_move_root(player, &origin));
        check(aether_avatar_set_tracking(player, &trackers));
        check(aether_world_update(world, FRAME_SECONDS));
        print_warnings(world);

        if (frame % FRAMES_A_PACKET == 0) {
            uint8_t packet[AETHER_PACKET_CAPACITY];
            size_t size;
            check(aether_avatar_write_packet(player, AETHER_PACKET_QUALITY_TOP, 0, packet, sizeof packet, &size));
            link.send(frame, packet, size);
        }
    }
};

// The machine of another player, who sees a copy of that avatar.
struct Listener {
    static constexpr float EYE[] = {0.4f, 1.4f, 3.0f};
    AetherWorld world = create_world();
    AetherAvatar copy;
    AetherVoice voice;

    explicit Listener(AetherModel model) {
        check(aether_avatar_create(world, model, &copy));
        voice = give_voice(copy);
    }

    void tick(int frame, const std::vector<float> &samples, Link &link) {
        for (const Link::Message &packet : link.receive(frame)) {
            // A damaged packet is refused and changes nothing, so it is no reason to stop.
            aether_avatar_receive_packet(copy, packet.data(), packet.size());
        }
        check(aether_voice_push(voice, samples.data(), samples.size()));
        check(aether_world_set_cameras(world, EYE, 1));
        check(aether_world_update(world, FRAME_SECONDS));
        print_warnings(world);
    }
};

// An engine would make all but the snapshot once, and draw each frame.
static void draw(const Listener &listener, AetherModel model, const char *path) {
    Device device;
    Renderer renderer(device, {720, 720}, skinned_layout(model, AETHER_TIER_FULL_MESH));
    const Look look(renderer, model);
    const Buffer skinned = skinned_buffer(device, model, 1);

    const AetherVulkanDevice handles = device.handles();
    AetherSkinnerConfig config;
    check(aether_skinner_config_default(&config, sizeof config));
    config.format = GPU_FORMAT;
    config.vulkan = &handles;
    AetherSkinner skinner;
    check(aether_skinner_create(&config, &skinner));

    AetherSnapshot snapshot;
    check(aether_snapshot_acquire(listener.world, &snapshot));
    const std::vector<AetherGpuTarget> targets = mesh_targets(snapshot, model, {listener.copy}, skinned);
    check(aether_skinner_submit(skinner, snapshot, targets.data(), targets.size(), sizeof targets[0]));
    const Frame frame{renderer, look, snapshot, targets, TO_SUN, FRAMES * FRAME_SECONDS};
    const Camera camera = Camera::looking(vec3(Listener::EYE), {0, 1, 0.5f}, 50);
    device.run([&] { renderer.record(SKY, [&] { frame.draw(camera); }); });

    AetherAvatarState state;
    AetherVisemes mouth;
    check(aether_snapshot_get_states(snapshot, &listener.copy, 1, &state, sizeof state, nullptr));
    check(aether_snapshot_get_visemes(snapshot, listener.copy, &mouth));
    check(aether_snapshot_release(snapshot));
    check(aether_skinner_destroy(skinner));
    renderer.save(path);
    std::printf("drew a copy that has walked %.2f m and shows %.2f of the viseme aa\n", state.root.position[2],
                mouth.weights[AETHER_VISEME_AA]);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        std::fprintf(stderr, "usage: %s AVATAR.vrm PICTURE.ppm\n", argv[0]);
        return 2;
    }
    const AetherModel model = load_model(read_file(argv[1]));
    Speaker speaker(model);
    Listener listener(model);
    Link link;
    for (int frame = 0; frame < FRAMES; frame++) {
        // Voice chat would carry these from one machine to the other.
        const std::vector<float> samples = read_microphone(frame);
        speaker.tick(frame, samples, link);
        listener.tick(frame, samples, link);
    }
    draw(listener, model, argv[2]);

    check(aether_world_destroy(speaker.world));
    check(aether_world_destroy(listener.world));
    check(aether_voice_destroy(speaker.voice));
    check(aether_voice_destroy(listener.voice));
    check(aether_model_destroy(model));
}
