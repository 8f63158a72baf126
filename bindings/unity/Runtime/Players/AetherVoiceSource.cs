using UnityEngine;

namespace Aether
{
    /// <summary>Moves an avatar's mouth with whatever this object's audio source plays, such as voice chat.</summary>
    [AddComponentMenu("Aether/Voice Source")]
    public sealed class AetherVoiceSource : MonoBehaviour
    {
        [Tooltip("The avatar whose mouth moves. By default, the one on this object or above it.")]
        public AetherAvatarBehaviour avatar;

        // Guards Voice and format, so that the audio thread never pushes to a voice that is being replaced.
        private readonly object voiceLock = new object();
        // The channel count that the audio thread last saw, or 0 before it has run.
        private volatile int audioThreadChannels;
        private (int Rate, int Channels) format;
        private AetherAvatar connectedAvatar;

        /// <summary>
        /// The source's voice, for its level and gain. It is null until the source has played, and is replaced when the
        /// output format changes.
        /// </summary>
        public AetherVoice Voice { get; private set; }

        private void OnDisable() => ReplaceVoice(default);

        private void Update()
        {
            if (avatar == null) avatar = GetComponentInParent<AetherAvatarBehaviour>();
            if (audioThreadChannels > 0)
            {
                (int Rate, int Channels) outputFormat = (AudioSettings.outputSampleRate, audioThreadChannels);
                if (format != outputFormat) ReplaceVoice(outputFormat);
            }
            if (Voice == null || avatar == null || avatar.Avatar == connectedAvatar) return;
            connectedAvatar = avatar.Avatar;
            connectedAvatar?.SetVoice(Voice);
        }

        private void OnAudioFilterRead(float[] samples, int channels)
        {
            audioThreadChannels = channels;
            lock (voiceLock)
                if (channels == format.Channels) Voice.Push(samples);
        }

        /// <summary>Replaces the voice with one of this format, or with null if the format has no channels.</summary>
        private void ReplaceVoice((int Rate, int Channels) newFormat)
        {
            AetherVoice oldVoice = Voice;
            AetherVoice newVoice =
                newFormat.Channels > 0 ? AetherVoice.Create(newFormat.Rate, newFormat.Channels) : null;
            lock (voiceLock)
            {
                Voice = newVoice;
                format = newFormat;
            }
            oldVoice?.Dispose();
            connectedAvatar = null;
        }
    }
}
