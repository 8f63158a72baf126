using System;
using static Aether.AetherNative;

namespace Aether
{
    /// <summary>
    /// One speaker's audio, which drives lip sync. Pushing never blocks or allocates, so do it on the audio thread.
    /// </summary>
    public sealed unsafe class AetherVoice : AetherHandle
    {
        private AetherVoice(AetherVoiceId id) : base(id.Id) { }

        public AetherVoiceId Id => new AetherVoiceId { Id = Number };

        protected override bool ReleaseHandle() => aether_voice_destroy(Id) == AetherStatus.Ok;

        public static AetherVoice Create(int sampleRate, int channels)
        {
            AetherVoiceId id;
            AetherException.Check(aether_voice_create((uint)sampleRate, (uint)channels, &id));
            return new AetherVoice(id);
        }

        public void Push(ReadOnlySpan<float> samples)
        {
            fixed (float* first = samples.Writable()) Check(aether_voice_push(Id, first, (nuint)samples.Length));
        }

        public void Push(ReadOnlySpan<short> samples)
        {
            fixed (short* first = samples.Writable()) Check(aether_voice_push_i16(Id, first, (nuint)samples.Length));
        }

        /// <summary>Returns the audio level and whether someone is speaking. Any thread may call it.</summary>
        public AetherVoiceActivity GetActivity()
        {
            AetherVoiceActivity value;
            Check(aether_voice_get_activity(Id, &value, (nuint)sizeof(AetherVoiceActivity)));
            return value;
        }

        /// <summary>Sets a gain from 0, which mutes, to 100. Any thread may call it.</summary>
        public void SetGain(float gain) => Check(aether_voice_set_gain(Id, gain));
    }
}
