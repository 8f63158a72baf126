// What players do in a world, seen from another world over a link that loses, delays and reorders packets.
//
//     cc examples/social_world.c -Iinclude -Ltarget/release -laether_avatar -lm -o social_world
//     LD_LIBRARY_PATH=target/release ./social_world avatar.vrm
//
// Each numbered function is one thing to do. The stand-ins for an engine, a headset and a network are in social_world.h.

#include "social_world.h"

// 1. Sit down. The seat holds the hips and the feet, and the headset keeps the head.
static void sit(void) {
    AetherSeat chair = DEFAULT(AetherSeat, seat);
    chair.pose = pose(0.5f, 0.3f * height, 0.3f);
    check(aether_avatar_set_seat(player, &chair));
    play(2);
    AetherViewpoint view;
    check(aether_avatar_get_viewpoint(player, &view, sizeof view));  // Put the camera rig at view.seat_offset.
    report("seat", distance(joint(copy, AETHER_HUMAN_BONE_HIPS).translation, chair.pose.position), "from the copy's hips");
    check(aether_avatar_set_seat(player, NULL));
}

// 2. Ride. Each world moves its own car, and packets say where in that the player is.
static void ride(void) {
    AetherSeat bucket = DEFAULT(AetherSeat, seat);
    bucket.pose = pose(0.4f, 0.3f * height, 0);
    bucket.anchor = AETHER_ANCHOR_VEHICLE;
    bucket.vehicle = CAR;
    check(aether_avatar_ride(player, CAR));
    check(aether_avatar_set_seat(player, &bucket));
    drive(15, 4);
    const float seat[3] = {0.4f, 0.3f * height, car.position[2]};
    report("car", distance(joint(copy, AETHER_HUMAN_BONE_HIPS).translation, seat), "from the copy's hips, at 15 m/s");
    check(aether_avatar_set_seat(player, NULL));
    check(aether_avatar_ride(player, AETHER_NONE));
}

// 3. Hold a bar with both hands. A socket says where to attach what a hand carries.
static void hold(void) {
    AetherTarget grip = DEFAULT(AetherTarget, target);
    for (uint32_t hand = AETHER_TARGET_LEFT_HAND; hand <= AETHER_TARGET_RIGHT_HAND; hand++) {
        grip.pose = within_reach(hand == AETHER_TARGET_LEFT_HAND ? AETHER_HUMAN_BONE_LEFT_UPPER_ARM : AETHER_HUMAN_BONE_RIGHT_UPPER_ARM);
        check(aether_avatar_set_target(player, hand, &grip));
    }
    play(1);
    report("bar", distance(socket_of(copy, AETHER_SOCKET_RIGHT_PALM).translation, grip.pose.position), "from the copy's palm");
    check(aether_avatar_set_target(player, AETHER_TARGET_LEFT_HAND, NULL));
    check(aether_avatar_set_target(player, AETHER_TARGET_RIGHT_HAND, NULL));
}

// 4. Wave with one arm, over the trackers.
static void emote(void) {
    AetherEmote settings = DEFAULT(AetherEmote, emote);
    settings.mask = AETHER_EMOTE_MASK_RIGHT_ARM;
    settings.loops = 1;
    const float before = socket_of(copy, AETHER_SOCKET_RIGHT_PALM).translation[1];
    check(aether_avatar_play_emote(player, wave, 0, &settings));
    play(2);
    report("emote", socket_of(copy, AETHER_SOCKET_RIGHT_PALM).translation[1] - before, "of lift in the copy's hand");
    check(aether_avatar_stop_emote(player));
}

