// A seeded random series of calls, right and wrong, from several threads: `monkey AVATAR SEED CALLS THREADS`.
// It prints the functions that never succeeded.
//
// calls.in has each function of the header and its parameters' names, from which the arguments are made. A pointer is
// null, or has exactly the memory that the other arguments claim, so that a sanitizer sees any step past it.

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <sstream>
#include <thread>
#include <tuple>

#include "aether_avatar.hpp"
#include "monkey_values.hpp"

// One call's arguments, and their memory.
class Call {
  public:
    Call(std::string function, const std::string &parameters) : name(std::move(function)) {
        std::istringstream words(parameters);
        for (std::string word; words >> word;) names.push_back(word);
    }

    template <class... T> AetherStatus run(AetherStatus (*function)(T...)) {
        count = has("capacity") ? pick<size_t>({0, 1, 3, 300, 300, 30000}) : pick<size_t>({0, 1, 1, 2, 3, 19, sample.bone_count});
        if (name == "aether_world_skin") count %= 4;
        if (name == "aether_avatar_set_face_tracker_weights") count = pick<size_t>({0, 51, 52, 68, 70});
        if (has("starts")) count = pick<size_t>({0, 1, 3, 300});
        std::tuple<T...> arguments{next(T())...};
        const AetherStatus status = std::apply(function, arguments);
        if (status == AETHER_STATUS_PANIC || status == AETHER_STATUS_POISONED) fail(aether::error_message());
        if (status != AETHER_STATUS_OK) return status;
        for (auto &check : checks) check();
        return status;
    }

  private:
    std::string name, parameter;
    std::vector<std::string> names;
    size_t place = 0, count = 0, last_size = 0;
    // Floats that are written between words, and packed bytes, cannot be checked as words.
    bool is_unaligned = false;
    Memory memory;
    std::vector<std::function<void()>> checks;

    bool has(const char *word) const { return std::find(names.begin(), names.end(), word) != names.end(); }
    bool is(std::initializer_list<const char *> words) const { return std::find(words.begin(), words.end(), parameter) != words.end(); }
    bool next_has(const char *part) const { return place < names.size() && names[place].find(part) != std::string::npos; }

    [[noreturn]] void fail(const std::string &cause) const {
        std::fprintf(stderr, "%s: %s\n", name.c_str(), cause.c_str());
        std::_Exit(1);
    }

    template <class T> T next(T) {
        parameter = names[place++];
        if constexpr (std::is_same_v<T, AetherJobDispatcher>) return one_in(2) ? nullptr : +[](void *, AetherJobs jobs) { aether_jobs_run(jobs); };
        // Optimising takes long, so it is nearly always cancelled at once.
        else if constexpr (std::is_same_v<T, AetherProgressCallback>) return one_in(50) ? nullptr : +[](void *, float) { return 0u; };
        else if constexpr (std::is_pointer_v<T>) {
            const size_t before = checks.size();
            T made = pointer(T());
            if (!one_in(25)) return made;
            checks.resize(before);
            return nullptr;
        } else if constexpr (std::is_same_v<T, size_t>) return parameter == "size" || parameter.find("stride") != std::string::npos ? last_size : count;
        else return value<T>(memory);
    }

    template <class T> size_t elements() const {
        if (std::is_same_v<T, float>) {
            if (is({"positions"})) return has("count") ? 3 * count : 78;
            if (is({"weights"}) && !has("count")) return 52;
            if (!is({"out", "weights", "samples", "lengths"})) return is({"curls"}) ? 5 : is({"numbers"}) ? 6 : is({"rotation"}) ? 4 : 3;
        }
        const bool is_array = next_has("count") || next_has("capacity") || next_has("stride") || is({"avatars", "statuses", "names"});
        return is_array || is({"lengths"}) ? count : 1;
    }

