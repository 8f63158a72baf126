// The route on which the host dispatches. The steps are the same in Direct3D, Metal and OpenGL ES.
#pragma once

#include <memory>

#include "device.hpp"

inline std::vector<char> skinning_shader() {
    size_t size;
    check(aether_shader_get_code(AETHER_SHADER_SPIR_V, nullptr, 0, &size));
    std::vector<char> code(size);
    check(aether_shader_get_code(AETHER_SHADER_SPIR_V, code.data(), size, nullptr));
    return code;
}

// Once for each tier of each model.
inline std::unique_ptr<Buffer> upload_mesh(const Device &device, AetherModel model, uint32_t tier) {
    size_t size;
    check(aether_model_get_gpu_mesh(model, tier, nullptr, 0, &size));
    Buffer staging(device, size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, Buffer::Mapped);
    check(aether_model_get_gpu_mesh(model, tier, staging.bytes, size, nullptr));
    auto mesh = std::make_unique<Buffer>(device, size, VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Buffer::OnDevice);
    VkBufferCopy whole{0, 0, size};
    device.run([&] { vkCmdCopyBuffer(device.commands, staging.raw, mesh->raw, 1, &whole); });
    return mesh;
}

class Dispatcher {
    static constexpr uint32_t MAX_DISPATCHES = 256;
    static constexpr VkDescriptorType STORAGE = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    const Device &device;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    VkDescriptorPool descriptors;
    std::unique_ptr<Buffer> data;
    size_t capacity = 0;

  public:
    explicit Dispatcher(const Device &device, const std::vector<char> &code = skinning_shader()) : device(device) {
        VkDescriptorSetLayoutBinding bindings[3];
        for (uint32_t i = 0; i < 3; i++) bindings[i] = {i, STORAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr};
        VkDescriptorSetLayoutCreateInfo set{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 3, bindings};
        check(vkCreateDescriptorSetLayout(device.raw, &set, nullptr, &set_layout));
        VkPipelineLayoutCreateInfo sets{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout, 0, nullptr};
        check(vkCreatePipelineLayout(device.raw, &sets, nullptr, &layout));
        auto wanted = info<VkComputePipelineCreateInfo>(VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
        VkShaderModule module = device.shader(code.data(), code.size());
        wanted.stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, VK_SHADER_STAGE_COMPUTE_BIT, module, "skin", nullptr};
        wanted.layout = layout;
        check(vkCreateComputePipelines(device.raw, VK_NULL_HANDLE, 1, &wanted, nullptr, &pipeline));
        vkDestroyShaderModule(device.raw, module, nullptr);
        VkDescriptorPoolSize size{STORAGE, 3 * MAX_DISPATCHES};
        VkDescriptorPoolCreateInfo pool{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, MAX_DISPATCHES, 1, &size};
        check(vkCreateDescriptorPool(device.raw, &pool, nullptr, &descriptors));
    }
    ~Dispatcher() {
        vkDestroyDescriptorPool(device.raw, descriptors, nullptr);
        vkDestroyPipeline(device.raw, pipeline, nullptr);
        vkDestroyPipelineLayout(device.raw, layout, nullptr);
        vkDestroyDescriptorSetLayout(device.raw, set_layout, nullptr);
    }

    // Records a frame's skinning for the stages that will read it, and returns the number of dispatches.
    size_t record(AetherSkinner skinner, AetherSnapshot snapshot, const std::vector<AetherGpuTarget> &targets,
                  VkPipelineStageFlags readers, VkAccessFlags reads) {
        AetherGpuDispatch dispatches[MAX_DISPATCHES];
        size_t size = 0, count = 0;
        auto plan = [&] {
            return aether_skinner_plan(skinner, snapshot, targets.data(), targets.size(), sizeof targets[0],
                                       data ? data->bytes : nullptr, capacity, &size,
                                       dispatches, MAX_DISPATCHES, sizeof dispatches[0], &count);
        };
        AetherStatus status = plan();
        if (size > capacity) {
            // A large crowd is faster if its data is copied on to the device's own memory.
            data = std::make_unique<Buffer>(device, capacity = 2 * size, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Buffer::Mapped);
            status = plan();
        }
        check(status);
        record(dispatches, count, data ? data->raw : VK_NULL_HANDLE, readers, reads);
        return count;
    }

    // The same for dispatches whose data is in `plan_data`.
    void record(const AetherGpuDispatch *dispatches, size_t count, VkBuffer plan_data, VkPipelineStageFlags readers, VkAccessFlags reads) {
        const VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
        const VkAccessFlags uses = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT;
        device.barrier(readers | compute | VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_MEMORY_WRITE_BIT, compute, uses);
        check(vkResetDescriptorPool(device.raw, descriptors, 0));
        vkCmdBindPipeline(device.commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        for (size_t i = 0; i < count; i++) {
            const AetherGpuDispatch &own = dispatches[i];
            if (i > 0 && own.output.buffer == dispatches[i - 1].output.buffer)
                device.barrier(compute, VK_ACCESS_SHADER_WRITE_BIT, compute, uses);
            VkDescriptorBufferInfo buffers[] = {{(VkBuffer)own.meshes.buffer, own.meshes.offset, own.meshes.size},
                                                {plan_data, own.data_offset, own.data_size},
                                                {(VkBuffer)own.output.buffer, own.output.offset, own.output.size}};
            VkDescriptorSetAllocateInfo one{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, descriptors, 1, &set_layout};
            auto write = info<VkWriteDescriptorSet>(VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET);
            check(vkAllocateDescriptorSets(device.raw, &one, &write.dstSet));
            write.descriptorCount = 3, write.descriptorType = STORAGE, write.pBufferInfo = buffers;
            vkUpdateDescriptorSets(device.raw, 1, &write, 0, nullptr);
            vkCmdBindDescriptorSets(device.commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &write.dstSet, 0, nullptr);
            vkCmdDispatch(device.commands, own.groups[0], own.groups[1], own.groups[2]);
        }
        device.barrier(compute, VK_ACCESS_SHADER_WRITE_BIT, readers, reads);
    }
};
