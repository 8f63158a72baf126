// Calibration, locomotion, fingers and footsteps from C, in Unreal's space.
#include "harness.h"

static AetherTrackingFrame t_pose(void) {
    AetherTrackingFrame frame = head_at(0, 0, 170);
    frame.tracked |= AETHER_TRACKER_LEFT_HAND | AETHER_TRACKER_RIGHT_HAND;
    frame.left_hand = (AetherPose){{0, -80, 148}, {0, 0, 0, 1}};
    frame.right_hand = (AetherPose){{0, 80, 148}, {0, 0, 0, 1}};
    return frame;
}

static void calibration_finds_roles_and_is_saved(Scene scene) {
    AetherCalibrationInfo info;
    REFUSED(aether_avatar_get_calibration(scene.avatar, &info, sizeof info), INVALID_ARGUMENT, "not calibrated");
    AetherTrackingFrame frame = t_pose();
    frame.tracked |= AETHER_TRACKER_LEFT_FOOT;
    frame.left_foot = (AetherPose){{10, 0, 100}, {1, 0, 0, 0}};
    REFUSED(aether_avatar_calibrate(scene.avatar, &frame, 9), INVALID_ARGUMENT, "AETHER_CALIBRATION");
    OK(aether_avatar_calibrate(scene.avatar, &frame, AETHER_CALIBRATION_HEIGHT));

    char saved[4096];
    size_t size;
    OK(aether_avatar_save_calibration(scene.avatar, saved, sizeof saved, &size));
    OK(aether_avatar_load_calibration(scene.avatar, NULL, 0));
    REFUSED(aether_avatar_load_calibration(scene.avatar, saved, size - 1), INVALID_DATA, "damaged");
    OK(aether_avatar_load_calibration(scene.avatar, saved, size));
    OK(aether_avatar_get_calibration(scene.avatar, &info, sizeof info));
    NEAR(info.eye_height, 170, 0.01);
    REQUIRE(info.roles[4] == AETHER_TRACKER_HIPS && info.roles[3] == 0);

    AetherViewpoint view;
    frame = t_pose();
    OK(aether_avatar_set_tracking(scene.avatar, &frame));
    OK(aether_avatar_set_eye_height(scene.avatar, 85));
    OK(aether_world_update(scene.world, 0.01f));
    OK(aether_avatar_get_viewpoint(scene.avatar, &view, sizeof view));
    NEAR(view.play_scale, 0.5, 1e-5);
    NEAR(view.position[2], 85, 0.01);
    OK(aether_avatar_set_eye_height(scene.avatar, 0));
}

static void walking_by_stick_leaves_footsteps_on_the_ground(Scene scene) {
    AetherBodyConfig config;
    OK(aether_body_config_default(&config, sizeof config));
    REQUIRE(config.learned && config.lock == AETHER_SPINE_LOCK_HEAD);
    config.learned = 0;
    OK(aether_avatar_set_body_config(scene.avatar, &config));
    AetherGround ground = {{0, 0, 10}, {0, 0, 1}};
    OK(aether_avatar_set_ground(scene.avatar, &ground, &ground));

    int steps[2] = {0, 0};
    for (int frame = 0; frame < 300; frame++) {
        OK(aether_avatar_move_root(scene.avatar, &(AetherPose){{(float)frame, 0, 0}, {0, 0, 0, 1}}));
        OK(aether_world_update(scene.world, 0.01f));
        AetherFootstep step;
        while (aether_world_poll_footstep(scene.world, &step, sizeof step) == AETHER_STATUS_OK && step.avatar.id) {
            REQUIRE(step.avatar.id == scene.avatar.id && (step.position[1] < 0) == (step.side == AETHER_SIDE_LEFT));
            NEAR(step.position[0], frame, 60);
            NEAR(step.position[2], 10, 0.1);
            steps[step.side]++;
        }
    }
    REQUIRE(steps[AETHER_SIDE_LEFT] >= 3 && steps[AETHER_SIDE_RIGHT] >= 3);
}

