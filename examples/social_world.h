// Stand-ins for an engine, a headset and a network, for social_world.c.
//
// There are two worlds. `here` has the `player`, and `there` has a `copy` of the player, which packets animate.
// Everything is in glTF's space: metres, Y up, and facing +Z.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "aether_avatar.h"

enum {
    FRAMES_PER_SECOND = 60,
    // The capacity of a short list of results, and of a long one.
    MAX_ITEMS = 64,
    MAX_LONG_LIST = 4096,
    MAX_NAME_BYTES = 1024,
    MAX_FILE_BYTES = 64 << 20,
    // The host's number for its one vehicle.
    CAR = 1,
};
static const float DT = 1.0f / FRAMES_PER_SECOND;

static AetherModel model;
// A model with one clip, in which the right arm waves.
static AetherModel wave;
static AetherGraph locomotion;
static AetherWorld here, there;
static AetherAvatar player, copy;
// The height of the avatar's eyes.
static float height;
static int has_headset = 1;
static AetherPose car = {{0, 0, 0}, {0, 0, 0, 1}};
// Speeds along +Z, in metres a second.
static float car_speed, wanted_car_speed, walking_speed;
// An optional function to call after each frame.
static void (*after_frame)(void);

// Exits with the library's message if a call failed.
static inline void check(AetherStatus status) {
    if (status == AETHER_STATUS_OK) return;
    char message[AETHER_MESSAGE_CAPACITY];
    aether_error_message(message, sizeof message, NULL);
    fprintf(stderr, "%s\n", message);
    exit(1);
}

// `AetherSeat seat = DEFAULT(AetherSeat, seat);` is short for
//
//     AetherSeat seat;
//     check(aether_seat_default(&seat, sizeof seat));
//
// The macro fills in `default_storage`, which is large enough for any input struct, and copies the value out.
static union {
    double alignment;
    unsigned char bytes[1024];
} default_storage;

static inline void *checked_default(AetherStatus status) {
    check(status);
    return &default_storage;
}

#define DEFAULT(Type, name) (*(Type *)checked_default(aether_##name##_default((Type *)&default_storage, sizeof(Type))))

// A pose at this position, with no rotation.
static inline AetherPose pose(float x, float y, float z) {
    return (AetherPose){{x, y, z}, {0, 0, 0, 1}};
}

