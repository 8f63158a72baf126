// What an engine uploads once for a model: its textures, its atlas, and each mesh tier's buffers and draws.
#pragma once

#include <deque>

#include "renderer.hpp"

// The skinned vertices that the pipelines read.
constexpr uint32_t GPU_FORMAT = AETHER_GPU_FORMAT_PACKED;

inline AetherGpuLayout skinned_layout(AetherModel model, uint32_t tier) {
    AetherGpuLayout layout;
    check(aether_model_get_gpu_layout(model, tier, GPU_FORMAT, &layout, sizeof layout));
    return layout;
}

// Calls one of the library's functions that give an array: once for the count, and once for the items.
template <class T, class Function, class... Inputs> std::vector<T> array_of(Function function, Inputs... inputs) {
    size_t count;
    check(function(inputs..., nullptr, 0, sizeof(T), &count));
    std::vector<T> items(count);
    check(function(inputs..., items.data(), count, sizeof(T), &count));
    return items;
}

template <class T> std::unique_ptr<Buffer> upload(const Device &device, const std::vector<T> &items, VkBufferUsageFlags usage) {
    auto buffer = std::make_unique<Buffer>(device, std::max(sizeof(T) * items.size(), sizeof(T)), usage, Buffer::Mapped);
    std::copy(items.begin(), items.end(), reinterpret_cast<T *>(buffer->bytes));
    return buffer;
}

// The full mesh, or the simplified one.
struct MeshTier {
    struct Range {
        uint32_t first, count;
    };
    std::vector<AetherDrawCall> draws;
    // For each draw.
    std::vector<VkDescriptorSet> texture_sets;
    std::vector<AetherSubmesh> submeshes;
    // For each submesh, the indices that close the neck in first person. They follow the model's own.
    std::vector<Range> caps;
    std::unique_ptr<Buffer> indices, attributes;

    MeshTier(Renderer &renderer, AetherModel model, const std::deque<Texture> &textures) {
        draws = array_of<AetherDrawCall>(aether_model_get_draws, model);
        for (const AetherDrawCall &draw : draws) {
            std::array<const Texture *, SLOTS> slots{};
            for (uint32_t slot = 0; slot < SLOTS; slot++)
                if (draw.uploads[slot] != AETHER_NONE) slots[slot] = &textures[draw.uploads[slot]];
            texture_sets.push_back(renderer.texture_set(slots));
        }

        submeshes = array_of<AetherSubmesh>(aether_model_get_submeshes, model);
        auto all = array_of<uint32_t>(aether_model_get_indices, model);
        for (uint32_t submesh = 0; submesh < submeshes.size(); submesh++) {
            const auto cap = array_of<uint32_t>(aether_model_get_first_person_cap, model, submesh);
            caps.push_back({uint32_t(all.size()), uint32_t(cap.size())});
            all.insert(all.end(), cap.begin(), cap.end());
        }
        indices = upload(renderer.device, all, VK_BUFFER_USAGE_INDEX_BUFFER_BIT);

        // An attribute that the model lacks has a count of 0, and keeps its default.
        AetherModelInfo counts;
        check(aether_model_get_info(model, &counts, sizeof counts));
        std::vector<ModelVertex> vertices(std::max(counts.vertex_count, 1u));
        check(aether_model_get_attribute(model, AETHER_ATTRIBUTE_UV, vertices[0].uv, vertices.size(), sizeof vertices[0], nullptr));
        check(aether_model_get_attribute(model, AETHER_ATTRIBUTE_SECOND_UV, vertices[0].second_uv, vertices.size(), sizeof vertices[0], nullptr));
        check(aether_model_get_attribute(model, AETHER_ATTRIBUTE_COLOR, vertices[0].color, vertices.size(), sizeof vertices[0], nullptr));
        attributes = upload(renderer.device, vertices, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    }
};

// An engine would decode the textures and bake the atlas on a worker.
struct Look {
    static constexpr uint32_t MAX_TEXTURE_SIDE = 2048;
    std::deque<Texture> textures;
    // By AETHER_TIER_.
    std::vector<MeshTier> tiers;
    size_t constants_size;
    VkDescriptorSet atlas_set;

    Look(Renderer &renderer, AetherModel model) {
        const auto uploads = array_of<AetherTextureUpload>(aether_model_get_texture_uploads, model, MAX_TEXTURE_SIDE);
        for (uint32_t index = 0; index < uploads.size(); index++) {
            textures.emplace_back(renderer.device, uploads[index], [&](char *texels) {
                AetherTextureReport report;
                check(aether_model_decode_texture(model, index, MAX_TEXTURE_SIDE, texels, uploads[index].byte_count, &report, sizeof report));
                if (report.is_neutral) std::fprintf(stderr, "warning: %s\n", report.message);
            });
        }
        check(aether_model_get_material_constants(model, nullptr, 0, &constants_size));

        AetherModel simplified;
        check(aether_model_create_simplified_view(model, &simplified));
        tiers.emplace_back(renderer, model, textures);
        tiers.emplace_back(renderer, simplified, textures);
        check(aether_model_destroy(simplified));

        const AetherTextureUpload atlas = Texture::square(AETHER_ATLAS_SIZE);
        textures.emplace_back(renderer.device, atlas, [&](char *texels) {
            check(aether_model_bake_atlas(model, reinterpret_cast<uint8_t *>(texels), atlas.byte_count, nullptr));
        });
        atlas_set = renderer.texture_set({&textures.back()});
    }
};
