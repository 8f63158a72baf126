// A program of the second release, with what its users stored. Neither it nor the files beside it may ever change.
//
// `program NEW_KEYS`, from the repository's root, where NEW_KEYS is new_keys.aavatar.gz unpacked. It calls each function
// that the first release lacked. It prints "no optimiser" if the library was built without one.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "aether_avatar.h"

static void require(int holds, const char *claim, int line) {
    if (holds) return;
    char message[AETHER_MESSAGE_CAPACITY] = "";
    aether_error_message(message, sizeof message, NULL);
    fprintf(stderr, "line %d: %s (last message: %s)\n", line, claim, message);
    exit(1);
}
#define REQUIRE(claim) require((claim) != 0, #claim, __LINE__)
#define OK(call) require((call) == AETHER_STATUS_OK, #call, __LINE__)
#define NEAR(value, expected, tolerance) REQUIRE(fabs((value) - (expected)) <= (tolerance))
#define AT(point, x, y, z, tolerance) REQUIRE(distance(point, (const float[]){x, y, z}) <= (tolerance))

// The first release's figure is in a T-pose. It has two meshes of one square, each with a morph "open", one outlined
// material, the expressions "aa" and "blush", one clip, and a strand of hair with two joints and two colliders.
// Its hips are 0.95 m high, its head joint 1.55 m and its eyes 1.62 m, and each arm is 0.54 m long.
#define FIGURE "tests/frozen/v1/figure.aavatar"
#define STORED "tests/frozen/v2/"
enum { HIPS = 0, HEAD = 4, LEFT_UPPER_ARM = 6, LEFT_ELBOW = 7, LEFT_WRIST = 8 };
enum { RIGHT_ELBOW = 14, RIGHT_WRIST = 15, HAIR = 20, HAIR_TIP = 21, BONE_COUNT = 29 };
enum { AA = 0, BLUSH = 1 };

// The last file that was read.
static uint8_t file_bytes[1 << 21];
static size_t file_size;

static void read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    REQUIRE(file);
    file_size = fread(file_bytes, 1, sizeof file_bytes, file);
    fclose(file);
}

static int file_contains(const void *bytes, size_t size) {
    for (size_t start = 0; start + size <= file_size; start++)
        if (memcmp(file_bytes + start, bytes, size) == 0) return 1;
    return 0;
}

static AetherModel load(const char *path, const AetherLoadOptions *options) {
    AetherModel model;
    read_file(path);
    OK(aether_model_load(file_bytes, file_size, options, &model));
    return model;
}

static float distance(const float *a, const float *b) { return hypotf(hypotf(a[0] - b[0], a[1] - b[1]), a[2] - b[2]); }

static AetherPose pose_at(float x, float y, float z) { return (AetherPose){{x, y, z}, {0, 0, 0, 1}}; }

// One avatar in a world of its own, with the snapshot of the last update.
typedef struct Scene {
    AetherWorld world;
    AetherAvatar avatar;
    AetherSnapshot snapshot;
} Scene;

static Scene begin(AetherModel model, const AetherWorldConfig *config) {
    Scene scene;
    OK(aether_world_create(config, &scene.world));
    OK(aether_avatar_create(scene.world, model, &scene.avatar));
    OK(aether_world_update(scene.world, 0));
    OK(aether_snapshot_acquire(scene.world, &scene.snapshot));
    return scene;
}

static void run(Scene *scene, int tenths_of_a_second) {
    OK(aether_snapshot_release(scene->snapshot));
    for (int frame = 0; frame < 5 * tenths_of_a_second; frame++) OK(aether_world_update(scene->world, 0.02f));
    OK(aether_snapshot_acquire(scene->world, &scene->snapshot));
}

static void end(Scene *scene) {
    OK(aether_snapshot_release(scene->snapshot));
    OK(aether_world_destroy(scene->world));
}

// A bone, relative to the avatar's root.
static AetherTransform bone(const Scene *scene, uint32_t index) {
    AetherTransform transform;
    OK(aether_avatar_get_bone(scene->avatar, index, &transform));
    return transform;
}

static float bone_distance(const Scene *scene, uint32_t from, uint32_t to) {
    const AetherTransform start = bone(scene, from), finish = bone(scene, to);
    return distance(start.translation, finish.translation);
}

#define BONE_AT(scene, index, x, y, z, tolerance) \
    do { \
        const AetherTransform found = bone(scene, index); \
        AT(found.translation, x, y, z, tolerance); \
    } while (0)

static AetherAvatarState state_of(const Scene *scene) {
    AetherAvatarState state;
    OK(aether_snapshot_get_states(scene->snapshot, &scene->avatar, 1, &state, sizeof state, NULL));
    return state;
}

// ---- Models ---------------------------------------------------------------------------------------------------------

static void parts_are_found_by_name(AetherModel figure) {
    uint32_t found[2];
    size_t count;
    OK(aether_model_find(figure, AETHER_NAME_MORPH, "OPEN", found, 2, 0, &count));
    REQUIRE(count == 2 && found[0] == 0 && found[1] == 1);
    OK(aether_model_find(figure, AETHER_NAME_BONE, "leftHand", found, 2, 0, &count));
    REQUIRE(count == 1 && found[0] == LEFT_WRIST);
    OK(aether_model_find(figure, AETHER_NAME_CLIP, "absent", found, 2, 0, &count));
    REQUIRE(count == 0);
}

