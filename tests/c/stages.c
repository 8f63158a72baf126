// The stages that need no world.

#include "harness.h"

static AetherIkBone joint(float x, float y, uint32_t parent) {
    return (AetherIkBone){{{x, y, 0}, {0, 0, 0, 1}}, 0.1f, parent};
}

static void a_chain_reaches_unless_a_limit_stops_it(void) {
    AetherIkBone chain[3] = {joint(0, 0, 0), joint(3, 0, 0), joint(7, 0, 0)}, stiff[3];
    memcpy(stiff, chain, sizeof chain);
    AetherIkResult result;
    OK(aether_fabrik_solve(NULL, (float[]){5, 0, 0}, NULL, chain, 3, &result, sizeof result));
    // A 3-4-5 triangle.
    REQUIRE(result.reached);
    NEAR(chain[1].pose.position[0], 1.8, 1e-4);
    NEAR(chain[2].pose.position[0], 5, 1e-4);

    AetherFabrikConfig config;
    OK(aether_fabrik_config_default(&config, sizeof config));
    config.constraints = &(AetherJointConstraint){1, {0, 0, 0}, {0, 0, 0}, 0};
    config.constraint_count = 1;
    OK(aether_fabrik_solve(&config, (float[]){5, 0, 0}, NULL, stiff, 3, &result, sizeof result));
    REQUIRE(!result.reached);
    NEAR(result.distance, 2, 1e-4);
    REFUSED(aether_fabrik_solve(NULL, (float[]){NAN, 0, 0}, NULL, chain, 3, &result, sizeof result), INVALID_ARGUMENT, "unusable");
}

static void a_bare_skeleton_is_calibrated_and_solved(void) {
    const char *names[] = {"Hips", "Spine", "Head", "LeftArm", "LeftForeArm", "LeftHand", "RightArm", "RightForeArm", "RightHand"};
    AetherIkBone bones[] = {
        joint(0, 1, AETHER_NONE), joint(0, 1.2f, 0),     joint(0, 1.5f, 1),
        joint(0.2f, 1.4f, 1),     joint(0.45f, 1.4f, 3), joint(0.7f, 1.4f, 4),
        joint(-0.2f, 1.4f, 1),    joint(-0.45f, 1.4f, 6), joint(-0.7f, 1.4f, 7),
    };
    AetherTrackingFrame frame = head_at(0, 1.8f, 0);
    frame.tracked |= AETHER_TRACKER_LEFT_HAND | AETHER_TRACKER_RIGHT_HAND;
    frame.left_hand = joint(0.77f, 1.65f, 0).pose;
    frame.right_hand = joint(-0.77f, 1.65f, 0).pose;
    float lengths[9];
    AetherProportions user;
    OK(aether_skeleton_calibrate(AETHER_SPACE_GLTF, &frame, names, bones, 9, lengths, &user, sizeof user));
    NEAR(user.height, 1.8, 1e-5);
    NEAR(user.arm_span, 1.54, 1e-5);
    NEAR(lengths[0], 0.2 * 1.2, 1e-5);
    NEAR(lengths[3], 0.25 * 1.1, 1e-5);

    frame.left_hand = joint(0.3f, 1.4f, 0).pose;
    frame.right_hand = joint(-0.4f, 1.9f, 0).pose;
    REFUSED(aether_skeleton_calibrate(AETHER_SPACE_GLTF, &frame, names, bones, 9, NULL, &user, sizeof user), INVALID_ARGUMENT, "no T");
    AetherIkResult result;
    OK(aether_skeleton_solve(AETHER_SPACE_GLTF, &frame, names, bones, 9, &result, sizeof result));
    REQUIRE(result.reached);
    NEAR(bones[8].pose.position[1], 1.9, 1e-3);
}

static void a_tier_has_hysteresis(void) {
    uint32_t tier;
    OK(aether_lod_select(6, AETHER_TIER_FULL_MESH, NULL, &tier));
    REQUIRE(tier == AETHER_TIER_FULL_MESH);
    AetherLodConfig config;
    OK(aether_lod_config_default(&config, sizeof config));
    config.hysteresis = 0.5f;
    OK(aether_lod_select(6, AETHER_TIER_FULL_MESH, &config, &tier));
    REQUIRE(tier == AETHER_TIER_SIMPLIFIED);
}

static void a_rating_comes_with_advice(void) {
    AetherStats stats;
    OK(aether_stats_default(&stats, sizeof stats));
    stats.triangles = 27752;
    uint32_t rating;
    char advice[200];
    OK(aether_stats_rate(&stats, NULL, &rating));
    OK(aether_stats_get_advice(&stats, NULL, AETHER_RATING_A, advice, sizeof advice, NULL));
    REQUIRE(rating == AETHER_RATING_B && strcmp(advice, "remove 2,752 triangles to reach A") == 0);

    AetherBudget budget;
    OK(aether_budget_default(&budget, sizeof budget));
    REQUIRE(budget.bones[2] == 256 && budget.spring_joints[0] == 16);
    budget.triangles[0] = 30000;
    OK(aether_stats_rate(&stats, &budget, &rating));
    REQUIRE(rating == AETHER_RATING_S);
}

static void visemes_are_smoothed_and_morphs_capped(void) {
    AetherVisemes closed = {{0}}, open = {{0}}, now;
    open.weights[AETHER_VISEME_AA] = 1;
    OK(aether_visemes_smooth(&closed, &open, 0.05f, 0.05f, &now));
    NEAR(now.weights[AETHER_VISEME_AA], 0.95, 0.001);
    float weights[] = {0.2f, 0.9f, 0.6f};
    OK(aether_morph_weights_limit(2, weights, 3));
    REQUIRE(weights[0] == 0 && weights[1] == 0.9f && weights[2] == 0.6f);
}

int main(void) {
    a_chain_reaches_unless_a_limit_stops_it();
    a_bare_skeleton_is_calibrated_and_solved();
    a_tier_has_hysteresis();
    a_rating_comes_with_advice();
    visemes_are_smoothed_and_morphs_capped();
    return 0;
}
