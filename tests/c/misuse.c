// Every mistake gives a status and a message, writes nothing, and leaves the world working.

#include "harness.h"

static void bad_handles_are_refused(Scene scene, File file) {
    REFUSED(aether_world_update((AetherWorld){0}, 0.01f), INVALID_HANDLE, "null");
    REFUSED(aether_avatar_destroy((AetherAvatar){0}), INVALID_HANDLE, "null");
    REFUSED(aether_world_update((AetherWorld){scene.model.id}, 0.01f), INVALID_HANDLE, "wrong kind");
    REFUSED(aether_model_destroy((AetherModel){scene.avatar.id}), INVALID_HANDLE, "wrong kind");
    REFUSED(aether_world_destroy((AetherWorld){0x123456789abcdef0}), INVALID_HANDLE, "never issued");

    AetherAvatar gone, successor;
    OK(aether_avatar_create(scene.world, scene.model, &gone));
    OK(aether_avatar_destroy(gone));
    OK(aether_avatar_create(scene.world, scene.model, &successor));
    REFUSED(aether_avatar_set_expression(gone, 0, 1), INVALID_HANDLE, "stale");
    REFUSED(aether_avatar_destroy(gone), INVALID_HANDLE, "stale");
    OK(aether_avatar_destroy(successor));

    Scene other = open_scene(file, AETHER_SPACE_GLTF);
    AetherSnapshot snapshot;
    size_t count;
    OK(aether_snapshot_acquire(scene.world, &snapshot));
    REFUSED(aether_snapshot_get_palette(snapshot, other.avatar, NULL, 0, 0, &count), INVALID_HANDLE, "another world");
    OK(aether_snapshot_release(snapshot));
    REFUSED(aether_snapshot_release(snapshot), INVALID_HANDLE, "stale");
    close_scene(other);
    REFUSED(aether_avatar_set_expression(other.avatar, 0, 1), INVALID_HANDLE, "stale");
}

static void short_buffers_get_the_needed_size_and_nothing_else(Scene scene) {
    unsigned char buffer[400], untouched[400];
    memset(buffer, 0xab, sizeof buffer);
    memset(untouched, 0xab, sizeof untouched);
    size_t needed = 0;
    REFUSED(aether_avatar_read_vertices(scene.avatar, AETHER_TIER_FULL_MESH, NULL, buffer, sizeof buffer, &needed), BUFFER_TOO_SMALL, "400");
    REQUIRE(needed == scene.info.vertex_count * sizeof(AetherSkinnedVertex));
    REFUSED(aether_model_get_attribute(scene.model, AETHER_ATTRIBUTE_UV, buffer, 50, 0, &needed), BUFFER_TOO_SMALL, "50");
    REQUIRE(needed == scene.info.vertex_count);
    REFUSED(aether_model_get_text(scene.model, AETHER_TEXT_NAME, 0, (char *)buffer, 3, &needed), BUFFER_TOO_SMALL, "3");
    REQUIRE(needed == sizeof "Pip");
    REQUIRE(memcmp(buffer, untouched, sizeof buffer) == 0);
}

static void truncated_files_are_refused(File file) {
    AetherModel model = {77};
    REFUSED(aether_model_load(file.bytes, file.size / 2, NULL, &model), INVALID_DATA, "truncated");
    REFUSED(aether_model_load(file.bytes, 7, NULL, &model), INVALID_DATA, "truncated");
    REFUSED(aether_model_load(NULL, 0, NULL, &model), INVALID_DATA, "empty");
    REFUSED(aether_model_load(NULL, 9, NULL, &model), INVALID_ARGUMENT, "null");
    REQUIRE(model.id == 77);
}