static void bvh_is_read_as_the_options_say(void) {
    static const char bvh[] = "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\n"
                              "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"
                              "JOINT Spine\n{\nOFFSET 0 0 10\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
                              "End Site\n{\nOFFSET 0 0 10\n}\n}\n}\n"
                              "MOTION\nFrames: 2\nFrame Time: 0.5\n0 0 50 0 0 0 0 0 0\n0 0 50 0 0 0 0 0 0\n";
    AetherLoadOptions options;
    OK(aether_load_options_default(&options, sizeof options));
    options.flags = AETHER_LOAD_BVH_KEEP_HEIGHT;
    options.bvh_up = AETHER_BVH_UP_Z;
    options.bvh_unit = 0.02f;
    options.bvh_root = AETHER_BVH_ROOT_REPLACE;
    options.bvh_rest = AETHER_BVH_REST_FRAME;
    options.bvh_rest_frame = 1;
    options.reserved = 0;
    AetherModel model;
    uint32_t spine;
    OK(aether_model_load(bvh, sizeof bvh - 1, &options, &model));
    OK(aether_model_find(model, AETHER_NAME_BONE, "Spine", &spine, 1, 0, NULL));
    Scene scene = begin(model, NULL);
    OK(aether_avatar_set_clip(scene.avatar, model, 0, 0));
    run(&scene, 1);
    BONE_AT(&scene, spine, 0, 1.2f, 0, 1e-3);
    end(&scene);
    OK(aether_model_destroy(model));
}

static void extent_and_area_are_rated(void) {
    AetherBudget budget;
    AetherStats stats;
    uint32_t rating;
    OK(aether_budget_default(&budget, sizeof budget));
    OK(aether_stats_default(&stats, sizeof stats));
    for (uint32_t grade = 0; grade < 4; grade++) budget.extent[grade] = budget.surface_area[grade] = 10 * (grade + 1);
    stats.extent = 15;
    OK(aether_stats_rate(&stats, &budget, &rating));
    REQUIRE(rating == AETHER_RATING_A);
    stats.surface_area = 25;
    OK(aether_stats_rate(&stats, &budget, &rating));
    REQUIRE(rating == AETHER_RATING_B);
}

static void trusted_model_enters_over_budget(void) {
    AetherLoadOptions options;
    AetherBudget budget;
    AetherWorldConfig config;
    OK(aether_load_options_default(&options, sizeof options));
    OK(aether_budget_default(&budget, sizeof budget));
    OK(aether_world_config_default(&config, sizeof config));
    options.flags = AETHER_LOAD_TRUSTED;
    for (int grade = 0; grade < 4; grade++) budget.triangles[grade] = 1;
    config.budget = &budget;
    const AetherModel model = load(FIGURE, &options);
    Scene scene = begin(model, &config);
    end(&scene);
    OK(aether_model_destroy(model));
}

static uint32_t hear_progress(void *goes_on, float fraction) {
    REQUIRE(fraction >= 0 && fraction <= 1);
    return *(uint32_t *)goes_on;
}

static void optimiser_keeps_a_toggle_and_can_be_cancelled(AetherModel figure) {
    const char *const toggles[] = {"Face"};
    AetherBudget budget;
    AetherOptimizeOptions options;
    OK(aether_budget_default(&budget, sizeof budget));
    OK(aether_optimize_options_default(&options, sizeof options));
    options.goal = AETHER_RATING_A;
    options.flags = AETHER_OPTIMIZE_BC7 | AETHER_OPTIMIZE_ASTC | AETHER_OPTIMIZE_FIT_SPRINGS;
    options.threads = 2;
    options.budget = &budget;
    options.toggles = toggles;
    options.toggle_count = 1;

    AetherModel model;
    AetherOptimizeReport report;
    uint32_t goes_on = 1;
    AetherStatus status = aether_model_optimize(figure, &options, hear_progress, &goes_on, &model, &report, sizeof report);
    if (status == AETHER_STATUS_UNSUPPORTED) {
        puts("no optimiser");
        return;
    }
    OK(status);
    AetherModelInfo info;
    size_t count;
    OK(aether_model_get_info(model, &info, sizeof info));
    OK(aether_model_find(model, AETHER_NAME_MESH, "Face", NULL, 0, 0, &count));
    REQUIRE(info.rating >= AETHER_RATING_A && count > 0);
    REQUIRE(report.is_lossless && report.forbids_modification && strstr(report.text, "warning: "));
    OK(aether_model_destroy(model));

    goes_on = 0;
    status = aether_model_optimize(figure, &options, hear_progress, &goes_on, &model, &report, sizeof report);
    REQUIRE(status == AETHER_STATUS_CANCELLED);
}

// ---- Drawing --------------------------------------------------------------------------------------------------------

