// Skinning into the host's own GPU buffers.
#pragma once

#include "core.hpp"

namespace aether {

// What the host owes the GPU this frame. Keep one, so that its memory is reused.
struct Plan {
    std::vector<uint8_t> data;
    std::vector<AetherGpuDispatch> dispatches;
};

class Skinner : public Owner<AetherSkinner> {
  public:
    using Owner::Owner;

    static auto shader_code(uint32_t language) { return detail::bytes(aether_shader_get_code, language); }
    static Result<Skinner> create(const AetherSkinnerConfig &config = defaults<AetherSkinnerConfig>()) {
        return detail::owned<Skinner>(aether_skinner_create, &config);
    }

    // After a failure the plan is empty.
    Status plan(AetherSnapshot snapshot, Span<const AetherGpuTarget> targets, Plan &out) {
        // Never null, which would ask only for the sizes.
        out.data.resize(out.data.size() + out.data.empty());
        out.dispatches.resize(out.dispatches.size() + out.dispatches.empty());
        AetherStatus code;
        do {
            size_t size = 0, count = 0;
            code = aether_skinner_plan(handle_, snapshot, targets.data(), targets.size(), sizeof targets[0], out.data.data(),
                                       out.data.size(), &size, out.dispatches.data(), out.dispatches.size(),
                                       sizeof out.dispatches[0], &count);
            const bool grows = size > out.data.size() || count > out.dispatches.size();
            const bool has_sizes = code == AETHER_STATUS_OK || (code == AETHER_STATUS_BUFFER_TOO_SMALL && grows);
            out.data.resize(has_sizes ? size : 0);
            out.dispatches.resize(has_sizes ? count : 0);
        } while (code == AETHER_STATUS_BUFFER_TOO_SMALL && !out.data.empty());
        return code;
    }
    Status submit(AetherSnapshot snapshot, Span<const AetherGpuTarget> targets) {
        return aether_skinner_submit(handle_, snapshot, targets.data(), targets.size(), sizeof targets[0]);
    }
    auto failures() const { return detail::array<AetherGpuFailure>(aether_skinner_get_failures, handle_); }
    Status upload(AetherModel model) const { return aether_skinner_upload_model(handle_, model); }
};

// The layout in which the CPU stands in for the GPU. `format` is the one that `gpu` is of.
inline AetherVertexLayout vertex_layout(const AetherGpuLayout &gpu, uint32_t format) {
    return {sizeof(AetherVertexLayout), gpu.position_offset, gpu.position_stride, gpu.normal_offset, gpu.normal_stride,
            gpu.tangent_offset, gpu.tangent_stride, (format & AETHER_GPU_FORMAT_PACKED) != 0};
}

// A dispatch to make once at start-up, with the contents of its two inputs.
struct SelfTest {
    uint32_t format = 0;
    AetherGpuDispatch dispatch{};
    std::vector<uint8_t> meshes, data;

    static Result<SelfTest> create(uint32_t format) {
        const auto dispatch = detail::sized<AetherGpuDispatch>(aether_self_test_get_dispatch, format);
        if (!dispatch) return {SelfTest(), dispatch.code};
        auto input = [=](uint32_t binding) { return detail::bytes(aether_self_test_get_input, format, binding).value; };
        return {SelfTest{format, *dispatch, input(0), input(1)}, AETHER_STATUS_OK};
    }
    Status check_output(Span<const uint8_t> output) const { return aether_self_test_check(format, output.data(), output.size()); }
};

} // namespace aether