static void fingers_curl_and_limits_hold(Scene scene) {
    float straight = bone_now(scene, AETHER_HUMAN_BONE_LEFT_INDEX_DISTAL).translation[2];
    OK(aether_avatar_set_finger_curls(scene.avatar, AETHER_SIDE_LEFT, (float[]){0, 0.6f, 0, 0, 0}));
    OK(aether_world_update(scene.world, 0));
    REQUIRE(bone_now(scene, AETHER_HUMAN_BONE_LEFT_INDEX_DISTAL).translation[2] < straight - 2);
    float joints[26 * 3] = {NAN};
    OK(aether_avatar_set_hand_joints(scene.avatar, AETHER_SIDE_LEFT, joints));
    REFUSED(aether_avatar_set_hand_joints(scene.avatar, 2, joints), INVALID_ARGUMENT, "AETHER_SIDE");

    float reach = bone_now(scene, AETHER_HUMAN_BONE_LEFT_HAND).translation[1];
    AetherJointConstraint bent = {bone_index(scene, AETHER_HUMAN_BONE_LEFT_LOWER_ARM), {2, 0, 0}, {2, 0, 0}, 0};
    OK(aether_avatar_set_joint_constraints(scene.avatar, &bent, 1));
    OK(aether_world_update(scene.world, 0.01f));
    REQUIRE(bone_now(scene, AETHER_HUMAN_BONE_LEFT_HAND).translation[1] > reach + 10);
    OK(aether_avatar_clear_tracking(scene.avatar));
}

static void wearing_can_be_adjusted(Scene scene) {
    AetherTrackingFrame headset = head_at(0, 0, 165);
    AetherCalibrationInfo info;
    OK(aether_avatar_calibrate(scene.avatar, &headset, AETHER_CALIBRATION_HEADSET));
    OK(aether_avatar_get_calibration(scene.avatar, &info, sizeof info));
    NEAR(info.eye_height, 165, 0.01);

    AetherViewpoint view;
    OK(aether_avatar_set_viewpoint(scene.avatar, (float[]){10, 0, 125}));
    OK(aether_avatar_set_tracking(scene.avatar, &headset));
    OK(aether_world_update(scene.world, 0.01f));
    OK(aether_avatar_get_viewpoint(scene.avatar, &view, sizeof view));
    REQUIRE(!view.is_guessed);
    NEAR(bone_now(scene, AETHER_HUMAN_BONE_HEAD).translation[2], 117 * 165.0 / 125, 0.1);
    REFUSED(aether_avatar_set_viewpoint(scene.avatar, (float[]){0, 0, 1250}), INVALID_ARGUMENT, "far from the head");
    OK(aether_avatar_set_viewpoint(scene.avatar, NULL));

    AetherBodyConfig config;
    OK(aether_body_config_default(&config, sizeof config));
    REQUIRE(config.avoid_body && config.straighten_t_pose && !config.has_grip_angle);
    config.has_grip_angle = 1;
    config.grip_angle = 60;
    REFUSED(aether_avatar_set_body_config(scene.avatar, &config), INVALID_ARGUMENT, "radians");
    config.grip_angle = 0;
    OK(aether_avatar_set_body_config(scene.avatar, &config));
    OK(aether_avatar_clear_tracking(scene.avatar));

    OK(aether_avatar_set_finger_spread(scene.avatar, AETHER_SIDE_LEFT, 0));
    OK(aether_world_update(scene.world, 0));
    float together = bone_now(scene, AETHER_HUMAN_BONE_LEFT_INDEX_DISTAL).translation[0];
    OK(aether_avatar_set_finger_spread(scene.avatar, AETHER_SIDE_LEFT, 1));
    OK(aether_world_update(scene.world, 0));
    REQUIRE(bone_now(scene, AETHER_HUMAN_BONE_LEFT_INDEX_DISTAL).translation[0] > together + 0.5f);

    size_t count;
    OK(aether_model_get_first_person_cap(scene.model, 0, NULL, 0, 0, &count));
    REQUIRE(count > 0 && count % 3 == 0);
    REFUSED(aether_model_get_first_person_cap(scene.model, 2, NULL, 0, 0, &count), INVALID_ARGUMENT, "no submesh 2");
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    File file = read_file(argv[1]);
    Scene scene = open_scene(file, AETHER_SPACE_UNREAL);
    calibration_finds_roles_and_is_saved(scene);
    walking_by_stick_leaves_footsteps_on_the_ground(scene);
    fingers_curl_and_limits_hold(scene);
    wearing_can_be_adjusted(scene);
    close_scene(scene);
    free(file.bytes);
    return 0;
}
