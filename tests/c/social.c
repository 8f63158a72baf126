// Seats, vehicles, targets, emotes and footsteps between two worlds over a lossy link, on any humanoid.

#include "../../examples/social_world.h"
#include "harness.h"

// A joint pops if its step from one frame to the next changes by more than this, at 60 frames a second.
static const float POP = 0.03f;
static const float PI = 3.14159265f;
enum { JOINTS = AETHER_HUMAN_BONE_RIGHT_HAND + 1 };

// ---- Watching every frame for pops.

static struct {
    float positions[2][3][JOINTS][3];
    int frames;
    float worst[2];
} watch;

static void watch_for_pops(void) {
    for (int side = 0; side < 2; side++) {
        memmove(watch.positions[side][0], watch.positions[side][1], 2 * sizeof watch.positions[side][0]);
        for (uint32_t bone = 0, index; bone < JOINTS; bone++) {
            OK(aether_model_find_human_bone(model, bone, &index));
            if (index == AETHER_NONE) continue;
            float(*at)[JOINTS][3] = watch.positions[side], foreseen[3];
            memcpy(at[2][bone], joint(side ? copy : player, bone).translation, sizeof foreseen);
            for (int axis = 0; axis < 3; axis++) foreseen[axis] = 2 * at[1][bone][axis] - at[0][bone][axis];
            if (watch.frames >= 2) watch.worst[side] = fmaxf(watch.worst[side], distance(foreseen, at[2][bone]));
        }
    }
    watch.frames++;
}

// Lets the scene come to rest, and holds all since the last call to having no pop.
static void end_scene(const char *name) {
    drive(0, 2.5f);
    printf("%s: steps change by %.1f cm here and %.1f cm on the copy\n", name, 100 * watch.worst[0], 100 * watch.worst[1]);
    REQUIRE(watch.worst[0] < POP && watch.worst[1] < POP);
    watch.worst[0] = watch.worst[1] = 0;
}

// ---- What the user does.

static AetherPose standing_head;

// Moves and turns the user's head smoothly.
static void move_head(AetherPose to, float yaw, float seconds) {
    const AetherPose from = head;
    const float from_yaw = 2 * atan2f(from.rotation[1], from.rotation[3]);
    for (float time = DT; time < seconds + DT / 2; time += DT) {
        const float t = 0.5f - 0.5f * cosf(PI * time / seconds), half = 0.5f * (from_yaw + t * (yaw - from_yaw));
        for (int axis = 0; axis < 3; axis++) head.position[axis] = from.position[axis] + t * (to.position[axis] - from.position[axis]);
        head.rotation[1] = sinf(half);
        head.rotation[3] = cosf(half);
        play(DT);
    }
}

// Lengths are given for eyes that are 1.6 m high.
static float sized(float metres) { return metres * height / 1.6f; }

static AetherPose near_root(float x, float y, float z) {
    const AetherPose root = root_of(player);
    return pose(root.position[0] + x, y, root.position[2] + z);
}

// ---- The scenes.

static AetherSeat seat;
static float worst_gap[2];

static void watch_seat(void) {
    watch_for_pops();
    float wanted[3];
    for (int axis = 0; axis < 3; axis++) wanted[axis] = seat.pose.position[axis] + (seat.anchor == AETHER_ANCHOR_VEHICLE) * car.position[axis];
    for (int side = 0; side < 2; side++)
        worst_gap[side] = fmaxf(worst_gap[side], distance(joint(side ? copy : player, AETHER_HUMAN_BONE_HIPS).translation, wanted));
}

static void require_gaps(const char *name, float local, float remote) {
    printf("%s: %.2f cm off here and %.2f cm on the copy\n", name, 100 * worst_gap[0], 100 * worst_gap[1]);
    REQUIRE(worst_gap[0] < local && worst_gap[1] < remote);
    worst_gap[0] = worst_gap[1] = 0;
    after_frame = watch_for_pops;
}

