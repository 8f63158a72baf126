using UnityEngine;

namespace Aether
{
    /// <summary>Moves an avatar's mouth with whatever this object's audio source plays, as voice chat gives it.</summary>
    [AddComponentMenu("Aether/Voice Source")]
    public sealed class AetherVoiceSource : MonoBehaviour
    {
        [Tooltip("By default, the one on this object or above it.")]
        public AetherAvatarBehaviour avatar;

        // Keeps the audio thread from a voice that is being replaced.
        private readonly object gate = new object();
        private volatile int heardChannels;
        private (int Rate, int Channels) format;
        private AetherAvatar connected;

        /// <summary>For its level and gain. Null until the source has played. Another replaces it when the output device changes.</summary>
        public AetherVoice Voice { get; private set; }

        private void OnDisable() => Replace(default);

        private void Update()
        {
            if (avatar == null) avatar = GetComponentInParent<AetherAvatarBehaviour>();
            if (heardChannels > 0 && format != (AudioSettings.outputSampleRate, heardChannels)) Replace((AudioSettings.outputSampleRate, heardChannels));
            if (Voice == null || avatar == null || avatar.Avatar == connected) return;
            connected = avatar.Avatar;
            connected?.SetVoice(Voice);
        }

        private void OnAudioFilterRead(float[] samples, int channels)
        {
            heardChannels = channels;
            lock (gate)
                if (channels == format.Channels) Voice.Push(samples);
        }

        private void Replace((int Rate, int Channels) next)
        {
            AetherVoice old = Voice, made = next.Channels > 0 ? AetherVoice.Create(next.Rate, next.Channels) : null;
            lock (gate)
            {
                Voice = made;
                format = next;
            }
            old?.Dispose();
            connected = null;
        }
    }
}
