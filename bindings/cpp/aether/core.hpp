// What the other headers are built from: Status and Result, Span, the Owner of a handle, and default inputs.
#pragma once

#include <cstring>
#include <iterator>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "aether_avatar.h"

namespace aether {

// A call's status code. It converts to true if the call succeeded.
struct [[nodiscard]] Status {
    AetherStatus code;

    Status(AetherStatus status = AETHER_STATUS_OK) : code(status) {}
    explicit operator bool() const { return code == AETHER_STATUS_OK; }
};

// A call's status code and its value. It converts to true if the call succeeded, whatever the value is. After a failure
// the value is empty or zero, except that a buffer that was too small gives the count that is needed.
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

// Returns the message of this thread's last failure.
inline std::string error_message() {
    char message[AETHER_MESSAGE_CAPACITY] = "";
    aether_error_message(message, sizeof message, nullptr);
    return message;
}

// Whether the loaded library is new enough to have every function that these headers call.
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

// Views a container's memory as bytes, for calls that write bytes.
template <class C> Span<uint8_t> as_bytes(C &&items) {
    return {reinterpret_cast<uint8_t *>(std::data(items)), std::size(items) * sizeof *std::data(items)};
}

struct Vector3 {
    float x, y, z;
};

// Owns a C handle and destroys it. It converts to the handle, so it can be passed to C functions.
template <class Handle> class Owner {
  public:
    Owner() = default;
    Owner(Owner &&other) noexcept { *this = std::move(other); }
    Owner &operator=(Owner &&other) noexcept {
        // Releasing first makes self-assignment safe.
        const Handle taken = other.release();
        reset();
        handle_ = taken;
        return *this;
    }
    ~Owner() { reset(); }

    // Takes ownership of a handle that a C function returned.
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
    static void destroy(AetherModel handle) { aether_model_destroy(handle); }
    static void destroy(AetherGraph handle) { aether_graph_destroy(handle); }
    static void destroy(AetherVoice handle) { aether_voice_destroy(handle); }
    static void destroy(AetherWorld handle) { aether_world_destroy(handle); }
    static void destroy(AetherAvatar handle) { aether_avatar_destroy(handle); }
    static void destroy(AetherSnapshot handle) { aether_snapshot_release(handle); }
    static void destroy(AetherSkinner handle) { aether_skinner_destroy(handle); }
};

namespace detail {

// An overload for each input struct, so that `defaults<T>` finds the right C function.
inline void set_defaults(AetherBehavior *out) { aether_behavior_default(out, sizeof *out); }
inline void set_defaults(AetherBodyConfig *out) { aether_body_config_default(out, sizeof *out); }
inline void set_defaults(AetherBudget *out) { aether_budget_default(out, sizeof *out); }
inline void set_defaults(AetherEmote *out) { aether_emote_default(out, sizeof *out); }
inline void set_defaults(AetherFabrikConfig *out) { aether_fabrik_config_default(out, sizeof *out); }
inline void set_defaults(AetherGpuTarget *out) { aether_gpu_target_default(out, sizeof *out); }
inline void set_defaults(AetherGrab *out) { aether_grab_default(out, sizeof *out); }
inline void set_defaults(AetherHumanoidPose *out) { aether_humanoid_pose_default(out, sizeof *out); }
inline void set_defaults(AetherLoadOptions *out) { aether_load_options_default(out, sizeof *out); }
inline void set_defaults(AetherLodConfig *out) { aether_lod_config_default(out, sizeof *out); }
inline void set_defaults(AetherMeshArrays *out) { aether_mesh_arrays_default(out, sizeof *out); }
inline void set_defaults(AetherModelArrays *out) { aether_model_arrays_default(out, sizeof *out); }
inline void set_defaults(AetherOptimizeOptions *out) { aether_optimize_options_default(out, sizeof *out); }
inline void set_defaults(AetherRay *out) { aether_ray_default(out, sizeof *out); }
inline void set_defaults(AetherSeat *out) { aether_seat_default(out, sizeof *out); }
inline void set_defaults(AetherSkinnerConfig *out) { aether_skinner_config_default(out, sizeof *out); }
inline void set_defaults(AetherStats *out) { aether_stats_default(out, sizeof *out); }
inline void set_defaults(AetherTarget *out) { aether_target_default(out, sizeof *out); }
inline void set_defaults(AetherTrackingFrame *out) { aether_tracking_frame_default(out, sizeof *out); }
inline void set_defaults(AetherVertexLayout *out) { aether_vertex_layout_default(out, sizeof *out); }
inline void set_defaults(AetherVulkanDevice *out) { aether_vulkan_device_default(out, sizeof *out); }
inline void set_defaults(AetherWorldConfig *out) { aether_world_config_default(out, sizeof *out); }

// Each helper below calls `function` with the inputs `in`, followed by the output arguments of one C convention.

// For `function(in..., T *out)`.
template <class T, class F, class... In> Result<T> get_value(F function, In... in) {
    Result<T> result;
    result.code = function(in..., &result.value);
    return result;
}

// For `function(in..., T *out, size_t out_size)`, which writes a struct that later releases may extend.
template <class T, class F, class... In> Result<T> get_struct(F function, In... in) {
    Result<T> result;
    result.code = function(in..., &result.value, sizeof(T));
    return result;
}

// For `function(in..., Handle *out)`. `T` is the Owner that takes the handle.
template <class T, class F, class... In> Result<T> create_owner(F function, In... in) {
    auto handle = T().release();
    const AetherStatus code = function(in..., &handle);
    return {T(handle), code};
}

// For `function(in..., T *out, size_t capacity, size_t stride, size_t *count)`. Returns the count.
template <class T, class F, class... In> Result<size_t> fill_span(Span<T> out, F function, In... in) {
    return get_value<size_t>(function, in..., out.data(), out.size(), sizeof(T));
}

// For the same convention as `fill_span`. Asks for the count, and then reads the items into a new vector.
template <class T, class F, class... In> Result<std::vector<T>> get_array(F function, In... in) {
    const auto count = fill_span(Span<T>(), function, in...);
    std::vector<T> items(count ? *count : 0);
    const AetherStatus code = count ? fill_span(Span<T>(items), function, in...).code : count.code;
    return {std::move(items), code};
}

// For `function(in..., void *out, size_t capacity, size_t *size)`. Asks for the size, and then reads the bytes.
template <class T = std::vector<uint8_t>, class F, class... In> Result<T> get_bytes(F function, In... in) {
    auto size = get_value<size_t>(function, in..., nullptr, size_t(0));
    T out(size ? *size : 0, 0);
    if (size) size = get_value<size_t>(function, in..., out.data(), out.size());
    return {std::move(out), size.code};
}

// As `get_bytes`, for text that ends with a NUL, which is cut off.
template <class F, class... In> Result<std::string> get_text(F function, In... in) {
    auto result = get_bytes<std::string>(function, in...);
    result->resize(std::strlen(result->c_str()));
    return result;
}

// Maps 0 to 1 onto 0 to 255, rounding and clamping. NaN gives 0.
inline uint8_t to_unorm8(float value) { return value > 0 ? uint8_t((value < 1 ? value : 1) * 255 + 0.5f) : uint8_t(0); }

// A count that every C function refuses.
constexpr size_t INVALID_COUNT = ~size_t(0);

// Returns the length that parallel spans share. C takes one count for them all and cannot see a mismatch, so unequal
// lengths give INVALID_COUNT, which makes the call fail. `statuses` may be left out.
inline size_t common_count(size_t count, size_t other_count, Span<AetherStatus> statuses = {}) {
    const bool statuses_match = !statuses.data() || statuses.size() == count;
    return count == other_count && statuses_match ? count : INVALID_COUNT;
}

} // namespace detail

// Returns an input struct, such as AetherWorldConfig, filled with its defaults.
template <class T> T defaults() {
    T input{};
    detail::set_defaults(&input);
    return input;
}

} // namespace aether