// The user stands or really sits, off to one side and facing another way. `drop` is how far their head is below standing.
static void seat_holds_the_hips_while_the_user_leans(float drop) {
    const AetherPose upright = pose(0.3f, standing_head.position[1] - drop, -0.2f);
    move_head(upright, PI / 2, 2);
    seat = DEFAULT(AetherSeat, seat);
    seat.pose = near_root(-0.4f, sized(0.5f), 0.5f);
    OK(aether_avatar_set_seat(player, &seat));
    play(1.5f);
    after_frame = watch_seat;
    const AetherTransform before = joint(player, AETHER_HUMAN_BONE_HEAD);
    // The user's +X is ahead of the seat. The head sinks as it goes round the hips, as far as an avatar's spine lets it.
    const float spine = before.translation[1] - seat.pose.position[1], lean = fminf(0.3f, 0.6f * spine);
    const float sink = spine - sqrtf(spine * spine - lean * lean);
    move_head(pose(0.3f + lean, upright.position[1] - sink, -0.2f), PI / 2, 1);
    const AetherTransform leaning = joint(player, AETHER_HUMAN_BONE_HEAD);
    NEAR(leaning.translation[2] - before.translation[2], lean, 0.04f);
    for (int way = 0; way < 4; way++) move_head(pose(0.3f + 0.3f * cosf(way * PI / 2), upright.position[1], -0.2f + 0.3f * sinf(way * PI / 2)), PI / 2, 1);
    move_head(upright, PI / 2, 1);
    require_gaps("seat", 0.01f, 0.01f);

    // The view's offset takes the user's head to the avatar's.
    AetherViewpoint view;
    OK(aether_avatar_get_viewpoint(player, &view, sizeof view));
    NEAR(view.seat_offset.rotation[1], -sinf(PI / 4), 1e-3f);
    const float *offset = view.seat_offset.position;
    const AetherPose seen = near_root(offset[0] - upright.position[2], offset[1] + upright.position[1], offset[2] + upright.position[0]);
    REQUIRE(distance(seen.position, joint(player, AETHER_HUMAN_BONE_HEAD).translation) < 0.04f);
    OK(aether_avatar_set_seat(player, NULL));
    play(1.5f);
    move_head(standing_head, 0, 2);
    end_scene("seat");
}

static void passenger_stays_in_the_seat(void) {
    seat = DEFAULT(AetherSeat, seat);
    seat.pose = near_root(0.4f, sized(0.5f), -car.position[2]);
    seat.anchor = AETHER_ANCHOR_VEHICLE;
    seat.vehicle = CAR;
    OK(aether_avatar_ride(player, CAR));
    OK(aether_avatar_set_seat(player, &seat));
    drive(15, 1.7f);
    after_frame = watch_seat;
    play(4);
    NEAR(car_speed, 15, 0.01f);
    require_gaps("car", 0.01f, 0.02f);
    OK(aether_avatar_set_seat(player, NULL));
    drive(0, 1.7f);
    OK(aether_avatar_ride(player, AETHER_NONE));
    end_scene("car");
}

static AetherTarget grips[2];

static void watch_grips(void) {
    watch_for_pops();
    for (int side = 0; side < 2; side++)
        for (uint32_t hand = 0; hand < 2; hand++)
            worst_gap[side] = fmaxf(worst_gap[side], distance(socket_of(side ? copy : player, hand).translation, grips[hand].pose.position));
}

static void both_hands_stay_on_a_prop(void) {
    for (uint32_t hand = 0; hand < 2; hand++) {
        grips[hand] = DEFAULT(AetherTarget, target);
        grips[hand].pose = within_reach(hand ? AETHER_HUMAN_BONE_RIGHT_UPPER_ARM : AETHER_HUMAN_BONE_LEFT_UPPER_ARM);
        // Palms down, and fingers ahead.
        grips[hand].pose.rotation[1] = hand ? 1 : -1;
        grips[hand].rotation_weight = 1;
        OK(aether_avatar_set_target(player, AETHER_TARGET_LEFT_HAND + hand, &grips[hand]));
    }
    play(1);
    after_frame = watch_grips;
    for (int way = -1; way <= 1; way += 2) move_head(pose(way * sized(0.05f), standing_head.position[1] - sized(0.06f), 0), 0.3f * way, 1);
    move_head(standing_head, 0, 1);
    require_gaps("prop", 0.01f, 0.01f);

    AetherTarget moved = grips[0];
    moved.pose.position[1] += sized(0.08f);
    OK(aether_avatar_set_target(player, AETHER_TARGET_LEFT_HAND, &moved));
    OK(aether_avatar_update_late(player));
    REQUIRE(distance(socket_of(player, AETHER_SOCKET_LEFT_PALM).translation, moved.pose.position) < 0.01f);
    OK(aether_avatar_set_target(player, AETHER_TARGET_LEFT_HAND, &grips[0]));
    play(0.1f);
    for (uint32_t hand = 0; hand < 2; hand++) OK(aether_avatar_set_target(player, AETHER_TARGET_LEFT_HAND + hand, NULL));
    end_scene("prop");
}

