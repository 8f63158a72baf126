// What the C tests share. Each is a program that takes the built-in avatar's path and exits with 1 on a failure.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "aether_avatar.h"

static inline const char *last_message(void) {
    static char message[AETHER_MESSAGE_CAPACITY];
    aether_error_message(message, sizeof message, NULL);
    return message;
}

static inline void require(int holds, const char *claim, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s (last message: %s)\n", line, claim, last_message());
        exit(1);
    }
}

#define REQUIRE(claim) require(claim, #claim, __LINE__)
#define NEAR(value, expected, tolerance) REQUIRE(fabs((value) - (expected)) <= (tolerance))
#define OK(call) REQUIRE((call) == AETHER_STATUS_OK)
// The call gives this status, and a message with these words.
#define REFUSED(call, status, words) REQUIRE((call) == AETHER_STATUS_##status && strstr(last_message(), words) != NULL)

typedef struct {
    unsigned char *bytes;
    size_t size;
} File;

static inline File read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    REQUIRE(file && fseek(file, 0, SEEK_END) == 0);
    File read = {NULL, (size_t)ftell(file)};
    rewind(file);
    read.bytes = malloc(read.size);
    REQUIRE(fread(read.bytes, 1, read.size, file) == read.size);
    fclose(file);
    return read;
}

// One avatar, after its first update.
typedef struct {
    AetherModel model;
    AetherModelInfo info;
    AetherWorld world;
    AetherAvatar avatar;
} Scene;

static inline Scene open_scene(File file, uint32_t space) {
    Scene scene;
    AetherLoadOptions options;
    OK(aether_load_options_default(&options, sizeof options));
    AetherWorldConfig config;
    OK(aether_world_config_default(&config, sizeof config));
    options.space = config.space = space;
    OK(aether_model_load(file.bytes, file.size, &options, &scene.model));
    OK(aether_model_get_info(scene.model, &scene.info, sizeof scene.info));
    OK(aether_world_create(&config, &scene.world));
    OK(aether_avatar_create(scene.world, scene.model, &scene.avatar));
    OK(aether_world_update(scene.world, 0));
    return scene;
}

static inline void close_scene(Scene scene) {
    OK(aether_world_destroy(scene.world));
    OK(aether_model_destroy(scene.model));
}

static inline uint32_t bone_index(Scene scene, uint32_t human_bone) {
    uint32_t bone;
    OK(aether_model_find_human_bone(scene.model, human_bone, &bone));
    return bone;
}

// As of the last update, relative to the root.
static inline AetherTransform bone_now(Scene scene, uint32_t human_bone) {
    AetherSnapshot snapshot;
    size_t count = scene.info.bone_count;
    AetherTransform *bones = malloc(count * sizeof *bones);
    OK(aether_snapshot_acquire(scene.world, &snapshot));
    OK(aether_snapshot_get_bones(snapshot, scene.avatar, AETHER_RELATIVE_TO_ROOT, bones, count, 0, NULL));
    OK(aether_snapshot_release(snapshot));
    AetherTransform bone = bones[bone_index(scene, human_bone)];
    free(bones);
    return bone;
}

static inline AetherTrackingFrame head_at(float x, float y, float z) {
    AetherTrackingFrame frame;
    OK(aether_tracking_frame_default(&frame, sizeof frame));
    frame.tracked = AETHER_TRACKER_HEAD;
    frame.head = (AetherPose){{x, y, z}, {0, 0, 0, 1}};
    return frame;
}
