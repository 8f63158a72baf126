// A model as sections with vertices of their own and decoded textures, for an engine that builds meshes at run time.
#pragma once

#include <algorithm>
#include <array>

#include "assets.hpp"
#include "stages.hpp"

namespace aether {

// One submesh.
struct Section {
    // Indices into the model's meshes and materials. The material may be AETHER_NONE.
    uint32_t mesh, material;
    // For each of its vertices, the model's vertex and its UV.
    std::vector<uint32_t> vertices;
    std::vector<std::array<float, 2>> uvs;
    // Into `vertices`.
    std::vector<uint32_t> indices;
};

// What the wearer sees of a model, with its neck closed, or what others do. Sections with no triangles are left out.
inline Result<std::vector<Section>> sections(const Model &model, bool is_first_person) {
    const auto meshes = model.meshes();
    const auto submeshes = model.submeshes();
    const auto indices = model.indices();
    const auto uvs = model.attribute<std::array<float, 2>>(AETHER_ATTRIBUTE_UV);
    for (AetherStatus code : {meshes.code, submeshes.code, indices.code, uvs.code})
        if (code != AETHER_STATUS_OK) return {{}, code};

    Result<std::vector<Section>> all;
    std::vector<uint32_t> places(uvs->size(), AETHER_NONE);
    for (uint32_t mesh = 0; mesh < meshes->size(); mesh++) {
        for (auto &submesh : Span<const AetherSubmesh>(submeshes->data() + (*meshes)[mesh].first_submesh, (*meshes)[mesh].submesh_count)) {
            Section section{mesh, submesh.material, {}, {}, {}};
            const uint32_t count = is_first_person ? submesh.first_person_count : submesh.third_person_count;
            std::vector<uint32_t> drawn(indices->data() + submesh.first_index, indices->data() + submesh.first_index + count);
            if (is_first_person) {
                const auto cap = model.first_person_cap(uint32_t(&submesh - submeshes->data()));
                if (cap.code != AETHER_STATUS_OK) return {{}, cap.code};
                drawn.insert(drawn.end(), cap->begin(), cap->end());
            }
            for (uint32_t vertex : drawn) {
                if (places[vertex] == AETHER_NONE) {
                    places[vertex] = uint32_t(section.vertices.size());
                    section.vertices.push_back(vertex);
                    section.uvs.push_back((*uvs)[vertex]);
                }
                section.indices.push_back(places[vertex]);
            }
            for (uint32_t vertex : section.vertices) places[vertex] = AETHER_NONE;
            if (count > 0) all->push_back(std::move(section));
        }
    }
    return all;
}

// A decoded texture: RGBA bytes, in rows from the top.
struct Pixels {
    AetherTexture texture{};
    uint32_t width = 0, height = 0;
    std::vector<uint8_t> rgba;
};

struct Surface {
    AetherMaterial material;
    // Its base colour's index in `Drawable::textures`, or AETHER_NONE.
    uint32_t texture;
};

// A model with what a simple renderer needs of it. Making one is the slow part of a load, and any thread can do it.
class Drawable {
  public:
    Model model;
    AetherModelInfo info{};
    // By the model's material.
    std::vector<Surface> surfaces;
    std::vector<Pixels> textures;
    // After a failure, its cause. For AETHER_STATUS_BLOCKED, what to cut.
    std::string refusal;

    // A model that is rated too low is refused before its textures are decoded.
    static Result<Drawable> load(Bytes file, const AetherLoadOptions &options, uint32_t minimum_rating, uint32_t max_side) {
        Drawable own;
        auto model = Model::load(file, options);
        if (!model) return refused(model.code, error_message());
        own.model = std::move(*model);
        own.info = *own.model.info();
        if (own.info.rating < minimum_rating)
            return refused(AETHER_STATUS_BLOCKED, *advise(*own.model.stats(), minimum_rating));
        const Model simplified = *own.model.simplified_view();
        for (size_t view = 0; view < 4; view++) own.views_[view] = *aether::sections(view < 2 ? own.model : simplified, view % 2 == 1);
        own.simplified_count_ = simplified.info()->vertex_count;
        own.decode_surfaces(max_side);
        return {std::move(own)};
    }

    uint32_t vertex_count(uint32_t tier) const { return tier == AETHER_TIER_FULL_MESH ? info.vertex_count : simplified_count_; }

    const std::vector<Section> &sections(uint32_t tier, bool is_first_person) const {
        return views_[(tier == AETHER_TIER_FULL_MESH ? 0 : 2) + is_first_person];
    }

  private:
    std::vector<Section> views_[4];
    uint32_t simplified_count_ = 0;

    static Result<Drawable> refused(AetherStatus code, std::string cause) {
        Result<Drawable> result;
        result.code = code;
        result->refusal = std::move(cause);
        return result;
    }

    // A rating counts an image once, however many materials use it, so it is decoded once.
    // A material that nothing draws gets no texture.
    void decode_surfaces(uint32_t max_side) {
        std::vector<bool> is_drawn(info.material_count);
        for (const AetherSubmesh &submesh : *model.submeshes())
            if (submesh.material < is_drawn.size()) is_drawn[submesh.material] = true;
        const auto samplers = *model.textures();
        std::vector<uint32_t> places(info.image_count, AETHER_NONE);
        std::vector<bool> was_tried(info.image_count);
        for (const AetherMaterial &material : *model.materials()) {
            Surface surface{material, AETHER_NONE};
            for (const AetherTextureBinding &binding : *model.texture_bindings(uint32_t(surfaces.size()))) {
                const AetherTexture &own = samplers[binding.texture];
                if (!is_drawn[surfaces.size()] || binding.slot != AETHER_SLOT_BASE_COLOR || own.image >= places.size()) continue;
                if (!was_tried[own.image]) {
                    was_tried[own.image] = true;
                    if (auto rgba = model.decode_image(own.image, max_side)) {
                        places[own.image] = uint32_t(textures.size());
                        textures.push_back({own, (std::min)(own.width, max_side), (std::min)(own.height, max_side), std::move(*rgba)});
                    }
                }
                surface.texture = places[own.image];
            }
            surfaces.push_back(surface);
        }
    }
};

} // namespace aether
