// Built as libvulkan.so.1, it stands in front of the real loader. While the environment's FAILING_CALLS names one of the
// calls below, that reports a lost device, or for vkAllocateMemory, no memory.

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

static int is_failing(const char *name) {
    const char *names = getenv("FAILING_CALLS");
    return names && strstr(names, name);
}

#define WRAP(name, failure, parameters, arguments) \
    static PFN_##name real_##name;                 \
    static VkResult wrapped_##name parameters { return is_failing(#name) ? failure : real_##name arguments; }

WRAP(vkQueueSubmit, VK_ERROR_DEVICE_LOST, (VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence), (queue, count, infos, fence))
WRAP(vkWaitSemaphores, VK_ERROR_DEVICE_LOST, (VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout), (device, info, timeout))
WRAP(vkGetSemaphoreCounterValue, VK_ERROR_DEVICE_LOST, (VkDevice device, VkSemaphore semaphore, uint64_t *out), (device, semaphore, out))
WRAP(vkAllocateMemory, VK_ERROR_OUT_OF_DEVICE_MEMORY,
     (VkDevice device, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *host, VkDeviceMemory *out), (device, info, host, out))

static PFN_vkGetDeviceProcAddr real_find_on_device;

static PFN_vkVoidFunction find_on_device(VkDevice device, const char *wanted) {
    const PFN_vkVoidFunction found = real_find_on_device(device, wanted);
#define OFFER(name) \
    if (found && !strcmp(wanted, #name)) return real_##name = (PFN_##name)found, (PFN_vkVoidFunction)wrapped_##name
    OFFER(vkQueueSubmit);
    OFFER(vkWaitSemaphores);
    OFFER(vkGetSemaphoreCounterValue);
    OFFER(vkAllocateMemory);
    return found;
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *wanted) {
    // The name without a version, which this does not hide.
    PFN_vkGetInstanceProcAddr real_find;
    *(void **)&real_find = dlsym(dlopen("libvulkan.so", RTLD_NOW), "vkGetInstanceProcAddr");
    const PFN_vkVoidFunction found = real_find(instance, wanted);
    if (!found || strcmp(wanted, "vkGetDeviceProcAddr")) return found;
    real_find_on_device = (PFN_vkGetDeviceProcAddr)found;
    return (PFN_vkVoidFunction)find_on_device;
}
