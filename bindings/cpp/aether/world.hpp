// Avatars that are updated together.
#pragma once

#include "avatar.hpp"
#include "snapshot.hpp"

namespace aether {

class World : public Owner<AetherWorld> {
  public:
    using Owner::Owner;

    static Result<World> create(const AetherWorldConfig &config = defaults<AetherWorldConfig>()) {
        return detail::owned<World>(aether_world_create, &config);
    }
    auto info() const { return detail::sized<AetherWorldInfo>(aether_world_get_info, handle_); }
    Status admit(AetherModel model) const { return aether_world_admit(handle_, model); }
    Status upload(AetherModel model) const { return aether_world_upload_model(handle_, model); }
    Result<Avatar> create_avatar(AetherModel model) { return detail::owned<Avatar>(aether_avatar_create, handle_, model); }

    Status set_cameras(Span<const Vector3> all) {
        return aether_world_set_cameras(handle_, reinterpret_cast<const float *>(all.data()), all.size());
    }
    Status set_wind(Vector3 wind) { return aether_world_set_wind(handle_, &wind.x); }
    Status set_vehicle(uint32_t vehicle, const AetherPose &pose) { return aether_world_set_vehicle(handle_, vehicle, &pose); }
    Status clear_vehicle(uint32_t vehicle) { return aether_world_set_vehicle(handle_, vehicle, nullptr); }
    Status set_colliders(Span<const AetherCapsule> all) { return aether_world_set_colliders(handle_, all.data(), all.size()); }
    Status shift_origin(Vector3 offset) { return aether_world_shift_origin(handle_, &offset.x); }
    Status set_job_dispatcher(AetherJobDispatcher dispatcher, void *user) {
        return aether_world_set_job_dispatcher(handle_, dispatcher, user);
    }
    static Status run_jobs(AetherJobs jobs) { return aether_jobs_run(jobs); }

    Status update(float dt) { return aether_world_update(handle_, dt); }
    Status solve(float dt) { return aether_world_solve(handle_, dt); }
    Status finish() { return aether_world_finish(handle_); }
    Result<Snapshot> snapshot() const { return detail::owned<Snapshot>(aether_snapshot_acquire, handle_); }

    Status set_profiling(bool on) { return aether_world_set_profiling(handle_, on); }
    auto profile(Span<AetherPassProfile> out) const { return detail::into(out, aether_world_get_profile, handle_); }

    auto poll_warning() { return detail::sized<AetherWarning>(aether_world_poll_warning, handle_); }
    auto poll_footstep() { return detail::sized<AetherFootstep>(aether_world_poll_footstep, handle_); }
    auto poll_animation_event() { return detail::sized<AetherAnimationEvent>(aether_world_poll_animation_event, handle_); }

    // Batches. Their spans are as long as each other, but `each`, for every item's status, may be left out.
    using Avatars = Span<const AetherAvatar>;
    using Statuses = Span<AetherStatus>;
    Status set_roots(Avatars avatars, Span<const AetherPose> roots, Statuses each = {}) {
        return batch(aether_world_set_roots, avatars, roots, each);
    }
    Status move_roots(Avatars avatars, Span<const AetherPose> roots, Statuses each = {}) {
        return batch(aether_world_move_roots, avatars, roots, each);
    }
    Status set_seen(Avatars avatars, Span<const uint8_t> seen, Statuses each = {}) {
        return batch(aether_world_set_seen, avatars, seen, each);
    }
    Status set_visemes(Avatars avatars, Span<const AetherVisemes> visemes, Statuses each = {}) {
        return batch(aether_world_set_visemes, avatars, visemes, each);
    }
    Status receive_packets(Avatars avatars, Span<const AetherPacket> packets, Statuses each = {}) {
        return batch(aether_world_receive_packets, avatars, packets, each);
    }
    Status set_tracking(Avatars avatars, Span<const AetherTrackingFrame> frames, Statuses each = {}) {
        const size_t count = detail::matched(avatars.size(), frames.size(), each);
        return aether_world_set_tracking(handle_, avatars.data(), frames.data(), count, sizeof frames[0], each.data());
    }
    Status skin(Span<const AetherCpuTarget> targets, const AetherVertexLayout *layout = nullptr, Statuses each = {}) const {
        const size_t count = detail::matched(targets.size(), targets.size(), each);
        return aether_world_skin(handle_, layout, targets.data(), count, each.data());
    }

  private:
    template <class F, class T> Status batch(F function, Avatars avatars, Span<T> items, Statuses each) {
        return function(handle_, avatars.data(), items.data(), detail::matched(avatars.size(), items.size(), each), each.data());
    }
};

} // namespace aether
