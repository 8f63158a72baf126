// Skinning into the host's own GPU buffers.
#pragma once

#include "core.hpp"

namespace aether {

// The bytes that the host must upload this frame, and the compute dispatches that it must then make. Keep one from
// frame to frame, so that its memory is reused.
struct Plan {
    std::vector<uint8_t> data;
    std::vector<AetherGpuDispatch> dispatches;
};

// Skins snapshots into the host's GPU buffers. One thread may use it at a time.
class Skinner : public Owner<AetherSkinner> {
  public:
    using Owner::Owner;

    static auto shader_code(uint32_t language) { return detail::get_bytes(aether_shader_get_code, language); }
    static Result<Skinner> create(const AetherSkinnerConfig &config = defaults<AetherSkinnerConfig>()) {
        return detail::create_owner<Skinner>(aether_skinner_create, &config);
    }

    // Fills `out`, growing it as needed. The host must then carry the plan out, since the next plan skips the targets
    // that have not changed. After a failure the plan is empty.
    Status plan(AetherSnapshot snapshot, Span<const AetherGpuTarget> targets, Plan &out) {
        // An empty vector may have a null pointer, with which the C function would write only the sizes.
        if (out.data.empty()) out.data.resize(1);
        if (out.dispatches.empty()) out.dispatches.resize(1);
        AetherStatus code;
        do {
            size_t data_size = 0, dispatch_count = 0;
            code = aether_skinner_plan(handle_, snapshot, targets.data(), targets.size(), sizeof targets[0],
                                       out.data.data(), out.data.size(), &data_size, out.dispatches.data(),
                                       out.dispatches.size(), sizeof out.dispatches[0], &dispatch_count);
            // The status BUFFER_TOO_SMALL may also be about a target's buffer, which another try would not cure.
            const bool must_grow = data_size > out.data.size() || dispatch_count > out.dispatches.size();
            const bool has_sizes = code == AETHER_STATUS_OK || (code == AETHER_STATUS_BUFFER_TOO_SMALL && must_grow);
            out.data.resize(has_sizes ? data_size : 0);
            out.dispatches.resize(has_sizes ? dispatch_count : 0);
        } while (code == AETHER_STATUS_BUFFER_TOO_SMALL && !out.data.empty());
        return code;
    }
    Status submit(AetherSnapshot snapshot, Span<const AetherGpuTarget> targets) {
        return aether_skinner_submit(handle_, snapshot, targets.data(), targets.size(), sizeof targets[0]);
    }
    auto failures() const { return detail::get_array<AetherGpuFailure>(aether_skinner_get_failures, handle_); }
    Status upload(AetherModel model) const { return aether_skinner_upload_model(handle_, model); }
};

// Returns the layout with which CPU skinning writes the same bytes as the GPU, for a fallback into the same buffer.
// `format` is the `AETHER_GPU_FORMAT_` flags with which `gpu` was asked for.
inline AetherVertexLayout vertex_layout(const AetherGpuLayout &gpu, uint32_t format) {
    return {
        sizeof(AetherVertexLayout), gpu.position_offset, gpu.position_stride, gpu.normal_offset,
        gpu.normal_stride,          gpu.tangent_offset,  gpu.tangent_stride,  (format & AETHER_GPU_FORMAT_PACKED) != 0};
}

// A dispatch to make once at start-up, which shows whether the driver runs the skinning shader correctly.
struct SelfTest {
    uint32_t format = 0;
    AetherGpuDispatch dispatch{};
    // The contents of the shader's two input buffers, bindings 0 and 1.
    std::vector<uint8_t> meshes, data;

    static Result<SelfTest> create(uint32_t format) {
        const auto dispatch = detail::get_struct<AetherGpuDispatch>(aether_self_test_get_dispatch, format);
        if (!dispatch) return {SelfTest(), dispatch.code};
        auto input = [=](uint32_t binding) {
            return detail::get_bytes(aether_self_test_get_input, format, binding).value;
        };
        return {SelfTest{format, *dispatch, input(0), input(1)}, AETHER_STATUS_OK};
    }
    // Checks the bytes that the dispatch wrote. If the status is AETHER_STATUS_GPU, skin on the CPU.
    Status check_output(Span<const uint8_t> output) const {
        return aether_self_test_check(format, output.data(), output.size());
    }
};

} // namespace aether
