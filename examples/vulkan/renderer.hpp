// A stand-in for an engine's renderer: an off-screen picture, uniforms and descriptor sets. It knows nothing of avatars.
#pragma once

#include <memory>

#include "camera.hpp"
#include "image.hpp"
#include "pipelines.hpp"

constexpr uint32_t SLOTS = AETHER_SLOT_UV_ANIMATION_MASK + 1;

// The block Draw in bindings.glsl.
struct DrawUniforms {
    std::array<float, 16> to_clip;
    Vec3 eye;
    float seconds;
    Vec3 camera_up;
    float screen_height;
    Vec3 to_light;
    uint32_t permutation;
    Vec3 position;
    float fade_weight;
    float rotation[4];
    Vec3 card_right;
    uint32_t is_coarser;
    Vec3 card_up;
    uint32_t is_dot;
    float card_face[4];
};

class Renderer {
  public:
    const Device &device;
    const VkExtent2D size;

    // `skinned` is interleaved and packed.
    Renderer(const Device &device, VkExtent2D size, const AetherGpuLayout &skinned)
        : device(device), size(size),
          color(device, size, 1, COLOR_FORMAT, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT),
          depth(device, size, 1, DEPTH_FORMAT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT),
          picture(device, 4 * size.width * size.height, VK_BUFFER_USAGE_TRANSFER_DST_BIT, Buffer::Mapped),
          uniforms(device, UNIFORM_BYTES, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, Buffer::Mapped),
          white(device, Texture::square(1), [](char *texel) { std::memset(texel, 255, 4); }) {
        create_pass();
        create_layouts();
        pipelines = std::make_unique<Pipelines>(device, pass, layout, size, skinned);
    }
    ~Renderer() {
        pipelines.reset();
        vkDestroyPipelineLayout(device.raw, layout, nullptr);
        vkDestroyDescriptorPool(device.raw, pool, nullptr);
        for (auto set_layout : set_layouts) vkDestroyDescriptorSetLayout(device.raw, set_layout, nullptr);
        vkDestroyFramebuffer(device.raw, framebuffer, nullptr);
        vkDestroyRenderPass(device.raw, pass, nullptr);
    }

