using System;
using UnityEngine;

namespace Aether
{
    /// <summary>
    /// Another player. Give it their file, their messages, and the audio source that plays their voice.
    /// </summary>
    [AddComponentMenu("Aether/Remote Player")]
    public sealed class AetherRemotePlayer : AetherWearer
    {
        [Tooltip("Plays their voice. By default, one on this object.")]
        public AudioSource voice;

        private AetherVoiceSource lipSync;
        private AudioSource lipSyncAudioSource;
        // The last appearance message, kept for avatars that are loaded after it arrived.
        private byte[] lastAppearance;

        /// <summary>The level of the player's voice and whether they are speaking, as for a name tag.</summary>
        public AetherVoiceActivity VoiceActivity =>
            lipSync != null && lipSync.Voice != null ? lipSync.Voice.GetActivity() : default;

        /// <summary>Takes a pose packet. Returns false if it is malformed, and until a humanoid is loaded.</summary>
        public bool ReceivePacket(ReadOnlySpan<byte> packet) => Avatar.IsHumanoid && Avatar.TryReceivePacket(packet);

        /// <summary>
        /// Takes an appearance message, and keeps it for avatars that are loaded later. Returns false if it is
        /// malformed, which can be told only while an avatar is loaded.
        /// </summary>
        public bool ReceiveAppearance(ReadOnlySpan<byte> message)
        {
            if (Avatar.Avatar != null && !Avatar.Avatar.TryReceiveAppearance(message)) return false;
            lastAppearance = message.ToArray();
            return true;
        }

        private void OnEnable()
        {
            Avatar.Joined += ApplyAppearance;
            if (Avatar.Avatar != null) ApplyAppearance();
        }

        private void OnDisable() => Avatar.Joined -= ApplyAppearance;

        private void Update()
        {
            if (voice == null) TryGetComponent(out voice);
            if (voice == lipSyncAudioSource) return;
            if (lipSync != null) Destroy(lipSync);
            lipSyncAudioSource = voice;
            if (voice == null) return;
            lipSync = voice.gameObject.AddComponent<AetherVoiceSource>();
            lipSync.avatar = Avatar;
        }

        protected override void OnDestroy()
        {
            if (lipSync != null) Destroy(lipSync);
            base.OnDestroy();
        }

        private void ApplyAppearance()
        {
            if (lastAppearance != null) Avatar.Avatar.TryReceiveAppearance(lastAppearance);
        }
    }
}
