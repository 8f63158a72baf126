using System;
using UnityEngine;
#if UNITY_ANDROID
using UnityEngine.Android;
#endif

namespace Aether
{
    /// <summary>Moves the avatar's mouth with a microphone. It asks for permission, and keeps trying while there is no device.</summary>
    [RequireComponent(typeof(AetherAvatarBehaviour)), AddComponentMenu("Aether/Microphone")]
    public sealed class AetherMicrophone : MonoBehaviour
    {
        [Tooltip("One of Microphone.devices. By default, the system's.")]
        public string device = "";

        private const int SampleRate = 48000, ChunksPerSecond = 100;
        // Between tries, and without a sample until a device counts as gone.
        private const float RetrySeconds = 2;

        private AetherAvatarBehaviour avatar;
        private AudioClip clip;
        private string startedDevice;
        private AetherRingReader reader;
        private float[] chunk;
        private int lastPosition;
        private float nextTry;
        private bool hasWarned;

        /// <summary>For its level and gain. Null while there is no microphone.</summary>
        public AetherVoice Voice { get; private set; }

        private void OnEnable()
        {
            avatar = GetComponent<AetherAvatarBehaviour>();
            avatar.Joined += Connect;
#if UNITY_ANDROID
            // The answer comes later, and a later try finds it.
            if (!Permission.HasUserAuthorizedPermission(Permission.Microphone)) Permission.RequestUserPermission(Permission.Microphone);
#endif
            nextTry = 0;
        }

        private void OnDisable()
        {
            avatar.Joined -= Connect;
            Stop();
        }

        private void Update()
        {
            if (Voice != null) Listen();
            if (Time.unscaledTime < nextTry) return;
            nextTry = Time.unscaledTime + RetrySeconds;
            Stop();
            if (TryStart() || hasWarned) return;
            hasWarned = true;
            Debug.LogWarning("There is no free microphone, or no permission to use it yet. The mouth will move once there is.", this);
        }

        private void Listen()
        {
            int position = Microphone.GetPosition(startedDevice);
            if (position == lastPosition || position == 0) return;
            lastPosition = position;
            nextTry = Time.unscaledTime + RetrySeconds;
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
            if (string.IsNullOrEmpty(device) ? devices.Length == 0 : Array.IndexOf(devices, device) < 0) return false;
            // A device has one recording, and a second would end the voice chat's.
            if (Microphone.IsRecording(device)) return false;
            clip = Microphone.Start(startedDevice = device, true, 1, SampleRate);
            if (clip == null) return false;
            int frames = clip.frequency / ChunksPerSecond;
            Voice = AetherVoice.Create(clip.frequency, clip.channels);
            reader = new AetherRingReader(clip.samples, frames);
            chunk = new float[frames * clip.channels];
            Connect();
            return true;
        }

        private void Connect()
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