static void bad_arguments_are_refused(Scene scene, File file) {
    REFUSED(aether_world_update(scene.world, NAN), INVALID_ARGUMENT, "dt");
    REFUSED(aether_world_update(scene.world, -1), INVALID_ARGUMENT, "dt");
    REFUSED(aether_avatar_set_tracking(scene.avatar, NULL), INVALID_ARGUMENT, "null");
    REFUSED(aether_avatar_create(scene.world, scene.model, NULL), INVALID_ARGUMENT, "null");
    REFUSED(aether_avatar_set_expression(scene.avatar, 9999, 1), INVALID_ARGUMENT, "9999");
    REFUSED(aether_avatar_set_root(scene.avatar, &(AetherPose){{0}, {0}}), INVALID_ARGUMENT, "rotation");

    AetherTrackingFrame never_filled;
    memset(&never_filled, 0, sizeof never_filled);
    REFUSED(aether_avatar_set_tracking(scene.avatar, &never_filled), INVALID_ARGUMENT, "_default");

    AetherVertexLayout layout;
    OK(aether_vertex_layout_default(&layout, sizeof layout));
    layout.position_stride = 12;
    REFUSED(aether_avatar_read_vertices(scene.avatar, AETHER_TIER_FULL_MESH, &layout, file.bytes, file.size, NULL), INVALID_ARGUMENT, "overlap");

    AetherWorldConfig config;
    AetherWorld world;
    OK(aether_world_config_default(&config, sizeof config));
    config.reserved_2 = 1;
    REFUSED(aether_world_create(&config, &world), INVALID_ARGUMENT, "reserved");
    config.reserved_2 = 0;
    AetherSkinnerConfig skinner_config;
    AetherSkinner skinner;
    OK(aether_skinner_config_default(&skinner_config, sizeof skinner_config));
    skinner_config.reserved = 1;
    REFUSED(aether_skinner_create(&skinner_config, &skinner), INVALID_ARGUMENT, "reserved");
    config.backend = 99;
    REFUSED(aether_world_create(&config, &world), INVALID_ARGUMENT, "99");

    Scene unity = open_scene(file, AETHER_SPACE_UNITY);
    AetherAvatar avatar;
    REFUSED(aether_avatar_create(scene.world, unity.model, &avatar), SPACE_MISMATCH, "Unity");
    close_scene(unity);
}

static void a_size_that_no_release_had_is_refused_and_a_newer_one_is_served(Scene scene) {
    AetherWorldConfig config;
    REFUSED(aether_world_config_default(&config, sizeof &config), INVALID_ARGUMENT, "sizeof");

    struct {
        AetherModelInfo info;
        uint32_t from_a_later_header;
    } newer = {.from_a_later_header = 77};
    OK(aether_model_get_info(scene.model, &newer.info, sizeof newer));
    REQUIRE(newer.info.struct_size == sizeof newer.info && newer.from_a_later_header == 77);
}

static void nan_tracker_counts_as_lost_with_one_warning(Scene scene) {
    AetherTrackingFrame frame = head_at(0, 1, 0);
    frame.tracked |= AETHER_TRACKER_LEFT_HAND;
    frame.left_hand.position[1] = NAN;
    for (int i = 0; i < 3; i++) {
        OK(aether_avatar_set_tracking(scene.avatar, &frame));
        OK(aether_world_update(scene.world, 0.01f));
    }
    AetherWarning warning;
    OK(aether_world_poll_warning(scene.world, &warning, sizeof warning));
    REQUIRE(warning.kind == AETHER_WARNING_TRACKER_LOST && warning.avatar.id == scene.avatar.id);
    REQUIRE(strstr(warning.message, "left_hand") != NULL);
    OK(aether_world_poll_warning(scene.world, &warning, sizeof warning));
    REQUIRE(warning.kind == AETHER_WARNING_NONE);

    size_t size = scene.info.vertex_count * sizeof(AetherSkinnedVertex);
    float *numbers = malloc(size);
    OK(aether_avatar_read_vertices(scene.avatar, AETHER_TIER_FULL_MESH, NULL, numbers, size, NULL));
    for (size_t i = 0; i < size / sizeof *numbers; i++) REQUIRE(isfinite(numbers[i]));
    free(numbers);
    NEAR(bone_now(scene, AETHER_HUMAN_BONE_HEAD).translation[1], 1, 1e-4);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    File file = read_file(argv[1]);
    Scene scene = open_scene(file, AETHER_SPACE_GLTF);
    bad_handles_are_refused(scene, file);
    short_buffers_get_the_needed_size_and_nothing_else(scene);
    truncated_files_are_refused(file);
    bad_arguments_are_refused(scene, file);
    a_size_that_no_release_had_is_refused_and_a_newer_one_is_served(scene);
    // Last, so that it also shows the world going on after all of the above.
    nan_tracker_counts_as_lost_with_one_warning(scene);
    close_scene(scene);
    free(file.bytes);
    return 0;
}
