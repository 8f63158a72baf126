// Lets the library pose a skeletal mesh that the engine owns and skins. Rig describes that mesh's bones and morphs, and
// makes a model with no vertices from them. RigPose reads the results back.
#pragma once

#include "assets.hpp"
#include "snapshot.hpp"

namespace aether {

// An engine's skeleton and morph names. Bones and morphs keep their indices in the model.
struct Rig {
    std::vector<AetherRigBone> bones;
    // One name for each bone. The library finds the humanoid's bones by these names.
    std::vector<std::string> bone_names;
    // Expressions, visemes and blinks drive morphs by these names.
    std::vector<std::string> morph_names;

    // The mesh's transform relative to the avatar's root. It becomes the model's last bone, the parent of every root
    // bone.
    AetherTransform placement{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};

    Result<Model> create_model(const AetherLoadOptions &options) const {
        std::vector<const char *> names;
        for (const auto &name : bone_names) names.push_back(name.c_str());
        names.resize(bones.size() + 1, "");
        const uint32_t placement_bone = uint32_t(bones.size());
        std::vector<AetherRigBone> model_bones = bones;
        for (AetherRigBone &bone : model_bones)
            if (bone.parent == AETHER_NONE) bone.parent = placement_bone;
        model_bones.push_back({AETHER_NONE, placement});
        std::vector<AetherMorphArrays> morphs;
        for (const auto &name : morph_names) morphs.push_back({name.c_str(), nullptr, 0});

        auto mesh = defaults<AetherMeshArrays>();
        mesh.morphs = morphs.data();
        mesh.morph_count = uint32_t(morphs.size());
        auto arrays = defaults<AetherModelArrays>();
        arrays.bones = model_bones.data();
        arrays.bone_names = names.data();
        arrays.bone_count = uint32_t(model_bones.size());
        arrays.meshes = &mesh;
        arrays.mesh_count = 1;
        arrays.mesh_stride = sizeof mesh;
        return Model::create(arrays, options);
    }
};

// One update's pose of a Rig. Keep one from frame to frame, so that its memory is reused.
struct RigPose {
    // A transform for each of the rig's bones, relative to the avatar's root.
    std::vector<AetherTransform> bones;
    // The rest transform of the model's last bone, which is `Rig::placement`.
    AetherTransform placement{};
    std::vector<float> morph_weights;

    // Reads an avatar's pose. `bones` is left empty if the snapshot has no pose of that avatar.
    void read(const Snapshot &snapshot, AetherAvatar avatar, const Model &model) {
        const AetherModelInfo info = *model.info();
        rest_.resize(info.bone_count);
        bones.resize(info.bone_count);
        morph_weights.resize(info.morph_count);
        const auto count = snapshot.bones(avatar, AETHER_RELATIVE_TO_ROOT, bones);
        const bool has_bones = !bones.empty() && count && *count == bones.size();
        const bool is_posed = has_bones && snapshot.morph_weights(avatar, morph_weights) &&
                              detail::fill_span(Span<AetherRigBone>(rest_), aether_model_get_bones, AetherModel(model));
        if (!is_posed) {
            bones.clear();
            return;
        }
        // The last bone is the placement, which the engine's skeleton does not have.
        placement = rest_.back().rest;
        bones.pop_back();
    }

  private:
    std::vector<AetherRigBone> rest_;
};

} // namespace aether
