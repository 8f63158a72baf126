using System;
using static Aether.AetherNative;

namespace Aether
{
    /// <summary>Solvers and helpers that work on plain data, with no world.</summary>
    public static unsafe class AetherStages
    {
        /// <summary>Whether the loaded library is new enough to have every function that this binding calls.</summary>
        public static bool IsLibraryCompatible => aether_abi_version() >= AbiVersion;

        /// <summary>
        /// Moves a chain in place by FABRIK, until its last bone is at <c>target</c>, with <c>rotation</c> if that is
        /// given.
        /// </summary>
        public static AetherIkResult SolveChain(AetherFabrikConfig config, Span<AetherIkBone> chain,
            AetherFloat3 target,
            AetherFloat4? rotation = null, ReadOnlySpan<AetherJointConstraint> constraints = default)
        {
            AetherIkResult result;
            AetherFloat4 rotationValue = rotation.GetValueOrDefault();
            fixed (AetherIkBone* bones = chain)
            fixed (AetherJointConstraint* firstConstraint = constraints.Writable())
            {
                if (firstConstraint != null)
                {
                    config.Constraints = firstConstraint;
                    config.ConstraintCount = (nuint)constraints.Length;
                }
                AetherException.Check(aether_fabrik_solve(&config, &target.X,
                    rotation.HasValue ? &rotationValue.X : null,
                    bones, (nuint)chain.Length, &result, (nuint)sizeof(AetherIkResult)));
            }
            return result;
        }

        /// <summary>
        /// Poses a skeleton at rest, in place, from trackers. <c>names</c> has one name for each bone.
        /// </summary>
        public static AetherIkResult SolveSkeleton(AetherSpace space, AetherTrackingFrame tracking, string[] names,
            Span<AetherIkBone> bones)
        {
            AetherIkResult result;
            using var pins = new Pins();
            fixed (AetherIkBone* first = bones)
                AetherException.Check(aether_skeleton_solve((uint)space, &tracking, pins.Pin(names), first,
                    Interop.CommonLength(names.Length, bones.Length), &result, (nuint)sizeof(AetherIkResult)));
            return result;
        }

        /// <summary>
        /// Measures a user in a T-pose. If <c>lengths</c> is given, it gets each bone's length scaled to that user.
        /// </summary>
        public static AetherProportions CalibrateSkeleton(AetherSpace space, AetherTrackingFrame tracking,
            string[] names,
            ReadOnlySpan<AetherIkBone> bones, Span<float> lengths = default)
        {
            AetherProportions result;
            nuint count = Interop.CommonLength(names.Length, bones.Length, lengths.Length);
            using var pins = new Pins();
            fixed (AetherIkBone* first = bones.Writable())
            fixed (float* firstLength = lengths)
                AetherException.Check(aether_skeleton_calibrate((uint)space, &tracking, pins.Pin(names), first, count,
                    firstLength, &result, (nuint)sizeof(AetherProportions)));
            return result;
        }

        public static AetherVisemes SmoothVisemes(AetherVisemes previous, AetherVisemes target, float elapsed,
            float interpolationTime)
        {
            AetherVisemes result;
            AetherException.Check(aether_visemes_smooth(&previous, &target, elapsed, interpolationTime, &result));
            return result;
        }

        public static void LimitMorphWeights(int maxActive, Span<float> weights)
        {
            fixed (float* first = weights)
                AetherException.Check(aether_morph_weights_limit((uint)maxActive, first, (nuint)weights.Length));
        }

        public static AetherTier SelectTier(float distance, AetherTier previous, AetherLodConfig config)
        {
            uint tier;
            AetherException.Check(aether_lod_select(distance, (uint)previous, &config, &tier));
            return (AetherTier)tier;
        }

        public static AetherRating Rate(AetherStats stats, AetherBudget budget)
        {
            uint rating;
            AetherException.Check(aether_stats_rate(&stats, &budget, &rating));
            return (AetherRating)rating;
        }

        /// <summary>Returns the cuts that would earn the rating <c>goal</c>, one on each line.</summary>
        public static string GetAdvice(AetherStats stats, AetherBudget budget, AetherRating goal)
        {
            return Utf8.Decode(Interop.ReadBytes((bytes, capacity, size) =>
            {
                // C# cannot take the address of a captured variable.
                AetherStats statsCopy = stats;
                AetherBudget budgetCopy = budget;
                return aether_stats_get_advice(&statsCopy, &budgetCopy, (uint)goal, bytes, capacity, size);
            }));
        }
    }
}
