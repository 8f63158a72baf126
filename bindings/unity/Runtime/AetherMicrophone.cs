using System;
using UnityEngine;
#if UNITY_ANDROID
using UnityEngine.Android;
#endif

namespace Aether
{
    /// <summary>
    /// Moves the avatar's mouth with a microphone. It asks for permission, and keeps trying while there is no device.
    /// </summary>
    [RequireComponent(typeof(AetherAvatarBehaviour)), AddComponentMenu("Aether/Microphone")]
    public sealed class AetherMicrophone : MonoBehaviour
    {
        [Tooltip("One of Microphone.devices. By default, the system's default microphone.")]
        public string device = "";

        private const int SampleRate = 48000, ChunksPerSecond = 100;
        // The time between attempts to start. A device that gives no sample for this long counts as unplugged.
        private const float RetrySeconds = 2;

        private AetherAvatarBehaviour avatar;
        private AudioClip clip;
        private string startedDevice;
        private AetherRingReader reader;
        private float[] chunk;
        private int lastPosition;
        // The unscaled time at which to start the microphone anew. Each frame with new samples puts it off.
        private float retryTime;
        private bool hasWarned;

        /// <summary>The microphone's voice, for its level and gain. Null while there is no microphone.</summary>
        public AetherVoice Voice { get; private set; }

        private void OnEnable()
        {
            avatar = GetComponent<AetherAvatarBehaviour>();
            avatar.Joined += AttachVoice;
#if UNITY_ANDROID
            // The user answers later, and a retry then finds the permission.
            if (!Permission.HasUserAuthorizedPermission(Permission.Microphone))
                Permission.RequestUserPermission(Permission.Microphone);
#endif
            retryTime = 0;
        }

        private void OnDisable()
        {
            avatar.Joined -= AttachVoice;
            Stop();
        }

        private void Update()
        {
            if (Voice != null) PushNewSamples();
            if (Time.unscaledTime < retryTime) return;
            retryTime = Time.unscaledTime + RetrySeconds;
            Stop();
            if (TryStart() || hasWarned) return;
            hasWarned = true;
            Debug.LogWarning("There is no free microphone, or no permission to use it yet. The mouth will move once there is.", this);
        }

        private void PushNewSamples()
        {
            int position = Microphone.GetPosition(startedDevice);
            if (position == lastPosition || position == 0) return;
            lastPosition = position;
            retryTime = Time.unscaledTime + RetrySeconds;
            while (reader.TryTake(position, out int start))
                if (clip.GetData(chunk, start)) Voice.Push(chunk);
        }

        private bool TryStart()
        {
#if UNITY_ANDROID
            if (!Permission.HasUserAuthorizedPermission(Permission.Microphone)) return false;
#endif
            // Unity throws for a device that it does not know.
            string[] devices = Microphone.devices;
            bool isConnected = string.IsNullOrEmpty(device) ? devices.Length > 0 : Array.IndexOf(devices, device) >= 0;
            if (!isConnected) return false;
            // A device has only one recording, so starting ours would end another, such as a voice chat's.
            if (Microphone.IsRecording(device)) return false;
            const bool Loops = true;
            const int RingBufferSeconds = 1;
            startedDevice = device;
            clip = Microphone.Start(device, Loops, RingBufferSeconds, SampleRate);
            if (clip == null) return false;
            int chunkFrames = clip.frequency / ChunksPerSecond;
            Voice = AetherVoice.Create(clip.frequency, clip.channels);
            reader = new AetherRingReader(clip.samples, chunkFrames);
            chunk = new float[chunkFrames * clip.channels];
            AttachVoice();
            return true;
        }

        private void AttachVoice()
        {
            if (Voice != null) avatar.Avatar?.SetVoice(Voice);
        }

        private void Stop()
        {
            if (Voice == null) return;
            Microphone.End(startedDevice);
            Destroy(clip);
            Voice.Dispose();
            Voice = null;
        }
    }
}
