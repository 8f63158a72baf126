using System;
using static Aether.AetherNative;

namespace Aether
{
    // An avatar's actions: seats, vehicles, IK targets, emotes, spring grabs, and the messages that replicate its
    // appearance.
    public sealed unsafe partial class AetherAvatar
    {
        /// <summary>Seats the avatar. Null stands it up.</summary>
        public void SetSeat(AetherSeat? seat)
        {
            AetherSeat value = seat.GetValueOrDefault();
            Check(aether_avatar_set_seat(Id, seat.HasValue ? &value : null));
        }

        /// <summary>Has one of the world's vehicles carry the avatar. Null leaves the vehicle.</summary>
        public void Ride(uint? vehicle) => Check(aether_avatar_ride(Id, vehicle ?? None));

        /// <summary>Sets the IK target of one kind. Null clears it.</summary>
        public void SetTarget(AetherTargetKind kind, AetherTarget? target)
        {
            AetherTarget value = target.GetValueOrDefault();
            Check(aether_avatar_set_target(Id, (uint)kind, target.HasValue ? &value : null));
        }

        public void PlayEmote(AetherModel source, int clip, AetherEmote? emote = null)
        {
            AetherEmote value = emote.GetValueOrDefault();
            Check(aether_avatar_play_emote(Id, Interop.NotNull(source).Id, (uint)clip, emote.HasValue ? &value : null),
                source);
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

        /// <summary>Pulls a spring bone toward a point. Null releases the grab in that slot.</summary>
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
            Interop.ReadBytes((bytes, capacity, size) => aether_avatar_write_appearance(Id, bytes, capacity, size));

        /// <summary>
        /// Applies a message from <see cref="WriteAppearance"/>. A malformed one returns false and does not throw,
        /// since a remote peer could send many each frame.
        /// </summary>
        public bool TryReceiveAppearance(ReadOnlySpan<byte> message)
        {
            fixed (byte* first = message.Writable())
                return CheckMessage(aether_avatar_receive_appearance(Id, first, (nuint)message.Length));
        }

        /// <summary>
        /// Fills <c>output</c> and returns the number of lines. An empty span asks for that number alone.
        /// </summary>
        public int GetDebugLines(Span<AetherDebugLine> output)
        {
            nuint count;
            fixed (AetherDebugLine* first = output)
                Check(aether_avatar_get_debug_lines(Id, first, (nuint)output.Length, (nuint)sizeof(AetherDebugLine),
                    &count));
            return (int)count;
        }
    }
}
