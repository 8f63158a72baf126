// What players do in a world, seen from another world over a link that loses, delays and reorders packets.
//
//     cc examples/social_world.c -Iinclude -Ltarget/release -laether_avatar -lm -o social_world
//     LD_LIBRARY_PATH=target/release ./social_world avatar.vrm
//
// Each numbered function is one scene. social_world.h has the stand-ins for an engine, a headset and a network.

#include "social_world.h"

// 1. Sit down. The seat positions the hips and the feet, and the headset still drives the head.
static void sit(void) {
    AetherSeat chair = DEFAULT(AetherSeat, seat);
    chair.pose = pose(0.5f, 0.3f * height, 0.3f);
    check(aether_avatar_set_seat(player, &chair));
    play(2);
    AetherViewpoint view;
    check(aether_avatar_get_viewpoint(player, &view, sizeof view));  // Put the camera rig at view.seat_offset.
    const AetherTransform hips = joint(copy, AETHER_HUMAN_BONE_HIPS);
    report("seat", distance(hips.translation, chair.pose.position), "from the copy's hips");
    check(aether_avatar_set_seat(player, NULL));
}

// 2. Ride. Each world moves its own car, and packets give the player's pose relative to the car.
static void ride(void) {
    AetherSeat bucket = DEFAULT(AetherSeat, seat);
    bucket.pose = pose(0.4f, 0.3f * height, 0);
    bucket.anchor = AETHER_ANCHOR_VEHICLE;
    bucket.vehicle = CAR;
    check(aether_avatar_ride(player, CAR));
    check(aether_avatar_set_seat(player, &bucket));
    const float metres_per_second = 15;
    drive(metres_per_second, 4);
    const float seat_in_world[3] = {bucket.pose.position[0], bucket.pose.position[1], car.position[2]};
    const AetherTransform hips = joint(copy, AETHER_HUMAN_BONE_HIPS);
    report("car", distance(hips.translation, seat_in_world), "from the copy's hips, at 15 m/s");
    check(aether_avatar_set_seat(player, NULL));
    check(aether_avatar_ride(player, AETHER_NONE));
}

// 3. Hold a bar with both hands. A socket says where to attach what a hand carries.
static void hold(void) {
    AetherTarget left_grip = DEFAULT(AetherTarget, target);
    left_grip.pose = within_reach(AETHER_HUMAN_BONE_LEFT_UPPER_ARM);
    check(aether_avatar_set_target(player, AETHER_TARGET_LEFT_HAND, &left_grip));
    AetherTarget right_grip = DEFAULT(AetherTarget, target);
    right_grip.pose = within_reach(AETHER_HUMAN_BONE_RIGHT_UPPER_ARM);
    check(aether_avatar_set_target(player, AETHER_TARGET_RIGHT_HAND, &right_grip));
    play(1);
    const AetherTransform palm = socket_of(copy, AETHER_SOCKET_RIGHT_PALM);
    report("bar", distance(palm.translation, right_grip.pose.position), "from the copy's palm");
    check(aether_avatar_set_target(player, AETHER_TARGET_LEFT_HAND, NULL));
    check(aether_avatar_set_target(player, AETHER_TARGET_RIGHT_HAND, NULL));
}

// 4. Wave with one arm. The rest of the body still follows the trackers.
static void emote(void) {
    AetherEmote settings = DEFAULT(AetherEmote, emote);
    settings.mask = AETHER_EMOTE_MASK_RIGHT_ARM;
    settings.loops = 1;
    const float height_before = socket_of(copy, AETHER_SOCKET_RIGHT_PALM).translation[1];
    check(aether_avatar_play_emote(player, wave, 0, &settings));
    play(2);
    const float height_after = socket_of(copy, AETHER_SOCKET_RIGHT_PALM).translation[1];
    report("emote", height_after - height_before, "of lift in the copy's hand");
    check(aether_avatar_stop_emote(player));
}

// 5. Take the headset off, and blend to the built-in walk. Look and point at a lamp on the way.
static void walk_and_point(void) {
    const float fade_seconds = 0.4f;
    check(aether_avatar_set_cross_fade(player, fade_seconds));
    play(0.1f);
    has_headset = 0;
    check(aether_avatar_clear_tracking(player));
    check(aether_avatar_set_graph(player, locomotion));
    AetherTarget lamp = DEFAULT(AetherTarget, target);
    lamp.pose = pose(-6, 3, 12);
    check(aether_avatar_set_target(player, AETHER_TARGET_LOOK, &lamp));
    check(aether_avatar_set_target(player, AETHER_TARGET_RIGHT_POINT, &lamp));
    walk(4);
    check(aether_avatar_set_target(player, AETHER_TARGET_LOOK, NULL));
    check(aether_avatar_set_target(player, AETHER_TARGET_RIGHT_POINT, NULL));
}

// 6. Count the copy's footsteps. They are reported at any distance, whatever the avatar's tier.
static void count_steps(void) {
    int steps = 0;
    for (;;) {
        AetherFootstep step;
        check(aether_world_poll_footstep(there, &step, sizeof step));
        if (step.avatar.id == 0) break;  // A null avatar means that the queue is empty.
        steps++;
    }
    printf("footsteps: %d of the copy's\n", steps);
}