    // A growable struct is as long as it says, which may be too short or too long.
    template <class T> void choose_size() { last_size = is_growable<T> && one_in(12) ? pick<size_t>({0, 4, sizeof(T) - 4, sizeof(T) + 8}) : sizeof(T); }

    template <class T> const T *pointer(const T *) {
        if (is({"clips"})) count = below(2);
        choose_size<T>();
        const size_t length = elements<T>(), size = std::max(last_size, sizeof(uint32_t) * is_growable<T>);
        auto *first = memory.take(length * size);
        for (size_t index = 0; index < length; index++) {
            T own = value<T>(memory);
            // So many make the avatar's own skeleton, with few faults.
            if constexpr (std::is_same_v<T, AetherIkBone>) own = length == sample.bone_count && !one_in(100) ? sample.bones[index] : own;
            if constexpr (std::is_same_v<T, const char *>) own = length == sample.bone_count && !one_in(100) ? sample.names[index].c_str() : own;
            if constexpr (std::is_same_v<T, AetherTransform>) own = length > 3 && !one_in(100) ? T{{0, 0.1f, 0}, {0, 0, 0, 1}, {1, 1, 1}} : own;
            if constexpr (std::is_same_v<T, AetherVertexLayout>)
                is_unaligned = own.packed || (own.position_offset | own.position_stride | own.normal_offset | own.normal_stride | own.tangent_offset | own.tangent_stride) % 4;
            if constexpr (is_growable<T>) own.struct_size = uint32_t(last_size);
            std::memcpy(first + index * size, &own, std::min(size, sizeof own));
        }
        return reinterpret_cast<const T *>(first);
    }

    template <class T> T *pointer(T *) {
        if constexpr (std::is_same_v<T, AetherIkBone> || std::is_same_v<T, float>)
            if (is({"chain", "bones", "weights"})) return checked(const_cast<T *>(pointer(static_cast<const T *>(nullptr))), count * sizeof(T));
        choose_size<T>();
        const size_t size = elements<T>() * last_size;
        T *out = reinterpret_cast<T *>(memory.take(size));
        if constexpr (is_handle<T>) checks.push_back([=] { keep(*out); });
        return std::is_integral_v<T> || is_handle<T> ? out : checked(out, size);
    }

    size_t *pointer(size_t *) { return reinterpret_cast<size_t *>(memory.take((is({"starts"}) ? count + 1 : 1) * sizeof(size_t))); }
    char *pointer(char *) { return static_cast<char *>(pointer(static_cast<void *>(nullptr))); }
    uint8_t *pointer(uint8_t *) { return static_cast<uint8_t *>(pointer(static_cast<void *>(nullptr))); }

    void *pointer(void *) {
        if (name == "aether_model_get_attribute") return memory.take(count * (last_size = pick<size_t>({4, 16, 20})));
        if (name != "aether_skinner_plan") count = pick<size_t>({0, 7, 256, 1024, 1024, 2 << 20});
        uint8_t *out = memory.take(count);
        if (name == "aether_avatar_write_packet") checks.push_back([=] { sample.remember(out, std::min(count, memory.last_size())); });
        const bool is_vertices = name.find("vertices") != std::string::npos || name == "aether_snapshot_skin";
        return is_vertices && !is_unaligned ? checked(out, count) : out;
    }

    const char *pointer(const char *) { return value<const char *>(memory); }

    const uint8_t *pointer(const uint8_t *) { return is({"seen"}) ? memory.take(count, uint8_t(below(3))) : static_cast<const uint8_t *>(pointer(static_cast<const void *>(nullptr))); }

    const void *pointer(const void *) {
        if (is({"json"})) return bytes(sample.graph);
        if (name.find("appearance") != std::string::npos) return bytes(sample.appearance);
        return bytes(name.find("packet") != std::string::npos ? sample.recall() : name.find("calibration") != std::string::npos ? sample.calibration : sample.file);
    }

