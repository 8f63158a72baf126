// A model as the arrays of a skeletal mesh, for an engine that skins on the GPU with a limit on a draw call's bones.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_set>

#include "assets.hpp"

namespace aether {

// A bone of the flat skeleton. The first is the root, and each other is a child of it that stands for one joint of the palette.
struct SkeletalBone {
    // No two differ by case alone.
    std::string name;
    // The model's bone, whose transform relative to the avatar's root is this one's pose. AETHER_NONE for the root.
    uint32_t source;
    AetherMatrix inverse_bind;
};

struct SkeletalVertex {
    Vector3 position, normal, tangent, bitangent;
    std::array<float, 2> uvs[2];
    // Linear.
    std::array<uint8_t, 4> color;
    // Indices into its section's bone map.
    std::array<uint16_t, 4> bones;
    // Largest first. They sum to 65,535.
    std::array<uint16_t, 4> weights;
};

// Who sees a section, if its avatar is in first person. Shadows and mirrors count as others.
enum class Audience : uint8_t { All, Others, Wearer };

// One draw call, with vertices of its own. An outline's triangles are reversed, so that it culls back faces like the rest.
struct SkeletalSection {
    AetherDrawCall draw;
    Audience audience;
    uint32_t first_vertex, vertex_count, first_index, triangle_count;
    // The skeleton's bones that it uses.
    std::vector<uint16_t> bone_map;
};

struct SkeletalMorph {
    // In rising order of vertex.
    std::vector<AetherVertexDelta> deltas;
    // The sections that have those vertices.
    std::vector<uint32_t> sections;
};

// One mesh tier.
struct SkeletalLod {
    std::vector<SkeletalVertex> vertices;
    // For each of those, the tier's vertex that it is a copy of.
    std::vector<uint32_t> sources;
    std::vector<uint32_t> indices;
    std::vector<SkeletalSection> sections;
    // By the model's morph.
    std::vector<SkeletalMorph> morphs;
};

namespace detail {

// Turns a stranger's names into short ones with no punctuation, which differ without regard to case.
class NameTable {
  public:
    std::string add(const std::string &wanted) {
        std::string name;
        for (const char letter : wanted) {
            const bool continues_character = (uint8_t(letter) & 0xc0) == 0x80;
            if (name.size() >= MAX_BYTES && !continues_character) break;
            const bool is_word = (lower(letter) >= 'a' && lower(letter) <= 'z') || (letter >= '0' && letter <= '9');
            name += is_word || uint8_t(letter) >= 0x80 ? letter : '_';
        }
        // Unreal reads the noncharacters U+FFFE and U+FFFF both as a question mark.
        for (const char *noncharacter : {"\xef\xbf\xbe", "\xef\xbf\xbf"}) {
            while (name.find(noncharacter) != std::string::npos) name.replace(name.find(noncharacter), 3, "_");
        }
        // The suffix differs from name to name, so many equal names take one try each.
        while (!take(name)) name += "_" + std::to_string(taken_.size());
        return name;
    }

  private:
    static constexpr size_t MAX_BYTES = 64;
    // Unreal reads both as no name.
    std::unordered_set<std::string> taken_{"", "none"};

    static char lower(char letter) { return letter >= 'A' && letter <= 'Z' ? char(letter - 'A' + 'a') : letter; }

    bool take(std::string name) {
        std::transform(name.begin(), name.end(), name.begin(), lower);
        return taken_.insert(std::move(name)).second;
    }
};

// Splits one tier's draws into sections, by first fit: each section takes the remaining triangles whose bones it has room for.
class SectionBuilder {
  public:
    // Sections copy vertices, so a file that is made for it could multiply both past what its rating allows.
    static constexpr size_t MAX_SECTIONS = 512, MAX_DELTAS = 8'000'000;

    SectionBuilder(const Model &model, uint32_t max_bones)
        : model_(model), max_bones_(max_bones), positions_(*model.attribute<Vector3>(AETHER_ATTRIBUTE_POSITION)),
          normals_(*model.attribute<Vector3>(AETHER_ATTRIBUTE_NORMAL)), tangents_(*model.attribute<Float4>(AETHER_ATTRIBUTE_TANGENT)),
          weights_(*model.attribute<Float4>(AETHER_ATTRIBUTE_WEIGHTS)), colors_(*model.attribute<Float4>(AETHER_ATTRIBUTE_COLOR)),
          uvs_(*model.attribute<Float2>(AETHER_ATTRIBUTE_UV)), second_uvs_(*model.attribute<Float2>(AETHER_ATTRIBUTE_SECOND_UV)),
          joints_(*model.attribute<std::array<uint16_t, 4>>(AETHER_ATTRIBUTE_JOINTS)), copy_of_vertex_(positions_.size(), AETHER_NONE),
          slot_of_joint_(model.info()->joint_count, AETHER_NONE) {}

