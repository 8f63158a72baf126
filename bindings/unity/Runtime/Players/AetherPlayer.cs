using System;
using UnityEngine;

namespace Aether
{
    /// <summary>Receives a message to send to the other players. The bytes are valid only during the call.</summary>
    public delegate void AetherMessageHandler(ReadOnlySpan<byte> message);

    /// <summary>
    /// The local player. Put it on the XR Origin. It adds the components for tracking, walking and lip sync, which work
    /// with or without a headset.
    /// </summary>
    [RequireComponent(typeof(AetherXRTrackers), typeof(AetherDesktop))]
    [RequireComponent(typeof(AetherFootGround), typeof(AetherMicrophone))]
    [AddComponentMenu("Aether/Player")]
    public sealed class AetherPlayer : AetherWearer
    {
        [Range(1, 90)] public float packetsPerSecond = 20;
        public AetherPacketQuality packetQuality = AetherPacketQuality.Top;

        private const AetherPacketPart PacketParts =
            AetherPacketPart.Gaze | AetherPacketPart.Expressions | AetherPacketPart.FaceTracking;

        [SerializeField, HideInInspector] private bool hasSetDefaults;
        private readonly byte[] packet = new byte[AetherNative.PacketCapacity];
        private AetherWorldBehaviour world;
        // The appearance revision that was last sent, or null if the present avatar has sent none.
        private ulong? sentAppearanceRevision;
        // Rises by packetsPerSecond each second, and a packet is sent at 1. It starts at 1, so the first goes at once.
        private float packetsDue = 1;

        /// <summary>
        /// Raised with each pose packet. Send it unreliably, to each <see cref="AetherRemotePlayer.ReceivePacket"/>.
        /// </summary>
        public event AetherMessageHandler PacketReady;
        /// <summary>
        /// Raised when the appearance changes. Send the message reliably, to each
        /// <see cref="AetherRemotePlayer.ReceiveAppearance"/>, and send the last one to whoever joins.
        /// </summary>
        public event AetherMessageHandler AppearanceReady;

        // The editor calls Reset when this is added, and a script that adds it triggers only Awake. The defaults are
        // set once, so that the user's later choices stay.
        private void Reset() => SetDefaults();
        private void Awake() => SetDefaults();

        private void SetDefaults()
        {
            if (hasSetDefaults) return;
            hasSetDefaults = true;
            Avatar.firstPerson = true;
            GetComponent<AetherXRTrackers>().measuresEyeHeight = true;
        }

        private void OnEnable()
        {
            Avatar.Joined += OnJoined;
            if (Avatar.Avatar != null) OnJoined();
        }

        private void OnDisable()
        {
            Avatar.Joined -= OnJoined;
            UnsubscribeFromWorld();
        }

        private void UnsubscribeFromWorld()
        {
            // Unity's == would treat a destroyed world as null, though it still holds the handler.
            if (!ReferenceEquals(world, null)) world.Updated -= Send;
        }

        private void OnJoined()
        {
            UnsubscribeFromWorld();
            world = Avatar.JoinedWorld;
            world.Updated += Send;
            Avatar.Avatar.PinTier(AetherTier.FullMesh);
            sentAppearanceRevision = null;
        }

        private void Send(AetherSnapshot snapshot)
        {
            if (!Avatar.IsHumanoid || !Avatar.IsShown || Avatar.State.Posed == 0) return;
            ulong revision = Avatar.Avatar.GetAppearanceRevision();
            if (AppearanceReady != null && revision != sentAppearanceRevision)
            {
                sentAppearanceRevision = revision;
                AppearanceReady(Avatar.Avatar.WriteAppearance());
            }
            packetsDue += packetsPerSecond * Time.deltaTime;
            if (packetsDue < 1) return;
            packetsDue %= 1;
            // A handler of AppearanceReady may have made the avatar leave.
            if (!Avatar.IsShown || PacketReady == null) return;
            int size = Avatar.Avatar.WritePacket(packetQuality, PacketParts, packet);
            PacketReady(packet.AsSpan(0, size));
        }
    }
}