    const void *bytes(const std::string &whole) {
        count = one_in(4) ? below(whole.size() + 1) : whole.size();
        uint8_t *first = memory.take(count);
        std::copy_n(whole.begin(), count, first);
        if (count > 0 && one_in(4)) first[below(count)] = uint8_t(below(256));
        return first;
    }

    // No word of an output may be NaN or infinite. AETHER_NONE has such bits.
    template <class T> T *checked(T *out, size_t size) {
        checks.push_back([=] {
            for (size_t at = 0; at + 4 <= size; at += 4) {
                // These are only read.
                if (std::is_same_v<T, AetherIkBone> && at % sizeof(AetherIkBone) >= sizeof(AetherPose)) continue;
                uint32_t word;
                std::memcpy(&word, reinterpret_cast<const uint8_t *>(out) + at, 4);
                if ((word & 0x7f800000) == 0x7f800000 && word != AETHER_NONE) fail("a NaN or an infinity at byte " + std::to_string(at));
            }
        });
        return out;
    }
};

struct Function {
    std::string name;
    std::function<AetherStatus()> call;
};

#define CALL(name, parameters) {#name, [] { return Call(#name, parameters).run(name); }},
static const Function FUNCTIONS[] = {
#include "calls.in"
};
static std::atomic<size_t> successes[std::size(FUNCTIONS)], progress;

// Slow calls and those that end things are rarer, so that there are worlds that have been through a lot.
static size_t rarity(const std::string &name) {
    for (const char *part : {"destroy", "model_load", "bake", "world_create", "model_create", "list_external", "model_save"})
        if (name.find(part) != std::string::npos) return 12;
    return 1;
}

// Now and then a frame goes as it should, so that snapshots have avatars in them.
static void play_a_frame() {
    const AetherWorld world = live<AetherWorld>();
    AetherAvatar avatar;
    AetherSnapshot snapshot;
    if (one_in(10) && aether_avatar_create(world, live<AetherModel>(), &avatar) == AETHER_STATUS_OK) keep(avatar);
    const AetherStatus status = one_in(8) ? aether_world_solve(world, 0.011f) : aether_world_update(world, 0.011f);
    if (status == AETHER_STATUS_PANIC) std::fprintf(stderr, "update: %s\n", aether::error_message().c_str()), std::_Exit(1);
    if (aether_snapshot_acquire(world, &snapshot) == AETHER_STATUS_OK) keep(snapshot);
    if (status == AETHER_STATUS_INVALID_HANDLE) keep(aether::World::create()->release());
    if (one_in(20)) keep((one_in(2) ? sample.model : sample.figure).simplified_view()->release());
    if (one_in(50)) keep(aether::Graph::create(one_in(4) ? "" : sample.graph)->release());
    if (one_in(50)) keep(aether::Voice::create(16000, 1)->release());
}

int main(int argc, char **argv) {
    if (argc != 5) return 2;
    sample.prepare(argv[1]);
    const size_t seed = std::stoul(argv[2]), calls = std::stoul(argv[3]);
    std::vector<std::thread> threads;
    for (size_t index = 0; index < std::stoul(argv[4]); index++) {
        threads.emplace_back([=] {
            generator.seed(64 * seed + index);
            while (progress++ < calls) {
                const size_t chosen = below(std::size(FUNCTIONS));
                if (one_in(rarity(FUNCTIONS[chosen].name))) successes[chosen] += FUNCTIONS[chosen].call() == AETHER_STATUS_OK;
                if (one_in(12)) play_a_frame();
            }
        });
    }
    std::thread([] {
        for (size_t seen = 0;; seen = progress) {
            std::this_thread::sleep_for(std::chrono::minutes(5));
            if (progress == seen) std::fputs("deadlock\n", stderr), std::_Exit(1);
        }
    }).detach();
    for (std::thread &thread : threads) thread.join();
    for (size_t index = 0; index < std::size(FUNCTIONS); index++)
        if (successes[index] == 0) std::printf("%s\n", FUNCTIONS[index].name.c_str());
}
