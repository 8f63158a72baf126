// Calls every function of the first release with that release's struct sizes: `monkey AVATAR CALLS`.
// The calls are a seeded random series. It prints the functions that never succeeded, and fails if one writes past the
// memory that it was given.
//
// calls.in has each function of the header and its parameters' names, from which the arguments are made.

#include <functional>
#include <sstream>
#include <tuple>

#include "monkey_values.hpp"

// Jobs can be run only while an update hands them out.
static bool has_run_jobs;
static void run_jobs(void *, AetherJobs jobs) { has_run_jobs |= aether_jobs_run(jobs) == AETHER_STATUS_OK; }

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
        std::tuple<T...> arguments{next(T())...};
        const AetherStatus status = std::apply(function, arguments);
        if (status == AETHER_STATUS_PANIC || status == AETHER_STATUS_POISONED) fail(name + " panicked");
        if (memory.is_overrun()) fail(name + " wrote past its output");
        if (status != AETHER_STATUS_OK) return status;
        for (auto &check : checks) check();
        return status;
    }

  private:
    std::string name, parameter;
    std::vector<std::string> names;
    size_t place = 0, count = 0, last_size = 0;
    // Floats that are written between words cannot be checked as words.
    bool is_unaligned = false;
    Memory memory;
    std::vector<std::function<void()>> checks;

    bool has(const char *word) const { return std::find(names.begin(), names.end(), word) != names.end(); }
    bool is(std::initializer_list<const char *> words) const { return std::find(words.begin(), words.end(), parameter) != words.end(); }
    bool next_has(const char *part) const { return place < names.size() && names[place].find(part) != std::string::npos; }

    template <class T> T next(T) {
        parameter = names[place++];
        if constexpr (std::is_same_v<T, AetherJobDispatcher>) return one_in(2) ? nullptr : run_jobs;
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

    template <class T> const T *pointer(const T *) {
        if (is({"clips"})) count = below(2);
        last_size = sizeof(T);
        const size_t length = elements<T>();
        auto *first = memory.take(length * sizeof(T));
        for (size_t index = 0; index < length; index++) {
            T own = value<T>(memory);
            // So many make the avatar's own skeleton, with few faults.
            if constexpr (std::is_same_v<T, AetherIkBone>) own = length == sample.bone_count && !one_in(100) ? sample.bones[index] : own;
            if constexpr (std::is_same_v<T, const char *>) own = length == sample.bone_count && !one_in(100) ? sample.names[index].c_str() : own;
            if constexpr (std::is_same_v<T, AetherTransform>) own = length > 3 && !one_in(100) ? T{{0, 0.1f, 0}, {0, 0, 0, 1}, {1, 1, 1}} : own;
            if constexpr (std::is_same_v<T, AetherVertexLayout>)
                is_unaligned = (own.position_offset | own.position_stride | own.normal_offset | own.normal_stride | own.tangent_offset | own.tangent_stride) % 4;
            std::memcpy(first + index * sizeof own, &own, sizeof own);
        }
        return reinterpret_cast<const T *>(first);
    }

    template <class T> T *pointer(T *) {
        if constexpr (std::is_same_v<T, AetherIkBone> || std::is_same_v<T, float>)
            if (is({"chain", "bones", "weights"})) return checked(const_cast<T *>(pointer(static_cast<const T *>(nullptr))), count * sizeof(T));
        last_size = sizeof(T);
        const size_t size = elements<T>() * last_size;
        T *out = reinterpret_cast<T *>(memory.take(size));
        if constexpr (is_handle<T>) checks.push_back([=] { keep(*out); });
        return std::is_integral_v<T> || is_handle<T> ? out : checked(out, size);
    }

    size_t *pointer(size_t *) { return reinterpret_cast<size_t *>(memory.take(sizeof(size_t))); }
    char *pointer(char *) { return static_cast<char *>(pointer(static_cast<void *>(nullptr))); }
    uint8_t *pointer(uint8_t *) { return static_cast<uint8_t *>(pointer(static_cast<void *>(nullptr))); }

    void *pointer(void *) {
        if (name == "aether_model_get_attribute") return memory.take(count * (last_size = pick<size_t>({4, 16, 20})));
        if (name != "aether_skinner_plan") count = pick<size_t>({0, 7, 256, 1024, 1024, 2 << 20});
        uint8_t *out = memory.take(count);
        if (name == "aether_avatar_write_packet") checks.push_back([=] { sample.packet.assign(out, out + std::min(count, memory.last_size())); });
        const bool is_vertices = name.find("vertices") != std::string::npos || name == "aether_snapshot_skin";
        return is_vertices && !is_unaligned ? checked(out, count) : out;
    }

    const char *pointer(const char *) { return value<const char *>(memory); }

    const uint8_t *pointer(const uint8_t *) { return is({"seen"}) ? memory.take(count, uint8_t(below(3))) : static_cast<const uint8_t *>(pointer(static_cast<const void *>(nullptr))); }

    const void *pointer(const void *) {
        if (is({"json"})) return bytes(sample.graph);
        return bytes(name.find("packet") != std::string::npos ? sample.packet : name.find("calibration") != std::string::npos ? sample.calibration : sample.file);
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
                if ((word & 0x7f800000) == 0x7f800000 && word != AETHER_NONE) fail(name + " gave a NaN or an infinity at byte " + std::to_string(at));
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

// Slow calls and those that end things are rarer, so that there are worlds that have been through a lot.
static size_t rarity(const std::string &name) {
    for (const char *part : {"destroy", "model_load", "bake", "world_create", "model_create", "list_external", "model_save"})
        if (name.find(part) != std::string::npos) return 12;
    return 1;
}

template <class F, class T, class... In> static void keep_made(F create, T handle, In... in) {
    OK(create(in..., &handle));
    keep(handle);
}

// Now and then a frame goes as it should, so that snapshots have avatars in them.
static void play_a_frame() {
    const AetherWorld world = live<AetherWorld>();
    AetherAvatar avatar;
    AetherSnapshot snapshot;
    if (one_in(10) && aether_avatar_create(world, live<AetherModel>(), &avatar) == AETHER_STATUS_OK) keep(avatar);
    const AetherStatus status = one_in(8) ? aether_world_solve(world, 0.011f) : aether_world_update(world, 0.011f);
    if (status == AETHER_STATUS_PANIC) fail("an update panicked");
    if (aether_snapshot_acquire(world, &snapshot) == AETHER_STATUS_OK) keep(snapshot);
    if (status == AETHER_STATUS_INVALID_HANDLE) keep_made(aether_world_create, AetherWorld{}, nullptr);
    if (one_in(20)) keep_made(aether_model_create_simplified_view, AetherModel{}, one_in(2) ? sample.model : sample.figure);
    if (one_in(50)) keep_made(aether_graph_create, AetherGraph{}, sample.graph.data(), sample.graph.size(), nullptr, 0);
    if (one_in(200)) keep_made(aether_graph_create, AetherGraph{}, nullptr, 0, nullptr, 0);
    if (one_in(50)) keep_made(aether_voice_create, AetherVoice{}, 16000, 1);
}

int main(int argc, char **argv) {
    if (argc != 3 || aether_abi_version() < AETHER_ABI_VERSION) return 2;
    sample.prepare(argv[1]);
    std::vector<size_t> successes(std::size(FUNCTIONS));
    for (size_t left = std::stoul(argv[2]); left > 0; left--) {
        const size_t chosen = below(std::size(FUNCTIONS));
        // A function that has yet to succeed is never put off.
        const bool is_due = successes[chosen] == 0 || one_in(rarity(FUNCTIONS[chosen].name));
        if (is_due) successes[chosen] += FUNCTIONS[chosen].call() == AETHER_STATUS_OK;
        if (one_in(12)) play_a_frame();
    }
    for (size_t index = 0; index < std::size(FUNCTIONS); index++) {
        const std::string &name = FUNCTIONS[index].name;
        const bool has_succeeded = name == "aether_jobs_run" ? has_run_jobs : successes[index] > 0;
        if (!has_succeeded) std::puts(name.c_str());
    }
}
