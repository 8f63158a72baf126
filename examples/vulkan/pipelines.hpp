// A pipeline for each state that a draw's permutation asks for.
#pragma once

#include <map>
#include <tuple>

#include "avatar.frag.h"
#include "avatar.vert.h"
#include "card.frag.h"
#include "card.vert.h"
#include "device.hpp"

// What a vertex has that skinning does not change.
struct ModelVertex {
    float uv[2] = {}, second_uv[2] = {}, color[4] = {1, 1, 1, 1};
};

class Pipelines {
  public:
    enum Kind { Avatar, Card };

    // `skinned` is interleaved and packed.
    Pipelines(const Device &device, VkRenderPass pass, VkPipelineLayout layout, VkExtent2D size, const AetherGpuLayout &skinned)
        : device(device), pass(pass), layout(layout), size(size), skinned(skinned) {}
    Pipelines(const Pipelines &) = delete;
    ~Pipelines() {
        for (const auto &entry : made) vkDestroyPipeline(device.raw, entry.second, nullptr);
    }

    // The shaders branch on the other flags. An engine would make them specialisation constants or keywords.
    VkPipeline get(Kind kind, uint32_t permutation, bool is_mirrored) {
        const uint32_t state = permutation & (AETHER_DRAW_BLEND | AETHER_DRAW_DEPTH_WRITE | AETHER_DRAW_CULL_BACK | AETHER_DRAW_CULL_FRONT);
        VkPipeline &pipeline = made[{kind, state, is_mirrored}];
        if (!pipeline) pipeline = create(kind, state, is_mirrored);
        return pipeline;
    }

  private:
    const Device &device;
    VkRenderPass pass;
    VkPipelineLayout layout;
    VkExtent2D size;
    AetherGpuLayout skinned;
    std::map<std::tuple<Kind, uint32_t, bool>, VkPipeline> made;

    VkPipeline create(Kind kind, uint32_t state, bool is_mirrored) const {
        const VkShaderModule vertex = kind == Card ? device.shader(card_vert, sizeof card_vert) : device.shader(avatar_vert, sizeof avatar_vert);
        const VkShaderModule fragment = kind == Card ? device.shader(card_frag, sizeof card_frag) : device.shader(avatar_frag, sizeof avatar_frag);
        const VkStructureType stage = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
        VkPipelineShaderStageCreateInfo stages[] = {{stage, nullptr, 0, VK_SHADER_STAGE_VERTEX_BIT, vertex, "main", nullptr},
                                                    {stage, nullptr, 0, VK_SHADER_STAGE_FRAGMENT_BIT, fragment, "main", nullptr}};

        VkVertexInputBindingDescription streams[] = {{0, skinned.position_stride, VK_VERTEX_INPUT_RATE_VERTEX},
                                                     {1, sizeof(ModelVertex), VK_VERTEX_INPUT_RATE_VERTEX}};
        VkVertexInputAttributeDescription attributes[] = {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, skinned.position_offset},
                                                          {1, 0, VK_FORMAT_R8G8B8A8_SNORM, skinned.normal_offset},
                                                          {2, 0, VK_FORMAT_R8G8B8A8_SNORM, skinned.tangent_offset},
                                                          {3, 1, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(ModelVertex, uv)},
                                                          {4, 1, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(ModelVertex, color)}};
        auto input = info<VkPipelineVertexInputStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO);
        if (kind == Avatar) input = {input.sType, nullptr, 0, 2, streams, 5, attributes};
        auto assembly = info<VkPipelineInputAssemblyStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO);
        assembly.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
        VkViewport viewport{0, 0, float(size.width), float(size.height), 0, 1};
        VkRect2D scissor{{0, 0}, size};
        VkPipelineViewportStateCreateInfo view{VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &scissor};

        auto raster = info<VkPipelineRasterizationStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO);
        if (state & AETHER_DRAW_CULL_BACK) raster.cullMode = VK_CULL_MODE_BACK_BIT;
        if (state & AETHER_DRAW_CULL_FRONT) raster.cullMode = VK_CULL_MODE_FRONT_BIT;
        raster.frontFace = is_mirrored ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE;
        raster.lineWidth = 1;
        auto samples = info<VkPipelineMultisampleStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO);
        samples.rasterizationSamples = VK_SAMPLE_COUNT_1_BIT;
        auto depth = info<VkPipelineDepthStencilStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO);
        depth.depthTestEnable = VK_TRUE;
        depth.depthWriteEnable = (state & AETHER_DRAW_DEPTH_WRITE) != 0;
        depth.depthCompareOp = VK_COMPARE_OP_GREATER_OR_EQUAL;
        VkPipelineColorBlendAttachmentState over{(state & AETHER_DRAW_BLEND) != 0,
                                                 VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA, VK_BLEND_OP_ADD,
                                                 VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA, VK_BLEND_OP_ADD, 0xf};
        auto blend = info<VkPipelineColorBlendStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO);
        blend.attachmentCount = 1;
        blend.pAttachments = &over;

        VkGraphicsPipelineCreateInfo wanted{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, nullptr, 0, 2, stages, &input, &assembly,
                                            nullptr, &view, &raster, &samples, &depth, &blend, nullptr, layout, pass, 0, VK_NULL_HANDLE, 0};
        VkPipeline pipeline;
        check(vkCreateGraphicsPipelines(device.raw, VK_NULL_HANDLE, 1, &wanted, nullptr, &pipeline));
        vkDestroyShaderModule(device.raw, vertex, nullptr);
        vkDestroyShaderModule(device.raw, fragment, nullptr);
        return pipeline;
    }
};
