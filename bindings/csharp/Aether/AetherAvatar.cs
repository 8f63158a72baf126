using System;
using static Aether.AetherNative;

namespace Aether
{
    /// <summary>
    /// An instance of a model in a world. It lasts until it or its world is disposed. Dispose of it on the thread that
    /// writes to the world. Each method wraps the C function of the same name, which <see cref="AetherNative"/>
    /// describes.
    /// </summary>
    public sealed unsafe partial class AetherAvatar : IDisposable
    {
        public AetherWorld World { get; }
        public AetherAvatarId Id { get; }

        /// <summary>
        /// Whether a bone was overridden this frame. The Unity package clears it each frame, and skips the late update
        /// while it is set, since that would lose the override.
        /// </summary>
        internal bool IsOverridden { get; set; }

        internal AetherAvatar(AetherWorld world, AetherAvatarId id)
        {
            World = world;
            Id = id;
        }

        public static implicit operator AetherAvatarId(AetherAvatar avatar) => avatar.Id;

        public void Dispose()
        {
            AetherStatus status = aether_avatar_destroy(Id);
            // Disposing twice, after the world, or in a poisoned world is no error.
            if (status != AetherStatus.InvalidHandle && status != AetherStatus.Poisoned) Check(status);
        }

        private void Check(AetherStatus status, AetherHandle other = null) => World.Check(status, other);

        public void SetModel(AetherModel model) => Check(aether_avatar_set_model(Id, Interop.NotNull(model).Id), model);

        public void SetMeshShown(int mesh, bool shown) =>
            Check(aether_avatar_set_mesh_shown(Id, (uint)mesh, shown ? 1u : 0u));

        public void SetBehavior(AetherBehavior behavior) => Check(aether_avatar_set_behavior(Id, &behavior));

        /// <summary>Holds the avatar at a level of detail. Null lets distance choose again.</summary>
        public void PinTier(AetherTier? tier) => Check(aether_avatar_pin_tier(Id, (uint?)tier ?? None));

        public void SetRoot(AetherPose root) => Check(aether_avatar_set_root(Id, &root));

        public void MoveRoot(AetherPose root) => Check(aether_avatar_move_root(Id, &root));

        public void SetTracking(AetherTrackingFrame frame) => Check(aether_avatar_set_tracking(Id, &frame));

        public void ClearTracking() => Check(aether_avatar_clear_tracking(Id));

        public void SetBodyConfig(AetherBodyConfig config) => Check(aether_avatar_set_body_config(Id, &config));

        public void SetJointConstraints(ReadOnlySpan<AetherJointConstraint> constraints)
        {
            fixed (AetherJointConstraint* first = constraints.Writable())
                Check(aether_avatar_set_joint_constraints(Id, first, (nuint)constraints.Length));
        }

        public void SetGround(AetherGround left, AetherGround right) =>
            Check(aether_avatar_set_ground(Id, &left, &right));

        /// <summary>Sets five curls, from the thumb on, with 0 for straight and 1 for a fist.</summary>
        public void SetFingerCurls(AetherSide side, ReadOnlySpan<float> values)
        {
            if (values.Length != 5) throw new ArgumentException("There must be 5.", nameof(values));
            fixed (float* first = values.Writable()) Check(aether_avatar_set_finger_curls(Id, (uint)side, first));
        }

        /// <summary>Spreads the fingers, from 0 for together to 1 for wide apart, as in a V.</summary>
        public void SetFingerSpread(AetherSide side, float spread) =>
            Check(aether_avatar_set_finger_spread(Id, (uint)side, spread));

        /// <summary>
        /// Poses a hand from the positions of OpenXR's 26 joints. An empty span means that the hand is lost.
        /// </summary>
        public void SetHandJoints(AetherSide side, ReadOnlySpan<AetherFloat3> values)
        {
            if (values.Length != 26 && !values.IsEmpty)
                throw new ArgumentException("There must be 26.", nameof(values));
            fixed (AetherFloat3* first = values.Writable())
                Check(aether_avatar_set_hand_joints(Id, (uint)side, (float*)first));
        }

