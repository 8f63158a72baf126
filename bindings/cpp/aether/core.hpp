// Statuses, results, spans, owners and defaults.
#pragma once

#include <cstring>
#include <iterator>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "aether_avatar.h"

namespace aether {

// True if the call succeeded.
struct [[nodiscard]] Status {
    AetherStatus code;

    Status(AetherStatus status = AETHER_STATUS_OK) : code(status) {}
    explicit operator bool() const { return code == AETHER_STATUS_OK; }
};

// A status and a value, which after a failure is empty or zero, or else a count that was needed.
template <class T> struct [[nodiscard]] Result {
    T value{};
    AetherStatus code = AETHER_STATUS_OK;

    explicit operator bool() const { return code == AETHER_STATUS_OK; }
    T &operator*() & { return value; }
    const T &operator*() const & { return value; }
    T operator*() && { return std::move(value); }
    T *operator->() { return &value; }
    const T *operator->() const { return &value; }
};

// The cause of this thread's last failure.
inline std::string error_message() {
    char message[AETHER_MESSAGE_CAPACITY] = "";
    aether_error_message(message, sizeof message, nullptr);
    return message;
}

// Whether the library that was loaded has all that these headers call.
inline bool is_library_compatible() { return aether_abi_version() >= AETHER_ABI_VERSION; }

// A view of an array, a std::vector, a std::array or a std::span.
template <class T> class Span {
  public:
    Span() = default;
    Span(T *data, size_t size) : data_(data), size_(size) {}
    template <class C, class Item = std::remove_pointer_t<decltype(std::data(std::declval<C &>()))>,
              class = std::enable_if_t<std::is_convertible_v<Item (*)[], T (*)[]>>>
    Span(C &&items) : Span(std::data(items), std::size(items)) {}

    T *data() const { return data_; }
    size_t size() const { return size_; }
    T *begin() const { return data_; }
    T *end() const { return data_ + size_; }
    T &operator[](size_t index) const { return data_[index]; }

  private:
    T *data_ = nullptr;
    size_t size_ = 0;
};

using Bytes = Span<const uint8_t>;

// The memory of a container, for calls that write bytes.
template <class C> Span<uint8_t> as_bytes(C &&items) {
    return {reinterpret_cast<uint8_t *>(std::data(items)), std::size(items) * sizeof *std::data(items)};
}

struct Vector3 {
    float x, y, z;
};

// Owns a handle, and converts to it for calls in C.
template <class Handle> class Owner {
  public:
    Owner() = default;
    Owner(Owner &&other) noexcept { *this = std::move(other); }
    Owner &operator=(Owner &&other) noexcept {
        const Handle taken = other.release();
        reset();
        handle_ = taken;
        return *this;
    }
    ~Owner() { reset(); }

    // Takes over a handle from C.
    explicit Owner(Handle handle) : handle_(handle) {}
    operator Handle() const { return handle_; }
    explicit operator bool() const { return handle_.id != 0; }
    Handle release() { return std::exchange(handle_, Handle{}); }
    void reset() {
        if (*this) destroy(release());
    }

  protected:
    Handle handle_{};

  private:
    static void destroy(AetherModel own) { aether_model_destroy(own); }
    static void destroy(AetherGraph own) { aether_graph_destroy(own); }
    static void destroy(AetherVoice own) { aether_voice_destroy(own); }
    static void destroy(AetherWorld own) { aether_world_destroy(own); }
    static void destroy(AetherAvatar own) { aether_avatar_destroy(own); }
    static void destroy(AetherSnapshot own) { aether_snapshot_release(own); }
    static void destroy(AetherSkinner own) { aether_skinner_destroy(own); }
};

namespace detail {

inline void fill(AetherBehavior *out) { aether_behavior_default(out, sizeof *out); }
inline void fill(AetherBodyConfig *out) { aether_body_config_default(out, sizeof *out); }
inline void fill(AetherBudget *out) { aether_budget_default(out, sizeof *out); }
inline void fill(AetherEmote *out) { aether_emote_default(out, sizeof *out); }
inline void fill(AetherFabrikConfig *out) { aether_fabrik_config_default(out, sizeof *out); }
inline void fill(AetherGpuTarget *out) { aether_gpu_target_default(out, sizeof *out); }
inline void fill(AetherGrab *out) { aether_grab_default(out, sizeof *out); }
inline void fill(AetherHumanoidPose *out) { aether_humanoid_pose_default(out, sizeof *out); }
inline void fill(AetherLoadOptions *out) { aether_load_options_default(out, sizeof *out); }
inline void fill(AetherLodConfig *out) { aether_lod_config_default(out, sizeof *out); }
inline void fill(AetherMeshArrays *out) { aether_mesh_arrays_default(out, sizeof *out); }
inline void fill(AetherModelArrays *out) { aether_model_arrays_default(out, sizeof *out); }
inline void fill(AetherOptimizeOptions *out) { aether_optimize_options_default(out, sizeof *out); }
inline void fill(AetherRay *out) { aether_ray_default(out, sizeof *out); }
inline void fill(AetherSeat *out) { aether_seat_default(out, sizeof *out); }
inline void fill(AetherSkinnerConfig *out) { aether_skinner_config_default(out, sizeof *out); }
inline void fill(AetherStats *out) { aether_stats_default(out, sizeof *out); }
inline void fill(AetherTarget *out) { aether_target_default(out, sizeof *out); }
inline void fill(AetherTrackingFrame *out) { aether_tracking_frame_default(out, sizeof *out); }
inline void fill(AetherVertexLayout *out) { aether_vertex_layout_default(out, sizeof *out); }
inline void fill(AetherVulkanDevice *out) { aether_vulkan_device_default(out, sizeof *out); }
inline void fill(AetherWorldConfig *out) { aether_world_config_default(out, sizeof *out); }

// Each of these calls a C function with its inputs, and supplies the outputs.

template <class T, class F, class... In> Result<T> value(F function, In... in) {
    Result<T> result;
    result.code = function(in..., &result.value);
    return result;
}

template <class T, class F, class... In> Result<T> sized(F function, In... in) {
    Result<T> result;
    result.code = function(in..., &result.value, sizeof(T));
    return result;
}

template <class T, class F, class... In> Result<T> owned(F function, In... in) {
    auto handle = T().release();
    const AetherStatus code = function(in..., &handle);
    return {T(handle), code};
}

template <class T, class F, class... In> Result<size_t> into(Span<T> out, F function, In... in) {
    return value<size_t>(function, in..., out.data(), out.size(), sizeof(T));
}

template <class T, class F, class... In> Result<std::vector<T>> array(F function, In... in) {
    const auto count = into(Span<T>(), function, in...);
    std::vector<T> items(count ? *count : 0);
    const AetherStatus code = count ? into(Span<T>(items), function, in...).code : count.code;
    return {std::move(items), code};
}

template <class T = std::vector<uint8_t>, class F, class... In> Result<T> bytes(F function, In... in) {
    auto size = value<size_t>(function, in..., nullptr, size_t(0));
    T out(size ? *size : 0, 0);
    if (size) size = value<size_t>(function, in..., out.data(), out.size());
    return {std::move(out), size.code};
}

template <class F, class... In> Result<std::string> text(F function, In... in) {
    auto result = bytes<std::string>(function, in...);
    result->resize(std::strlen(result->c_str()));
    return result;
}

inline uint8_t to_unorm8(float value) { return value > 0 ? uint8_t((value < 1 ? value : 1) * 255 + 0.5f) : uint8_t(0); }

// Spans that go together must be as long as each other. C cannot tell, so it is given a count that it refuses.
constexpr size_t MISMATCH = ~size_t(0);
inline size_t matched(size_t count, size_t other, Span<AetherStatus> statuses = {}) {
    return count == other && (!statuses.data() || statuses.size() == count) ? count : MISMATCH;
}

} // namespace detail

// An input struct with its defaults.
template <class T> T defaults() {
    T own{};
    detail::fill(&own);
    return own;
}

} // namespace aether
