// Voices, gaze, face tracking and the first-person view from C.
#include "harness.h"

static float openness(Scene scene) {
    AetherSnapshot snapshot;
    AetherVisemes visemes;
    OK(aether_snapshot_acquire(scene.world, &snapshot));
    OK(aether_snapshot_get_visemes(snapshot, scene.avatar, &visemes));
    OK(aether_snapshot_release(snapshot));
    return 1 - visemes.weights[AETHER_VISEME_SIL];
}

static void a_voice_opens_the_mouth_until_it_is_destroyed(Scene scene) {
    AetherVoice voice, next;
    REFUSED(aether_voice_create(100, 1, &voice), INVALID_ARGUMENT, "100 Hz");
    OK(aether_voice_create(16000, 1, &voice));
    OK(aether_avatar_set_voice(scene.avatar, voice));
    // One period of a buzz that rings at the two resonances of "ah".
    int16_t period[100];
    for (int i = 0; i < 100; i++) period[i] = (int16_t)(6000 * exp(-i / 35.0) * (sin(i * 0.29) + 0.6 * sin(i * 0.47) + 0.1 * sin(i)));
    for (int chunk = 0; chunk < 40; chunk++) {
        OK(aether_voice_push_i16(voice, period, 100));
        OK(aether_world_update(scene.world, 100 / 16000.0f));
    }
    REQUIRE(openness(scene) > 0.5f);
    AetherVoiceActivity loud, louder;
    OK(aether_voice_push_i16(voice, period, 100));
    OK(aether_voice_get_activity(voice, &loud, sizeof loud));
    OK(aether_voice_set_gain(voice, 2));
    for (int chunk = 0; chunk < 4; chunk++) OK(aether_voice_push_i16(voice, period, 100));
    OK(aether_voice_get_activity(voice, &louder, sizeof louder));
    REQUIRE(loud.is_speaking && louder.level > 1.7f * loud.level && louder.level < 2.3f * loud.level);
    REFUSED(aether_voice_set_gain(voice, -1), INVALID_ARGUMENT, "gain");
    REFUSED(aether_voice_push(voice, NULL, 4), INVALID_ARGUMENT, "null");

    OK(aether_voice_destroy(voice));
    OK(aether_voice_create(48000, 2, &next));
    REFUSED(aether_voice_push_i16(voice, period, 100), INVALID_HANDLE, "stale");
    REFUSED(aether_voice_get_activity(voice, &loud, sizeof loud), INVALID_HANDLE, "stale");
    REFUSED(aether_voice_destroy(voice), INVALID_HANDLE, "stale");
    REFUSED(aether_voice_destroy((AetherVoice){scene.model.id}), INVALID_HANDLE, "wrong kind");
    REFUSED(aether_model_destroy((AetherModel){next.id}), INVALID_HANDLE, "model");
    OK(aether_voice_destroy(next));
    for (int frame = 0; frame < 30; frame++) OK(aether_world_update(scene.world, 0.01f));
    REQUIRE(openness(scene) < 0.01f);
    OK(aether_avatar_set_voice(scene.avatar, (AetherVoice){0}));
}

static void eyes_follow_a_target_and_a_face_tracker(Scene scene) {
    AetherBehavior behavior;
    OK(aether_behavior_default(&behavior, sizeof behavior));
    REQUIRE(behavior.blinks && behavior.springs);
    behavior.saccades = 0;
    OK(aether_avatar_set_behavior(scene.avatar, &behavior));
    OK(aether_avatar_set_gaze(scene.avatar, AETHER_GAZE_TARGET, (float[]){2, 1, 2}));
    REFUSED(aether_avatar_set_gaze(scene.avatar, AETHER_GAZE_EYES, NULL), INVALID_ARGUMENT, "null");
    float shapes[52] = {[8] = 0.75f}, weights[32];
    OK(aether_avatar_set_face_tracking(scene.avatar, shapes));
    // Meta's EYES_CLOSED_L is the same wink.
    const float meta[70] = {[12] = 0.75f};
    OK(aether_avatar_set_face_tracker_weights(scene.avatar, AETHER_FACE_TRACKER_META, meta, 70));
    REFUSED(aether_avatar_set_face_tracker_weights(scene.avatar, AETHER_FACE_TRACKER_ANDROID_XR, meta, 70), INVALID_ARGUMENT, "68 weights");
    REFUSED(aether_avatar_set_face_tracker_weights(scene.avatar, 99, meta, 70), INVALID_ARGUMENT, "AETHER_FACE_TRACKER");
    OK(aether_world_set_wind(scene.world, (float[]){0, 0, 1}));
    OK(aether_world_update(scene.world, 0.01f));
    REQUIRE(bone_now(scene, AETHER_HUMAN_BONE_LEFT_EYE).rotation[1] > 0.02f);

    AetherSnapshot snapshot;
    uint32_t wink;
    size_t count;
    OK(aether_model_find_expression(scene.model, "blinkLeft", &wink));
    OK(aether_snapshot_acquire(scene.world, &snapshot));
    OK(aether_snapshot_get_expression_weights(snapshot, scene.avatar, weights, 32, 0, NULL));
    OK(aether_snapshot_get_material_values(snapshot, scene.avatar, NULL, 0, 0, &count));
    REQUIRE(weights[wink] == 0.75f && count == 0);

    AetherMatrix palette[128];
    AetherSubmesh submeshes[2];
    OK(aether_snapshot_get_first_person_palette(snapshot, scene.avatar, palette, 128, 0, NULL));
    OK(aether_model_get_submeshes(scene.model, submeshes, 2, sizeof *submeshes, NULL));
    REQUIRE(palette[bone_index(scene, AETHER_HUMAN_BONE_HEAD)].rows[0] < 0.001f && palette[0].rows[0] > 0.99f);
    REQUIRE(submeshes[0].first_person_count > 0 && submeshes[1].first_person_count == 0 && submeshes[1].third_person_count > 0);
    OK(aether_snapshot_release(snapshot));
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    File file = read_file(argv[1]);
    Scene scene = open_scene(file, AETHER_SPACE_UNITY);
    a_voice_opens_the_mouth_until_it_is_destroyed(scene);
    eyes_follow_a_target_and_a_face_tracker(scene);
    close_scene(scene);
    free(file.bytes);
    return 0;
}