// 5. Take the headset off, and blend to the built-in walk. Look and point at a lamp on the way.
static void walk_and_point(void) {
    check(aether_avatar_set_cross_fade(player, 0.4f));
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

// 6. Hear the copy's steps. They come at any distance, whatever its tier.
static void listen(void) {
    int steps = 0;
    AetherFootstep step;
    for (; check(aether_world_poll_footstep(there, &step, sizeof step)), step.avatar.id; steps++) {}
    printf("footsteps: %d of the copy's\n", steps);
}

// 7. Take something off. Send an appearance reliably whenever its revision changes, and to whoever joins.
static void dress(void) {
    uint32_t meshes[MAX_ITEMS];
    size_t count, size;
    check(aether_model_find(model, AETHER_NAME_MESH, first_mesh_name(), meshes, MAX_ITEMS, 0, &count));
    check(aether_avatar_set_mesh_shown(player, meshes[0], 0));
    unsigned char message[4096];
    check(aether_avatar_write_appearance(player, message, sizeof message, &size));
    check(aether_avatar_receive_appearance(copy, message, size));
    play(0.1f);
    printf("appearance: %zu bytes, and the copy's mesh is %s\n", size, is_shown(copy, meshes[0]) ? "on" : "off");
}

// 8. Shoot a ray at the copy's head, under its name tag.
static void shoot(void) {
    const AetherTransform tag = socket_of(copy, AETHER_SOCKET_NAME_TAG);
    AetherRay ray = DEFAULT(AetherRay, ray);
    memcpy(ray.origin, tag.translation, sizeof ray.origin);
    memcpy(ray.direction, (float[3]){0, -1, 0}, sizeof ray.direction);
    AetherRayHit hit;
    check(aether_snapshot_cast_ray(results_of(copy), &ray, &hit, sizeof hit));
    report("ray", hit.distance, hit.avatar.id == copy.id ? "from the name tag to the copy" : "and a miss");
}

// 9. Let the copy's own hands, the floor and a ball push its springs, and pull one of them.
static void touch(void) {
    AetherBehavior behavior = DEFAULT(AetherBehavior, behavior);
    behavior.own_hands = behavior.floor = 1;
    check(aether_avatar_set_behavior(copy, &behavior));
    check(aether_world_set_colliders(there, &(AetherCapsule){{1, 1, 0}, {1, 1, 0}, 0.3f}, 1));
    AetherVolume joint;
    if (!last_spring_joint(copy, &joint)) return;
    AetherGrab grab = DEFAULT(AetherGrab, grab);
    grab.bone = joint.bone;
    memcpy(grab.position, joint.capsule.end, sizeof grab.position);
    grab.position[1] += 0.5f * height;
    check(aether_avatar_grab_spring(copy, 0, &grab));
    play(1);
    last_spring_joint(copy, &joint);
    report("grab", joint.capsule.end[1] - grab.position[1] + 0.5f * height, "of lift in the spring");
    check(aether_avatar_grab_spring(copy, 0, NULL));
}

// 10. Hand the player's pose to any other humanoid, as VMC would.
static void mirror(void) {
    AetherHumanoidPose human;
    check(aether_snapshot_get_humanoid_pose(results_of(player), player, AETHER_RELATIVE_TO_PARENT, &human, sizeof human));
    check(aether_avatar_set_humanoid_pose(copy, &human));
    check(aether_world_update(there, 0));
    const float wanted = joint(player, AETHER_HUMAN_BONE_LEFT_HAND).translation[1];
    report("pose", fabsf(joint(copy, AETHER_HUMAN_BONE_LEFT_HAND).translation[1] - wanted), "between the hands' heights");
}

// 11. See inside a frame.
static void inspect(void) {
    AetherPassProfile passes[MAX_ITEMS];
    size_t count, lines;
    check(aether_world_set_profiling(here, 1));
    play(0.1f);
    check(aether_world_get_profile(here, passes, MAX_ITEMS, sizeof *passes, &count));
    for (size_t pass = 0; pass < count; pass++) printf("  %-10s %u avatars, %.1f us\n", passes[pass].name, passes[pass].avatars, 1e6 * passes[pass].seconds);
    check(aether_avatar_get_debug_lines(player, NULL, 0, 0, &lines));
    printf("debug: %zu lines\n", lines);
}

// 12. Be told of an input that does nothing.
static void misuse(void) {
    AetherWarning warning;
    check(aether_avatar_set_root(copy, &car));
    check(aether_world_poll_warning(there, &warning, sizeof warning));
    printf("warning: %s\n", warning.message);
}

int main(int argc, char **argv) {
    if (argc != 2) return fprintf(stderr, "usage: social_world AVATAR.vrm\n"), 2;

    // Fingers move up to 12 m away, where the mesh is long since simplified, and springs up to 8 m.
    AetherLodConfig lod = DEFAULT(AetherLodConfig, lod_config);
    lod.finger_distance = 12;
    lod.spring_distance = 8;
    open_worlds(argv[1], &lod);

    void (*const scenes[])(void) = {sit, ride, hold, emote, walk_and_point, listen, dress, shoot, touch, mirror, inspect, misuse};
    for (size_t scene = 0; scene < sizeof scenes / sizeof *scenes; scene++) {
        scenes[scene]();
        drive(0, 2);
    }
    close_worlds();
    return 0;
}