    // False past a limit.
    bool build(SkeletalLod &lod) {
        const auto indices = *model_.indices();
        const auto submeshes = *model_.submeshes();
        for (const AetherDrawCall &draw : *model_.draws()) {
            const AetherSubmesh &submesh = submeshes[draw.submesh];
            const uint32_t *first = indices.data() + submesh.first_index;
            const uint32_t shared = (std::min)(submesh.first_person_count, submesh.third_person_count);
            std::vector<uint32_t> wearers = *model_.first_person_cap(draw.submesh);
            wearers.insert(wearers.begin(), first + shared, first + submesh.first_person_count);
            const bool fits = add_sections(lod, draw, Audience::All, {first, first + shared}) &&
                              add_sections(lod, draw, Audience::Others, {first + shared, first + submesh.third_person_count}) &&
                              add_sections(lod, draw, Audience::Wearer, std::move(wearers));
            if (!fits) return false;
        }
        return add_morphs(lod);
    }

  private:
    using Float2 = std::array<float, 2>;
    using Float4 = std::array<float, 4>;
    static constexpr uint16_t WHOLE_WEIGHT = 65535;

    const Model &model_;
    const uint32_t max_bones_;
    const std::vector<Vector3> positions_, normals_;
    const std::vector<Float4> tangents_, weights_, colors_;
    const std::vector<Float2> uvs_, second_uvs_;
    const std::vector<std::array<uint16_t, 4>> joints_;
    // In the section that is being filled, or AETHER_NONE.
    std::vector<uint32_t> copy_of_vertex_, slot_of_joint_;

    bool add_sections(SkeletalLod &lod, const AetherDrawCall &draw, Audience audience, std::vector<uint32_t> corners) {
        // Blended triangles must be drawn in their order.
        const bool keeps_order = (draw.permutation & AETHER_DRAW_BLEND) != 0;
        while (!corners.empty()) {
            if (lod.sections.size() == MAX_SECTIONS) return false;
            SkeletalSection section{draw, audience, uint32_t(lod.vertices.size()), 0, uint32_t(lod.indices.size()), 0, {}};
            std::vector<uint32_t> remaining;
            for (const uint32_t *triangle = corners.data(); triangle != corners.data() + corners.size(); triangle += 3) {
                if ((remaining.empty() || !keeps_order) && try_add_bones(section, triangle)) add_triangle(lod, section, triangle);
                else remaining.insert(remaining.end(), triangle, triangle + 3);
            }
            section.vertex_count = uint32_t(lod.vertices.size()) - section.first_vertex;
            for (size_t copy = section.first_vertex; copy < lod.sources.size(); copy++) copy_of_vertex_[lod.sources[copy]] = AETHER_NONE;
            forget_slots(section.bone_map, 0);
            lod.sections.push_back(std::move(section));
            corners = std::move(remaining);
        }
        return true;
    }

    bool try_add_bones(SkeletalSection &section, const uint32_t *triangle) {
        const size_t count_before = section.bone_map.size();
        for (const uint32_t vertex : Span<const uint32_t>(triangle, 3)) {
            for (size_t influence = 0; influence < 4 && weights_[vertex][influence] > 0; influence++) {
                const uint16_t joint = joints_[vertex][influence];
                if (slot_of_joint_[joint] != AETHER_NONE) continue;
                slot_of_joint_[joint] = uint32_t(section.bone_map.size());
                section.bone_map.push_back(uint16_t(joint + 1));
            }
        }
        if (section.bone_map.size() <= max_bones_) return true;
        forget_slots(section.bone_map, count_before);
        section.bone_map.resize(count_before);
        return false;
    }

    void forget_slots(const std::vector<uint16_t> &bone_map, size_t first) {
        for (size_t slot = first; slot < bone_map.size(); slot++) slot_of_joint_[bone_map[slot] - 1u] = AETHER_NONE;
    }

    void add_triangle(SkeletalLod &lod, SkeletalSection &section, const uint32_t *triangle) {
        for (const uint32_t vertex : Span<const uint32_t>(triangle, 3)) {
            if (copy_of_vertex_[vertex] == AETHER_NONE) {
                copy_of_vertex_[vertex] = uint32_t(lod.vertices.size());
                lod.vertices.push_back(pack(vertex));
                lod.sources.push_back(vertex);
            }
            lod.indices.push_back(copy_of_vertex_[vertex]);
        }
        if (section.draw.permutation & AETHER_DRAW_CULL_FRONT) std::reverse(lod.indices.end() - 2, lod.indices.end());
        section.triangle_count++;
    }

