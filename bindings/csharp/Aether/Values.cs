using System;
using System.Runtime.InteropServices;

namespace Aether
{
    /// <summary>Two floats, with the memory layout of an engine's 2D vector.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct AetherFloat2
    {
        public float X, Y;

        public AetherFloat2(float x, float y) => (X, Y) = (x, y);
    }

    /// <summary>A point, a direction or a colour.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct AetherFloat3
    {
        public float X, Y, Z;

        public AetherFloat3(float x, float y, float z) => (X, Y, Z) = (x, y, z);
    }

    /// <summary>A quaternion, a tangent or a colour with alpha.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct AetherFloat4
    {
        public float X, Y, Z, W;

        public AetherFloat4(float x, float y, float z, float w) => (X, Y, Z, W) = (x, y, z, w);

        /// <summary>The identity quaternion.</summary>
        public static AetherFloat4 Identity => new AetherFloat4(0, 0, 0, 1);
    }

    public partial struct AetherPose
    {
        public AetherPose(AetherFloat3 position, AetherFloat4 rotation)
        {
            Position = position;
            Rotation = rotation;
        }

        /// <summary>An unrotated pose.</summary>
        public AetherPose(float x, float y, float z) : this(new AetherFloat3(x, y, z), AetherFloat4.Identity) { }
    }

    public partial struct AetherTrackingFrame
    {
        /// <summary>Sets the pose of one tracker, and marks it present.</summary>
        public void Set(AetherTracker tracker, in AetherPose pose)
        {
            // The poses are consecutive fields from Head on, in the order of AetherTracker's bits.
            const int TrackerCount = 11;
            Span<AetherPose> poses = MemoryMarshal.CreateSpan(ref Head, TrackerCount);
            for (int bit = 0; bit < poses.Length; bit++)
            {
                if ((uint)tracker != 1u << bit) continue;
                poses[bit] = pose;
                Tracked |= tracker;
                return;
            }
            throw new ArgumentOutOfRangeException(nameof(tracker), "Name exactly one tracker.");
        }
    }

    public partial struct AetherAvatarState
    {
        /// <summary>
        /// Returns a tier's weight in the fade between tiers, from 0 to 1. It is 0 for an unseen avatar.
        /// </summary>
        public readonly float GetWeight(AetherTier tier)
        {
            if (Seen == 0 || (tier != Tier && tier != PreviousTier)) return 0;
            if (Tier == PreviousTier) return 1;
            return tier == Tier ? TierBlend : 1 - TierBlend;
        }
    }

    // Without these, comparing ids or using them as keys would box them.
    public partial struct AetherAvatarId : IEquatable<AetherAvatarId>
    {
        public bool Equals(AetherAvatarId other) => Id == other.Id;
        public override bool Equals(object other) => other is AetherAvatarId id && Equals(id);
        public override int GetHashCode() => Id.GetHashCode();
    }
}
