// The objects that belong to no world: models, animation graphs and voices.
#pragma once

#include "core.hpp"

namespace aether {

// Returns the source of MToon, PBR and unlit shading in an `AETHER_SHADER_` language, for a host's shader to include.
inline auto shading_source(uint32_t language) { return detail::get_text(aether_shading_get_source, language); }

// A loaded avatar, VRMA or BVH file. It never changes, and any threads and worlds may share it.
class Model : public Owner<AetherModel> {
  public:
    using Owner::Owner;
    using Options = AetherLoadOptions;

    static Result<Model> load(Bytes file, const Options &options = defaults<Options>()) {
        return detail::create_owner<Model>(aether_model_load, file.data(), file.size(), &options);
    }
    static Result<Model> create(const AetherModelArrays &arrays, const Options &options = defaults<Options>()) {
        return detail::create_owner<Model>(aether_model_create, &arrays, &options);
    }
    // Returns the names of the files that a .gltf refers to. The names are untrusted, and may point anywhere.
    static Result<std::vector<std::string>> list_external(Bytes file, const Options &options = defaults<Options>()) {
        // Each name ends with a NUL, and an empty name ends the list.
        const auto list = detail::get_bytes<std::string>(aether_file_list_external, file.data(), file.size(), &options);
        std::vector<std::string> names;
        for (const char *name = list->c_str(); *name; name += std::strlen(name) + 1) names.emplace_back(name);
        return {std::move(names), list.code};
    }
    Result<Model> simplified_view() const {
        return detail::create_owner<Model>(aether_model_create_simplified_view, handle_);
    }
    Result<Model> with_simplified(AetherModel simplified) const {
        return detail::create_owner<Model>(aether_model_create_with_simplified, handle_, simplified);
    }
    // Returns an optimised copy of the model. `progress` is called with the fraction that is done, from 0 to 1. It
    // returns false to cancel, and must not throw.
    template <class Progress>
    Result<Model> optimize(const AetherOptimizeOptions &options, AetherOptimizeReport &report,
                           Progress progress) const {
        const auto on_progress = [](void *user, float fraction) noexcept -> uint32_t {
            return (*static_cast<Progress *>(user))(fraction) ? 1 : 0;
        };
        AetherModel optimized{};
        const AetherStatus code =
            aether_model_optimize(handle_, &options, on_progress, &progress, &optimized, &report, sizeof report);
        return {Model(optimized), code};
    }
    Result<Model> optimize(const AetherOptimizeOptions &options, AetherOptimizeReport &report) const {
        return optimize(options, report, [](float) { return true; });
    }
    auto save() const { return detail::get_bytes(aether_model_save, handle_); }
    auto bake_atlas() const { return detail::get_bytes(aether_model_bake_atlas, handle_); }

    auto info() const { return detail::get_struct<AetherModelInfo>(aether_model_get_info, handle_); }
    auto meta() const { return detail::get_struct<AetherMeta>(aether_model_get_meta, handle_); }
    auto stats() const { return detail::get_struct<AetherStats>(aether_model_get_stats, handle_); }
    auto text(uint32_t kind, uint32_t index = 0) const {
        return detail::get_text(aether_model_get_text, handle_, kind, index);
    }
    auto find_human_bone(uint32_t bone) const {
        return detail::get_value<uint32_t>(aether_model_find_human_bone, handle_, bone);
    }
    auto find(uint32_t kind, const char *name) const {
        return detail::get_array<uint32_t>(aether_model_find, handle_, kind, name);
    }
    auto find_expression(const char *name) const {
        return detail::get_value<uint32_t>(aether_model_find_expression, handle_, name);
    }

