// Avatars join, leave and change models while a worker loads new ones: `soak AVATAR FRAMES [gpu]`. The heap must stay flat.
// With `gpu`, the world skins on the library's own device.

#include <malloc.h>

#include <atomic>
#include <cmath>
#include <condition_variable>
#include <cstdio>
#include <fstream>
#include <mutex>
#include <random>
#include <thread>

#include "aether_avatar.hpp"

using namespace aether;

template <class T> static T &&must(T &&outcome, int line = __builtin_LINE()) {
    if (!outcome) std::fprintf(stderr, "line %d: %s\n", line, error_message().c_str()), std::_Exit(1);
    return std::forward<T>(outcome);
}

// It has the next model ready, and loads another once that is taken.
class Loader {
  public:
    explicit Loader(std::vector<uint8_t> file) : worker([this, file] { work(file); }) {}
    ~Loader() {
        wait_until_ready().unlock();
        is_done = true;
        take();
        worker.join();
    }
    std::unique_lock<std::mutex> wait_until_ready() {
        std::unique_lock<std::mutex> guard(lock);
        changed.wait(guard, [&] { return bool(ready); });
        return guard;
    }
    Model take() {
        const auto guard = wait_until_ready();
        changed.notify_all();
        return std::move(ready);
    }

  private:
    std::mutex lock;
    std::condition_variable changed;
    std::atomic<bool> is_done{false};
    Model ready;
    std::thread worker;

    void work(const std::vector<uint8_t> &file) {
        const Model first = *must(Model::load(file));
        must(first.bake_atlas());
        const std::vector<uint8_t> native = *first.save();
        for (size_t loads = 0; !is_done; loads++) {
            Model next = *must(Model::load(loads % 2 ? file : native));
            std::unique_lock<std::mutex> guard(lock);
            ready = std::move(next);
            changed.notify_all();
            changed.wait(guard, [&] { return !ready; });
        }
    }
};

struct Player {
    Avatar avatar;
    Speaker speaker;
};

// Sits down, points and smiles, or stops.
static void act(Avatar &avatar, bool is_on) {
    auto seat = defaults<AetherSeat>();
    seat.pose.position[1] = 0.4f;
    auto target = defaults<AetherTarget>();
    target.pose.position[2] = 3;
    must(is_on ? avatar.set_seat(seat) : avatar.clear_seat());
    must(is_on ? avatar.set_target(AETHER_TARGET_LEFT_POINT, target) : avatar.clear_target(AETHER_TARGET_LEFT_POINT));
    must(avatar.set_expression(0, is_on ? 1.0f : 0.0f));
}

int main(int argc, char **argv) {
    if (argc < 3) return 2;
    const bool uses_gpu = argc > 3;
    std::ifstream in(argv[1], std::ios::binary);
    Loader loader(std::vector<uint8_t>(std::istreambuf_iterator<char>(in), {}));
    const size_t frames = std::stoul(argv[2]);
    auto config = defaults<AetherWorldConfig>();
    config.threads = 2;
    config.backend = uses_gpu ? AETHER_BACKEND_GPU : AETHER_BACKEND_CPU;
    World world = *must(World::create(config));
    Graph graph = *must(Graph::create());
    Skinner skinner = *must(Skinner::create());
    Model model = loader.take();
    std::vector<AetherSkinnedVertex> vertices(model.info()->vertex_count);
    std::vector<AetherGpuTarget> targets(1, defaults<AetherGpuTarget>());
    targets[0].output_size = model.gpu_layout(AETHER_TIER_FULL_MESH, 0)->size;
    Plan plan;
    std::minstd_rand random(1);
    // By turns, they are tracked, animated and remote. The first stays near, and sends the packets.
    Player players[24];
    const auto join = [&](size_t index) {
        players[index] = {*must(world.create_avatar(model)), {}};
        must(players[index].avatar.set_root({{0, 0, float(index * index) / 4}, {0, 0, 0, 1}}));
        if (index % 3 == 1) must(players[index].avatar.set_graph(graph));
    };
    for (size_t index = 0; index < std::size(players); index++) join(index);
    must(players[0].avatar.pin_tier(AETHER_TIER_FULL_MESH));

    // The most that was in use over the second quarter of the frames, and over the last.
    size_t peaks[4] = {};
    for (size_t frame = 0; frame < frames; frame++) {
        if (frame % 100 == 0) {
            const auto guard = loader.wait_until_ready();
            const struct mallinfo2 heap = mallinfo2();
            peaks[4 * frame / frames] = std::max(peaks[4 * frame / frames], heap.uordblks + heap.hblkhd);
        }
        if (frame % 100 == 0) {
            model = loader.take();
            if (uses_gpu) must(world.upload(model));
            act(players[0].avatar, frame % 200 == 0);
            must(players[2].avatar.receive_appearance(*must(players[0].avatar.write_appearance())));
            for (size_t index = frame / 100 % 4; index < std::size(players); index += 4) must(players[index].avatar.set_model(model));
        }
        if (frame % 7 == 0 && frame % 100 < 20) join(1 + random() % (std::size(players) - 1));
        const float time = float(frame) / 90, sway = std::sin(time), samples[178] = {0.5f, 0.25f, -0.25f};
        auto trackers = defaults<AetherTrackingFrame>();
        set_tracker(trackers, AETHER_TRACKER_HEAD, {{sway, 1.1f, 0}, {0, 0, 0, 1}});
        for (size_t index = 0; index < std::size(players); index += 3)
            must(players[index].avatar.set_tracking(trackers) && players[index].speaker.push(players[index].avatar, samples, 16000, 1));
        const Vector3 cameras[] = {{0, 1, 60 - 60 * std::cos(time / 2)}};
        must(world.set_cameras(cameras) && world.update(1.0f / 90));

        uint8_t packet[AETHER_PACKET_CAPACITY];
        const size_t size = *must(players[0].avatar.write_packet(AETHER_PACKET_QUALITY_TOP, 0, packet));
        for (size_t index = 2; index < std::size(players) && frame % 4 == 0; index += 3) must(players[index].avatar.receive_packet({packet, size}));
        const Snapshot snapshot = *must(world.snapshot());
        targets[0].avatar = players[0].avatar;
        must(snapshot.skin(players[0].avatar, AETHER_TIER_FULL_MESH, vertices) && skinner.plan(snapshot, targets, plan));
        must(std::isfinite(vertices[frame % vertices.size()].position[1]));
    }
    must(world.info()->backend == config.backend);
    std::printf("peak bytes in each quarter: %zu %zu %zu %zu\n", peaks[0], peaks[1], peaks[2], peaks[3]);
    return peaks[3] > peaks[1] + peaks[1] / 50;
}
