// Worlds with the GPU back end, which share one device. It takes an avatar, and then one of:
//   threads COUNT    worlds come and go on so many threads
//   lose CALLS       these calls report a lost device
//   exhaust          the device runs out of memory
// The last two need failing_loader.c in front of the Vulkan loader.

#include <thread>

#include "driver_check.hpp"

using namespace aether;

static Contents file;

struct Room {
    World world;
    std::vector<Avatar> avatars;
    int frame = 0;

    Room() {
        auto config = defaults<AetherWorldConfig>();
        config.backend = AETHER_BACKEND_GPU;
        world = *World::create(config);
        REQUIRE(is_on_gpu());
    }

    bool is_on_gpu() const { return world.info()->backend == AETHER_BACKEND_GPU; }
    void add(const Model &model) { avatars.push_back(*world.create_avatar(model)); }

    void update() {
        auto trackers = defaults<AetherTrackingFrame>();
        set_tracker(trackers, AETHER_TRACKER_HEAD, {{0.02f * frame++, 0.9f, 0}, {0, 0, 0, 1}});
        for (Avatar &avatar : avatars) REQUIRE(avatar.set_tracking(trackers));
        REQUIRE(world.update(0.02f));
    }

    // What the back end gives, against the CPU.
    void check(const Avatar &avatar) const {
        const Snapshot snapshot = *world.snapshot();
        size_t size;
        REQUIRE(aether_snapshot_skin(snapshot, avatar, AETHER_TIER_FULL_MESH, nullptr, nullptr, 0, &size) == AETHER_STATUS_OK);
        Contents expected(size), found(size);
        REQUIRE(aether_snapshot_skin(snapshot, avatar, AETHER_TIER_FULL_MESH, nullptr, expected.data(), size, nullptr) == AETHER_STATUS_OK);
        REQUIRE(aether_avatar_read_vertices(avatar, AETHER_TIER_FULL_MESH, nullptr, found.data(), size, nullptr) == AETHER_STATUS_OK);
        REQUIRE(largest_difference(found.data(), expected.data(), size / 4) < 1e-5f);
    }

    void play(int frames) {
        for (int index = 0; index < frames; index++) update();
        check(avatars.back());
    }
};

static void come_and_go(int thread_count) {
    const Model shared = *Model::load(file);
    std::vector<std::thread> threads;
    for (int index = 0; index < thread_count; index++) {
        threads.emplace_back([&] {
            for (int round = 0; round < 6; round++) {
                Room room;
                room.add(shared);
                const Model fresh = *Model::load(file);
                std::thread loader([&] { REQUIRE(room.world.upload(fresh)); });
                room.play(2);
                // In odd rounds the avatar races with its upload.
                if (round % 2 == 0) loader.join();
                room.add(fresh);
                room.play(2);
                if (loader.joinable()) loader.join();
                REQUIRE(room.is_on_gpu() && room.world.poll_warning()->kind == AETHER_WARNING_NONE);
                // It is destroyed with work in flight.
                room.update();
            }
        });
    }
    for (std::thread &thread : threads) thread.join();
}

static void lose(const char *calls) {
    const Model model = *Model::load(file);
    Room rooms[2];
    for (Room &room : rooms) {
        room.add(model);
        room.play(4);
    }
    setenv("FAILING_CALLS", calls, 1);
    for (Room &room : rooms) {
        room.play(5);
        REQUIRE(!room.is_on_gpu() && room.world.poll_warning()->kind == AETHER_WARNING_GPU_UNAVAILABLE);
        REQUIRE(room.world.upload(model).code == AETHER_STATUS_GPU);
    }
    unsetenv("FAILING_CALLS");

    Room later;
    later.add(model);
    later.play(4);
    REQUIRE(later.is_on_gpu());
}

static void exhaust() {
    const Model model = *Model::load(file);
    Room room, other;
    for (Room *each : {&room, &other}) {
        each->add(model);
        each->play(8);
    }
    setenv("FAILING_CALLS", "vkAllocateMemory", 1);
    AetherWarning warning{};
    while (warning.kind == AETHER_WARNING_NONE) {
        REQUIRE(room.avatars.size() < 2000);
        room.add(model);
        // The others are as they were, so only the new one is skinned.
        REQUIRE(room.world.update(0));
        room.check(room.avatars.back());
        warning = *room.world.poll_warning();
    }
    REQUIRE(warning.kind == AETHER_WARNING_SKINNED_ON_CPU && warning.avatar.id == AetherAvatar(room.avatars.back()).id);
    other.play(2);
    unsetenv("FAILING_CALLS");
    room.play(2);
    room.check(room.avatars.front());
    REQUIRE(room.is_on_gpu() && other.is_on_gpu() && room.world.poll_warning()->kind == AETHER_WARNING_NONE);
}

int main(int, char **argv) {
    std::ifstream input(argv[1], std::ios::binary);
    file.assign(std::istreambuf_iterator<char>(input), {});
    const std::string mode = argv[2];
    if (mode == "threads") come_and_go(std::stoi(argv[3]));
    else if (mode == "lose") lose(argv[3]);
    else exhaust();
}
