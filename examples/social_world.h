// What an engine, a headset and a network would be to social_world.c: two worlds, a player in one, and a copy in the other.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "aether_avatar.h"

enum { FRAMES_A_SECOND = 60, FRAMES_A_PACKET = 3, PACKETS_IN_FLIGHT = 8, MAX_ITEMS = 64, CAR = 1 };
static const float DT = 1.0f / FRAMES_A_SECOND;

static AetherModel model, wave;
static AetherGraph locomotion;
static AetherWorld here, there;
static AetherAvatar player, copy;
// The height of the avatar's eyes.
static float height;
static int has_headset = 1;
static AetherPose car = {{0, 0, 0}, {0, 0, 0, 1}};
// Metres a second: how fast the car goes and is asked to, and how fast the player walks.
static float car_speed, wanted_car_speed, walking_speed;
// If it is set, it is called after each frame.
static void (*after_frame)(void);

static inline void check(AetherStatus status) {
    char message[AETHER_MESSAGE_CAPACITY];
    if (status == AETHER_STATUS_OK) return;
    aether_error_message(message, sizeof message, NULL);
    fprintf(stderr, "%s\n", message);
    exit(1);
}

// An input struct with its defaults.
static union {
    double aligned;
    unsigned char bytes[1024];
} scratch;
#define DEFAULT(Type, name) (check(aether_##name##_default((Type *)&scratch, sizeof(Type))), *(Type *)&scratch)

static inline AetherPose pose(float x, float y, float z) { return (AetherPose){{x, y, z}, {0, 0, 0, 1}}; }
static inline float distance(const float *a, const float *b) { return hypotf(hypotf(a[0] - b[0], a[1] - b[1]), a[2] - b[2]); }
static inline void report(const char *scene, float metres, const char *what) { printf("%s: %.1f cm %s\n", scene, 100 * metres, what); }

// ---- Results.

// Of the avatar's world. It is good until the next call.
static AetherSnapshot results;
static inline AetherSnapshot results_of(AetherAvatar avatar) {
    if (results.id) check(aether_snapshot_release(results));
    check(aether_snapshot_acquire(avatar.id == player.id ? here : there, &results));
    return results;
}

static inline AetherPose root_of(AetherAvatar avatar) {
    AetherAvatarState state;
    check(aether_snapshot_get_states(results_of(avatar), &avatar, 1, &state, sizeof state, NULL));
    return state.root;
}

// A human bone's position in the world. No root is tilted here.
static inline AetherTransform joint(AetherAvatar avatar, uint32_t human_bone) {
    uint32_t index;
    AetherTransform bone;
    check(aether_model_find_human_bone(model, human_bone, &index));
    check(aether_avatar_get_bone(avatar, index, &bone));
    const AetherPose root = root_of(avatar);
    const float yaw = 2 * atan2f(root.rotation[1], root.rotation[3]), x = bone.translation[0], z = bone.translation[2];
    bone.translation[0] = root.position[0] + x * cosf(yaw) + z * sinf(yaw);
    bone.translation[1] += root.position[1];
    bone.translation[2] = root.position[2] - x * sinf(yaw) + z * cosf(yaw);
    return bone;
}

static inline AetherTransform socket_of(AetherAvatar avatar, uint32_t socket) {
    AetherTransform found;
    check(aether_snapshot_get_socket(results_of(avatar), avatar, socket, &found));
    return found;
}

// A point ahead of one of the player's shoulders and below it, at about three quarters of the arm's length.
static inline AetherPose within_reach(uint32_t upper_arm) {
    const AetherTransform shoulder = joint(player, upper_arm), elbow = joint(player, upper_arm + 1), wrist = joint(player, upper_arm + 2);
    const float arm = distance(shoulder.translation, elbow.translation) + distance(elbow.translation, wrist.translation);
    return pose(shoulder.translation[0], shoulder.translation[1] - 0.4f * arm, shoulder.translation[2] + 0.75f * arm);
}

static inline int is_shown(AetherAvatar avatar, uint32_t mesh) {
    static uint8_t shown[1 << 12];
    check(aether_snapshot_get_shown_meshes(results_of(avatar), avatar, shown, sizeof shown, 0, NULL));
    return shown[mesh];
}

static inline int last_spring_joint(AetherAvatar avatar, AetherVolume *out) {
    static AetherVolume joints[1 << 12];
    size_t count;
    check(aether_snapshot_get_volumes(results_of(avatar), avatar, AETHER_VOLUME_SPRING, joints, 1 << 12, sizeof *joints, &count));
    if (count > 0) *out = joints[count - 1];
    return count > 0;
}

static inline const char *first_mesh_name(void) {
    static char name[1024];
    check(aether_model_get_text(model, AETHER_TEXT_MESH_NAME, 0, name, sizeof name, NULL));
    return name;
}

// ---- A frame.

// Where the user's head joint is. It sways a little from there.
static AetherPose head;

static inline void wear_headset(int frame) {
    AetherTrackingFrame trackers = DEFAULT(AetherTrackingFrame, tracking_frame);
    trackers.tracked = AETHER_TRACKER_HEAD;
    trackers.head = head;
    trackers.head.position[0] += 0.01f * height * sinf(2 * DT * (float)frame);
    check(aether_avatar_set_tracking(player, &trackers));
}

