using System;
using UnityEngine;

namespace Aether
{
    /// <summary>Another player. Give it their file, their messages, and the audio source that plays their voice.</summary>
    [AddComponentMenu("Aether/Remote Player")]
    public sealed class AetherRemotePlayer : AetherWearer
    {
        [Tooltip("Plays their voice. By default, one on this object.")]
        public AudioSource voice;

        private AetherVoiceSource listener;
        private AudioSource listenedTo;
        // For an avatar that is worn after it came.
        private byte[] appearance;

        /// <summary>For a name tag.</summary>
        public AetherVoiceActivity VoiceActivity => listener != null && listener.Voice != null ? listener.Voice.GetActivity() : default;

        /// <summary>False for garbage, and until something is worn.</summary>
        public bool ReceivePacket(ReadOnlySpan<byte> packet) => Avatar.IsHumanoid && Avatar.TryReceivePacket(packet);

        /// <summary>It is kept for the avatars that are worn later. False for garbage.</summary>
        public bool ReceiveAppearance(ReadOnlySpan<byte> message)
        {
            if (Avatar.Avatar != null && !Avatar.Avatar.TryReceiveAppearance(message)) return false;
            appearance = message.ToArray();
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
            if (voice == listenedTo) return;
            if (listener != null) Destroy(listener);
            listenedTo = voice;
            if (voice == null) return;
            listener = voice.gameObject.AddComponent<AetherVoiceSource>();
            listener.avatar = Avatar;
        }

        protected override void OnDestroy()
        {
            if (listener != null) Destroy(listener);
            base.OnDestroy();
        }

        private void ApplyAppearance()
        {
            if (appearance != null) Avatar.Avatar.TryReceiveAppearance(appearance);
        }
    }
}
