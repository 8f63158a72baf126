// Two players' worlds, joined by a link that loses, delays and reorders packets.
//
//     cc examples/two_worlds.c -Iinclude -Ltarget/release -laether_avatar -lm -o two_worlds
//     LD_LIBRARY_PATH=target/release ./two_worlds avatar.vrm

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "aether_avatar.h"

enum {
    FRAMES_PER_SECOND = 80,
    SECONDS = 10,
    FRAME_COUNT = SECONDS * FRAMES_PER_SECOND,
    MAX_FILE_BYTES = 64 << 20,
};
static const float DT = 1.0f / FRAMES_PER_SECOND;
static const float WALKING_SPEED = 1;  // In metres a second.

// Exits with the library's message if a call failed.
static void check(AetherStatus status) {
    if (status == AETHER_STATUS_OK) return;
    char message[AETHER_MESSAGE_CAPACITY];
    aether_error_message(message, sizeof message, NULL);
    fprintf(stderr, "%s\n", message);
    exit(1);
}

static AetherModel load_model(const char *path) {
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

// A stand-in for the network. It carries 20 packets a second, loses a tenth, and delays the rest by 25 to 75 ms.
enum {
    FRAMES_PER_PACKET = 4,
    LOSE_ONE_IN = 10,
    MIN_DELAY_FRAMES = 2,
    MAX_DELAY_FRAMES = 6,
    NEVER = -1,
};

typedef struct {
    unsigned char bytes[AETHER_PACKET_CAPACITY];
    size_t size;
    int arrival_frame;  // NEVER for a packet that is lost.
} Packet;

static Packet packets[FRAME_COUNT / FRAMES_PER_PACKET];
static int packets_sent;

static int random_arrival_frame(int frame) {
    const int is_lost = rand() % LOSE_ONE_IN == 0;
    if (is_lost) return NEVER;
    const int jitter = rand() % (MAX_DELAY_FRAMES - MIN_DELAY_FRAMES + 1);
    return frame + MIN_DELAY_FRAMES + jitter;
}

static void send_packet(AetherAvatar player, int frame) {
    Packet *packet = &packets[packets_sent];
    packets_sent++;
    const uint32_t optional_parts = 0;
    check(aether_avatar_write_packet(player, AETHER_PACKET_QUALITY_TOP, optional_parts, packet->bytes,
                                     sizeof packet->bytes, &packet->size));
    packet->arrival_frame = random_arrival_frame(frame);
}

static void receive_packets(AetherAvatar copy, int frame) {
    for (int index = 0; index < packets_sent; index++) {
        const Packet *packet = &packets[index];
        if (packet->arrival_frame == frame) {
            check(aether_avatar_receive_packet(copy, packet->bytes, packet->size));
        }
    }
}

// Empties the world's queue of animation events, and returns how many it held.
static int count_animation_events(AetherWorld world) {
    int count = 0;
    for (;;) {
        AetherAnimationEvent event;
        check(aether_world_poll_animation_event(world, &event, sizeof event));
        if (event.avatar.id == 0) return count;  // A null avatar means that the queue is empty.
        count++;
    }
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: two_worlds AVATAR.vrm\n", stderr);
        return 2;
    }
    const AetherModel model = load_model(argv[1]);

    // 1. The local world has a desktop player, whom the built-in graph animates. The remote world is another
    //    player's, and has a copy of that avatar, which packets animate.
    AetherWorld local_world, remote_world;
    AetherAvatar player, copy;
    AetherGraph locomotion;
    check(aether_world_create(NULL, &local_world));
    check(aether_world_create(NULL, &remote_world));
    check(aether_avatar_create(local_world, model, &player));
    check(aether_avatar_create(remote_world, model, &copy));
    check(aether_graph_create(NULL, 0, NULL, 0, &locomotion));
    check(aether_avatar_set_graph(player, locomotion));

    int steps = 0;
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        // 2. Walk ahead, along +Z. The built-in graph gives an event for each footfall.
        const float seconds = (float)(frame + 1) / FRAMES_PER_SECOND;
        const AetherPose root = {{0, 0, WALKING_SPEED * seconds}, {0, 0, 0, 1}};
        check(aether_avatar_move_root(player, &root));
        check(aether_world_update(local_world, DT));
        steps += count_animation_events(local_world);

        // 3. Send the pose every few frames.
        if (frame % FRAMES_PER_PACKET == 0) send_packet(player, frame);

        // 4. Hand each packet over as it arrives. The library does the buffering.
        receive_packets(copy, frame);
        check(aether_world_update(remote_world, DT));
    }

    AetherSnapshot snapshot;
    AetherAvatarState copy_state;
    check(aether_snapshot_acquire(remote_world, &snapshot));
    check(aether_snapshot_get_states(snapshot, &copy, 1, &copy_state, sizeof copy_state, NULL));
    check(aether_snapshot_release(snapshot));
    const size_t packet_size = packets[packets_sent - 1].size;
    const float metres_behind = WALKING_SPEED * SECONDS - copy_state.root.position[2];
    printf("%d steps, in packets of %zu bytes; the copy is %.2f m behind\n", steps, packet_size, metres_behind);

    check(aether_graph_destroy(locomotion));
    check(aether_world_destroy(local_world));
    check(aether_world_destroy(remote_world));
    check(aether_model_destroy(model));
    return 0;
}