static void draws_have_surfaces_and_outlines(AetherModel figure) {
    AetherDrawCall draws[4];
    size_t count, outline_count = 0;
    OK(aether_model_get_draws(figure, draws, 4, sizeof draws[0], &count));
    REQUIRE(count == 4);
    for (const AetherDrawCall *draw = draws; draw < draws + count; draw++) {
        const uint32_t flags = AETHER_DRAW_MTOON | AETHER_DRAW_MASK | AETHER_DRAW_FIRST_TEXTURE << AETHER_SLOT_BASE_COLOR;
        REQUIRE((draw->permutation & flags) == flags && draw->queue <= 2500);
        REQUIRE(draw->mesh < 2 && draw->submesh == draw->mesh && draw->material == 0);
        REQUIRE(draw->uploads[AETHER_SLOT_BASE_COLOR] != AETHER_NONE && draw->uploads[AETHER_SLOT_RIM] == AETHER_NONE);
        outline_count += (draw->permutation & AETHER_DRAW_WORLD_OUTLINE) != 0;
    }
    REQUIRE(outline_count == 2);
    OK(aether_model_get_first_person_cap(figure, 1, NULL, 0, 0, &count));
    REQUIRE(count % 3 == 0);
    OK(aether_shading_get_source(AETHER_SHADER_HLSL, NULL, 0, &count));
    REQUIRE(count > 1);
}

static void expression_changes_the_material_constants(AetherModel figure) {
    uint8_t at_rest[2 * AETHER_MATERIAL_CONSTANTS_SIZE], now[sizeof at_rest];
    size_t size;
    Scene scene = begin(figure, NULL);
    OK(aether_model_get_material_constants(figure, at_rest, sizeof at_rest, &size));
    OK(aether_snapshot_get_material_constants(scene.snapshot, scene.avatar, now, sizeof now, NULL));
    REQUIRE(size == sizeof at_rest && memcmp(now, at_rest, size) == 0);
    OK(aether_avatar_set_expression(scene.avatar, BLUSH, 1));
    run(&scene, 1);
    OK(aether_snapshot_get_material_constants(scene.snapshot, scene.avatar, now, sizeof now, NULL));
    REQUIRE(memcmp(now, at_rest, size) != 0);
    end(&scene);
}

static void normals_can_be_packed(AetherModel figure) {
    struct { float position[3]; int8_t normal[4], tangent[4]; } packed[8];
    AetherSkinnedVertex plain[8];
    AetherVertexLayout layout;
    OK(aether_vertex_layout_default(&layout, sizeof layout));
    layout.position_stride = layout.normal_stride = layout.tangent_stride = sizeof packed[0];
    layout.position_offset = 0;
    layout.normal_offset = 12;
    layout.tangent_offset = 16;
    layout.packed = 1;
    Scene scene = begin(figure, NULL);
    OK(aether_snapshot_skin(scene.snapshot, scene.avatar, AETHER_TIER_FULL_MESH, &layout, packed, sizeof packed, NULL));
    OK(aether_snapshot_skin(scene.snapshot, scene.avatar, AETHER_TIER_FULL_MESH, NULL, plain, sizeof plain, NULL));
    for (int axis = 0; axis < 3; axis++) NEAR(packed[7].normal[axis] / 127.0, plain[7].normal[axis], 0.01);
    end(&scene);
}

static void crowd_is_read_end_to_end(AetherModel figure) {
    Scene scene = begin(figure, NULL);
    AetherAvatar avatars[2] = {scene.avatar};
    OK(aether_avatar_create(scene.world, figure, &avatars[1]));
    OK(aether_avatar_set_morph(avatars[1], 0, 0.5f));
    run(&scene, 1);

    AetherModelInfo info;
    AetherMatrix palettes[2 * BONE_COUNT];
    AetherTransform bones[2 * BONE_COUNT];
    float weights[4];
    size_t starts[3];
    AetherStatus statuses[2];
    OK(aether_model_get_info(figure, &info, sizeof info));
    OK(aether_snapshot_get_crowd_palettes(scene.snapshot, avatars, 2, palettes, 2 * BONE_COUNT, starts, statuses));
    REQUIRE(starts[0] == 0 && starts[1] == info.joint_count && starts[2] == 2 * starts[1]);
    OK(statuses[1]);
    OK(aether_snapshot_get_crowd_morph_weights(scene.snapshot, avatars, 2, weights, 4, starts, NULL));
    REQUIRE(starts[1] == 2 && weights[0] == 0 && weights[2] == 0.5f);
    OK(aether_snapshot_get_crowd_bones(scene.snapshot, avatars, 2, AETHER_RELATIVE_TO_ROOT, bones, 2 * BONE_COUNT, starts, NULL));
    REQUIRE(starts[1] == BONE_COUNT);
    AT(bones[BONE_COUNT + HEAD].translation, 0, 1.55f, 0, 1e-3);
    end(&scene);
}

static void skinner_skips_a_wrong_target(AetherModel figure) {
    Scene scene = begin(figure, NULL);
    AetherSkinnerConfig config;
    AetherSkinner skinner;
    OK(aether_skinner_config_default(&config, sizeof config));
    config.skip_failed_targets = 1;
    config.reserved = 0;
    OK(aether_skinner_create(&config, &skinner));

    // Its avatar is null.
    AetherGpuTarget target;
    AetherGpuDispatch dispatch;
    AetherGpuFailure failure;
    uint8_t data[4096];
    size_t size, count;
    OK(aether_gpu_target_default(&target, sizeof target));
    OK(aether_skinner_plan(skinner, scene.snapshot, &target, 1, sizeof target, data, sizeof data, &size, &dispatch, 1, sizeof dispatch, &count));
    REQUIRE(count == 0);
    OK(aether_skinner_get_failures(skinner, &failure, 1, sizeof failure, &count));
    REQUIRE(count == 1 && failure.target == 0 && failure.status != AETHER_STATUS_OK && failure.message[0]);

    // These two need a GPU, so either outcome will do.
    REQUIRE(aether_skinner_upload_model(skinner, figure) != AETHER_STATUS_PANIC);
    REQUIRE(aether_world_upload_model(scene.world, figure) != AETHER_STATUS_PANIC);
    OK(aether_skinner_destroy(skinner));
    end(&scene);
}

