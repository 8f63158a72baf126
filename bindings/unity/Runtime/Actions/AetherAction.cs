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
        /// The component of the avatar that is passed to Hold or Release. In Release, it may differ from
        /// <see cref="avatar"/>.
        /// </summary>
        private protected AetherAvatarBehaviour Holder { get; private set; }

        /// <summary>
        /// Applies the setting. It is called each frame, before the world updates. <c>isNew</c> is true if the last
        /// frame had another avatar, or none.
        /// </summary>
        private protected abstract void Hold(AetherAvatar nativeAvatar, bool isNew);

        /// <summary>Removes the setting from an avatar that still exists.</summary>
        private protected abstract void Release(AetherAvatar nativeAvatar);

        private protected AetherPose WorldPose => Conversions.ToPose(transform.position, transform.rotation);

        protected virtual void Reset() => avatar = GetComponentInParent<AetherAvatarBehaviour>();

        protected void LateUpdate()
        {
            AetherAvatar nextAvatar = avatar != null && avatar.IsHumanoid ? avatar.Avatar : null;
            bool isNew = nextAvatar != currentAvatar;
            if (isNew) ReleaseCurrent();
            Holder = avatar;
            currentAvatar = nextAvatar;
            if (currentAvatar != null) Hold(currentAvatar, isNew);
        }

        protected virtual void OnDisable() => ReleaseCurrent();

        private void ReleaseCurrent()
        {
            // An avatar that has left its world is disposed, so there is nothing to remove from it.
            if (currentAvatar != null && Holder != null && Holder.Avatar == currentAvatar) Release(currentAvatar);
            currentAvatar = null;
        }
    }
}
