using System;
using static Aether.AetherNative;

namespace Aether
{
    // What an avatar does in a world: it sits, rides, holds, emotes, is touched and dresses.
    public sealed unsafe partial class AetherAvatar
    {
        /// <summary>Null stands it up.</summary>
        public void SetSeat(AetherSeat? seat)
        {
            AetherSeat value = seat.GetValueOrDefault();
            Check(aether_avatar_set_seat(Id, seat.HasValue ? &value : null));
        }

        /// <summary>Null leaves the vehicle.</summary>
        public void Ride(uint? vehicle) => Check(aether_avatar_ride(Id, vehicle ?? None));

        /// <summary>Null lets go.</summary>
        public void SetTarget(AetherTargetKind kind, AetherTarget? target)
        {
            AetherTarget value = target.GetValueOrDefault();
            Check(aether_avatar_set_target(Id, (uint)kind, target.HasValue ? &value : null));
        }

        public void PlayEmote(AetherModel source, int clip, AetherEmote? emote = null)
        {
            AetherEmote value = emote.GetValueOrDefault();
            Check(aether_avatar_play_emote(Id, Interop.Given(source).Id, (uint)clip, emote.HasValue ? &value : null), source);
        }

        public void StopEmote() => Check(aether_avatar_stop_emote(Id));

        public bool IsEmoting()
        {
            uint value;
            Check(aether_avatar_is_emoting(Id, &value));
            return value != 0;
        }

        public void SetCrossFade(float seconds) => Check(aether_avatar_set_cross_fade(Id, seconds));

        public void SetHumanoidPose(AetherHumanoidPose pose) => Check(aether_avatar_set_humanoid_pose(Id, &pose));

        /// <summary>Null lets go.</summary>
        public void GrabSpring(int slot, AetherGrab? grab)
        {
            AetherGrab value = grab.GetValueOrDefault();
            Check(aether_avatar_grab_spring(Id, (uint)slot, grab.HasValue ? &value : null));
        }

        public ulong GetAppearanceRevision()
        {
            ulong value;
            Check(aether_avatar_get_appearance_revision(Id, &value));
            return value;
        }

        public byte[] WriteAppearance() =>
            Interop.Bytes((bytes, capacity, size) => aether_avatar_write_appearance(Id, bytes, capacity, size));

        /// <summary>False for garbage, which a stranger could send many times a frame.</summary>
        public bool TryReceiveAppearance(ReadOnlySpan<byte> message)
        {
            fixed (byte* first = message.Writable())
                return CheckMessage(aether_avatar_receive_appearance(Id, first, (nuint)message.Length));
        }

        /// <summary>Gives the count, and with an empty span, only that.</summary>
        public int GetDebugLines(Span<AetherDebugLine> output)
        {
            nuint count;
            fixed (AetherDebugLine* first = output)
                Check(aether_avatar_get_debug_lines(Id, first, (nuint)output.Length, (nuint)sizeof(AetherDebugLine), &count));
            return (int)count;
        }
    }
}
