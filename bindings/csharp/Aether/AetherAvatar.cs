using System;
using static Aether.AetherNative;

namespace Aether
{
    /// <summary>
    /// A model worn in a world. It lasts until it or the world is disposed, on the thread that writes to the world.
    /// Each method is the C function of its name, whose description in <see cref="AetherNative"/> holds for it.
    /// </summary>
    public sealed unsafe partial class AetherAvatar : IDisposable
    {
        public AetherWorld World { get; }
        public AetherAvatarId Id { get; }

        /// <summary>For the Unity package, which clears it each frame.</summary>
        internal bool IsOverridden { get; set; }

        internal AetherAvatar(AetherWorld world, AetherAvatarId id) => (World, Id) = (world, id);

        public static implicit operator AetherAvatarId(AetherAvatar avatar) => avatar.Id;

        public void Dispose()
        {
            AetherStatus status = aether_avatar_destroy(Id);
            if (status != AetherStatus.InvalidHandle && status != AetherStatus.Poisoned) Check(status);
        }

        private void Check(AetherStatus status, AetherHandle other = null) => World.Check(status, other);

        public void SetModel(AetherModel model) => Check(aether_avatar_set_model(Id, Interop.Given(model).Id), model);

        public void SetMeshShown(int mesh, bool shown) =>
            Check(aether_avatar_set_mesh_shown(Id, (uint)mesh, shown ? 1u : 0u));

        public void SetBehavior(AetherBehavior behavior) => Check(aether_avatar_set_behavior(Id, &behavior));

        /// <summary>Null lets go.</summary>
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

        public void SetFingerCurls(AetherSide side, ReadOnlySpan<float> values)
        {
            if (values.Length != 5) throw new ArgumentException("There must be 5.", nameof(values));
            fixed (float* first = values.Writable()) Check(aether_avatar_set_finger_curls(Id, (uint)side, first));
        }

        /// <summary>From 0 for together to 1 for wide apart, as in a V.</summary>
        public void SetFingerSpread(AetherSide side, float spread) => Check(aether_avatar_set_finger_spread(Id, (uint)side, spread));

