// Stand-ins for what an engine has already: a user with a headset and a microphone, and a network.
#pragma once

#include <cmath>
#include <map>
#include <vector>

#include "aether_avatar.h"

constexpr int FRAMES_A_SECOND = 80;
constexpr uint32_t SAMPLE_RATE = 48000;
constexpr float PI = 3.14159265f;

struct XrPoses {
    AetherPose headset, left_grip, right_grip;
};

// The user stands and looks ahead, and raises the right hand during the first second.
inline XrPoses read_xr_poses(float seconds) {
    const float raised = std::fmin(seconds, 1.0f);
    const float right_pitch = 1.1f - 1.9f * raised;
    return {
        {{0, 1.6f, 0}, {0, 0, 0, 1}},
        {{0.25f, 0.85f, 0.05f}, {0.52f, 0, 0, 0.85f}},
        {{-0.25f - 0.15f * raised, 0.85f + 0.65f * raised, 0.05f + 0.15f * raised},
         {std::sin(right_pitch / 2), 0, 0, std::cos(right_pitch / 2)}},
    };
}

// The user steps forward by half a metre with the stick.
inline AetherPose read_xr_origin(float seconds) { return {{0, 0, 0.5f * std::fmin(seconds, 1.0f)}, {0, 0, 0, 1}}; }

// A frame of a held "aah": the harmonics of a wavering pitch, which are loudest near the vowel's formants.
inline std::vector<float> read_microphone(int frame) {
    constexpr double PITCH = 130, VIBRATO_HERTZ = 5, FORMANTS[] = {780, 1250, 2600}, BANDWIDTH = 110;
    constexpr int HARMONICS = 30;
    std::vector<float> samples(SAMPLE_RATE / FRAMES_A_SECOND);
    for (size_t index = 0; index < samples.size(); index++) {
        const double seconds = double(frame * samples.size() + index) / SAMPLE_RATE;
        const double phase = 2 * PI * PITCH * seconds + 0.5 * std::sin(2 * PI * VIBRATO_HERTZ * seconds);
        for (int harmonic = 1; harmonic <= HARMONICS; harmonic++) {
            double gain = 0.15 / harmonic;
            for (const double formant : FORMANTS) {
                const double ratio = harmonic * PITCH / formant;
                gain /= std::hypot(1 - ratio * ratio, ratio * BANDWIDTH / formant);
            }
            samples[index] += float(0.2 * gain * std::sin(harmonic * phase));
        }
    }
    return samples;
}

// A link on which a message takes 50 ms, and every tenth is lost.
class Link {
  public:
    using Message = std::vector<uint8_t>;

    void send(int frame, const uint8_t *bytes, size_t size) {
        if (++sent % 10 != 0) arrivals[frame + FRAMES_A_SECOND / 20].emplace_back(bytes, bytes + size);
    }
    const std::vector<Message> &receive(int frame) { return arrivals[frame]; }

  private:
    int sent = 0;
    std::map<int, std::vector<Message>> arrivals;
};
