using System;
using UnityEngine;

namespace Aether
{
    /// <summary>Takes a message for the other players. The bytes last for the call.</summary>
    public delegate void AetherMessageHandler(ReadOnlySpan<byte> message);

    /// <summary>The local player. Put it on the XR Origin: it brings the components that track, walk and talk, with or without a headset.</summary>
    [RequireComponent(typeof(AetherXRTrackers), typeof(AetherDesktop)), RequireComponent(typeof(AetherFootGround), typeof(AetherMicrophone))]
    [AddComponentMenu("Aether/Player")]
    public sealed class AetherPlayer : AetherWearer
    {
        [Range(1, 90)] public float packetsPerSecond = 20;
        public AetherPacketQuality packetQuality = AetherPacketQuality.Top;

        private const AetherPacketPart Parts = AetherPacketPart.Gaze | AetherPacketPart.Expressions | AetherPacketPart.FaceTracking;

        [SerializeField, HideInInspector] private bool hasSetDefaults;
        private readonly byte[] packet = new byte[AetherNative.PacketCapacity];
        private AetherWorldBehaviour world;
        private ulong? sentAppearance;
        private float packetsDue = 1;

        /// <summary>Send these unreliably, to each <see cref="AetherRemotePlayer.ReceivePacket"/>.</summary>
        public event AetherMessageHandler PacketReady;
        /// <summary>Send these reliably, to <see cref="AetherRemotePlayer.ReceiveAppearance"/>, and the last one to whoever joins.</summary>
        public event AetherMessageHandler AppearanceReady;

        // The editor calls Reset when this is added, and a script that adds it gets only Awake. Later choices stay.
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
            Avatar.Joined += Join;
            if (Avatar.Avatar != null) Join();
        }

        private void OnDisable()
        {
            Avatar.Joined -= Join;
            if (!ReferenceEquals(world, null)) world.Updated -= Send;
        }

        private void Join()
        {
            if (!ReferenceEquals(world, null)) world.Updated -= Send;
            world = Avatar.JoinedWorld;
            world.Updated += Send;
            Avatar.Avatar.PinTier(AetherTier.FullMesh);
            sentAppearance = null;
        }

        private void Send(AetherSnapshot snapshot)
        {
            if (!Avatar.IsHumanoid || !Avatar.IsShown || Avatar.State.Posed == 0) return;
            ulong revision = Avatar.Avatar.GetAppearanceRevision();
            if (AppearanceReady != null && revision != sentAppearance)
            {
                sentAppearance = revision;
                AppearanceReady(Avatar.Avatar.WriteAppearance());
            }
            packetsDue += packetsPerSecond * Time.deltaTime;
            if (packetsDue < 1) return;
            packetsDue %= 1;
            if (Avatar.IsShown) PacketReady?.Invoke(packet.AsSpan(0, Avatar.Avatar.WritePacket(packetQuality, Parts, packet)));
        }
    }
}