// 20 packets a second. A tenth are lost, and the rest take from 30 to 80 ms.
static inline void exchange_packets(int frame) {
    static struct {
        unsigned char bytes[AETHER_PACKET_CAPACITY];
        size_t size;
        int arrives;
    } wire[PACKETS_IN_FLIGHT];
    static uint32_t random = 1;
    if (frame % FRAMES_A_PACKET == 0) {
        const int slot = frame / FRAMES_A_PACKET % PACKETS_IN_FLIGHT;
        check(aether_avatar_write_packet(player, AETHER_PACKET_QUALITY_TOP, AETHER_PACKET_PART_GAZE, wire[slot].bytes, sizeof wire->bytes, &wire[slot].size));
        random = random * 1664525u + 1013904223u;
        wire[slot].arrives = (random >> 16) % 10 == 0 ? 0 : frame + 2 + (int)(random >> 30);
    }
    for (int slot = 0; slot < PACKETS_IN_FLIGHT; slot++) {
        if (wire[slot].arrives == frame) check(aether_avatar_receive_packet(copy, wire[slot].bytes, wire[slot].size));
    }
}

static inline void play(float seconds) {
    static int frame;
    for (const int last = frame + (int)roundf(seconds * FRAMES_A_SECOND); frame < last;) {
        frame++;
        car_speed += fminf(fmaxf(wanted_car_speed - car_speed, -9 * DT), 9 * DT);
        car.position[2] += car_speed * DT;
        check(aether_world_set_vehicle(here, CAR, &car));
        check(aether_world_set_vehicle(there, CAR, &car));
        if (has_headset) wear_headset(frame);
        if (walking_speed > 0) {
            AetherPose root = root_of(player);
            root.position[2] += walking_speed * DT;
            check(aether_avatar_move_root(player, &root));
        }
        check(aether_world_update(here, DT));
        exchange_packets(frame);
        check(aether_world_update(there, DT));
        if (after_frame) after_frame();
    }
}

static inline void drive(float speed, float seconds) {
    wanted_car_speed = speed;
    play(seconds);
}

// It gathers speed, and loses it, in half a second.
static inline void walk(float seconds) {
    for (float time = DT; time < seconds; time += DT) {
        walking_speed = 0.8f * height * fminf(1, 2 * fminf(time, seconds - time));
        play(DT);
    }
    walking_speed = 0;
}

// ---- Setting up.

// A second of waving with the right arm. An emote can be any VRMA, BVH or glTF clip.
#define JOINT(name, offset, children) "JOINT " name " { OFFSET " offset " CHANNELS 1 Zrotation " children " } "
#define LEG(side, x) JOINT(side "UpLeg", x "9 -5 0", JOINT(side "Leg", "0 -42 0", JOINT(side "Foot", "0 -42 0", "")))
#define ARM(side, x) JOINT(side "Arm", x "18 35 0", JOINT(side "ForeArm", x "28 0 0", JOINT(side "Hand", x "26 0 0", "")))
#define KEY(forearm) "0 95 0 0  0 0 0  0 0 0  0 0  -75 0 0  -15 " forearm " 0\n"
static const char WAVE[] = "HIERARCHY ROOT Hips { OFFSET 0 0 0 CHANNELS 4 Xposition Yposition Zposition Zrotation "
    LEG("Left", "") LEG("Right", "-") JOINT("Spine", "0 10 0", JOINT("Head", "0 50 0", "") ARM("Left", "") ARM("Right", "-"))
    "}\nMOTION\nFrames: 9\nFrame Time: 0.125\n" KEY("-70") KEY("-56") KEY("-50") KEY("-56") KEY("-70") KEY("-84") KEY("-90") KEY("-84") KEY("-70");

static inline void open_worlds(const char *path, const AetherLodConfig *lod) {
    static unsigned char file[64 << 20];
    FILE *stream = fopen(path, "rb");
    if (!stream) perror(path), exit(2);
    check(aether_model_load(file, fread(file, 1, sizeof file, stream), NULL, &model));
    fclose(stream);
    check(aether_model_load(WAVE, sizeof WAVE - 1, NULL, &wave));
    check(aether_graph_create(NULL, 0, NULL, 0, &locomotion));

    AetherWorldConfig config = DEFAULT(AetherWorldConfig, world_config);
    config.lod = lod;
    check(aether_world_create(&config, &here));
    check(aether_world_create(&config, &there));
    check(aether_avatar_create(here, model, &player));
    check(aether_avatar_create(there, model, &copy));

    // The user is as tall as the avatar, and gives it joints, not devices.
    AetherViewpoint view;
    check(aether_world_update(here, 0));
    check(aether_avatar_get_viewpoint(player, &view, sizeof view));
    height = view.eye_height;
    head = pose(0, joint(player, AETHER_HUMAN_BONE_HEAD).translation[1], 0);
    play(1);
}

static inline void close_worlds(void) {
    check(aether_snapshot_release(results));
    check(aether_world_destroy(here));
    check(aether_world_destroy(there));
    check(aether_graph_destroy(locomotion));
    check(aether_model_destroy(wave));
    check(aether_model_destroy(model));
}