static inline float distance(const float a[3], const float b[3]) {
    return hypotf(hypotf(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

// Prints a length that a scene measured, in centimetres.
static inline void report(const char *scene, float metres, const char *description) {
    printf("%s: %.1f cm %s\n", scene, 100 * metres, description);
}

// ---- Reading results.

static AetherSnapshot held_snapshot;

// Returns the latest snapshot of the avatar's world. The next call releases it.
static inline AetherSnapshot results_of(AetherAvatar avatar) {
    if (held_snapshot.id) check(aether_snapshot_release(held_snapshot));
    const AetherWorld world = avatar.id == player.id ? here : there;
    check(aether_snapshot_acquire(world, &held_snapshot));
    return held_snapshot;
}

static inline AetherPose root_of(AetherAvatar avatar) {
    AetherAvatarState state;
    check(aether_snapshot_get_states(results_of(avatar), &avatar, 1, &state, sizeof state, NULL));
    return state.root;
}

// Returns a human bone's transform, with its translation in the world. Its rotation stays relative to the root.
static inline AetherTransform joint(AetherAvatar avatar, uint32_t human_bone) {
    uint32_t index;
    check(aether_model_find_human_bone(model, human_bone, &index));
    AetherTransform bone;
    check(aether_avatar_get_bone(avatar, index, &bone));

    // Roots in these scenes only rotate about Y.
    const AetherPose root = root_of(avatar);
    const float yaw = 2 * atan2f(root.rotation[1], root.rotation[3]);
    const float x = bone.translation[0];
    const float z = bone.translation[2];
    bone.translation[0] = root.position[0] + x * cosf(yaw) + z * sinf(yaw);
    bone.translation[1] += root.position[1];
    bone.translation[2] = root.position[2] - x * sinf(yaw) + z * cosf(yaw);
    return bone;
}

static inline AetherTransform socket_of(AetherAvatar avatar, uint32_t socket) {
    AetherTransform transform;
    check(aether_snapshot_get_socket(results_of(avatar), avatar, socket, &transform));
    return transform;
}

// Returns a point that one of the player's hands can reach: ahead of that shoulder, and below it.
static inline AetherPose within_reach(uint32_t upper_arm) {
    // An upper arm, its lower arm and its hand have consecutive numbers.
    const AetherTransform shoulder = joint(player, upper_arm);
    const AetherTransform elbow = joint(player, upper_arm + 1);
    const AetherTransform wrist = joint(player, upper_arm + 2);
    const float upper_length = distance(shoulder.translation, elbow.translation);
    const float lower_length = distance(elbow.translation, wrist.translation);
    const float arm_length = upper_length + lower_length;
    const float below = 0.4f * arm_length;
    const float ahead = 0.75f * arm_length;
    return pose(shoulder.translation[0], shoulder.translation[1] - below, shoulder.translation[2] + ahead);
}

static inline int is_shown(AetherAvatar avatar, uint32_t mesh) {
    static uint8_t shown[MAX_LONG_LIST];
    check(aether_snapshot_get_shown_meshes(results_of(avatar), avatar, shown, sizeof shown, 0, NULL));
    return shown[mesh];
}

// Reads the volume of the avatar's last spring joint. Returns 0 if the avatar has no springs.
static inline int last_spring_joint(AetherAvatar avatar, AetherVolume *out) {
    static AetherVolume joints[MAX_LONG_LIST];
    size_t count;
    check(aether_snapshot_get_volumes(results_of(avatar), avatar, AETHER_VOLUME_SPRING, joints, MAX_LONG_LIST,
                                      sizeof *joints, &count));
    if (count == 0) return 0;
    *out = joints[count - 1];
    return 1;
}

static inline const char *first_mesh_name(void) {
    static char name[MAX_NAME_BYTES];
    check(aether_model_get_text(model, AETHER_TEXT_MESH_NAME, 0, name, sizeof name, NULL));
    return name;
}

// ---- The network. It carries 20 packets a second, loses a tenth, and delays the rest by 30 to 80 ms.

enum {
    FRAMES_PER_PACKET = 3,
    PACKETS_IN_FLIGHT = 8,
    LOSE_ONE_IN = 10,
    MIN_DELAY_FRAMES = 2,
    // Frames count from 1, so frame 0 never comes.
    NEVER = 0,
};

typedef struct {
    unsigned char bytes[AETHER_PACKET_CAPACITY];
    size_t size;
    int arrival_frame;  // NEVER for a packet that is lost.
} InFlightPacket;

// A ring buffer. Each packet has arrived before its slot is used again.
static InFlightPacket in_flight[PACKETS_IN_FLIGHT];

// A linear congruential generator, so that every platform loses and delays the same packets.
static inline uint32_t next_network_random(void) {
    static uint32_t state = 1;
    state = state * 1664525u + 1013904223u;
    return state;
}

static inline int random_arrival_frame(int frame) {
    // The generator's low bits repeat quickly, so use its high bits.
    const uint32_t bits = next_network_random();
    const int is_lost = (bits >> 16) % LOSE_ONE_IN == 0;
    const int jitter = (int)(bits >> 30);  // From 0 to 3 frames.
    return is_lost ? NEVER : frame + MIN_DELAY_FRAMES + jitter;
}

static inline void exchange_packets(int frame) {
    if (frame % FRAMES_PER_PACKET == 0) {
        InFlightPacket *packet = &in_flight[frame / FRAMES_PER_PACKET % PACKETS_IN_FLIGHT];
        check(aether_avatar_write_packet(player, AETHER_PACKET_QUALITY_TOP, AETHER_PACKET_PART_GAZE, packet->bytes,
                                         sizeof packet->bytes, &packet->size));
        packet->arrival_frame = random_arrival_frame(frame);
    }
    for (int slot = 0; slot < PACKETS_IN_FLIGHT; slot++) {
        const InFlightPacket *packet = &in_flight[slot];
        if (packet->arrival_frame == frame) {
            check(aether_avatar_receive_packet(copy, packet->bytes, packet->size));
        }
    }
}

// ---- Running frames.

// The pose of the user's head joint, before its sway is added.
static AetherPose head;

// Tracks the head alone, which sways a little from side to side.
static inline void track_headset(int frame) {
    const float sway_amplitude = 0.01f * height;
    const float sway_radians_per_second = 2;
    AetherTrackingFrame trackers = DEFAULT(AetherTrackingFrame, tracking_frame);
    trackers.tracked = AETHER_TRACKER_HEAD;
    trackers.head = head;
    trackers.head.position[0] += sway_amplitude * sinf(sway_radians_per_second * DT * (float)frame);
    check(aether_avatar_set_tracking(player, &trackers));
}

// Speeds the car up or down toward its wanted speed, and moves it in both worlds.
static inline void move_car(void) {
    const float acceleration = 9;  // In metres a second squared.
    const float max_change = acceleration * DT;
    car_speed += fminf(fmaxf(wanted_car_speed - car_speed, -max_change), max_change);
    car.position[2] += car_speed * DT;
    check(aether_world_set_vehicle(here, CAR, &car));
    check(aether_world_set_vehicle(there, CAR, &car));
}

static inline void move_walking_player(void) {
    AetherPose root = root_of(player);
    root.position[2] += walking_speed * DT;
    check(aether_avatar_move_root(player, &root));
}

// Runs both worlds, and the network between them, for this long.
static inline void play(float seconds) {
    static int frame;
    const int last_frame = frame + (int)roundf(seconds * FRAMES_PER_SECOND);
    while (frame < last_frame) {
        frame++;
        move_car();
        if (has_headset) track_headset(frame);
        if (walking_speed > 0) move_walking_player();
        check(aether_world_update(here, DT));
        exchange_packets(frame);
        check(aether_world_update(there, DT));
        if (after_frame) after_frame();
    }
}

// Plays while the car heads for this speed, in metres a second.
static inline void drive(float speed, float seconds) {
    wanted_car_speed = speed;
    play(seconds);
}

// Plays while the player walks ahead, speeding up at the start and slowing down at the end.
static inline void walk(float seconds) {
    const float top_speed = 0.8f * height;
    const float ramp_seconds = 0.5f;
    for (float time = DT; time < seconds; time += DT) {
        const float from_nearer_end = fminf(time, seconds - time);
        walking_speed = top_speed * fminf(1, from_nearer_end / ramp_seconds);
        play(DT);
    }
    walking_speed = 0;
}

// ---- Setting up.

// The text of a BVH file with a second of waving. An emote can be any VRMA, BVH or glTF clip.
// Offsets are in centimetres. `sign` is "" for the left side and "-" for the right.
#define JOINT(name, offset, children) "JOINT " name " { OFFSET " offset " CHANNELS 1 Zrotation " children " } "
#define LEG(side, sign)                 \
    JOINT(side "UpLeg", sign "9 -5 0",  \
          JOINT(side "Leg", "0 -42 0",  \
                JOINT(side "Foot", "0 -42 0", "")))
#define ARM(side, sign)                        \
    JOINT(side "Arm", sign "18 35 0",          \
          JOINT(side "ForeArm", sign "28 0 0", \
                JOINT(side "Hand", sign "26 0 0", "")))
// A key has the hips' position and angle, and then the angles of both legs, the spine and head, and both arms, in
// degrees. Only the right forearm's angle changes.
#define KEY(forearm) "0 95 0 0  0 0 0  0 0 0  0 0  -75 0 0  -15 " forearm " 0\n"
static const char WAVE_BVH[] =
    "HIERARCHY ROOT Hips { OFFSET 0 0 0 CHANNELS 4 Xposition Yposition Zposition Zrotation "
    LEG("Left", "")
    LEG("Right", "-")
    JOINT("Spine", "0 10 0", JOINT("Head", "0 50 0", "") ARM("Left", "") ARM("Right", "-"))
    "}\nMOTION\nFrames: 9\nFrame Time: 0.125\n"
    KEY("-70") KEY("-56") KEY("-50") KEY("-56") KEY("-70") KEY("-84") KEY("-90") KEY("-84") KEY("-70");

static inline AetherModel load_model(const char *path) {
    static unsigned char bytes[MAX_FILE_BYTES];
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(2);
    }
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);

    AetherModel loaded;
    check(aether_model_load(bytes, size, NULL, &loaded));
    return loaded;
}

// Creates both worlds and both avatars, and plays for a second so that the copy has packets. `lod` may be null.
static inline void open_worlds(const char *path, const AetherLodConfig *lod) {
    model = load_model(path);
    check(aether_model_load(WAVE_BVH, strlen(WAVE_BVH), NULL, &wave));
    check(aether_graph_create(NULL, 0, NULL, 0, &locomotion));

    AetherWorldConfig config = DEFAULT(AetherWorldConfig, world_config);
    config.lod = lod;
    check(aether_world_create(&config, &here));
    check(aether_world_create(&config, &there));
    check(aether_avatar_create(here, model, &player));
    check(aether_avatar_create(there, model, &copy));

    // The user is as tall as the avatar, and the trackers give the poses of joints. So nothing is calibrated.
    AetherViewpoint view;
    check(aether_world_update(here, 0));
    check(aether_avatar_get_viewpoint(player, &view, sizeof view));
    height = view.eye_height;
    head = pose(0, joint(player, AETHER_HUMAN_BONE_HEAD).translation[1], 0);
    play(1);
}

static inline void close_worlds(void) {
    check(aether_snapshot_release(held_snapshot));
    check(aether_world_destroy(here));
    check(aether_world_destroy(there));
    check(aether_graph_destroy(locomotion));
    check(aether_model_destroy(wave));
    check(aether_model_destroy(model));
}
