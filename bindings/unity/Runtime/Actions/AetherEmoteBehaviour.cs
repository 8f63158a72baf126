using UnityEngine;

namespace Aether
{
    /// <summary>Plays a clip over the avatar's other animation.</summary>
    [AddComponentMenu("Aether/Emote")]
    public sealed class AetherEmoteBehaviour : AetherAction
    {
        [Tooltip("An imported VRMA, or any file with clips. By default, the avatar's file.")]
        public AetherAvatarFile file;
        [Min(0)] public int clip;
        public bool loops;
        [Tooltip("The body parts that the clip moves. In a headset, leave the head out.")]
        public AetherEmoteMask mask = AetherEmoteMask.All;

        private AetherModel clipModel;
        private AetherAvatarFile loadedFile;
        private bool isPlayRequested, isPlaying;

        /// <summary>Starts the emote in this frame's update. A button's event can call it.</summary>
        public void Play() => isPlayRequested = true;

        public void Stop()
        {
            isPlayRequested = false;
            if (avatar != null && avatar.Avatar != null) RemoveSetting(avatar.Avatar);
        }

        private protected override void ApplySetting(AetherAvatar nativeAvatar, bool isNew)
        {
            isPlaying &= !isNew && nativeAvatar.IsEmoting();
            if (!isPlayRequested) return;
            isPlayRequested = false;
            var settings = AetherEmote.Default;
            settings.Loops = loops ? 1u : 0;
            settings.Mask = mask;
            try
            {
                nativeAvatar.PlayEmote(GetClipModel() ?? avatar.Model, clip, settings);
                isPlaying = true;
            }
            catch (AetherException cause)
            {
                Debug.LogWarning("The emote cannot be played: " + cause.Message, this);
            }
        }

        private protected override void RemoveSetting(AetherAvatar nativeAvatar)
        {
            if (isPlaying) nativeAvatar.StopEmote();
            isPlaying = false;
        }

        protected override void OnDisable()
        {
            base.OnDisable();
            Unload();
        }

        /// <summary>
        /// Returns the model of <see cref="file"/>, which it loads on first use. Null if there is no file.
        /// </summary>
        private AetherModel GetClipModel()
        {
            if (file == loadedFile) return clipModel;
            Unload();
            if (file != null) clipModel = AetherModel.Load(file.bytes, AetherSpace.Unity);
            loadedFile = file;
            return clipModel;
        }

        private void Unload()
        {
            clipModel?.Dispose();
            clipModel = null;
            loadedFile = null;
        }
    }
}
