using UnityEngine;

namespace Aether
{
    /// <summary>
    /// The base of components that apply a setting, such as a seat or an IK target, to a humanoid avatar while they are
    /// enabled. The setting is applied again when the avatar changes its model.
    /// </summary>
    public abstract class AetherAction : MonoBehaviour
    {
        [Tooltip("The avatar to act on. It may change at any time.")]
        public AetherAvatarBehaviour avatar;

        // The native avatar that has the setting now, or null.
        private AetherAvatar currentAvatar;

        /// <summary>
        /// The component that owns the native avatar that has the setting. While the setting is being removed, it may
        /// differ from <see cref="avatar"/>.
        /// </summary>
        private protected AetherAvatarBehaviour CurrentBehaviour { get; private set; }

        /// <summary>
        /// Applies the setting. It is called each frame, before the world updates. <c>isNew</c> is true if the last
        /// frame had another avatar, or none.
        /// </summary>
        private protected abstract void ApplySetting(AetherAvatar nativeAvatar, bool isNew);

        /// <summary>Removes the setting from an avatar that still exists.</summary>
        private protected abstract void RemoveSetting(AetherAvatar nativeAvatar);

        private protected AetherPose WorldPose => Conversions.ToPose(transform.position, transform.rotation);

        protected virtual void Reset() => avatar = GetComponentInParent<AetherAvatarBehaviour>();

        protected void LateUpdate()
        {
            AetherAvatar nextAvatar = avatar != null && avatar.IsHumanoid ? avatar.Avatar : null;
            bool isNew = nextAvatar != currentAvatar;
            if (isNew) RemoveFromCurrent();
            CurrentBehaviour = avatar;
            currentAvatar = nextAvatar;
            if (currentAvatar != null) ApplySetting(currentAvatar, isNew);
        }

        protected virtual void OnDisable() => RemoveFromCurrent();

        private void RemoveFromCurrent()
        {
            // An avatar that has left its world is disposed, so there is nothing to remove from it.
            if (currentAvatar != null && CurrentBehaviour != null && CurrentBehaviour.Avatar == currentAvatar) RemoveSetting(currentAvatar);
            currentAvatar = null;
        }
    }
}
