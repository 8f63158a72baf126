using System;
using System.Runtime.InteropServices;
using static Aether.AetherNative;

namespace Aether
{
    /// <summary>
    /// The results of one update, which any thread may read until they are disposed. A method that fills a span returns
    /// the number of items. Pass an empty span to ask for that number alone.
    /// </summary>
    public readonly unsafe struct AetherSnapshot : IDisposable
    {
        public AetherSnapshotId Id { get; }

        internal AetherSnapshot(AetherSnapshotId id) => Id = id;

        public void Dispose() => aether_snapshot_release(Id);

        /// <summary>
        /// Reads an avatar's root, tier and bounds. Returns false for an avatar that was not in the update.
        /// </summary>
        public bool TryGetState(AetherAvatarId avatar, out AetherAvatarState state)
        {
            AetherAvatarState value = default;
            AetherStatus status =
                aether_snapshot_get_states(Id, &avatar, 1, &value, (nuint)sizeof(AetherAvatarState), null);
            state = value;
            return status == AetherStatus.Ok;
        }

        /// <summary>Reads many avatars' states. It returns the first failure and does not throw it.</summary>
        public AetherStatus GetStates(ReadOnlySpan<AetherAvatarId> avatars, Span<AetherAvatarState> output,
            Span<AetherStatus> statuses = default)
        {
            nuint count = Interop.CommonLength(avatars.Length, output.Length, statuses.Length);
            fixed (AetherAvatarId* ids = avatars.Writable())
            fixed (AetherAvatarState* first = output)
            fixed (AetherStatus* firstStatus = statuses)
                return aether_snapshot_get_states(Id, ids, count, first, (nuint)sizeof(AetherAvatarState), firstStatus);
        }

        /// <summary>
        /// Writes many avatars' palettes end to end, and returns the first failure. <c>starts</c> must be one longer
        /// than <c>avatars</c>: avatar i gets the items from <c>starts[i]</c> up to <c>starts[i + 1]</c>.
        /// </summary>
        public AetherStatus GetCrowdPalettes(ReadOnlySpan<AetherAvatarId> avatars, Span<AetherMatrix> output,
            Span<nuint> starts, Span<AetherStatus> statuses = default)
        {
            nuint count = Interop.CommonLength(avatars.Length, starts.Length - 1, statuses.Length);
            fixed (AetherAvatarId* ids = avatars.Writable())
            fixed (AetherMatrix* first = output)
            fixed (nuint* firstStart = starts)
            fixed (AetherStatus* firstStatus = statuses)
                return aether_snapshot_get_crowd_palettes(Id, ids, count, first, (nuint)output.Length, firstStart,
                    firstStatus);
        }

        /// <summary>As <see cref="GetCrowdPalettes"/>.</summary>
        public AetherStatus GetCrowdMorphWeights(ReadOnlySpan<AetherAvatarId> avatars, Span<float> output,
            Span<nuint> starts, Span<AetherStatus> statuses = default)
        {
            nuint count = Interop.CommonLength(avatars.Length, starts.Length - 1, statuses.Length);
            fixed (AetherAvatarId* ids = avatars.Writable())
            fixed (float* first = output)
            fixed (nuint* firstStart = starts)
            fixed (AetherStatus* firstStatus = statuses)
                return aether_snapshot_get_crowd_morph_weights(Id, ids, count, first, (nuint)output.Length, firstStart,
                    firstStatus);
        }

        /// <summary>As <see cref="GetCrowdPalettes"/>.</summary>
        public AetherStatus GetCrowdBones(ReadOnlySpan<AetherAvatarId> avatars, AetherRelativeTo relativeTo,
            Span<AetherTransform> output,
            Span<nuint> starts, Span<AetherStatus> statuses = default)
        {
            nuint count = Interop.CommonLength(avatars.Length, starts.Length - 1, statuses.Length);
            fixed (AetherAvatarId* ids = avatars.Writable())
            fixed (AetherTransform* first = output)
            fixed (nuint* firstStart = starts)
            fixed (AetherStatus* firstStatus = statuses)
                return aether_snapshot_get_crowd_bones(Id, ids, count, (uint)relativeTo, first, (nuint)output.Length,
                    firstStart, firstStatus);
        }

        public AetherHumanoidPose GetHumanoidPose(AetherAvatarId avatar, AetherRelativeTo relativeTo)
        {
            AetherHumanoidPose value;
            Check(aether_snapshot_get_humanoid_pose(Id, avatar, (uint)relativeTo, &value,
                (nuint)sizeof(AetherHumanoidPose)));
            return value;
        }

        public AetherTransform GetSocket(AetherAvatarId avatar, AetherSocket socket)
        {
            AetherTransform value;
            Check(aether_snapshot_get_socket(Id, avatar, (uint)socket, &value));
            return value;
        }

        public int GetVolumes(AetherAvatarId avatar, AetherVolumeKind kind, Span<AetherVolume> output)
        {
            nuint count;
            fixed (AetherVolume* first = output)
                Check(aether_snapshot_get_volumes(Id, avatar, (uint)kind, first, (nuint)output.Length,
                    (nuint)sizeof(AetherVolume), &count));
            return (int)count;
        }

        /// <summary>Finds the nearest hit among all avatars. Returns false if the ray hits nothing.</summary>
        public bool TryCastRay(AetherRay ray, out AetherRayHit hit)
        {
            AetherRayHit value;
            Check(aether_snapshot_cast_ray(Id, &ray, &value, (nuint)sizeof(AetherRayHit)));
            hit = value;
            return value.Avatar.Id != 0;
        }

        public int GetBones(AetherAvatarId avatar, AetherRelativeTo relativeTo, Span<AetherTransform> output)
        {
            nuint count;
            fixed (AetherTransform* first = output)
                Check(aether_snapshot_get_bones(Id, avatar, (uint)relativeTo, first, (nuint)output.Length,
                    (nuint)sizeof(AetherTransform), &count));
            return (int)count;
        }

        public int GetPalette(AetherAvatarId avatar, Span<AetherMatrix> output)
        {
            nuint count;
            fixed (AetherMatrix* first = output)
                Check(aether_snapshot_get_palette(Id, avatar, first, (nuint)output.Length, (nuint)sizeof(AetherMatrix),
                    &count));
            return (int)count;
        }

        public int GetFirstPersonPalette(AetherAvatarId avatar, Span<AetherMatrix> output)
        {
            nuint count;
            fixed (AetherMatrix* first = output)
                Check(aether_snapshot_get_first_person_palette(Id, avatar, first, (nuint)output.Length,
                    (nuint)sizeof(AetherMatrix), &count));
            return (int)count;
        }

        public int GetMorphWeights(AetherAvatarId avatar, Span<float> output)
        {
            nuint count;
            fixed (float* first = output)
                Check(aether_snapshot_get_morph_weights(Id, avatar, first, (nuint)output.Length, (nuint)sizeof(float),
                    &count));
            return (int)count;
        }

        public int GetExpressionWeights(AetherAvatarId avatar, Span<float> output)
        {
            nuint count;
            fixed (float* first = output)
                Check(aether_snapshot_get_expression_weights(Id, avatar, first, (nuint)output.Length,
                    (nuint)sizeof(float), &count));
            return (int)count;
        }

        /// <summary>
        /// Writes the material constants with the avatar's expressions applied, and returns their size in bytes.
        /// </summary>
        public int GetMaterialConstants(AetherAvatarId avatar, Span<byte> output)
        {
            nuint size;
            fixed (byte* first = output)
                Check(aether_snapshot_get_material_constants(Id, avatar, first, (nuint)output.Length, &size));
            return (int)size;
        }

        public int GetMaterialValues(AetherAvatarId avatar, Span<AetherMaterialValue> output)
        {
            nuint count;
            fixed (AetherMaterialValue* first = output)
                Check(aether_snapshot_get_material_values(Id, avatar, first, (nuint)output.Length,
                    (nuint)sizeof(AetherMaterialValue), &count));
            return (int)count;
        }

        public int GetShownMeshes(AetherAvatarId avatar, Span<byte> output)
        {
            nuint count;
            fixed (byte* first = output)
                Check(aether_snapshot_get_shown_meshes(Id, avatar, first, (nuint)output.Length, (nuint)sizeof(byte),
                    &count));
            return (int)count;
        }

        public AetherVisemes GetVisemes(AetherAvatarId avatar)
        {
            AetherVisemes value;
            Check(aether_snapshot_get_visemes(Id, avatar, &value));
            return value;
        }

        public int GetBillboards(AetherFloat3 camera, Span<AetherBillboard> output)
        {
            nuint count;
            fixed (AetherBillboard* first = output)
                Check(aether_snapshot_get_billboards(Id, &camera.X, first, (nuint)output.Length,
                    (nuint)sizeof(AetherBillboard), &count));
            return (int)count;
        }

        public int GetDots(Span<AetherDot> output)
        {
            nuint count;
            fixed (AetherDot* first = output)
                Check(aether_snapshot_get_dots(Id, first, (nuint)output.Length, (nuint)sizeof(AetherDot), &count));
            return (int)count;
        }

        /// <summary>Skins an avatar's mesh on this thread, and returns the size of the vertices in bytes.</summary>
        public int Skin(AetherAvatarId avatar, AetherTier tier, AetherVertexLayout layout, Span<byte> output)
        {
            nuint value;
            fixed (byte* first = output)
                Check(aether_snapshot_skin(Id, avatar, (uint)tier, &layout, first, (nuint)output.Length, &value));
            return (int)value;
        }

        /// <summary>Skins in the default layout, and returns the number of vertices.</summary>
        public int Skin(AetherAvatarId avatar, AetherTier tier, Span<AetherSkinnedVertex> output) =>
            Skin(avatar, tier, AetherVertexLayout.Default, MemoryMarshal.AsBytes(output)) / sizeof(AetherSkinnedVertex);

        private static void Check(AetherStatus status) => AetherException.Check(status);
    }
}
