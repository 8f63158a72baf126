// A tracked, talking avatar in C++: `quick_start AVATAR.vrm`.
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "aether_avatar.hpp"

constexpr int FRAMES_PER_SECOND = 90;
constexpr int SAMPLE_RATE = 48000;
constexpr int CHANNELS = 1;
constexpr float EYE_HEIGHT = 1.6f;  // The user's, in metres.

// Exits with the library's message if a call's Status or Result is a failure.
template <class Outcome> static void check(const Outcome &outcome) {
    if (outcome) return;
    std::puts(aether::error_message().c_str());
    std::exit(1);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        std::fputs("usage: quick_start AVATAR.vrm\n", stderr);
        return 2;
    }
    std::ifstream stream(argv[1], std::ios::binary);
    const std::vector<uint8_t> file(std::istreambuf_iterator<char>(stream), {});
    auto model = aether::Model::load(file);
    check(model);
    auto world = aether::World::create();
    check(world);
    auto avatar = world->create_avatar(*model);
    check(avatar);
    auto voice = aether::Voice::create(SAMPLE_RATE, CHANNELS);
    check(voice);
    check(avatar->set_voice(*voice));
    check(avatar->calibrate_by_height(EYE_HEIGHT));

    std::vector<AetherSkinnedVertex> vertices(model->info()->vertex_count);
    const float microphone[SAMPLE_RATE / FRAMES_PER_SECOND] = {};
    const AetherPose headset = {{0, EYE_HEIGHT, 0}, {0, 0, 0, 1}};
    for (int frame = 0; frame < FRAMES_PER_SECOND; frame++) {
        auto trackers = aether::defaults<AetherTrackingFrame>();
        aether::set_tracker(trackers, AETHER_TRACKER_HEAD, headset);
        check(voice->push(microphone));
        check(avatar->set_tracking(trackers));
        check(world->update(1.0f / FRAMES_PER_SECOND));
        check(world->snapshot()->skin(*avatar, AETHER_TIER_FULL_MESH, vertices));
    }
    std::printf("skinned %zu vertices\n", vertices.size());
}
