using System;
using static Aether.AetherNative;

namespace Aether
{
    /// <summary>Owns avatars and updates them together. One thread may write to it at a time.</summary>
    public sealed unsafe partial class AetherWorld : AetherHandle
    {
        private AetherWorld(AetherWorldId id) : base(id.Id) { }

        public AetherWorldId Id => new AetherWorldId { Id = Number };

        public static AetherWorld Create(AetherSpace space)
        {
            var config = AetherWorldConfig.Default;
            config.Space = space;
            return Create(config);
        }

        public static AetherWorld Create(AetherWorldConfig config, AetherLodConfig? lod = null,
            AetherBudget? budget = null)
        {
            AetherWorldId id;
            AetherLodConfig lodValue = lod.GetValueOrDefault();
            AetherBudget budgetValue = budget.GetValueOrDefault();
            if (lod.HasValue) config.Lod = &lodValue;
            if (budget.HasValue) config.Budget = &budgetValue;
            AetherException.Check(aether_world_create(&config, &id));
            return new AetherWorld(id);
        }

        public AetherWorldInfo GetInfo()
        {
            AetherWorldInfo value;
            Check(aether_world_get_info(Id, &value, (nuint)sizeof(AetherWorldInfo)));
            return value;
        }

        /// <summary>
        /// Whether the model's rating is high enough for this world. If not, <c>reason</c> says what to cut.
        /// </summary>
        public bool Admits(AetherModel model, out string reason)
        {
            AetherStatus status = aether_world_admit(Id, Interop.NotNull(model).Id);
            reason = status == AetherStatus.Blocked ? AetherException.LastMessage : null;
            Check(reason == null ? status : AetherStatus.Ok, model);
            return reason == null;
        }

        /// <summary>
        /// Uploads a model's meshes to the world's GPU ahead of its first frame. Call it on a loading thread.
        /// </summary>
        public void Upload(AetherModel model) => Check(aether_world_upload_model(Id, Interop.NotNull(model).Id), model);

        public AetherAvatar CreateAvatar(AetherModel model)
        {
            AetherAvatarId id;
            Check(aether_avatar_create(Id, Interop.NotNull(model).Id, &id), model);
            return new AetherAvatar(this, id);
        }

        public void SetCameras(ReadOnlySpan<AetherFloat3> positions)
        {
            fixed (AetherFloat3* first = positions.Writable())
                Check(aether_world_set_cameras(Id, (float*)first, (nuint)positions.Length));
        }

        public void SetWind(AetherFloat3 wind) => Check(aether_world_set_wind(Id, &wind.X));

        /// <summary>
        /// Sets a vehicle's pose in the world. The host chooses its number. A null pose removes the vehicle.
        /// </summary>
        public void SetVehicle(uint vehicle, AetherPose? pose)
        {
            AetherPose value = pose.GetValueOrDefault();
            Check(aether_world_set_vehicle(Id, vehicle, pose.HasValue ? &value : null));
        }

        public void SetColliders(ReadOnlySpan<AetherCapsule> colliders)
        {
            fixed (AetherCapsule* first = colliders.Writable())
                Check(aether_world_set_colliders(Id, first, (nuint)colliders.Length));
        }

        public void SetProfiling(bool on) => Check(aether_world_set_profiling(Id, on ? 1u : 0u));

        /// <summary>
        /// Fills <c>output</c> and returns the number of passes. An empty span asks for that number alone.
        /// </summary>
        public int GetProfile(Span<AetherPassProfile> output)
        {
            nuint count;
            fixed (AetherPassProfile* first = output)
                Check(aether_world_get_profile(Id, first, (nuint)output.Length, (nuint)sizeof(AetherPassProfile),
                    &count));
            return (int)count;
        }

        public void ShiftOrigin(AetherFloat3 offset) => Check(aether_world_shift_origin(Id, &offset.X));

        public void Update(float dt) => Check(aether_world_update(Id, dt));

        public void Solve(float dt) => Check(aether_world_solve(Id, dt));

        public void Finish() => Check(aether_world_finish(Id));

        /// <summary>Returns the last update's results, which the caller must dispose of.</summary>
        public AetherSnapshot AcquireSnapshot()
        {
            AetherSnapshotId id;
            Check(aether_snapshot_acquire(Id, &id));
            return new AetherSnapshot(id);
        }

        public bool TryPollWarning(out AetherWarning next)
        {
            AetherWarning value;
            Check(aether_world_poll_warning(Id, &value, (nuint)sizeof(AetherWarning)));
            next = value;
            return value.Kind != AetherWarningKind.None;
        }

        public bool TryPollFootstep(out AetherFootstep next)
        {
            AetherFootstep value;
            Check(aether_world_poll_footstep(Id, &value, (nuint)sizeof(AetherFootstep)));
            next = value;
            return value.Avatar.Id != 0;
        }