        /// <summary>OpenXR's 26 joints, or none for a hand that is lost.</summary>
        public void SetHandJoints(AetherSide side, ReadOnlySpan<AetherFloat3> values)
        {
            if (values.Length != 26 && !values.IsEmpty) throw new ArgumentException("There must be 26.", nameof(values));
            fixed (AetherFloat3* first = values.Writable()) Check(aether_avatar_set_hand_joints(Id, (uint)side, (float*)first));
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

        /// <summary>If the pose is no T, <c>reason</c> says what the user should do.</summary>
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
            Interop.Bytes((bytes, capacity, size) => aether_avatar_save_calibration(Id, bytes, capacity, size));

        /// <summary>With no bytes, trackers are joints again.</summary>
        public void LoadCalibration(ReadOnlySpan<byte> saved)
        {
            fixed (byte* first = saved.Writable()) Check(aether_avatar_load_calibration(Id, first, (nuint)saved.Length));
        }

        public void SetEyeHeight(float height) => Check(aether_avatar_set_eye_height(Id, height));

        /// <summary>A point between the eyes of the model in its T-pose, in its own size, or null for the model's own.</summary>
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

        /// <summary>Keep the voice: the mouth closes once it is disposed or collected.</summary>
        public void SetVoice(AetherVoice voice) => Check(aether_avatar_set_voice(Id, voice?.Id ?? default), voice);

        public void SetVisemes(AetherVisemes visemes) => Check(aether_avatar_set_visemes(Id, &visemes));

        public void SetExpression(int expression, float weight) =>
            Check(aether_avatar_set_expression(Id, (uint)expression, weight));

        public void SetMorph(int morph, float weight) => Check(aether_avatar_set_morph(Id, (uint)morph, weight));

        /// <summary>ARKit's 52 weights, or none to stop.</summary>
        public void SetFaceTracking(ReadOnlySpan<float> values)
        {
            if (values.Length != 52 && !values.IsEmpty) throw new ArgumentException("There must be 52.", nameof(values));
            fixed (float* first = values.Writable()) Check(aether_avatar_set_face_tracking(Id, first));
        }

        /// <summary>A tracker's own weights. An array of another length is refused.</summary>
        public void SetFaceTracking(AetherFaceTracker tracker, ReadOnlySpan<float> values)
        {
            fixed (float* first = values.Writable())
                Check(aether_avatar_set_face_tracking_from(Id, (uint)tracker, first, (nuint)values.Length));
        }

        public void LookAhead() => Check(aether_avatar_set_gaze(Id, (uint)AetherGaze.Ahead, null));

        public void LookAt(AetherFloat3 point) => Check(aether_avatar_set_gaze(Id, (uint)AetherGaze.Target, &point.X));

        public void LookAlong(AetherFloat3 left, AetherFloat3 right)
        {
            AetherFloat3* both = stackalloc AetherFloat3[] { left, right };
            Check(aether_avatar_set_gaze(Id, (uint)AetherGaze.Eyes, (float*)both));
        }

        public void SetClip(AetherModel source, int clip, float time) =>
            Check(aether_avatar_set_clip(Id, Interop.Given(source).Id, (uint)clip, time), source);

        public void SetGraph(AetherGraph graph) => Check(aether_avatar_set_graph(Id, Interop.Given(graph).Id), graph);

        public void SetParameter(int parameter, float value) =>
            Check(aether_avatar_set_parameter(Id, (uint)parameter, value));

        public void SetBasePose(ReadOnlySpan<AetherTransform> bones)
        {
            fixed (AetherTransform* first = bones.Writable()) Check(aether_avatar_set_base_pose(Id, first, (nuint)bones.Length));
        }

        public void ClearAnimation() => Check(aether_avatar_clear_animation(Id));

        public int GetStateWeights(int layer, Span<AetherStateWeight> output)
        {
            nuint count;
            fixed (AetherStateWeight* first = output)
                Check(aether_avatar_get_state_weights(Id, (uint)layer, first, (nuint)output.Length, (nuint)sizeof(AetherStateWeight), &count));
            return (int)count;
        }

        public AetherTransform TakeRootMotion()
        {
            AetherTransform value;
            Check(aether_avatar_take_root_motion(Id, &value));
            return value;
        }

        /// <summary>Gives the packet's size, which is at most <see cref="PacketCapacity"/>.</summary>
        public int WritePacket(AetherPacketQuality quality, AetherPacketPart parts, Span<byte> output)
        {
            nuint size;
            fixed (byte* first = output)
                Check(aether_avatar_write_packet(Id, (uint)quality, (uint)parts, first, (nuint)output.Length, &size));
            return (int)size;
        }

        /// <summary>False for garbage, which a stranger could send many times a frame.</summary>
        public bool TryReceivePacket(ReadOnlySpan<byte> packet)
        {
            fixed (byte* first = packet.Writable())
                return CheckMessage(aether_avatar_receive_packet(Id, first, (nuint)packet.Length));
        }

        private bool CheckMessage(AetherStatus status)
        {
            bool isGarbage = status == AetherStatus.InvalidData || status == AetherStatus.Unsupported;
            Check(isGarbage ? AetherStatus.Ok : status);
            return !isGarbage;
        }

        public float GetPacketDelay()
        {
            float value;
            Check(aether_avatar_get_packet_delay(Id, &value));
            return value;
        }

        /// <summary>Gives their size in bytes.</summary>
        public int ReadVertices(AetherTier tier, AetherVertexLayout layout, Span<byte> output)
        {
            nuint value;
            fixed (byte* first = output)
                Check(aether_avatar_read_vertices(Id, (uint)tier, &layout, first, (nuint)output.Length, &value));
            return (int)value;
        }

        /// <summary>Gives how many updates old they are, or -1 if none were written.</summary>
        public int PollVertices(AetherTier tier, AetherVertexLayout layout, Span<byte> output)
        {
            uint value;
            fixed (byte* first = output)
                Check(aether_avatar_poll_vertices(Id, (uint)tier, &layout, first, (nuint)output.Length, &value));
            return Interop.Index(value);
        }
    }
}
