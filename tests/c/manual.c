// The manual's snippets, line for line. They check no status, so this checks that no call has left a message.

#include <stdbool.h>

#include "harness.h"

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    const File file = read_file(argv[1]), figure = read_file("tests/frozen/v1/figure.aavatar");
    const AetherTrackingFrame trackers = head_at(0, 1.1f, 0);
    const AetherPose root = {{0, 0, 0.01f}, {0, 0, 0, 1}};
    const float dt = 0.01f, time = 2.5f, samples[480] = {0};
    static AetherSkinnedVertex vertices[10000];
    AetherModel model, walk;
    AetherWorld world;
    AetherAvatar avatar, player, copy;
    AetherVoice voice;
    AetherGraph graph;
    AetherClip clip;
    {
        const void *bytes = file.bytes;
        const size_t size = file.size, count = 480;
        aether_model_load(bytes, size, NULL, &model);
        aether_world_create(NULL, &world);
        aether_avatar_create(world, model, &avatar);
        aether_voice_create(48000, 1, &voice);
        aether_avatar_set_voice(avatar, voice);
        aether_voice_push(voice, samples, count);
        aether_avatar_set_tracking(avatar, &trackers);
        aether_world_update(world, dt);
        aether_avatar_read_vertices(avatar, AETHER_TIER_FULL_MESH, NULL, vertices, sizeof vertices, NULL);
    }

    AetherModelInfo info;
    aether_model_get_info(model, &info, sizeof info);
    for (uint32_t index = 0; index < info.warning_count; index++) {
        char warning[1024];
        aether_model_get_text(model, AETHER_TEXT_WARNING, index, warning, sizeof warning, NULL);
        puts(warning);
    }

    AetherStats stats;
    aether_model_get_stats(model, &stats, sizeof stats);
    char advice[AETHER_MESSAGE_CAPACITY];
    aether_stats_get_advice(&stats, NULL, AETHER_RATING_A, advice, sizeof advice, NULL);

    const float breeze[3] = {0.2f, 0, 0};
    aether_world_set_wind(world, breeze);
    const float camera[3] = {0, 1.6f, 2};
    aether_world_set_cameras(world, camera, 1);
    aether_world_update(world, dt);
    AetherSnapshot snapshot;
    aether_snapshot_acquire(world, &snapshot);
    AetherAvatarState state;
    aether_snapshot_get_states(snapshot, &avatar, 1, &state, sizeof state, NULL);
    REQUIRE(state.tier == AETHER_TIER_FULL_MESH);

    size_t byte_count;
    aether_snapshot_skin(snapshot, avatar, AETHER_TIER_FULL_MESH, NULL, NULL, 0, &byte_count);
    AetherSkinnedVertex *skinned = malloc(byte_count);
    aether_snapshot_skin(snapshot, avatar, AETHER_TIER_FULL_MESH, NULL, skinned, byte_count, NULL);
    free(skinned);
    aether_snapshot_release(snapshot);

    AetherVoiceActivity activity;
    aether_voice_get_activity(voice, &activity, sizeof activity);
    const bool lights_name_tag = activity.is_speaking;
    aether_voice_set_gain(voice, 4); // 12 dB more, for a quiet microphone.
    REQUIRE(!lights_name_tag);

    AetherBehavior behavior;
    aether_behavior_default(&behavior, sizeof behavior);
    behavior.speech_head = 0; // And `speech_brows` for the brows.
    aether_avatar_set_behavior(avatar, &behavior);

    const float weights[70] = {0};
    aether_avatar_set_face_tracker_weights(avatar, AETHER_FACE_TRACKER_META, weights, 70);
    aether_avatar_set_face_tracking(avatar, NULL);

    aether_avatar_calibrate(avatar, &trackers, AETHER_CALIBRATION_HEADSET);
    aether_avatar_set_tracking(avatar, &trackers);
    aether_avatar_set_finger_curls(avatar, AETHER_SIDE_RIGHT, (const float[]){1, 0, 1, 1, 1});
    aether_world_update(world, dt);
    AetherViewpoint view;
    aether_avatar_get_viewpoint(avatar, &view, sizeof view);

    AetherWorldConfig config;
    aether_world_config_default(&config, sizeof config);
    size_t count;
    aether_model_get_submeshes(model, NULL, 0, 0, &count);
    AetherSubmesh *submeshes = malloc(count * sizeof *submeshes);
    aether_model_get_submeshes(model, submeshes, count, sizeof *submeshes, NULL);

    aether_graph_create(NULL, 0, NULL, 0, &graph);   // the built-in graph
    aether_avatar_set_graph(avatar, graph);
    aether_avatar_move_root(avatar, &root);

    const void *walk_bytes = figure.bytes;
    const size_t walk_size = figure.size;
    aether_model_load(walk_bytes, walk_size, NULL, &walk);
    aether_model_get_clips(walk, &clip, 1, sizeof clip, NULL);
    aether_avatar_set_clip(avatar, walk, 0, fmodf(time, clip.duration));

    uint8_t bytes[AETHER_PACKET_CAPACITY];
    size_t size;
    player = avatar;
    OK(aether_avatar_create(world, model, &copy));
    aether_avatar_write_packet(player, AETHER_PACKET_QUALITY_TOP, AETHER_PACKET_PART_GAZE, bytes, sizeof bytes, &size);
    aether_avatar_receive_packet(copy, bytes, size);
    REQUIRE(last_message()[0] == 0 && size > 0 && submeshes[0].index_count > 0 && vertices[0].position[1] > 0);
    return 0;
}