static void self_test_notices_an_output_of_zeros(void) {
    const uint32_t format = AETHER_GPU_FORMAT_PACKED;
    AetherGpuDispatch dispatch;
    size_t meshes_size, data_size;
    OK(aether_self_test_get_dispatch(format, &dispatch, sizeof dispatch));
    OK(aether_self_test_get_input(format, 0, NULL, 0, &meshes_size));
    OK(aether_self_test_get_input(format, 1, NULL, 0, &data_size));
    REQUIRE(dispatch.groups[0] > 0 && meshes_size == dispatch.meshes.size && data_size == dispatch.data_size);
    void *zeros = calloc((size_t)dispatch.output.size, 1);
    REQUIRE(aether_self_test_check(format, zeros, (size_t)dispatch.output.size) == AETHER_STATUS_GPU);
    free(zeros);
}

// ---- The body and the face ------------------------------------------------------------------------------------------

static void world_limits_the_eye_height(AetherModel figure) {
    AetherLodConfig lod;
    AetherWorldConfig config;
    OK(aether_lod_config_default(&lod, sizeof lod));
    OK(aether_world_config_default(&config, sizeof config));
    lod.finger_distance = 2;
    lod.face_distance = 8;
    lod.spring_distance = 12;
    config.lod = &lod;
    config.max_eye_height = 0.81f;
    config.reserved_2 = 0;
    Scene scene = begin(figure, &config);
    AetherTransform socket;
    OK(aether_snapshot_get_socket(scene.snapshot, scene.avatar, AETHER_SOCKET_HEAD, &socket));
    NEAR(socket.scale[1], 0.5, 1e-3);
    end(&scene);
}

static void viewpoint_can_be_set_and_restored(AetherModel figure) {
    Scene scene = begin(figure, NULL);
    AetherViewpoint view;
    OK(aether_avatar_set_viewpoint(scene.avatar, (const float[]){0, 1.7f, 0.1f}));
    run(&scene, 1);
    OK(aether_avatar_get_viewpoint(scene.avatar, &view, sizeof view));
    AT(view.model_position, 0, 1.7f, 0.1f, 1e-4);
    OK(aether_avatar_set_viewpoint(scene.avatar, NULL));
    run(&scene, 1);
    OK(aether_avatar_get_viewpoint(scene.avatar, &view, sizeof view));
    AT(view.model_position, 0, 1.62f, 0.09f, 1e-4);
    AT(view.seat_offset.position, 0, 0, 0, 1e-6);
    REQUIRE(!view.is_guessed);
    end(&scene);
}

static void body_follows_a_tracker_with_its_corrections_off(AetherModel figure) {
    Scene scene = begin(figure, NULL);
    AetherBodyConfig body;
    OK(aether_body_config_default(&body, sizeof body));
    body.avoid_body = body.avoid_floor = body.match_palms = body.fit_arms = body.guide_elbows = body.relax_wrists = 0;
    body.drop_idle_hands = body.fit_fingers = body.hold_view = body.steady_feet = body.straighten_t_pose = 0;
    body.has_grip_angle = 1;
    body.grip_angle = 0.5f;
    OK(aether_avatar_set_body_config(scene.avatar, &body));
    OK(aether_avatar_set_finger_spread(scene.avatar, AETHER_SIDE_LEFT, 1));

    AetherTrackingFrame frame;
    OK(aether_tracking_frame_default(&frame, sizeof frame));
    frame.tracked = AETHER_TRACKER_HEAD | AETHER_TRACKER_LEFT_HAND;
    frame.head = pose_at(0, 1.5f, 0);
    frame.left_hand = pose_at(0.3f, 1.2f, 0.3f);
    OK(aether_avatar_set_tracking(scene.avatar, &frame));
    run(&scene, 20);
    BONE_AT(&scene, LEFT_WRIST, 0.3f, 1.2f, 0.3f, 0.01);

    AetherCalibrationInfo calibration;
    OK(aether_avatar_calibrate(scene.avatar, &frame, AETHER_CALIBRATION_HEADSET));
    OK(aether_avatar_get_calibration(scene.avatar, &calibration, sizeof calibration));
    NEAR(calibration.eye_height, 1.5, 1e-3);
    end(&scene);
}

// The weight of the morph of "aa" while a tracker says that the jaw is open.
static float open_jaw(AetherModel figure, uint32_t tracker, int jaw_open) {
    float tracked[52] = {0}, morphs[2];
    tracked[jaw_open] = 1;
    Scene scene = begin(figure, NULL);
    OK(aether_avatar_set_face_tracker_weights(scene.avatar, tracker, tracked, 52));
    run(&scene, 10);
    OK(aether_snapshot_get_morph_weights(scene.snapshot, scene.avatar, morphs, 2, 0, NULL));
    end(&scene);
    return morphs[0];
}

