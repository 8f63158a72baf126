// Images to draw into, and textures as the library decodes them.
#pragma once

#include <algorithm>
#include <cstring>

#include "device.hpp"

struct Image {
    const Device &device;
    VkImage raw;
    VkDeviceMemory memory;
    VkImageView view;
    VkImageSubresourceRange whole;

    Image(const Device &device, VkExtent2D size, uint32_t mips, VkFormat format, VkImageUsageFlags usage) : device(device) {
        auto image = info<VkImageCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO);
        image.imageType = VK_IMAGE_TYPE_2D;
        image.format = format;
        image.extent = {size.width, size.height, 1};
        image.mipLevels = mips;
        image.arrayLayers = 1;
        image.samples = VK_SAMPLE_COUNT_1_BIT;
        image.usage = usage;
        check(vkCreateImage(device.raw, &image, nullptr, &raw));
        VkMemoryRequirements needs;
        vkGetImageMemoryRequirements(device.raw, raw, &needs);
        memory = device.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
        check(vkBindImageMemory(device.raw, raw, memory, 0));
        const bool is_depth = usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
        whole = {VkImageAspectFlags(is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT), 0, mips, 0, 1};
        VkImageViewCreateInfo wanted{VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, nullptr, 0, raw, VK_IMAGE_VIEW_TYPE_2D, format, {}, whole};
        check(vkCreateImageView(device.raw, &wanted, nullptr, &view));
    }
    Image(const Image &) = delete;
    ~Image() {
        vkDestroyImageView(device.raw, view, nullptr);
        vkDestroyImage(device.raw, raw, nullptr);
        vkFreeMemory(device.raw, memory, nullptr);
    }
};

class Texture {
    Image image;
    VkSampler sampler;

    // Records a change of layout that waits for, and is seen by, everything.
    void transition(VkImageLayout from, VkImageLayout to) const {
        const VkAccessFlags any = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
        const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
        VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, nullptr, any, any, from, to,
                                     VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED, image.raw, image.whole};
        vkCmdPipelineBarrier(image.device.commands, all, all, 0, 0, nullptr, 0, nullptr, 1, &barrier);
    }

  public:
    // `fill` writes the upload's bytes: every mip, largest first.
    template <class Fill>
    Texture(const Device &device, const AetherTextureUpload &upload, Fill fill)
        : image(device, {upload.width, upload.height}, upload.mip_count, upload.is_srgb ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM,
                VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT) {
        Buffer staging(device, upload.byte_count, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, Buffer::Mapped);
        fill(staging.bytes);
        std::vector<VkBufferImageCopy> mips;
        VkDeviceSize offset = 0;
        for (uint32_t mip = 0; mip < upload.mip_count; mip++) {
            const uint32_t width = std::max(upload.width >> mip, 1u), height = std::max(upload.height >> mip, 1u);
            mips.push_back({offset, 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, mip, 0, 1}, {0, 0, 0}, {width, height, 1}});
            offset += 4 * width * height;
        }
        device.run([&] {
            transition(VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
            vkCmdCopyBufferToImage(device.commands, staging.raw, image.raw, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, upload.mip_count, mips.data());
            transition(VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
        });

        // In the order of AETHER_WRAP_.
        const VkSamplerAddressMode wraps[] = {VK_SAMPLER_ADDRESS_MODE_REPEAT, VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};
        auto wanted = info<VkSamplerCreateInfo>(VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO);
        wanted.magFilter = upload.nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
        wanted.minFilter = VK_FILTER_LINEAR;
        wanted.mipmapMode = upload.skips_mips ? VK_SAMPLER_MIPMAP_MODE_NEAREST : VK_SAMPLER_MIPMAP_MODE_LINEAR;
        wanted.addressModeU = wraps[upload.wrap[0]];
        wanted.addressModeV = wraps[upload.wrap[1]];
        // This is the Vulkan specification's way to minify with no mips.
        wanted.maxLod = upload.skips_mips ? 0.25f : VK_LOD_CLAMP_NONE;
        check(vkCreateSampler(device.raw, &wanted, nullptr, &sampler));
    }
    ~Texture() { vkDestroySampler(image.device.raw, sampler, nullptr); }

    // A square of sRGB texels with one mip.
    static AetherTextureUpload square(uint32_t side) { return {0, side, side, 1, 1, {}, 0, 0, 0, uint64_t{4} * side * side}; }

    VkDescriptorImageInfo descriptor() const { return {sampler, image.view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL}; }
};
