// One update's results, which any thread may read. A method that fills a span returns the number of items. Pass an
// empty span to ask for that number alone.
#pragma once

#include "core.hpp"

namespace aether {

class Snapshot : public Owner<AetherSnapshot> {
  public:
    using Owner::Owner;

    Status states(Span<const AetherAvatar> avatars, Span<AetherAvatarState> out,
                  Span<AetherStatus> statuses = {}) const {
        const size_t count = detail::common_count(avatars.size(), out.size(), statuses);
        return aether_snapshot_get_states(handle_, avatars.data(), count, out.data(), sizeof out[0], statuses.data());
    }
    Result<AetherAvatarState> state(AetherAvatar avatar) const {
        Result<AetherAvatarState> result;
        result.code = states({&avatar, 1}, {&result.value, 1}).code;
        return result;
    }
    auto bones(AetherAvatar avatar, uint32_t relative_to, Span<AetherTransform> out) const {
        return detail::fill_span(out, aether_snapshot_get_bones, handle_, avatar, relative_to);
    }
    auto palette(AetherAvatar avatar, Span<AetherMatrix> out) const {
        return detail::fill_span(out, aether_snapshot_get_palette, handle_, avatar);
    }
    auto first_person_palette(AetherAvatar avatar, Span<AetherMatrix> out) const {
        return detail::fill_span(out, aether_snapshot_get_first_person_palette, handle_, avatar);
    }
    auto morph_weights(AetherAvatar avatar, Span<float> out) const {
        return detail::fill_span(out, aether_snapshot_get_morph_weights, handle_, avatar);
    }
    auto expression_weights(AetherAvatar avatar, Span<float> out) const {
        return detail::fill_span(out, aether_snapshot_get_expression_weights, handle_, avatar);
    }
    auto material_values(AetherAvatar avatar, Span<AetherMaterialValue> out) const {
        return detail::fill_span(out, aether_snapshot_get_material_values, handle_, avatar);
    }
    auto material_constants(AetherAvatar avatar, Span<uint8_t> out) const {
        return detail::get_value<size_t>(aether_snapshot_get_material_constants, handle_, avatar, out.data(),
                                         out.size());
    }
    auto shown_meshes(AetherAvatar avatar, Span<uint8_t> out) const {
        return detail::fill_span(out, aether_snapshot_get_shown_meshes, handle_, avatar);
    }
    auto visemes(AetherAvatar avatar) const {
        return detail::get_value<AetherVisemes>(aether_snapshot_get_visemes, handle_, avatar);
    }
    auto humanoid_pose(AetherAvatar avatar, uint32_t relative_to) const {
        return detail::get_struct<AetherHumanoidPose>(aether_snapshot_get_humanoid_pose, handle_, avatar, relative_to);
    }
    auto socket(AetherAvatar avatar, uint32_t socket_kind) const {
        return detail::get_value<AetherTransform>(aether_snapshot_get_socket, handle_, avatar, socket_kind);
    }
    auto volumes(AetherAvatar avatar, uint32_t kind, Span<AetherVolume> out) const {
        return detail::fill_span(out, aether_snapshot_get_volumes, handle_, avatar, kind);
    }
    auto cast_ray(const AetherRay &ray) const {
        return detail::get_struct<AetherRayHit>(aether_snapshot_cast_ray, handle_, &ray);
    }
    auto billboards(Vector3 camera, Span<AetherBillboard> out) const {
        return detail::fill_span(out, aether_snapshot_get_billboards, handle_, &camera.x);
    }
    auto dots(Span<AetherDot> out) const { return detail::fill_span(out, aether_snapshot_get_dots, handle_); }

    // The crowd_ methods write many avatars' results end to end in `out`. `starts` must be one longer than `avatars`:
    // avatar i gets the items from `starts[i]` up to `starts[i + 1]`, so the last entry is the total.
    Status crowd_palettes(Span<const AetherAvatar> avatars, Span<AetherMatrix> out, Span<size_t> starts,
                          Span<AetherStatus> statuses = {}) const {
        return aether_snapshot_get_crowd_palettes(handle_, avatars.data(), crowd_size(avatars, starts, statuses),
                                                  out.data(), out.size(), starts.data(), statuses.data());
    }
    Status crowd_morph_weights(Span<const AetherAvatar> avatars, Span<float> out, Span<size_t> starts,
                               Span<AetherStatus> statuses = {}) const {
        return aether_snapshot_get_crowd_morph_weights(handle_, avatars.data(), crowd_size(avatars, starts, statuses),
                                                       out.data(), out.size(), starts.data(), statuses.data());
    }
    Status crowd_bones(Span<const AetherAvatar> avatars, uint32_t relative_to, Span<AetherTransform> out,
                       Span<size_t> starts, Span<AetherStatus> statuses = {}) const {
        return aether_snapshot_get_crowd_bones(handle_, avatars.data(), crowd_size(avatars, starts, statuses),
                                               relative_to, out.data(), out.size(), starts.data(), statuses.data());
    }

    // Skins an avatar's mesh on this thread. Both overloads return the size of the vertices in bytes.
    auto skin(AetherAvatar avatar, uint32_t tier, const AetherVertexLayout *layout, Span<uint8_t> out) const {
        return detail::get_value<size_t>(aether_snapshot_skin, handle_, avatar, tier, layout, out.data(), out.size());
    }
    auto skin(AetherAvatar avatar, uint32_t tier, Span<AetherSkinnedVertex> out) const {
        return skin(avatar, tier, nullptr, as_bytes(out));
    }

  private:
    static size_t crowd_size(Span<const AetherAvatar> avatars, Span<size_t> starts, Span<AetherStatus> statuses) {
        return detail::common_count(avatars.size(), starts.size() - 1, statuses);
    }
};

} // namespace aether