// Each is also let go halfway in, and set again halfway out.
static void every_target_comes_and_goes(void) {
    for (uint32_t kind = AETHER_TARGET_LEFT_HAND; kind <= AETHER_TARGET_RIGHT_POINT; kind++) {
        static const float places[][3] = {{0.3f, 1.5f, 0.3f},  {-0.1f, 1.1f, 0.35f}, {0.15f, 0.35f, 0.3f}, {-0.3f, 0.2f, -0.1f}, {0, 0.7f, -0.1f},
                                          {0.1f, 1.3f, 0.2f},  {1, 1.2f, 0},         {-1, 1.2f, 0},        {1, 0.5f, 0.5f},      {-1, 0.5f, 0.5f},
                                          {3, 2.5f, 1},        {2, 2, 3},            {1, 0.5f, 3}};
        AetherTarget target = DEFAULT(AetherTarget, target);
        target.anchor = AETHER_ANCHOR_ROOT;
        target.pose = pose(sized(places[kind][0]), sized(places[kind][1]), sized(places[kind][2]));
        const float seconds[] = {0.2f, 0.1f, 1, 1};
        for (int step = 0; step < 4; step++) {
            OK(aether_avatar_set_target(player, kind, step % 2 ? NULL : &target));
            play(seconds[step]);
        }
    }
    end_scene("targets");
}

// The hand rises, and the hips stay where they stand.
static void emote_plays_in_place(AetherAvatar avatar, const char *name) {
    const AetherTransform hips = joint(avatar, AETHER_HUMAN_BONE_HIPS);
    OK(aether_avatar_play_emote(avatar, wave, 0, NULL));
    play(0.5f);
    REQUIRE(joint(avatar, AETHER_HUMAN_BONE_RIGHT_HAND).translation[1] > joint(avatar, AETHER_HUMAN_BONE_RIGHT_UPPER_ARM).translation[1]);
    for (int axis = 0; axis < 3; axis += 2) NEAR(joint(avatar, AETHER_HUMAN_BONE_HIPS).translation[axis], hips.translation[axis], 0.04f);
    play(0.7f);
    uint32_t is_emoting;
    OK(aether_avatar_is_emoting(avatar, &is_emoting));
    REQUIRE(!is_emoting);

    AetherEmote loop = DEFAULT(AetherEmote, emote);
    loop.loops = 1;
    loop.mask = AETHER_EMOTE_MASK_UPPER_BODY;
    OK(aether_avatar_play_emote(avatar, wave, 0, &loop));
    play(2.3f);
    OK(aether_avatar_is_emoting(avatar, &is_emoting));
    REQUIRE(is_emoting);
    OK(aether_avatar_stop_emote(avatar));
    end_scene(name);
}

static int count_footsteps(AetherWorld world) {
    int steps = 0;
    AetherFootstep step;
    for (; OK(aether_world_poll_footstep(world, &step, sizeof step)), step.avatar.id; steps++) NEAR(step.position[1], 0, sized(0.15f));
    return steps;
}

static int count_events(void) {
    int events = 0;
    AetherAnimationEvent event;
    for (; OK(aether_world_poll_animation_event(here, &event, sizeof event)), event.avatar.id; events++) {}
    return events;
}

// Walking is not watched for pops, since a foot that lands is meant to stop.
static void copy_steps_as_often_as_the_sender(const char *name) {
    count_footsteps(here), count_footsteps(there), count_events();
    after_frame = NULL;
    walk(20);
    play(2);
    const int sent = has_headset ? count_footsteps(here) : count_events(), heard = count_footsteps(there);
    printf("%s: %d steps here and %d on the copy\n", name, sent, heard);
    REQUIRE(sent > 20 && abs(heard - sent) <= sent / 10);
    watch.frames = 0;
    after_frame = watch_for_pops;
}

static void sources_cross_fade(void) {
    OK(aether_avatar_set_cross_fade(player, 0.5f));
    play(0.1f);
    has_headset = 0;
    OK(aether_avatar_clear_tracking(player));
    play(1);
    OK(aether_avatar_set_clip(player, wave, 0, 0));
    play(0.3f);
    OK(aether_avatar_set_graph(player, locomotion));
    play(1);
    has_headset = 1;
    play(1);
    has_headset = 0;
    OK(aether_avatar_clear_tracking(player));
    end_scene("cross-fades");
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    open_worlds(argv[1], NULL);
    standing_head = head;
    after_frame = watch_for_pops;

    seat_holds_the_hips_while_the_user_leans(0);
    seat_holds_the_hips_while_the_user_leans(sized(0.42f));
    passenger_stays_in_the_seat();
    both_hands_stay_on_a_prop();
    every_target_comes_and_goes();
    emote_plays_in_place(player, "emote over trackers");
    emote_plays_in_place(copy, "emote over packets");
    copy_steps_as_often_as_the_sender("tracked walk");

    sources_cross_fade();
    passenger_stays_in_the_seat();
    every_target_comes_and_goes();
    emote_plays_in_place(player, "emote over a graph");
    copy_steps_as_often_as_the_sender("animated walk");
    close_worlds();
    return 0;
}
