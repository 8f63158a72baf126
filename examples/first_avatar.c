// From a VRM file to skinned vertices: load a model, add it to a world, drive it for a second, read the result.
//
//     cargo build --release
//     cc -std=c99 examples/first_avatar.c -Iinclude -Ltarget/release -laether_avatar -lm -o first_avatar
//     target/release/aether sample --out pip.vrm
//     LD_LIBRARY_PATH=target/release ./first_avatar pip.vrm gpu

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "aether_avatar.h"

enum { FRAMES_PER_SECOND = 90 };

// The letter of each AETHER_RATING_, from over budget to S.
static const char RATING_LETTERS[] = "-CBAS";

// Every call returns a status, and a failure leaves a message for the thread that made it.
static void check(AetherStatus status) {
    if (status != AETHER_STATUS_OK) {
        char message[AETHER_MESSAGE_CAPACITY];
        aether_error_message(message, sizeof message, NULL);
        fprintf(stderr, "error %d: %s\n", (int)status, message);
        exit(1);
    }
}

static void check_file(int succeeded, const char *path) {
    if (!succeeded) {
        fprintf(stderr, "cannot read %s\n", path);
        exit(1);
    }
}

// Returns a file's bytes, which the caller frees. Exits if the file cannot be read.
static void *read_whole_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    check_file(file != NULL, path);
    check_file(fseek(file, 0, SEEK_END) == 0, path);
    const long length = ftell(file);
    check_file(length >= 0, path);
    rewind(file);

    *size = (size_t)length;
    void *bytes = malloc(*size + 1);  // One more, because malloc(0) may return null.
    check_file(bytes != NULL, path);
    check_file(fread(bytes, 1, *size, file) == *size, path);
    fclose(file);
    return bytes;
}

// The library never opens a file: it takes bytes, wherever they came from.
static AetherModel load_model(const char *path) {
    size_t size;
    void *bytes = read_whole_file(path, &size);

    // Null options mean glTF's space (metres, Y up, facing +Z) and the default load limits.
    AetherModel model;
    check(aether_model_load(bytes, size, NULL, &model));
    free(bytes);
    return model;
}

// A stand-in for a headset and two controllers. `t` runs from 0, a T-pose, to 1, a crouch with a hand held out.
// Each pose is a position in metres and a quaternion (x, y, z, w), which the library normalises.
static AetherTrackingFrame read_trackers(float t) {
    AetherTrackingFrame frame;
    check(aether_tracking_frame_default(&frame, sizeof frame));
    frame.tracked = AETHER_TRACKER_HEAD | AETHER_TRACKER_LEFT_HAND | AETHER_TRACKER_RIGHT_HAND;
    frame.head = (AetherPose){{0, 1.55f - 0.35f * t, 0}, {0, 0, 0, 1}};
    frame.left_hand = (AetherPose){{0.7f - 0.35f * t, 1.4f - 0.65f * t, 0.1f * t}, {0, 0, -0.6f * t, 1}};
    frame.right_hand = (AetherPose){{-0.7f + 0.5f * t, 1.4f - 0.3f * t, 0.35f * t}, {0, t, 0, 1}};
    return frame;
}

// A stand-in for speech: the mouth opens and closes on "aa".
static AetherVisemes read_visemes(float seconds) {
    const float radians_per_second = 8;
    AetherVisemes visemes = {{0}};
    visemes.weights[AETHER_VISEME_AA] = fabsf(sinf(radians_per_second * seconds));
    return visemes;
}

// A problem that does not stop the world, such as a missing GPU, is queued as a warning until it is polled.
static void print_warnings(AetherWorld world) {
    for (;;) {
        AetherWarning warning;
        check(aether_world_poll_warning(world, &warning, sizeof warning));
        if (warning.kind == AETHER_WARNING_NONE) return;
        fprintf(stderr, "warning: %s\n", warning.message);
    }
}