    auto bones() const { return detail::get_array<AetherRigBone>(aether_model_get_bones, handle_); }
    auto joints() const { return detail::get_array<AetherJoint>(aether_model_get_joints, handle_); }
    auto clips() const { return detail::get_array<AetherClip>(aether_model_get_clips, handle_); }
    auto meshes() const { return detail::get_array<AetherMesh>(aether_model_get_meshes, handle_); }
    auto submeshes() const { return detail::get_array<AetherSubmesh>(aether_model_get_submeshes, handle_); }
    auto first_person_cap(uint32_t submesh) const {
        return detail::get_array<uint32_t>(aether_model_get_first_person_cap, handle_, submesh);
    }
    auto indices() const { return detail::get_array<uint32_t>(aether_model_get_indices, handle_); }
    // Returns one `AETHER_ATTRIBUTE_` of every vertex. `T` is the attribute's type, such as Vector3.
    template <class T> auto attribute(uint32_t attribute) const {
        return detail::get_array<T>(aether_model_get_attribute, handle_, attribute);
    }
    auto morphs() const { return detail::get_array<AetherMorph>(aether_model_get_morphs, handle_); }
    auto morph_deltas(uint32_t morph) const {
        return detail::get_array<AetherVertexDelta>(aether_model_get_morph_deltas, handle_, morph);
    }
    auto materials() const { return detail::get_array<AetherMaterial>(aether_model_get_materials, handle_); }
    auto texture_bindings(uint32_t material) const {
        return detail::get_array<AetherTextureBinding>(aether_model_get_texture_bindings, handle_, material);
    }
    auto textures() const { return detail::get_array<AetherTexture>(aether_model_get_textures, handle_); }
    auto image(uint32_t image) const { return detail::get_bytes(aether_model_get_image, handle_, image); }
    auto decode_image(uint32_t image, uint32_t max_side) const {
        return detail::get_bytes(aether_model_decode_image, handle_, image, max_side);
    }

    auto draws() const { return detail::get_array<AetherDrawCall>(aether_model_get_draws, handle_); }
    auto material_constants() const { return detail::get_bytes(aether_model_get_material_constants, handle_); }
    auto texture_uploads(uint32_t max_side) const {
        return detail::get_array<AetherTextureUpload>(aether_model_get_texture_uploads, handle_, max_side);
    }
    // Decodes every mip of one of `texture_uploads` to RGBA. `texels` must hold that upload's `byte_count`.
    auto decode_texture(uint32_t upload, uint32_t max_side, Span<uint8_t> texels) const {
        return detail::get_struct<AetherTextureReport>(aether_model_decode_texture, handle_, upload, max_side,
                                                       texels.data(), texels.size());
    }
    // Copies one of `texture_uploads` in a compressed format to `blocks`. Without `blocks`, it only describes the
    // texture.
    auto compressed_texture(uint32_t upload, uint32_t format, uint32_t max_side, Span<uint8_t> blocks = {}) const {
        return detail::get_struct<AetherCompressedTexture>(aether_model_get_compressed_texture, handle_, upload, format,
                                                           max_side, blocks.data(), blocks.size());
    }

    auto gpu_mesh(uint32_t tier) const { return detail::get_bytes(aether_model_get_gpu_mesh, handle_, tier); }
    auto gpu_layout(uint32_t tier, uint32_t format) const {
        return detail::get_struct<AetherGpuLayout>(aether_model_get_gpu_layout, handle_, tier, format);
    }
};

// An animation graph. It never changes, and any avatars may share it.
class Graph : public Owner<AetherGraph> {
  public:
    using Owner::Owner;

    // Builds a graph from its JSON and the clips that it names. Empty JSON gives the built-in walking graph.
    static Result<Graph> create(const std::string &json = {}, Span<const AetherNamedClip> clips = {}) {
        const char *text = json.empty() ? nullptr : json.data();
        return detail::create_owner<Graph>(aether_graph_create, text, json.size(), clips.data(), clips.size());
    }
    auto find_parameter(const char *name) const {
        return detail::get_value<uint32_t>(aether_graph_find_parameter, handle_, name);
    }
    auto find_event(const char *name) const {
        return detail::get_value<uint32_t>(aether_graph_find_event, handle_, name);
    }
};

// One speaker's audio, which drives lip sync. Pushing never blocks or allocates, so do it on the audio thread.
class Voice : public Owner<AetherVoice> {
  public:
    using Owner::Owner;

    static Result<Voice> create(uint32_t sample_rate, uint32_t channels) {
        return detail::create_owner<Voice>(aether_voice_create, sample_rate, channels);
    }
    Status push(Span<const float> samples) { return aether_voice_push(handle_, samples.data(), samples.size()); }
    Status push(Span<const int16_t> samples) { return aether_voice_push_i16(handle_, samples.data(), samples.size()); }
    auto activity() const { return detail::get_struct<AetherVoiceActivity>(aether_voice_get_activity, handle_); }
    Status set_gain(float gain) { return aether_voice_set_gain(handle_, gain); }
};

} // namespace aether
