// The stand-ins' GPU: a shared library that runs the real skinning shader through Vulkan, on copies of three buffers.

#include <cstring>

#include "dispatcher.hpp"

extern "C" void dispatch(const uint32_t *groups, void *const *contents, const uint32_t *sizes) {
    static const Device &device = *new Device;
    static Dispatcher &dispatcher = *new Dispatcher(device);
    std::unique_ptr<Buffer> buffers[3];
    for (int binding = 0; binding < 3; binding++) {
        buffers[binding] = std::make_unique<Buffer>(device, sizes[binding], VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Buffer::Mapped);
        std::memcpy(buffers[binding]->bytes, contents[binding], sizes[binding]);
    }
    AetherGpuDispatch whole{};
    std::memcpy(whole.groups, groups, sizeof whole.groups);
    whole.meshes = {buffers[0]->id(), 0, sizes[0]};
    whole.data_size = sizes[1];
    whole.output = {buffers[2]->id(), 0, sizes[2]};
    device.run([&] { dispatcher.record(&whole, 1, buffers[1]->raw, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT); });
    std::memcpy(contents[2], buffers[2]->bytes, sizes[2]);
}
