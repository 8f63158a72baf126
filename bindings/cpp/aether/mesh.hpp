// A model as plain sections and decoded base colour textures, for an engine that builds meshes at run time from
// vertices that the library skins.
#pragma once

#include <algorithm>
#include <array>

#include "assets.hpp"
#include "stages.hpp"

namespace aether {

// One submesh, with a compact vertex list of only the vertices that it draws.
struct Section {
    // Indices into the model's meshes and materials. The material may be AETHER_NONE.
    uint32_t mesh, material;
    // For each of the section's vertices: its index among the model's vertices, and its UV.
    std::vector<uint32_t> vertices;
    std::vector<std::array<float, 2>> uvs;
    // Three for each triangle. They index `vertices`.
    std::vector<uint32_t> indices;
};

namespace detail {

// Fills a section from `model_indices`, which index the model's vertices. `section_index_of_vertex` is scratch space
// with an entry for each of the model's vertices. Every entry is AETHER_NONE before and after the call.
inline void fill_section(Section &section, const std::vector<uint32_t> &model_indices,
                         const std::vector<std::array<float, 2>> &model_uvs,
                         std::vector<uint32_t> &section_index_of_vertex) {
    for (uint32_t vertex : model_indices) {
        if (section_index_of_vertex[vertex] == AETHER_NONE) {
            section_index_of_vertex[vertex] = uint32_t(section.vertices.size());
            section.vertices.push_back(vertex);
            section.uvs.push_back(model_uvs[vertex]);
        }
        section.indices.push_back(section_index_of_vertex[vertex]);
    }
    for (uint32_t vertex : section.vertices) section_index_of_vertex[vertex] = AETHER_NONE;
}

} // namespace detail

// Returns a section for each submesh that has triangles to draw. The first-person view has no head, and has a cap that
// closes the neck.
inline Result<std::vector<Section>> sections(const Model &model, bool is_first_person) {
    const auto meshes = model.meshes();
    const auto submeshes = model.submeshes();
    const auto indices = model.indices();
    const auto uvs = model.attribute<std::array<float, 2>>(AETHER_ATTRIBUTE_UV);
    for (AetherStatus code : {meshes.code, submeshes.code, indices.code, uvs.code})
        if (code != AETHER_STATUS_OK) return {{}, code};

    Result<std::vector<Section>> result;
    std::vector<uint32_t> section_index_of_vertex(uvs->size(), AETHER_NONE);
    for (uint32_t mesh_index = 0; mesh_index < meshes->size(); mesh_index++) {
        const AetherMesh &mesh = (*meshes)[mesh_index];
        const uint32_t end_submesh = mesh.first_submesh + mesh.submesh_count;
        for (uint32_t submesh_index = mesh.first_submesh; submesh_index < end_submesh; submesh_index++) {
            const AetherSubmesh &submesh = (*submeshes)[submesh_index];
            const uint32_t *first_index = indices->data() + submesh.first_index;
            const uint32_t index_count = is_first_person ? submesh.first_person_count : submesh.third_person_count;
            std::vector<uint32_t> drawn_indices(first_index, first_index + index_count);
            if (is_first_person) {
                const auto cap = model.first_person_cap(submesh_index);
                if (cap.code != AETHER_STATUS_OK) return {{}, cap.code};
                drawn_indices.insert(drawn_indices.end(), cap->begin(), cap->end());
            }
            Section section{mesh_index, submesh.material, {}, {}, {}};
            detail::fill_section(section, drawn_indices, *uvs, section_index_of_vertex);
            if (index_count > 0) result->push_back(std::move(section));
        }
    }
    return result;
}

// A decoded texture: RGBA bytes, in rows from the top.
struct Pixels {
    AetherTexture texture{};
    uint32_t width = 0, height = 0;
    std::vector<uint8_t> rgba;
};

// A material with its decoded base colour texture.
struct Surface {
    AetherMaterial material;
    // The index of the base colour texture in `Drawable::textures`, or AETHER_NONE.
    uint32_t texture;
};

// A model with the sections and textures that a simple renderer needs. `load` is slow, and any thread may call it.
class Drawable {
  public:
    Model model;
    AetherModelInfo info{};
    // One for each of the model's materials.
    std::vector<Surface> surfaces;
    std::vector<Pixels> textures;
    // The error message of a failed `load`. For AETHER_STATUS_BLOCKED, it says what to cut to earn the rating.
    std::string refusal;