static void face_trackers_agree(AetherModel figure) {
    const float arkit = open_jaw(figure, AETHER_FACE_TRACKER_ARKIT, 24);
    REQUIRE(arkit > 0);
    NEAR(open_jaw(figure, AETHER_FACE_TRACKER_MEDIA_PIPE, 25), arkit, 1e-4);
}

// What a voice reports after a second of a square wave whose amplitude is 0.25.
static AetherVoiceActivity hear_tone(float gain) {
    AetherVoice voice;
    AetherVoiceActivity activity;
    float chunk[320];
    for (int sample = 0; sample < 320; sample++) chunk[sample] = sample % 32 < 16 ? 0.25f : -0.25f;
    OK(aether_voice_create(16000, 1, &voice));
    OK(aether_voice_set_gain(voice, gain));
    for (int push = 0; push < 50; push++) OK(aether_voice_push(voice, chunk, 320));
    OK(aether_voice_get_activity(voice, &activity, sizeof activity));
    OK(aether_voice_destroy(voice));
    return activity;
}

static void gain_scales_the_level(void) {
    const AetherVoiceActivity doubled = hear_tone(2), muted = hear_tone(0);
    NEAR(doubled.level, 0.5, 0.05);
    REQUIRE(muted.level < 1e-3 && !muted.is_speaking);
}

// ---- Acting in the world --------------------------------------------------------------------------------------------

static void humanoid_pose_fades_in_and_comes_back(AetherModel figure) {
    Scene scene = begin(figure, NULL);
    OK(aether_avatar_set_cross_fade(scene.avatar, 1));
    run(&scene, 1);

    // A quarter turn about Z points the left arm straight up.
    AetherHumanoidPose pose, result;
    OK(aether_humanoid_pose_default(&pose, sizeof pose));
    const int arm = 4 * AETHER_HUMAN_BONE_LEFT_UPPER_ARM;
    pose.relative_to = AETHER_RELATIVE_TO_PARENT;
    pose.hips[1] = 1.45f;
    pose.rotations[arm + 2] = pose.rotations[arm + 3] = sqrtf(0.5f);
    OK(aether_avatar_set_humanoid_pose(scene.avatar, &pose));
    run(&scene, 5);
    const AetherTransform halfway = bone(&scene, HIPS);
    REQUIRE(halfway.translation[1] > 0.96f && halfway.translation[1] < 1.449f);
    run(&scene, 10);
    BONE_AT(&scene, LEFT_WRIST, 0.18f, 1.9f + 0.54f, 0, 1e-3);
    OK(aether_snapshot_get_humanoid_pose(scene.snapshot, scene.avatar, AETHER_RELATIVE_TO_PARENT, &result, sizeof result));
    AT(result.hips, 0, 1.45f, 0, 1e-3);
    NEAR(result.rotations[arm + 2] * result.rotations[arm + 3], 0.5, 1e-3);
    end(&scene);
}

static void emote_loops_until_it_is_stopped(AetherModel figure) {
    Scene scene = begin(figure, NULL);
    AetherEmote emote;
    uint32_t is_emoting;
    OK(aether_emote_default(&emote, sizeof emote));
    emote.loops = 1;
    emote.mask = AETHER_EMOTE_MASK_UPPER_BODY;
    emote.fade_in = 0.1f;
    emote.fade_out = 0.2f;
    OK(aether_avatar_play_emote(scene.avatar, figure, 0, &emote));
    run(&scene, 50);
    OK(aether_avatar_is_emoting(scene.avatar, &is_emoting));
    REQUIRE(is_emoting);
    OK(aether_avatar_stop_emote(scene.avatar));
    run(&scene, 3);
    OK(aether_avatar_is_emoting(scene.avatar, &is_emoting));
    REQUIRE(!is_emoting);
    end(&scene);
}

static void passenger_sits_and_holds_on(AetherModel figure) {
    Scene scene = begin(figure, NULL);
    AetherPose vehicle = pose_at(0, 0, 0);
    OK(aether_world_set_vehicle(scene.world, 7, &vehicle));
    OK(aether_avatar_ride(scene.avatar, 7));

    AetherSeat seat;
    OK(aether_seat_default(&seat, sizeof seat));
    seat.pose = pose_at(0, 0.5f, 0);
    seat.anchor = AETHER_ANCHOR_VEHICLE;
    seat.vehicle = 7;
    seat.is_surface = 0;
    seat.turns_view = 0;
    seat.fade = 0.2f;
    OK(aether_avatar_set_seat(scene.avatar, &seat));

    AetherTarget target;
    OK(aether_target_default(&target, sizeof target));
    target.pose = pose_at(0.2f, 0.8f, 0.3f);
    target.position_weight = target.rotation_weight = 1;
    target.anchor = AETHER_ANCHOR_VEHICLE;
    target.vehicle = 7;
    target.fade = 0.2f;
    OK(aether_avatar_set_target(scene.avatar, AETHER_TARGET_LEFT_HAND, &target));

    vehicle.position[0] = 10;
    OK(aether_world_set_vehicle(scene.world, 7, &vehicle));
    run(&scene, 10);
    const AetherAvatarState state = state_of(&scene);
    AetherTransform palm;
    OK(aether_snapshot_get_socket(scene.snapshot, scene.avatar, AETHER_SOCKET_LEFT_PALM, &palm));
    AT(state.root.position, 10, 0, 0, 1e-3);
    AT(palm.translation, 10.2f, 0.8f, 0.3f, 0.01);
    BONE_AT(&scene, HIPS, 0, 0.5f, 0, 0.01);

    OK(aether_avatar_set_target(scene.avatar, AETHER_TARGET_LEFT_HAND, NULL));
    OK(aether_avatar_set_seat(scene.avatar, NULL));
    OK(aether_avatar_ride(scene.avatar, AETHER_NONE));
    OK(aether_world_set_vehicle(scene.world, 7, NULL));
    run(&scene, 10);
    BONE_AT(&scene, HIPS, 0, 0.95f, 0, 0.01);
    end(&scene);
}

