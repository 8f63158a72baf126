using UnityEngine;

namespace Aether
{
    /// <summary>A clip that the avatar plays over whatever else it does.</summary>
    [AddComponentMenu("Aether/Emote")]
    public sealed class AetherEmoteBehaviour : AetherAction
    {
        [Tooltip("An imported VRMA, or any file with clips.")]
        public AetherAvatarFile file;
        [Min(0)] public int clip;
        public bool loops;
        [Tooltip("In a headset, leave the head out.")]
        public AetherEmoteMask mask = AetherEmoteMask.All;

        private AetherModel source;
        private AetherAvatarFile loaded;
        private bool startsNow, isPlaying;

        /// <summary>From this frame's update on. A button's event can call it.</summary>
        public void Play() => startsNow = true;

        public void Stop()
        {
            startsNow = false;
            if (avatar != null && avatar.Avatar != null) Release(avatar.Avatar);
        }

        private protected override void Hold(AetherAvatar held, bool isNew)
        {
            isPlaying &= !isNew && held.IsEmoting();
            if (!startsNow) return;
            startsNow = false;
            var settings = AetherEmote.Default;
            settings.Loops = loops ? 1u : 0;
            settings.Mask = mask;
            try
            {
                held.PlayEmote(Load() ?? avatar.Model, clip, settings);
                isPlaying = true;
            }
            catch (AetherException cause)
            {
                Debug.LogWarning("The emote cannot be played: " + cause.Message, this);
            }
        }

        private protected override void Release(AetherAvatar held)
        {
            if (isPlaying) held.StopEmote();
            isPlaying = false;
        }

        protected override void OnDisable()
        {
            base.OnDisable();
            Unload();
        }

        private AetherModel Load()
        {
            if (file == loaded) return source;
            Unload();
            if (file != null) source = AetherModel.Load(file.bytes, AetherSpace.Unity);
            loaded = file;
            return source;
        }

        private void Unload()
        {
            source?.Dispose();
            source = null;
            loaded = null;
        }
    }
}
