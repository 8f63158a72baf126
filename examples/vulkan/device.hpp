// What any engine has already: a Vulkan 1.1 device with no feature or extension, its buffers, and a command buffer.
#pragma once

#include <vulkan/vulkan.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <vector>

#include "aether_avatar.h"

inline void check(VkResult result) {
    if (result >= 0) return;
    std::fprintf(stderr, "Vulkan error %d\n", result);
    std::exit(1);
}

inline void check(AetherStatus status) {
    if (status == AETHER_STATUS_OK) return;
    char message[AETHER_MESSAGE_CAPACITY];
    aether_error_message(message, sizeof message, nullptr);
    std::fprintf(stderr, "error %d: %s\n", status, message);
    std::exit(1);
}

inline std::vector<char> read_file(const char *path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        std::fprintf(stderr, "cannot read %s\n", path);
        std::exit(1);
    }
    return {std::istreambuf_iterator<char>(file), {}};
}

// A zeroed Vulkan struct with its type.
template <class T> T info(VkStructureType type) {
    T value{};
    value.sType = type;
    return value;
}

struct Device {
    VkInstance instance;
    VkPhysicalDevice physical = VK_NULL_HANDLE;
    VkPhysicalDeviceProperties properties;
    VkDevice raw;
    uint32_t family = 0;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;

    Device() {
        auto application = info<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
        application.apiVersion = VK_API_VERSION_1_1;
        auto wanted = info<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
        wanted.pApplicationInfo = &application;
        check(vkCreateInstance(&wanted, nullptr, &instance));
        uint32_t count = 1;
        check(vkEnumeratePhysicalDevices(instance, &count, &physical));
        check(count ? VK_SUCCESS : VK_ERROR_INITIALIZATION_FAILED);
        vkGetPhysicalDeviceProperties(physical, &properties);
        VkQueueFamilyProperties families[16];
        vkGetPhysicalDeviceQueueFamilyProperties(physical, &(count = 16), families);
        while (family + 1 < count && ~families[family].queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)) family++;

        float priority = 1;
        VkDeviceQueueCreateInfo queues{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family, 1, &priority};
        auto device = info<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
        device.queueCreateInfoCount = 1, device.pQueueCreateInfos = &queues;
        check(vkCreateDevice(physical, &device, nullptr, &raw));
        vkGetDeviceQueue(raw, family, 0, &queue);
        VkCommandPoolCreateInfo pools{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, family};
        check(vkCreateCommandPool(raw, &pools, nullptr, &pool));
        VkCommandBufferAllocateInfo one{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
        check(vkAllocateCommandBuffers(raw, &one, &commands));
    }
    Device(const Device &) = delete;
    ~Device() {
        vkDestroyCommandPool(raw, pool, nullptr);
        vkDestroyDevice(raw, nullptr);
        vkDestroyInstance(instance, nullptr);
    }

    // For a skinner that dispatches on this device.
    AetherVulkanDevice handles() const {
        AetherVulkanDevice own;
        check(aether_vulkan_device_default(&own, sizeof own));
        own.get_instance_proc_addr = reinterpret_cast<void (*)()>(vkGetInstanceProcAddr);
        own.instance = instance, own.physical_device = physical, own.device = raw;
        own.queue = queue, own.queue_family = family;
        return own;
    }

    // Records, submits and waits. An engine would keep a few frames in flight.
    template <class Record> void run(Record record) const {
        check(vkResetCommandPool(raw, pool, 0));
        auto begin = info<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
        check(vkBeginCommandBuffer(commands, &begin));
        record();
        barrier(VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
        check(vkEndCommandBuffer(commands));
        auto submit = info<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
        submit.commandBufferCount = 1, submit.pCommandBuffers = &commands;
        check(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
        check(vkQueueWaitIdle(queue));
    }

    void barrier(VkPipelineStageFlags from, VkAccessFlags wrote, VkPipelineStageFlags to, VkAccessFlags uses) const {
        VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, wrote, uses};
        vkCmdPipelineBarrier(commands, from, to, 0, 1, &memory, 0, nullptr, 0, nullptr);
    }

    VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags kind) const {
        VkPhysicalDeviceMemoryProperties types;
        vkGetPhysicalDeviceMemoryProperties(physical, &types);
        VkMemoryAllocateInfo wanted{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, 0};
        uint32_t &type = wanted.memoryTypeIndex;
        while (!(needs.memoryTypeBits >> type & 1) || ~types.memoryTypes[type].propertyFlags & kind) type++;
        VkDeviceMemory memory;
        check(vkAllocateMemory(raw, &wanted, nullptr, &memory));
        return memory;
    }

    VkShaderModule shader(const void *code, size_t size) const {
        VkShaderModuleCreateInfo wanted{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, size, static_cast<const uint32_t *>(code)};
        VkShaderModule module;
        check(vkCreateShaderModule(raw, &wanted, nullptr, &module));
        return module;
    }
};

struct Buffer {
    enum Where { OnDevice, Mapped };
    const Device &device;
    VkBuffer raw;
    VkDeviceMemory memory;
    char *bytes = nullptr;

    Buffer(const Device &device, size_t size, VkBufferUsageFlags usage, Where where) : device(device) {
        auto wanted = info<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
        wanted.size = size, wanted.usage = usage;
        check(vkCreateBuffer(device.raw, &wanted, nullptr, &raw));
        VkMemoryRequirements needs;
        vkGetBufferMemoryRequirements(device.raw, raw, &needs);
        VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
        memory = device.allocate(needs, where == Mapped ? visible : VkMemoryPropertyFlags{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT});
        check(vkBindBufferMemory(device.raw, raw, memory, 0));
        if (where == Mapped) check(vkMapMemory(device.raw, memory, 0, size, 0, reinterpret_cast<void **>(&bytes)));
    }
    Buffer(const Buffer &) = delete;
    ~Buffer() {
        vkDestroyBuffer(device.raw, raw, nullptr);
        vkFreeMemory(device.raw, memory, nullptr);
    }

    uint64_t id() const { return (uint64_t)raw; }
};