    // A texture for each slot, with white for a null.
    VkDescriptorSet texture_set(const std::array<const Texture *, SLOTS> &textures) {
        VkDescriptorImageInfo images[SLOTS];
        for (uint32_t slot = 0; slot < SLOTS; slot++) images[slot] = (textures[slot] ? textures[slot] : &white)->descriptor();
        VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, allocate_set(1), 0, 0, SLOTS, SAMPLER, images, nullptr, nullptr};
        vkUpdateDescriptorSets(device.raw, 1, &write, 0, nullptr);
        return write.dstSet;
    }

    // Room for uniforms, until the next frame. Returns its offset.
    uint32_t reserve(size_t bytes) {
        const uint32_t offset = uniforms_used;
        uniforms_used += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
        check(uniforms_used + AETHER_MATERIAL_CONSTANTS_SIZE <= UNIFORM_BYTES ? VK_SUCCESS : VK_ERROR_OUT_OF_DEVICE_MEMORY);
        return offset;
    }
    char *uniforms_at(uint32_t offset) { return uniforms.bytes + offset; }

    // Records a frame, whose draws `draw` makes. `background` is linear.
    template <class Draw> void record(Vec3 background, Draw draw) {
        uniforms_used = 0;
        VkClearValue clear[2];
        clear[0].color = {{background.x, background.y, background.z, 1}};
        clear[1].depthStencil = {0, 0};
        VkRenderPassBeginInfo begin{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, pass, framebuffer, {{0, 0}, size}, 2, clear};
        vkCmdBeginRenderPass(device.commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
        draw();
        vkCmdEndRenderPass(device.commands);
        VkBufferImageCopy whole{0, 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, {0, 0, 0}, {size.width, size.height, 1}};
        vkCmdCopyImageToBuffer(device.commands, color.raw, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, picture.raw, 1, &whole);
    }

    // Sets all the state of a draw. `material` is an offset from `reserve`.
    void bind(Pipelines::Kind kind, const Camera &camera, DrawUniforms draw, uint32_t material, VkDescriptorSet textures) {
        draw.to_clip = camera.to_clip(float(size.width) / float(size.height));
        draw.eye = camera.eye;
        draw.camera_up = camera.up;
        draw.screen_height = camera.screen_height;
        const uint32_t offsets[] = {reserve(sizeof draw), material};
        std::memcpy(uniforms_at(offsets[0]), &draw, sizeof draw);
        const VkDescriptorSet sets[] = {uniform_set, textures};
        vkCmdBindPipeline(device.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines->get(kind, draw.permutation, camera.is_mirrored));
        vkCmdBindDescriptorSets(device.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 2, sets, 2, offsets);
    }

    // As a PPM. It ends the program if it cannot.
    void save(const char *path) const {
        std::ofstream file(path, std::ios::binary);
        file << "P6\n" << size.width << " " << size.height << "\n255\n";
        const std::vector<char> pixels(picture.bytes, picture.bytes + 4 * size.width * size.height);
        for (size_t at = 0; at < pixels.size(); at += 4) file.write(&pixels[at], 3);
        if (!file.flush()) std::fprintf(stderr, "cannot write %s\n", path), std::exit(1);
    }

  private:
    static constexpr VkFormat COLOR_FORMAT = VK_FORMAT_R8G8B8A8_SRGB, DEPTH_FORMAT = VK_FORMAT_D32_SFLOAT;
    static constexpr VkDescriptorType UNIFORM = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, SAMPLER = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    // No device asks more of a uniform buffer's offset.
    static constexpr uint32_t ALIGNMENT = 256;
    static constexpr uint32_t UNIFORM_BYTES = 16 << 20, MAX_SETS = 1024;
    Image color, depth;
    Buffer picture, uniforms;
    Texture white;
    uint32_t uniforms_used = 0;
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    VkDescriptorSetLayout set_layouts[2];
    VkDescriptorPool pool;
    VkDescriptorSet uniform_set;
    VkPipelineLayout layout;
    std::unique_ptr<Pipelines> pipelines;

    VkDescriptorSet allocate_set(uint32_t index) {
        VkDescriptorSetAllocateInfo one{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1, &set_layouts[index]};
        VkDescriptorSet set;
        check(vkAllocateDescriptorSets(device.raw, &one, &set));
        return set;
    }

    void create_pass() {
        VkAttachmentReference uses[] = {{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL}, {1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL}};
        auto attachment = [](VkFormat format, VkImageLayout last) {
            return VkAttachmentDescription{0, format, VK_SAMPLE_COUNT_1_BIT, VK_ATTACHMENT_LOAD_OP_CLEAR, VK_ATTACHMENT_STORE_OP_STORE,
                                           VK_ATTACHMENT_LOAD_OP_DONT_CARE, VK_ATTACHMENT_STORE_OP_DONT_CARE, VK_IMAGE_LAYOUT_UNDEFINED, last};
        };
        VkAttachmentDescription attachments[] = {attachment(COLOR_FORMAT, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL), attachment(DEPTH_FORMAT, uses[1].layout)};
        VkSubpassDescription subpass{0, VK_PIPELINE_BIND_POINT_GRAPHICS, 0, nullptr, 1, &uses[0], nullptr, &uses[1], 0, nullptr};
        VkSubpassDependency copy{0, VK_SUBPASS_EXTERNAL, VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                 VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT, VK_ACCESS_TRANSFER_READ_BIT, 0};
        VkRenderPassCreateInfo wanted{VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 2, attachments, 1, &subpass, 1, &copy};
        check(vkCreateRenderPass(device.raw, &wanted, nullptr, &pass));
        const VkImageView views[] = {color.view, depth.view};
        VkFramebufferCreateInfo frame{VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass, 2, views, size.width, size.height, 1};
        check(vkCreateFramebuffer(device.raw, &frame, nullptr, &framebuffer));
    }

    // Set 0 has the draw's uniforms and its material's constants, and set 1 its textures.
    void create_layouts() {
        const VkShaderStageFlags stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
        VkDescriptorSetLayoutBinding blocks[] = {{0, UNIFORM, 1, stages, nullptr}, {1, UNIFORM, 1, stages, nullptr}};
        VkDescriptorSetLayoutBinding maps{0, SAMPLER, SLOTS, stages, nullptr};
        const VkStructureType type = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO;
        VkDescriptorSetLayoutCreateInfo sets[] = {{type, nullptr, 0, 2, blocks}, {type, nullptr, 0, 1, &maps}};
        for (int set = 0; set < 2; set++) check(vkCreateDescriptorSetLayout(device.raw, &sets[set], nullptr, &set_layouts[set]));
        VkPipelineLayoutCreateInfo both{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 2, set_layouts, 0, nullptr};
        check(vkCreatePipelineLayout(device.raw, &both, nullptr, &layout));

        VkDescriptorPoolSize sizes[] = {{UNIFORM, 2}, {SAMPLER, SLOTS * MAX_SETS}};
        VkDescriptorPoolCreateInfo wanted{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, MAX_SETS, 2, sizes};
        check(vkCreateDescriptorPool(device.raw, &wanted, nullptr, &pool));
        uniform_set = allocate_set(0);
        VkDescriptorBufferInfo ranges[] = {{uniforms.raw, 0, sizeof(DrawUniforms)}, {uniforms.raw, 0, AETHER_MATERIAL_CONSTANTS_SIZE}};
        VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, uniform_set, 0, 0, 2, UNIFORM, nullptr, ranges, nullptr};
        vkUpdateDescriptorSets(device.raw, 1, &write, 0, nullptr);
    }
};