// 7. Hide a mesh, such as a hat. Send an appearance reliably whenever its revision changes, and to whoever joins.
static void hide_mesh(void) {
    uint32_t meshes[MAX_ITEMS];
    size_t count;
    check(aether_model_find(model, AETHER_NAME_MESH, first_mesh_name(), meshes, MAX_ITEMS, 0, &count));
    check(aether_avatar_set_mesh_shown(player, meshes[0], 0));

    unsigned char message[4096];
    size_t size;
    check(aether_avatar_write_appearance(player, message, sizeof message, &size));
    check(aether_avatar_receive_appearance(copy, message, size));
    play(0.1f);
    printf("appearance: %zu bytes, and the copy's mesh is %s\n", size, is_shown(copy, meshes[0]) ? "on" : "off");
}

// 8. Cast a ray at the copy's head, straight down from its name tag.
static void cast_ray(void) {
    const AetherTransform tag = socket_of(copy, AETHER_SOCKET_NAME_TAG);
    AetherRay ray = DEFAULT(AetherRay, ray);
    memcpy(ray.origin, tag.translation, sizeof ray.origin);
    memcpy(ray.direction, (float[3]){0, -1, 0}, sizeof ray.direction);
    AetherRayHit hit;
    check(aether_snapshot_cast_ray(results_of(copy), &ray, &hit, sizeof hit));
    const int hit_the_copy = hit.avatar.id == copy.id;
    report("ray", hit.distance, hit_the_copy ? "from the name tag to the copy" : "and a miss");
}

// 9. Let the copy's own hands, the floor and a ball push its springs, and pull one of them.
static void touch(void) {
    AetherBehavior behavior = DEFAULT(AetherBehavior, behavior);
    behavior.springs_hit_own_hands = 1;
    behavior.springs_hit_floor = 1;
    check(aether_avatar_set_behavior(copy, &behavior));
    const AetherCapsule ball = {.start = {1, 1, 0}, .end = {1, 1, 0}, .radius = 0.3f};
    check(aether_world_set_colliders(there, &ball, 1));

    AetherVolume spring;
    if (!last_spring_joint(copy, &spring)) return;
    const float height_before = spring.capsule.end[1];
    const uint32_t slot = 0;
    AetherGrab grab = DEFAULT(AetherGrab, grab);
    grab.bone = spring.bone;
    memcpy(grab.position, spring.capsule.end, sizeof grab.position);
    grab.position[1] += 0.5f * height;
    check(aether_avatar_grab_spring(copy, slot, &grab));
    play(1);
    last_spring_joint(copy, &spring);
    report("grab", spring.capsule.end[1] - height_before, "of lift in the spring");
    check(aether_avatar_grab_spring(copy, slot, NULL));
}

// 10. Copy the player's pose to any other humanoid, as the VMC protocol does.
static void copy_pose(void) {
    AetherHumanoidPose human;
    check(aether_snapshot_get_humanoid_pose(results_of(player), player, AETHER_RELATIVE_TO_PARENT,
                                            &human, sizeof human));
    check(aether_avatar_set_humanoid_pose(copy, &human));
    check(aether_world_update(there, 0));
    const float player_hand_height = joint(player, AETHER_HUMAN_BONE_LEFT_HAND).translation[1];
    const float copy_hand_height = joint(copy, AETHER_HUMAN_BONE_LEFT_HAND).translation[1];
    report("pose", fabsf(copy_hand_height - player_hand_height), "between the hands' heights");
}

// 11. Time the passes of a frame, and count an avatar's debug lines.
static void inspect(void) {
    AetherPassProfile passes[MAX_ITEMS];
    size_t count;
    check(aether_world_set_profiling(here, 1));
    play(0.1f);
    check(aether_world_get_profile(here, passes, MAX_ITEMS, sizeof *passes, &count));
    for (size_t index = 0; index < count; index++) {
        const AetherPassProfile *pass = &passes[index];
        printf("  %-10s %u avatars, %.1f us\n", pass->name, pass->avatars, 1e6 * pass->seconds);
    }

    size_t line_count;
    check(aether_avatar_get_debug_lines(player, NULL, 0, 0, &line_count));
    printf("debug: %zu lines\n", line_count);
}

// 12. Get a warning for an input that has no effect. Packets give the copy its root, so setting one is ignored.
static void misuse(void) {
    AetherWarning warning;
    check(aether_avatar_set_root(copy, &car));
    check(aether_world_poll_warning(there, &warning, sizeof warning));
    printf("warning: %s\n", warning.message);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: social_world AVATAR.vrm\n", stderr);
        return 2;
    }

    // Animate fingers up to 12 m away, well past where the mesh is simplified, and springs up to 8 m away.
    AetherLodConfig lod = DEFAULT(AetherLodConfig, lod_config);
    lod.finger_distance = 12;
    lod.spring_distance = 8;
    open_worlds(argv[1], &lod);

    typedef void (*SceneFunction)(void);
    const SceneFunction scenes[] = {
        sit, ride, hold, emote, walk_and_point, count_steps, hide_mesh, cast_ray, touch, copy_pose, inspect, misuse,
    };
    const size_t scene_count = sizeof scenes / sizeof *scenes;
    for (size_t scene = 0; scene < scene_count; scene++) {
        scenes[scene]();
        drive(0, 2);  // Stop the car, and let everything settle for two seconds.
    }
    close_worlds();
    return 0;
}
