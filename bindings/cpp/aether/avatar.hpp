// One avatar in a world, and helpers that feed it trackers and audio.
#pragma once

#include "assets.hpp"

namespace aether {

// Sets the pose of one AETHER_TRACKER_, and marks it present.
inline void set_tracker(AetherTrackingFrame &frame, uint32_t tracker, const AetherPose &pose) {
    // In the order of the AETHER_TRACKER_ bits.
    AetherPose *const poses[] = {&frame.head,        &frame.left_hand,  &frame.right_hand, &frame.hips,
                                 &frame.left_foot,   &frame.right_foot, &frame.chest,      &frame.left_elbow,
                                 &frame.right_elbow, &frame.left_knee,  &frame.right_knee};
    for (size_t bit = 0; bit < std::size(poses); bit++) {
        if (tracker != 1u << bit) continue;
        *poses[bit] = pose;
        frame.tracked |= tracker;
    }
}

// An instance of a model in a world. Destroy it on the thread that writes to its world, or with the world.
class Avatar : public Owner<AetherAvatar> {
  public:
    using Owner::Owner;

    Status set_model(AetherModel model) { return aether_avatar_set_model(handle_, model); }
    Status set_mesh_shown(uint32_t mesh, bool shown) { return aether_avatar_set_mesh_shown(handle_, mesh, shown); }
    Status set_behavior(const AetherBehavior &behavior) { return aether_avatar_set_behavior(handle_, &behavior); }
    Status pin_tier(uint32_t tier) { return aether_avatar_pin_tier(handle_, tier); }
    Status set_root(const AetherPose &root) { return aether_avatar_set_root(handle_, &root); }
    Status move_root(const AetherPose &root) { return aether_avatar_move_root(handle_, &root); }

    Status set_tracking(const AetherTrackingFrame &frame) { return aether_avatar_set_tracking(handle_, &frame); }
    Status clear_tracking() { return aether_avatar_clear_tracking(handle_); }
    Status set_body_config(const AetherBodyConfig &config) { return aether_avatar_set_body_config(handle_, &config); }
    Status set_joint_constraints(Span<const AetherJointConstraint> constraints) {
        return aether_avatar_set_joint_constraints(handle_, constraints.data(), constraints.size());
    }
    Status set_ground(const AetherGround &left, const AetherGround &right) {
        return aether_avatar_set_ground(handle_, &left, &right);
    }
    Status set_finger_curls(uint32_t side, const float (&curls)[5]) {
        return aether_avatar_set_finger_curls(handle_, side, curls);
    }
    Status set_finger_spread(uint32_t side, float spread) {
        return aether_avatar_set_finger_spread(handle_, side, spread);
    }
    Status set_hand_joints(uint32_t side, const Vector3 (&joints)[26]) {
        return aether_avatar_set_hand_joints(handle_, side, &joints[0].x);
    }
    Status clear_hand_joints(uint32_t side) { return aether_avatar_set_hand_joints(handle_, side, nullptr); }
    auto bone(uint32_t bone) const { return detail::get_value<AetherTransform>(aether_avatar_get_bone, handle_, bone); }
    Status override_bone(uint32_t bone, const AetherTransform &transform) {
        return aether_avatar_override_bone(handle_, bone, &transform);
    }
    Status update_late() { return aether_avatar_update_late(handle_); }

    Status calibrate(const AetherTrackingFrame &frame, uint32_t mode = AETHER_CALIBRATION_HEIGHT) {
        return aether_avatar_calibrate(handle_, &frame, mode);
    }
    Status calibrate_by_height(float eye_height) { return aether_avatar_calibrate_by_height(handle_, eye_height); }
    auto calibration() const {
        return detail::get_struct<AetherCalibrationInfo>(aether_avatar_get_calibration, handle_);
    }
    auto save_calibration() const { return detail::get_bytes(aether_avatar_save_calibration, handle_); }
    Status load_calibration(Bytes saved) { return aether_avatar_load_calibration(handle_, saved.data(), saved.size()); }
    Status set_eye_height(float height) { return aether_avatar_set_eye_height(handle_, height); }
    Status set_viewpoint(const Vector3 &position) { return aether_avatar_set_viewpoint(handle_, &position.x); }
    Status clear_viewpoint() { return aether_avatar_set_viewpoint(handle_, nullptr); }
    auto viewpoint() const { return detail::get_struct<AetherViewpoint>(aether_avatar_get_viewpoint, handle_); }

    Status set_voice(AetherVoice voice) { return aether_avatar_set_voice(handle_, voice); }
    Status set_visemes(const AetherVisemes &visemes) { return aether_avatar_set_visemes(handle_, &visemes); }
    Status set_expression(uint32_t expression, float weight) {
        return aether_avatar_set_expression(handle_, expression, weight);
    }
    Status set_morph(uint32_t morph, float weight) { return aether_avatar_set_morph(handle_, morph, weight); }
    Status set_face_tracking(const float (&weights)[52]) { return aether_avatar_set_face_tracking(handle_, weights); }
    Status set_face_tracker_weights(uint32_t tracker, Span<const float> weights) {
        return aether_avatar_set_face_tracker_weights(handle_, tracker, weights.data(), weights.size());
    }
    Status clear_face_tracking() { return aether_avatar_set_face_tracking(handle_, nullptr); }
    // These three are the modes of `aether_avatar_set_gaze`.
    Status look_ahead() { return aether_avatar_set_gaze(handle_, AETHER_GAZE_AHEAD, nullptr); }
    Status look_at(Vector3 point) { return aether_avatar_set_gaze(handle_, AETHER_GAZE_TARGET, &point.x); }
    Status look_along(Vector3 left, Vector3 right) {
        const float directions[] = {left.x, left.y, left.z, right.x, right.y, right.z};
        return aether_avatar_set_gaze(handle_, AETHER_GAZE_EYES, directions);
    }