        public AetherTransform GetBone(int bone)
        {
            AetherTransform value;
            Check(aether_avatar_get_bone(Id, (uint)bone, &value));
            return value;
        }

        public void OverrideBone(int bone, AetherTransform transform)
        {
            Check(aether_avatar_override_bone(Id, (uint)bone, &transform));
            IsOverridden = true;
        }

        public void UpdateLate() => Check(aether_avatar_update_late(Id));

        /// <summary>
        /// Calibrates from a user in a T-pose. If the pose is no T-pose, it returns false, and <c>reason</c> says what
        /// the user should do.
        /// </summary>
        public bool TryCalibrate(AetherTrackingFrame frame, AetherCalibration mode, out string reason)
        {
            AetherStatus status = aether_avatar_calibrate(Id, &frame, (uint)mode);
            reason = status == AetherStatus.InvalidArgument ? AetherException.LastMessage : null;
            Check(reason == null ? status : AetherStatus.Ok);
            return reason == null;
        }

        public void CalibrateByHeight(float eyeHeight) => Check(aether_avatar_calibrate_by_height(Id, eyeHeight));

        public AetherCalibrationInfo GetCalibration()
        {
            AetherCalibrationInfo value;
            Check(aether_avatar_get_calibration(Id, &value, (nuint)sizeof(AetherCalibrationInfo)));
            return value;
        }

        public byte[] SaveCalibration() =>
            Interop.ReadBytes((bytes, capacity, size) => aether_avatar_save_calibration(Id, bytes, capacity, size));

        /// <summary>
        /// Restores a calibration from <see cref="SaveCalibration"/>. An empty span removes the calibration, so that
        /// tracker poses count as joint poses again.
        /// </summary>
        public void LoadCalibration(ReadOnlySpan<byte> saved)
        {
            fixed (byte* first = saved.Writable())
                Check(aether_avatar_load_calibration(Id, first, (nuint)saved.Length));
        }

        public void SetEyeHeight(float height) => Check(aether_avatar_set_eye_height(Id, height));

        /// <summary>
        /// Sets where the headset goes: a point between the eyes of the unscaled model in its T-pose. Null restores the
        /// model's default.
        /// </summary>
        public void SetViewpoint(AetherFloat3? position)
        {
            AetherFloat3 point = position.GetValueOrDefault();
            Check(aether_avatar_set_viewpoint(Id, position.HasValue ? (float*)&point : null));
        }

        public AetherViewpoint GetViewpoint()
        {
            AetherViewpoint value;
            Check(aether_avatar_get_viewpoint(Id, &value, (nuint)sizeof(AetherViewpoint)));
            return value;
        }

        /// <summary>
        /// Drives lip sync from a voice, or stops that with null. Keep a reference to the voice: the mouth closes once
        /// it is disposed or collected.
        /// </summary>
        public void SetVoice(AetherVoice voice) => Check(aether_avatar_set_voice(Id, voice?.Id ?? default), voice);

        public void SetVisemes(AetherVisemes visemes) => Check(aether_avatar_set_visemes(Id, &visemes));

        public void SetExpression(int expression, float weight) =>
            Check(aether_avatar_set_expression(Id, (uint)expression, weight));

        public void SetMorph(int morph, float weight) => Check(aether_avatar_set_morph(Id, (uint)morph, weight));

        /// <summary>Sets ARKit's 52 blend shape weights. An empty span stops face tracking.</summary>
        public void SetFaceTracking(ReadOnlySpan<float> values)
        {
            if (values.Length != 52 && !values.IsEmpty)
                throw new ArgumentException("There must be 52.", nameof(values));
            fixed (float* first = values.Writable()) Check(aether_avatar_set_face_tracking(Id, first));
        }

        /// <summary>
        /// Sets face weights in the order in which <c>tracker</c> gives them. Any other number of weights throws.
        /// </summary>
        public void SetFaceTracking(AetherFaceTracker tracker, ReadOnlySpan<float> values)
        {
            fixed (float* first = values.Writable())
                Check(aether_avatar_set_face_tracker_weights(Id, (uint)tracker, first, (nuint)values.Length));
        }