static void ray_hits_the_body_unless_it_is_ignored(AetherModel figure) {
    Scene scene = begin(figure, NULL);
    AetherRay ray;
    AetherRayHit hit;
    OK(aether_ray_default(&ray, sizeof ray));
    ray.volume_kind = AETHER_VOLUME_HIT;
    ray.origin[1] = 1.2f;
    ray.origin[2] = 3;
    ray.direction[2] = -2;
    ray.max_distance = 5;
    ray.radius = 0.05f;
    OK(aether_snapshot_cast_ray(scene.snapshot, &ray, &hit, sizeof hit));
    REQUIRE(hit.avatar.id == scene.avatar.id && hit.bone < BONE_COUNT && hit.distance > 2 && hit.distance < 3);
    AT(hit.position, 0, 1.2f, 3 - hit.distance, 1e-3);
    ray.ignored = scene.avatar;
    OK(aether_snapshot_cast_ray(scene.snapshot, &ray, &hit, sizeof hit));
    REQUIRE(hit.avatar.id == 0 && hit.bone == AETHER_NONE);
    end(&scene);
}

static void hair_is_pulled_toward_a_grab(AetherModel figure) {
    Scene scene = begin(figure, NULL);
    AetherBehavior behavior;
    OK(aether_behavior_default(&behavior, sizeof behavior));
    behavior.springs_hit_own_hands = behavior.springs_hit_floor = 1;
    behavior.speech_brows = behavior.speech_head = 0;
    OK(aether_avatar_set_behavior(scene.avatar, &behavior));
    const AetherCapsule pole = {.start = {-1, 0, 0}, .end = {-1, 2, 0}, .radius = 0.1f};
    const AetherPose vehicle = pose_at(1, 0, 0);
    OK(aether_world_set_colliders(scene.world, &pole, 1));
    OK(aether_world_set_vehicle(scene.world, 3, &vehicle));

    AetherGrab grab;
    OK(aether_grab_default(&grab, sizeof grab));
    grab.bone = HAIR_TIP;
    grab.position[1] = 1.8f;
    grab.anchor = AETHER_ANCHOR_VEHICLE;
    grab.vehicle = 3;
    OK(aether_avatar_grab_spring(scene.avatar, AETHER_GRAB_SLOTS - 1, &grab));
    run(&scene, 10);

    AetherVolume volumes[2];
    size_t count;
    OK(aether_snapshot_get_volumes(scene.snapshot, scene.avatar, AETHER_VOLUME_SPRING, volumes, 2, sizeof volumes[0], &count));
    const AetherVolume *tip = &volumes[volumes[1].bone == HAIR_TIP];
    REQUIRE(count == 2 && tip->shape == AETHER_SHAPE_CAPSULE && tip->bone == HAIR_TIP && tip->chain_root == HAIR);
    REQUIRE(tip->capsule.end[0] > 0.05f);
    NEAR(tip->capsule.radius, 0.02, 1e-5);
    OK(aether_avatar_grab_spring(scene.avatar, AETHER_GRAB_SLOTS - 1, NULL));
    end(&scene);
}

static void profile_and_debug_lines_show_the_avatar(AetherModel figure) {
    Scene scene = begin(figure, NULL);
    OK(aether_world_set_profiling(scene.world, 1));
    run(&scene, 1);

    size_t count;
    OK(aether_world_get_profile(scene.world, NULL, 0, sizeof(AetherPassProfile), &count));
    REQUIRE(count > 0);
    AetherPassProfile *passes = calloc(count, sizeof *passes);
    OK(aether_world_get_profile(scene.world, passes, count, sizeof *passes, NULL));
    REQUIRE(passes[0].name[0] && passes[0].seconds >= 0 && passes[0].avatars <= 1);
    free(passes);

    OK(aether_avatar_get_debug_lines(scene.avatar, NULL, 0, sizeof(AetherDebugLine), &count));
    AetherDebugLine *lines = calloc(count, sizeof *lines);
    OK(aether_avatar_get_debug_lines(scene.avatar, lines, count, sizeof *lines, NULL));
    const float head[] = {0, 1.55f, 0};
    int shows_head = 0;
    for (const AetherDebugLine *line = lines; line < lines + count; line++)
        shows_head |= line->kind == AETHER_DEBUG_BONE && fminf(distance(line->start, head), distance(line->end, head)) < 1e-3;
    REQUIRE(shows_head);
    free(lines);
    end(&scene);
}