        public bool TryPollAnimationEvent(out AetherAnimationEvent next)
        {
            AetherAnimationEvent value;
            Check(aether_world_poll_animation_event(Id, &value, (nuint)sizeof(AetherAnimationEvent)));
            next = value;
            return value.Avatar.Id != 0;
        }

        // The methods below are batches. Each does all the items that it can, and returns its first failure without
        // throwing it. The spans must have equal lengths. `statuses` gets each item's status, and may be left out.

        public AetherStatus SetRoots(ReadOnlySpan<AetherAvatarId> avatars, ReadOnlySpan<AetherPose> items,
            Span<AetherStatus> statuses = default)
        {
            nuint count = Interop.CommonLength(avatars.Length, items.Length, statuses.Length);
            fixed (AetherAvatarId* ids = avatars.Writable())
            fixed (AetherPose* first = items.Writable())
            fixed (AetherStatus* firstStatus = statuses)
                return KeepAlive(aether_world_set_roots(Id, ids, first, count, firstStatus));
        }

        public AetherStatus MoveRoots(ReadOnlySpan<AetherAvatarId> avatars, ReadOnlySpan<AetherPose> items,
            Span<AetherStatus> statuses = default)
        {
            nuint count = Interop.CommonLength(avatars.Length, items.Length, statuses.Length);
            fixed (AetherAvatarId* ids = avatars.Writable())
            fixed (AetherPose* first = items.Writable())
            fixed (AetherStatus* firstStatus = statuses)
                return KeepAlive(aether_world_move_roots(Id, ids, first, count, firstStatus));
        }

        public AetherStatus SetSeen(ReadOnlySpan<AetherAvatarId> avatars, ReadOnlySpan<byte> items,
            Span<AetherStatus> statuses = default)
        {
            nuint count = Interop.CommonLength(avatars.Length, items.Length, statuses.Length);
            fixed (AetherAvatarId* ids = avatars.Writable())
            fixed (byte* first = items.Writable())
            fixed (AetherStatus* firstStatus = statuses)
                return KeepAlive(aether_world_set_seen(Id, ids, first, count, firstStatus));
        }

        public AetherStatus SetTracking(ReadOnlySpan<AetherAvatarId> avatars, ReadOnlySpan<AetherTrackingFrame> items,
            Span<AetherStatus> statuses = default)
        {
            nuint count = Interop.CommonLength(avatars.Length, items.Length, statuses.Length);
            fixed (AetherAvatarId* ids = avatars.Writable())
            fixed (AetherTrackingFrame* first = items.Writable())
            fixed (AetherStatus* firstStatus = statuses)
                return KeepAlive(aether_world_set_tracking(Id, ids, first, count, (nuint)sizeof(AetherTrackingFrame),
                    firstStatus));
        }

        public AetherStatus SetVisemes(ReadOnlySpan<AetherAvatarId> avatars, ReadOnlySpan<AetherVisemes> items,
            Span<AetherStatus> statuses = default)
        {
            nuint count = Interop.CommonLength(avatars.Length, items.Length, statuses.Length);
            fixed (AetherAvatarId* ids = avatars.Writable())
            fixed (AetherVisemes* first = items.Writable())
            fixed (AetherStatus* firstStatus = statuses)
                return KeepAlive(aether_world_set_visemes(Id, ids, first, count, firstStatus));
        }

        public AetherStatus ReceivePackets(ReadOnlySpan<AetherAvatarId> avatars, ReadOnlySpan<AetherPacket> items,
            Span<AetherStatus> statuses = default)
        {
            nuint count = Interop.CommonLength(avatars.Length, items.Length, statuses.Length);
            fixed (AetherAvatarId* ids = avatars.Writable())
            fixed (AetherPacket* first = items.Writable())
            fixed (AetherStatus* firstStatus = statuses)
                return KeepAlive(aether_world_receive_packets(Id, ids, first, count, firstStatus));
        }

        public AetherStatus Skin(ReadOnlySpan<AetherCpuTarget> targets, AetherVertexLayout layout,
            Span<AetherStatus> statuses = default)
        {
            nuint count = Interop.CommonLength(targets.Length, targets.Length, statuses.Length);
            fixed (AetherCpuTarget* first = targets.Writable())
            fixed (AetherStatus* firstStatus = statuses)
                return KeepAlive(aether_world_skin(Id, &layout, first, count, firstStatus));
        }

        /// <summary>
        /// Passes a native call's status on, and keeps the world from being finalized while that call runs.
        /// </summary>
        private AetherStatus KeepAlive(AetherStatus status)
        {
            GC.KeepAlive(this);
            return status;
        }
    }
}