int main(int argc, char **argv) {
    const int wants_cpu = argc == 3 && strcmp(argv[2], "cpu") == 0;
    const int wants_gpu = argc == 3 && strcmp(argv[2], "gpu") == 0;
    if (!wants_cpu && !wants_gpu) {
        fprintf(stderr, "usage: %s AVATAR.vrm cpu|gpu\n", argv[0]);
        return 2;
    }

    // 1. A model is immutable and rated as it loads. Any number of avatars, worlds and threads may share it.
    AetherModel model = load_model(argv[1]);
    AetherModelInfo info;
    check(aether_model_get_info(model, &info, sizeof info));
    printf("%u vertices, %u bones, rated %c\n", info.vertex_count, info.bone_count, RATING_LETTERS[info.rating]);

    // 2. A world updates its avatars together. Start every input struct from its defaults.
    AetherWorldConfig config;
    check(aether_world_config_default(&config, sizeof config));
    config.backend = wants_gpu ? AETHER_BACKEND_GPU : AETHER_BACKEND_CPU;
    AetherWorld world;
    check(aether_world_create(&config, &world));

    // 3. A model that is too heavy for the world is refused here, and the message says what to cut.
    AetherAvatar avatar;
    check(aether_avatar_create(world, model, &avatar));

    // 4. One T-pose sizes the avatar to its user.
    AetherTrackingFrame t_pose = read_trackers(0);
    check(aether_avatar_calibrate(avatar, &t_pose, AETHER_CALIBRATION_HEIGHT));

    // 5. Each frame: set the inputs, then update.
    for (int frame = 1; frame <= FRAMES_PER_SECOND; frame++) {
        const float seconds = (float)frame / FRAMES_PER_SECOND;
        AetherTrackingFrame tracking = read_trackers(seconds);
        check(aether_avatar_set_tracking(avatar, &tracking));
        AetherVisemes visemes = read_visemes(seconds);
        check(aether_avatar_set_visemes(avatar, &visemes));

        check(aether_world_update(world, 1.0f / FRAMES_PER_SECOND));
        print_warnings(world);
    }

    // 6. A snapshot holds an update's results, and may be read on any thread while the next one runs.
    //    An engine that skins for itself takes the bones and stops here.
    AetherSnapshot snapshot;
    check(aether_snapshot_acquire(world, &snapshot));
    AetherTransform *bones = malloc(info.bone_count * sizeof *bones);
    check(aether_snapshot_get_bones(snapshot, avatar, AETHER_RELATIVE_TO_ROOT, bones, info.bone_count, 0, NULL));
    check(aether_snapshot_release(snapshot));
    uint32_t hand;
    check(aether_model_find_human_bone(model, AETHER_HUMAN_BONE_RIGHT_HAND, &hand));
    AetherViewpoint view;
    check(aether_avatar_get_viewpoint(avatar, &view, sizeof view));
    printf("the eyes are %.3f m high, and the right hand %.3f m\n", view.position[1], bones[hand].translation[1]);

    // 7. Vertices go into your own buffer. With a null layout, each is an AetherSkinnedVertex.
    size_t size = info.vertex_count * sizeof(AetherSkinnedVertex);
    AetherSkinnedVertex *vertices = malloc(size);
    check(aether_avatar_read_vertices(avatar, AETHER_TIER_FULL_MESH, NULL, vertices, size, NULL));
    float lowest = INFINITY;
    float highest = -INFINITY;
    for (uint32_t i = 0; i < info.vertex_count; i++) {
        lowest = fminf(lowest, vertices[i].position[1]);
        highest = fmaxf(highest, vertices[i].position[1]);
    }
    AetherWorldInfo world_info;
    check(aether_world_get_info(world, &world_info, sizeof world_info));
    printf("the mesh spans %.3f to %.3f m\n", lowest, highest);
    printf("skinned on %s\n", world_info.backend == AETHER_BACKEND_GPU ? world_info.adapter : "the CPU");

    // 8. Destroying a world destroys its avatars.
    free(vertices);
    free(bones);
    check(aether_world_destroy(world));
    check(aether_model_destroy(model));
    return 0;
}