// ---- What users stored ----------------------------------------------------------------------------------------------

// Both stored models are the figure, optimised into one mesh. Their image is 8 by 8, and its first texel is
// (200, 100, 50). The material reads it as a colour and as normals, and each reading is stored in both formats.
static void stored_model_has_its_textures(const char *path, uint32_t skips_mips) {
    const AetherModel model = load(path, NULL);
    AetherModelInfo info;
    AetherTextureUpload uploads[4];
    AetherDrawCall draws[2];
    OK(aether_model_get_info(model, &info, sizeof info));
    OK(aether_model_get_texture_uploads(model, 8, uploads, 4, sizeof uploads[0], NULL));
    OK(aether_model_get_draws(model, draws, 2, sizeof draws[0], NULL));
    REQUIRE(info.mesh_count == 1 && info.index_count == 12);

    const uint32_t color = draws[0].uploads[AETHER_SLOT_BASE_COLOR], normals = draws[0].uploads[AETHER_SLOT_NORMAL];
    const AetherTextureUpload upload = uploads[color];
    uint8_t texels[4 * (64 + 16 + 4 + 1)];
    AetherTextureReport report;
    REQUIRE(upload.width == 8 && upload.height == 8 && upload.mip_count == 4 && upload.byte_count == sizeof texels);
    REQUIRE(upload.wrap[0] == AETHER_WRAP_CLAMP && upload.wrap[1] == AETHER_WRAP_MIRROR && upload.nearest);
    REQUIRE(upload.is_srgb && !uploads[normals].is_srgb && upload.skips_mips == skips_mips);
    OK(aether_model_decode_texture(model, color, 8, texels, sizeof texels, &report, sizeof report));
    REQUIRE(!report.is_neutral && !report.message[0] && texels[0] == 200 && texels[1] == 100 && texels[2] == 50);

    for (int reading = 0; reading < 2; reading++) {
        uint8_t blocks[2][16 * (4 + 1 + 1 + 1)];
        for (uint32_t format = AETHER_TEXTURE_FORMAT_BC7; format <= AETHER_TEXTURE_FORMAT_ASTC; format++) {
            AetherCompressedTexture texture;
            OK(aether_model_get_compressed_texture(model, reading ? normals : color, format, 8, blocks[format], sizeof blocks[0], &texture, sizeof texture));
            REQUIRE(texture.width == 8 && texture.height == 8 && texture.mip_count == 4);
            REQUIRE(texture.byte_count == sizeof blocks[0] && file_contains(blocks[format], sizeof blocks[0]));
        }
        REQUIRE(memcmp(blocks[0], blocks[1], sizeof blocks[0]) != 0);
    }
    OK(aether_model_destroy(model));
}

// A file of packets has a byte for the length before each. They were sent a tenth of a second apart.
static void play_packets(Scene *scene, const char *path) {
    read_file(path);
    for (size_t at = 0; at < file_size; at += 1 + file_bytes[at]) {
        OK(aether_avatar_receive_packet(scene->avatar, file_bytes + at + 1, file_bytes[at]));
        run(scene, 1);
    }
    run(scene, 10);
}

// Trailer 1. The sender's arms were fitted to a user, and were 0.65 m long.
static void stored_packet_has_long_arms(AetherModel figure) {
    Scene scene = begin(figure, NULL);
    play_packets(&scene, STORED "packets/long_arms.bin");
    NEAR(bone_distance(&scene, LEFT_UPPER_ARM, LEFT_ELBOW) + bone_distance(&scene, LEFT_ELBOW, LEFT_WRIST), 0.65, 0.005);
    NEAR(bone_distance(&scene, RIGHT_ELBOW, RIGHT_WRIST), 0.26 * 0.65 / 0.54, 0.005);
    end(&scene);
}

// Trailer 2. The sender's head was tracked 0.1 m higher than its spine reaches.
static void stored_packet_has_a_long_spine(AetherModel figure) {
    Scene scene = begin(figure, NULL);
    play_packets(&scene, STORED "packets/long_spine.bin");
    BONE_AT(&scene, HIPS, 0, 0.95f, 0, 0.01);
    BONE_AT(&scene, HEAD, 0, 1.65f, 0, 0.01);
    end(&scene);
}

// Trailers 3 and 4. The sender was the figure with no arms in its humanoid map, and with both hands tracked.
static void stored_packet_has_hands_with_no_arms(void) {
    const AetherHumanBoneOverride no_arms[] = {
        {AETHER_HUMAN_BONE_LEFT_UPPER_ARM, AETHER_NONE},
        {AETHER_HUMAN_BONE_LEFT_LOWER_ARM, AETHER_NONE},
        {AETHER_HUMAN_BONE_RIGHT_UPPER_ARM, AETHER_NONE},
        {AETHER_HUMAN_BONE_RIGHT_LOWER_ARM, AETHER_NONE},
    };
    AetherLoadOptions options;
    OK(aether_load_options_default(&options, sizeof options));
    options.human_bones = no_arms;
    options.human_bone_count = 4;
    const AetherModel model = load(FIGURE, &options);
    Scene scene = begin(model, NULL);
    play_packets(&scene, STORED "packets/armless.bin");
    BONE_AT(&scene, LEFT_WRIST, 0.3f, 1.2f, 0.4f, 0.01);
    BONE_AT(&scene, RIGHT_WRIST, -0.5f, 1, 0.2f, 0.01);
    end(&scene);
    OK(aether_model_destroy(model));
}