    // Loads a file, and shrinks its textures to `max_side` pixels. A model that is rated below `minimum_rating` fails
    // with AETHER_STATUS_BLOCKED before any texture is decoded.
    static Result<Drawable> load(Bytes file, const AetherLoadOptions &options, uint32_t minimum_rating,
                                 uint32_t max_side) {
        Drawable drawable;
        auto model = Model::load(file, options);
        if (!model) return failure(model.code, error_message());
        drawable.model = std::move(*model);
        drawable.info = *drawable.model.info();
        if (drawable.info.rating < minimum_rating)
            return failure(AETHER_STATUS_BLOCKED, *advise(*drawable.model.stats(), minimum_rating));
        const Model simplified = *drawable.model.simplified_view();
        drawable.full_mesh_ = read_tier(drawable.model);
        drawable.simplified_mesh_ = read_tier(simplified);
        drawable.simplified_vertex_count_ = simplified.info()->vertex_count;
        drawable.decode_surfaces(max_side);
        return {std::move(drawable)};
    }

    // For this and `sections`, any `AETHER_TIER_` but the full mesh means the simplified mesh.
    uint32_t vertex_count(uint32_t tier) const {
        return tier == AETHER_TIER_FULL_MESH ? info.vertex_count : simplified_vertex_count_;
    }

    const std::vector<Section> &sections(uint32_t tier, bool is_first_person) const {
        const TierSections &mesh = tier == AETHER_TIER_FULL_MESH ? full_mesh_ : simplified_mesh_;
        return is_first_person ? mesh.first_person : mesh.third_person;
    }

  private:
    struct TierSections {
        std::vector<Section> third_person, first_person;
    };

    TierSections full_mesh_, simplified_mesh_;
    uint32_t simplified_vertex_count_ = 0;

    static TierSections read_tier(const Model &tier) {
        return {*aether::sections(tier, false), *aether::sections(tier, true)};
    }

    static Result<Drawable> failure(AetherStatus code, std::string message) {
        Result<Drawable> result;
        result.code = code;
        result->refusal = std::move(message);
        return result;
    }

    // Fills `surfaces` and `textures`. The rating counts an image's memory once, so each image is decoded once, however
    // many materials use it. A material that nothing draws gets no texture.
    void decode_surfaces(uint32_t max_side) {
        std::vector<bool> is_material_drawn(info.material_count);
        for (const AetherSubmesh &submesh : *model.submeshes())
            if (submesh.material < is_material_drawn.size()) is_material_drawn[submesh.material] = true;
        const auto model_textures = *model.textures();
        std::vector<uint32_t> decoded_index_of_image(info.image_count, AETHER_NONE);
        std::vector<bool> was_image_tried(info.image_count);
        for (const AetherMaterial &material : *model.materials()) {
            const uint32_t material_index = uint32_t(surfaces.size());
            Surface surface{material, AETHER_NONE};
            for (const AetherTextureBinding &binding : *model.texture_bindings(material_index)) {
                if (!is_material_drawn[material_index] || binding.slot != AETHER_SLOT_BASE_COLOR) continue;
                const AetherTexture &texture = model_textures[binding.texture];
                if (texture.image >= info.image_count) continue;
                if (!was_image_tried[texture.image]) {
                    was_image_tried[texture.image] = true;
                    decoded_index_of_image[texture.image] = add_texture(texture, max_side);
                }
                surface.texture = decoded_index_of_image[texture.image];
            }
            surfaces.push_back(surface);
        }
    }

    // Decodes a texture's image into `textures`. Returns its index there, or AETHER_NONE if it cannot be decoded.
    uint32_t add_texture(const AetherTexture &texture, uint32_t max_side) {
        auto rgba = model.decode_image(texture.image, max_side);
        if (!rgba) return AETHER_NONE;
        const uint32_t width = (std::min)(texture.width, max_side);
        const uint32_t height = (std::min)(texture.height, max_side);
        textures.push_back({texture, width, height, std::move(*rgba)});
        return uint32_t(textures.size() - 1);
    }
};

} // namespace aether
