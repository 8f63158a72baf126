// Avatars that are updated together.
#pragma once

#include "avatar.hpp"
#include "snapshot.hpp"

namespace aether {

// Owns its avatars. One thread may write to it at a time.
class World : public Owner<AetherWorld> {
  public:
    using Owner::Owner;

    static Result<World> create(const AetherWorldConfig &config = defaults<AetherWorldConfig>()) {
        return detail::create_owner<World>(aether_world_create, &config);
    }
    auto info() const { return detail::get_struct<AetherWorldInfo>(aether_world_get_info, handle_); }
    Status admit(AetherModel model) const { return aether_world_admit(handle_, model); }
    Status upload(AetherModel model) const { return aether_world_upload_model(handle_, model); }
    Result<Avatar> create_avatar(AetherModel model) {
        return detail::create_owner<Avatar>(aether_avatar_create, handle_, model);
    }

    Status set_cameras(Span<const Vector3> positions) {
        return aether_world_set_cameras(handle_, reinterpret_cast<const float *>(positions.data()), positions.size());
    }
    Status set_wind(Vector3 wind) { return aether_world_set_wind(handle_, &wind.x); }
    Status set_vehicle(uint32_t vehicle, const AetherPose &pose) {
        return aether_world_set_vehicle(handle_, vehicle, &pose);
    }
    Status clear_vehicle(uint32_t vehicle) { return aether_world_set_vehicle(handle_, vehicle, nullptr); }
    Status set_colliders(Span<const AetherCapsule> colliders) {
        return aether_world_set_colliders(handle_, colliders.data(), colliders.size());
    }
    Status shift_origin(Vector3 offset) { return aether_world_shift_origin(handle_, &offset.x); }
    Status set_job_dispatcher(AetherJobDispatcher dispatcher, void *user) {
        return aether_world_set_job_dispatcher(handle_, dispatcher, user);
    }
    static Status run_jobs(AetherJobs jobs) { return aether_jobs_run(jobs); }

    Status update(float dt) { return aether_world_update(handle_, dt); }
    Status solve(float dt) { return aether_world_solve(handle_, dt); }
    Status finish() { return aether_world_finish(handle_); }
    // Acquires the last update's results, which stay unchanged until the Snapshot is destroyed.
    Result<Snapshot> snapshot() const { return detail::create_owner<Snapshot>(aether_snapshot_acquire, handle_); }

    Status set_profiling(bool on) { return aether_world_set_profiling(handle_, on); }
    auto profile(Span<AetherPassProfile> out) const {
        return detail::fill_span(out, aether_world_get_profile, handle_);
    }

    auto poll_warning() { return detail::get_struct<AetherWarning>(aether_world_poll_warning, handle_); }
    auto poll_footstep() { return detail::get_struct<AetherFootstep>(aether_world_poll_footstep, handle_); }
    auto poll_animation_event() {
        return detail::get_struct<AetherAnimationEvent>(aether_world_poll_animation_event, handle_);
    }

    // Batches. Each does all the items that it can, and returns the first failure. Its spans must have equal lengths.
    // `statuses` gets each item's status, and may be left out.
    using Avatars = Span<const AetherAvatar>;
    using Statuses = Span<AetherStatus>;
    Status set_roots(Avatars avatars, Span<const AetherPose> roots, Statuses statuses = {}) {
        return call_batch(aether_world_set_roots, avatars, roots, statuses);
    }
    Status move_roots(Avatars avatars, Span<const AetherPose> roots, Statuses statuses = {}) {
        return call_batch(aether_world_move_roots, avatars, roots, statuses);
    }
    Status set_seen(Avatars avatars, Span<const uint8_t> seen, Statuses statuses = {}) {
        return call_batch(aether_world_set_seen, avatars, seen, statuses);
    }
    Status set_visemes(Avatars avatars, Span<const AetherVisemes> visemes, Statuses statuses = {}) {
        return call_batch(aether_world_set_visemes, avatars, visemes, statuses);
    }
    Status receive_packets(Avatars avatars, Span<const AetherPacket> packets, Statuses statuses = {}) {
        return call_batch(aether_world_receive_packets, avatars, packets, statuses);
    }
    Status set_tracking(Avatars avatars, Span<const AetherTrackingFrame> frames, Statuses statuses = {}) {
        const size_t count = detail::common_count(avatars.size(), frames.size(), statuses);
        return aether_world_set_tracking(handle_, avatars.data(), frames.data(), count, sizeof frames[0],
                                         statuses.data());
    }
    Status skin(Span<const AetherCpuTarget> targets, const AetherVertexLayout *layout = nullptr,
                Statuses statuses = {}) const {
        const size_t count = detail::common_count(targets.size(), targets.size(), statuses);
        return aether_world_skin(handle_, layout, targets.data(), count, statuses.data());
    }

  private:
    template <class F, class T> Status call_batch(F function, Avatars avatars, Span<T> items, Statuses statuses) {
        return function(handle_, avatars.data(), items.data(),
                        detail::common_count(avatars.size(), items.size(), statuses), statuses.data());
    }
};

} // namespace aether