// Trailers 5, 6 and 7. The sender rode vehicle 7, which was at (10, 0, 0). Within it, the root was at (1, 0, 2), the
// seat at (1, 0.5, 2), and the left palm's target at (1.2, 0.8, 2.3). Here the vehicle has moved on.
static void stored_packet_has_a_passenger(AetherModel figure) {
    Scene scene = begin(figure, NULL);
    const AetherPose vehicle = pose_at(20, 0, 0);
    OK(aether_world_set_vehicle(scene.world, 7, &vehicle));
    play_packets(&scene, STORED "packets/passenger.bin");
    const AetherAvatarState state = state_of(&scene);
    AetherTransform palm;
    OK(aether_snapshot_get_socket(scene.snapshot, scene.avatar, AETHER_SOCKET_LEFT_PALM, &palm));
    AT(state.root.position, 21, 0, 2, 0.002);
    AT(palm.translation, 21.2f, 0.8f, 2.3f, 0.005);
    BONE_AT(&scene, HIPS, 0, 0.5f, 0, 0.005);
    end(&scene);
}

// Trailer 7. The sender took three steps with the left foot and four with the right.
static void stored_packets_have_footsteps(AetherModel figure) {
    Scene scene = begin(figure, NULL);
    play_packets(&scene, STORED "packets/walking.bin");
    int steps[2] = {0, 0};
    for (;;) {
        AetherFootstep step;
        OK(aether_world_poll_footstep(scene.world, &step, sizeof step));
        if (step.avatar.id == 0) break;
        steps[step.side]++;
    }
    REQUIRE(steps[AETHER_SIDE_LEFT] == 3 && steps[AETHER_SIDE_RIGHT] == 4);
    end(&scene);
}

// The sender hid the second mesh, set the first morph to 0.5, and blushed.
static void require_stored_appearance(Scene *scene) {
    uint8_t shown[2];
    float morphs[2], expressions[2];
    run(scene, 1);
    OK(aether_snapshot_get_shown_meshes(scene->snapshot, scene->avatar, shown, 2, 0, NULL));
    OK(aether_snapshot_get_morph_weights(scene->snapshot, scene->avatar, morphs, 2, 0, NULL));
    OK(aether_snapshot_get_expression_weights(scene->snapshot, scene->avatar, expressions, 2, 0, NULL));
    REQUIRE(shown[0] && !shown[1] && morphs[0] == 0.5f && expressions[AA] == 0 && expressions[BLUSH] == 1);
}

static void stored_appearance_is_taken_and_passed_on(AetherModel figure) {
    Scene first = begin(figure, NULL), second = begin(figure, NULL);
    uint64_t before, after;
    read_file(STORED "appearance.bin");
    OK(aether_avatar_get_appearance_revision(first.avatar, &before));
    OK(aether_avatar_receive_appearance(first.avatar, file_bytes, file_size));
    OK(aether_avatar_get_appearance_revision(first.avatar, &after));
    REQUIRE(before != 0 && after != before);
    require_stored_appearance(&first);

    uint8_t message[1024];
    size_t size;
    OK(aether_avatar_write_appearance(first.avatar, message, sizeof message, &size));
    OK(aether_avatar_receive_appearance(second.avatar, message, size));
    require_stored_appearance(&second);
    end(&first);
    end(&second);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2 && aether_abi_version() >= AETHER_ABI_VERSION);
    const AetherModel figure = load(FIGURE, NULL);

    parts_are_found_by_name(figure);
    bvh_is_read_as_the_options_say();
    extent_and_area_are_rated();
    trusted_model_enters_over_budget();
    optimiser_keeps_a_toggle_and_can_be_cancelled(figure);

    draws_have_surfaces_and_outlines(figure);
    expression_changes_the_material_constants(figure);
    normals_can_be_packed(figure);
    crowd_is_read_end_to_end(figure);
    skinner_skips_a_wrong_target(figure);
    self_test_notices_an_output_of_zeros();

    world_limits_the_eye_height(figure);
    viewpoint_can_be_set_and_restored(figure);
    body_follows_a_tracker_with_its_corrections_off(figure);
    face_trackers_agree(figure);
    gain_scales_the_level();

    humanoid_pose_fades_in_and_comes_back(figure);
    emote_loops_until_it_is_stopped(figure);
    passenger_sits_and_holds_on(figure);
    ray_hits_the_body_unless_it_is_ignored(figure);
    hair_is_pulled_toward_a_grab(figure);
    profile_and_debug_lines_show_the_avatar(figure);

    stored_model_has_its_textures(STORED "optimized.aavatar", 0);
    stored_model_has_its_textures(argv[1], 1);
    stored_packet_has_long_arms(figure);
    stored_packet_has_a_long_spine(figure);
    stored_packet_has_hands_with_no_arms();
    stored_packet_has_a_passenger(figure);
    stored_packets_have_footsteps(figure);
    stored_appearance_is_taken_and_passed_on(figure);

    OK(aether_model_destroy(figure));
    return 0;
}