        public void LookAhead() => Check(aether_avatar_set_gaze(Id, (uint)AetherGaze.Ahead, null));

        public void LookAt(AetherFloat3 point) => Check(aether_avatar_set_gaze(Id, (uint)AetherGaze.Target, &point.X));

        public void LookAlong(AetherFloat3 left, AetherFloat3 right)
        {
            AetherFloat3* directions = stackalloc AetherFloat3[] { left, right };
            Check(aether_avatar_set_gaze(Id, (uint)AetherGaze.Eyes, (float*)directions));
        }

        public void SetClip(AetherModel source, int clip, float time) =>
            Check(aether_avatar_set_clip(Id, Interop.NotNull(source).Id, (uint)clip, time), source);

        public void SetGraph(AetherGraph graph) => Check(aether_avatar_set_graph(Id, Interop.NotNull(graph).Id), graph);

        public void SetParameter(int parameter, float value) =>
            Check(aether_avatar_set_parameter(Id, (uint)parameter, value));

        public void SetBasePose(ReadOnlySpan<AetherTransform> bones)
        {
            fixed (AetherTransform* first = bones.Writable())
                Check(aether_avatar_set_base_pose(Id, first, (nuint)bones.Length));
        }

        public void ClearAnimation() => Check(aether_avatar_clear_animation(Id));

        public int GetStateWeights(int layer, Span<AetherStateWeight> output)
        {
            nuint count;
            fixed (AetherStateWeight* first = output)
                Check(aether_avatar_get_state_weights(Id, (uint)layer, first, (nuint)output.Length,
                    (nuint)sizeof(AetherStateWeight), &count));
            return (int)count;
        }

        public AetherTransform TakeRootMotion()
        {
            AetherTransform value;
            Check(aether_avatar_take_root_motion(Id, &value));
            return value;
        }

        /// <summary>Writes a pose packet and returns its size in bytes, at most <see cref="PacketCapacity"/>.</summary>
        public int WritePacket(AetherPacketQuality quality, AetherPacketPart parts, Span<byte> output)
        {
            nuint size;
            fixed (byte* first = output)
                Check(aether_avatar_write_packet(Id, (uint)quality, (uint)parts, first, (nuint)output.Length, &size));
            return (int)size;
        }

        /// <summary>
        /// Takes a packet from <see cref="WritePacket"/>. A malformed one returns false and does not throw, since a
        /// remote peer could send many each frame.
        /// </summary>
        public bool TryReceivePacket(ReadOnlySpan<byte> packet)
        {
            fixed (byte* first = packet.Writable())
                return CheckMessage(aether_avatar_receive_packet(Id, first, (nuint)packet.Length));
        }

        /// <summary>Returns false for a malformed message, and throws for any other failure.</summary>
        private bool CheckMessage(AetherStatus status)
        {
            bool isMalformed = status == AetherStatus.InvalidData || status == AetherStatus.Unsupported;
            Check(isMalformed ? AetherStatus.Ok : status);
            return !isMalformed;
        }

        public float GetPacketDelay()
        {
            float value;
            Check(aether_avatar_get_packet_delay(Id, &value));
            return value;
        }

        /// <summary>Writes the skinned vertices, waiting for the GPU if need be. Returns their size in bytes.</summary>
        public int ReadVertices(AetherTier tier, AetherVertexLayout layout, Span<byte> output)
        {
            nuint value;
            fixed (byte* first = output)
                Check(aether_avatar_read_vertices(Id, (uint)tier, &layout, first, (nuint)output.Length, &value));
            return (int)value;
        }

        /// <summary>
        /// As <see cref="ReadVertices"/>, but never waits. Returns how many updates old the vertices are, or -1 if it
        /// wrote none.
        /// </summary>
        public int PollVertices(AetherTier tier, AetherVertexLayout layout, Span<byte> output)
        {
            uint value;
            fixed (byte* first = output)
                Check(aether_avatar_poll_vertices(Id, (uint)tier, &layout, first, (nuint)output.Length, &value));
            return Interop.ToIndex(value);
        }
    }
}