    SkeletalVertex pack(uint32_t vertex) const {
        SkeletalVertex packed{};
        const Vector3 normal = normals_[vertex];
        const auto [x, y, z, sign] = tangents_[vertex];
        packed.position = positions_[vertex];
        packed.normal = normal;
        packed.tangent = {x, y, z};
        packed.bitangent = {sign * (normal.y * z - normal.z * y), sign * (normal.z * x - normal.x * z), sign * (normal.x * y - normal.y * x)};
        packed.uvs[0] = uvs_[vertex];
        packed.uvs[1] = second_uvs_.empty() ? uvs_[vertex] : second_uvs_[vertex];
        for (size_t channel = 0; channel < 4; channel++)
            packed.color[channel] = colors_.empty() ? uint8_t(255) : to_unorm8(colors_[vertex][channel]);

        // The largest weight takes up the others' rounding.
        packed.bones[0] = uint16_t(slot_of_joint_[joints_[vertex][0]]);
        packed.weights[0] = WHOLE_WEIGHT;
        for (size_t influence = 1; influence < 4 && weights_[vertex][influence] > 0; influence++) {
            packed.bones[influence] = uint16_t(slot_of_joint_[joints_[vertex][influence]]);
            packed.weights[influence] = uint16_t(std::lround(weights_[vertex][influence] * WHOLE_WEIGHT));
            packed.weights[0] = uint16_t(packed.weights[0] - packed.weights[influence]);
        }
        return packed;
    }

    bool add_morphs(SkeletalLod &lod) const {
        // Each vertex's copies, as a linked list.
        std::vector<uint32_t> last_copy(positions_.size(), AETHER_NONE), previous_copy, section_of_copy;
        for (uint32_t copy = 0; copy < lod.sources.size(); copy++) previous_copy.push_back(std::exchange(last_copy[lod.sources[copy]], copy));
        for (uint32_t section = 0; section < lod.sections.size(); section++)
            section_of_copy.insert(section_of_copy.end(), lod.sections[section].vertex_count, section);

        size_t delta_count = 0;
        lod.morphs.resize(model_.info()->morph_count);
        for (uint32_t index = 0; index < lod.morphs.size(); index++) {
            SkeletalMorph &morph = lod.morphs[index];
            for (AetherVertexDelta delta : *model_.morph_deltas(index)) {
                for (delta.vertex = last_copy[delta.vertex]; delta.vertex != AETHER_NONE; delta.vertex = previous_copy[delta.vertex]) {
                    if (++delta_count > MAX_DELTAS) return false;
                    morph.deltas.push_back(delta);
                }
            }
            std::sort(morph.deltas.begin(), morph.deltas.end(), [](const auto &a, const auto &b) { return a.vertex < b.vertex; });
            for (const AetherVertexDelta &delta : morph.deltas) {
                const uint32_t section = section_of_copy[delta.vertex];
                if (morph.sections.empty() || morph.sections.back() != section) morph.sections.push_back(section);
            }
        }
        return true;
    }
};

} // namespace detail

struct SkeletalMesh {
    std::vector<SkeletalBone> bones;
    // By the model's morph. No two differ by case alone.
    std::vector<std::string> morph_names;
    // The full mesh and the simplified one. The list ends before a tier that has no triangles.
    std::vector<SkeletalLod> lods;

    // Any thread can do it. `max_section_bones` must be at least 12, which a triangle may need.
    // It is AETHER_STATUS_LIMIT_EXCEEDED past 65,534 joints, or 512 sections or 8,000,000 morph deltas in a tier.
    static Result<SkeletalMesh> prepare(const Model &model, uint32_t max_section_bones) {
        const auto joints = model.joints();
        const auto simplified = model.simplified_view();
        if (!joints || !simplified) return {{}, joints ? simplified.code : joints.code};
        if (joints->size() >= UINT16_MAX) return {{}, AETHER_STATUS_LIMIT_EXCEEDED};

        SkeletalMesh mesh;
        detail::NameTable bone_names, unique_morph_names;
        mesh.bones.push_back({bone_names.add("AetherRoot"), AETHER_NONE, {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}}});
        for (const AetherJoint &joint : *joints)
            mesh.bones.push_back({bone_names.add(*model.text(AETHER_TEXT_BONE_NAME, joint.bone)), joint.bone, joint.inverse_bind});
        for (uint32_t morph = 0, count = model.info()->morph_count; morph < count; morph++)
            mesh.morph_names.push_back(unique_morph_names.add(*model.text(AETHER_TEXT_MORPH_NAME, morph)));

        for (const Model *tier : {&model, &*simplified}) {
            SkeletalLod lod;
            if (!detail::SectionBuilder(*tier, max_section_bones).build(lod)) return {{}, AETHER_STATUS_LIMIT_EXCEEDED};
            if (lod.sections.empty()) break;
            mesh.lods.push_back(std::move(lod));
        }
        return {std::move(mesh)};
    }
};

} // namespace aether
