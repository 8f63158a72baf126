// One update's results. A call that fills a span gives the count, and with an empty span, only that.
#pragma once

#include "core.hpp"

namespace aether {

class Snapshot : public Owner<AetherSnapshot> {
  public:
    using Owner::Owner;

    Status states(Span<const AetherAvatar> avatars, Span<AetherAvatarState> out, Span<AetherStatus> statuses = {}) const {
        const size_t count = detail::matched(avatars.size(), out.size(), statuses);
        return aether_snapshot_get_states(handle_, avatars.data(), count, out.data(), sizeof out[0], statuses.data());
    }
    Result<AetherAvatarState> state(AetherAvatar avatar) const {
        Result<AetherAvatarState> result;
        result.code = states({&avatar, 1}, {&result.value, 1}).code;
        return result;
    }
    auto bones(AetherAvatar avatar, uint32_t relative_to, Span<AetherTransform> out) const {
        return detail::into(out, aether_snapshot_get_bones, handle_, avatar, relative_to);
    }
    auto palette(AetherAvatar avatar, Span<AetherMatrix> out) const {
        return detail::into(out, aether_snapshot_get_palette, handle_, avatar);
    }
    auto first_person_palette(AetherAvatar avatar, Span<AetherMatrix> out) const {
        return detail::into(out, aether_snapshot_get_first_person_palette, handle_, avatar);
    }
    auto morph_weights(AetherAvatar avatar, Span<float> out) const {
        return detail::into(out, aether_snapshot_get_morph_weights, handle_, avatar);
    }
    auto expression_weights(AetherAvatar avatar, Span<float> out) const {
        return detail::into(out, aether_snapshot_get_expression_weights, handle_, avatar);
    }
    auto material_values(AetherAvatar avatar, Span<AetherMaterialValue> out) const {
        return detail::into(out, aether_snapshot_get_material_values, handle_, avatar);
    }
    auto material_constants(AetherAvatar avatar, Span<uint8_t> out) const {
        return detail::value<size_t>(aether_snapshot_get_material_constants, handle_, avatar, out.data(), out.size());
    }
    auto shown_meshes(AetherAvatar avatar, Span<uint8_t> out) const {
        return detail::into(out, aether_snapshot_get_shown_meshes, handle_, avatar);
    }
    auto visemes(AetherAvatar avatar) const { return detail::value<AetherVisemes>(aether_snapshot_get_visemes, handle_, avatar); }
    auto humanoid_pose(AetherAvatar avatar, uint32_t relative_to) const {
        return detail::sized<AetherHumanoidPose>(aether_snapshot_get_humanoid_pose, handle_, avatar, relative_to);
    }
    auto socket(AetherAvatar avatar, uint32_t which) const {
        return detail::value<AetherTransform>(aether_snapshot_get_socket, handle_, avatar, which);
    }
    auto volumes(AetherAvatar avatar, uint32_t kind, Span<AetherVolume> out) const {
        return detail::into(out, aether_snapshot_get_volumes, handle_, avatar, kind);
    }
    auto cast_ray(const AetherRay &ray) const { return detail::sized<AetherRayHit>(aether_snapshot_cast_ray, handle_, &ray); }
    auto billboards(Vector3 camera, Span<AetherBillboard> out) const {
        return detail::into(out, aether_snapshot_get_billboards, handle_, &camera.x);
    }
    auto dots(Span<AetherDot> out) const { return detail::into(out, aether_snapshot_get_dots, handle_); }

    // Batches that put many avatars' results end to end. `starts` is one longer than `avatars`, and ends with the total.
    Status crowd_palettes(Span<const AetherAvatar> avatars, Span<AetherMatrix> out, Span<size_t> starts, Span<AetherStatus> statuses = {}) const {
        return aether_snapshot_get_crowd_palettes(handle_, avatars.data(), crowd_size(avatars, starts, statuses), out.data(), out.size(),
                                                  starts.data(), statuses.data());
    }
    Status crowd_morph_weights(Span<const AetherAvatar> avatars, Span<float> out, Span<size_t> starts, Span<AetherStatus> statuses = {}) const {
        return aether_snapshot_get_crowd_morph_weights(handle_, avatars.data(), crowd_size(avatars, starts, statuses), out.data(), out.size(),
                                                       starts.data(), statuses.data());
    }
    Status crowd_bones(Span<const AetherAvatar> avatars, uint32_t relative_to, Span<AetherTransform> out, Span<size_t> starts,
                       Span<AetherStatus> statuses = {}) const {
        return aether_snapshot_get_crowd_bones(handle_, avatars.data(), crowd_size(avatars, starts, statuses), relative_to, out.data(), out.size(),
                                               starts.data(), statuses.data());
    }

    // These give a size in bytes.
    auto skin(AetherAvatar avatar, uint32_t tier, const AetherVertexLayout *layout, Span<uint8_t> out) const {
        return detail::value<size_t>(aether_snapshot_skin, handle_, avatar, tier, layout, out.data(), out.size());
    }
    auto skin(AetherAvatar avatar, uint32_t tier, Span<AetherSkinnedVertex> out) const {
        return skin(avatar, tier, nullptr, as_bytes(out));
    }

  private:
    static size_t crowd_size(Span<const AetherAvatar> avatars, Span<size_t> starts, Span<AetherStatus> statuses) {
        return detail::matched(avatars.size(), starts.size() - 1, statuses);
    }
};

} // namespace aether