    Status set_clip(AetherModel source, uint32_t clip, float time) {
        return aether_avatar_set_clip(handle_, source, clip, time);
    }
    Status set_graph(AetherGraph graph) { return aether_avatar_set_graph(handle_, graph); }
    Status set_parameter(uint32_t parameter, float value) {
        return aether_avatar_set_parameter(handle_, parameter, value);
    }
    Status set_base_pose(Span<const AetherTransform> bones) {
        return aether_avatar_set_base_pose(handle_, bones.data(), bones.size());
    }
    Status set_humanoid_pose(const AetherHumanoidPose &pose) { return aether_avatar_set_humanoid_pose(handle_, &pose); }
    Status set_cross_fade(float seconds) { return aether_avatar_set_cross_fade(handle_, seconds); }
    Status clear_animation() { return aether_avatar_clear_animation(handle_); }
    auto state_weights(uint32_t layer, Span<AetherStateWeight> out) const {
        return detail::fill_span(out, aether_avatar_get_state_weights, handle_, layer);
    }
    auto take_root_motion() { return detail::get_value<AetherTransform>(aether_avatar_take_root_motion, handle_); }

    Status set_seat(const AetherSeat &seat) { return aether_avatar_set_seat(handle_, &seat); }
    Status clear_seat() { return aether_avatar_set_seat(handle_, nullptr); }
    Status ride(uint32_t vehicle) { return aether_avatar_ride(handle_, vehicle); }
    Status set_target(uint32_t kind, const AetherTarget &target) {
        return aether_avatar_set_target(handle_, kind, &target);
    }
    Status clear_target(uint32_t kind) { return aether_avatar_set_target(handle_, kind, nullptr); }
    Status play_emote(AetherModel source, uint32_t clip, const AetherEmote &emote = defaults<AetherEmote>()) {
        return aether_avatar_play_emote(handle_, source, clip, &emote);
    }
    Status stop_emote() { return aether_avatar_stop_emote(handle_); }
    // False too if the call fails. It is no `Result`, which would be true whenever the call succeeded.
    bool is_emoting() const { return *detail::get_value<uint32_t>(aether_avatar_is_emoting, handle_) != 0; }
    Status grab_spring(uint32_t slot, const AetherGrab &grab) {
        return aether_avatar_grab_spring(handle_, slot, &grab);
    }
    Status release_spring(uint32_t slot) { return aether_avatar_grab_spring(handle_, slot, nullptr); }
    auto debug_lines(Span<AetherDebugLine> out) const {
        return detail::fill_span(out, aether_avatar_get_debug_lines, handle_);
    }

    auto appearance_revision() const {
        return detail::get_value<uint64_t>(aether_avatar_get_appearance_revision, handle_);
    }
    auto write_appearance() const { return detail::get_bytes(aether_avatar_write_appearance, handle_); }
    Status receive_appearance(Bytes message) {
        return aether_avatar_receive_appearance(handle_, message.data(), message.size());
    }

    // Writes a pose packet to `out`, and returns its size in bytes.
    auto write_packet(uint32_t quality, uint32_t parts, Span<uint8_t> out) const {
        return detail::get_value<size_t>(aether_avatar_write_packet, handle_, quality, parts, out.data(), out.size());
    }
    Status receive_packet(Bytes packet) { return aether_avatar_receive_packet(handle_, packet.data(), packet.size()); }
    auto packet_delay() const { return detail::get_value<float>(aether_avatar_get_packet_delay, handle_); }

    // Writes the skinned vertices to `out`, waiting for the GPU if need be. Returns their size in bytes.
    auto read_vertices(uint32_t tier, const AetherVertexLayout *layout, Span<uint8_t> out) const {
        return detail::get_value<size_t>(aether_avatar_read_vertices, handle_, tier, layout, out.data(), out.size());
    }
    // As `read_vertices`, but never waits. Returns how many updates old the vertices are, or AETHER_NONE if it wrote
    // none.
    auto poll_vertices(uint32_t tier, const AetherVertexLayout *layout, Span<uint8_t> out) {
        return detail::get_value<uint32_t>(aether_avatar_poll_vertices, handle_, tier, layout, out.data(), out.size());
    }
};

// Feeds audio to an avatar's lip sync, for a host that learns the audio's format only with the samples. When the format
// or the avatar changes, `push` creates a new voice and sets it on the avatar, which writes to the world.
class Speaker {
  public:
    Status push(Avatar &avatar, Span<const float> samples, uint32_t sample_rate, uint32_t channels) {
        const bool is_same_format = sample_rate == sample_rate_ && channels == channels_;
        const bool can_reuse_voice = voice_ && AetherAvatar(avatar).id == avatar_.id && is_same_format;
        if (!can_reuse_voice) {
            auto new_voice = Voice::create(sample_rate, channels);
            const Status status = new_voice ? avatar.set_voice(*new_voice) : Status(new_voice.code);
            if (!status) return status;
            voice_ = std::move(*new_voice);
            sample_rate_ = sample_rate;
            channels_ = channels;
            avatar_ = avatar;
        }
        return voice_.push(samples);
    }

  private:
    Voice voice_;
    AetherAvatar avatar_{};
    uint32_t sample_rate_ = 0, channels_ = 0;
};

} // namespace aether
