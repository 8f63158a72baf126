using UnityEngine;

namespace Aether
{
    /// <summary>Something that holds on an avatar while this is enabled, and again after it has changed its model.</summary>
    public abstract class AetherAction : MonoBehaviour
    {
        [Tooltip("Whom it acts on. It may change at any time.")]
        public AetherAvatarBehaviour avatar;

        private AetherAvatar current;

        /// <summary>The component of the avatar that is held or released.</summary>
        private protected AetherAvatarBehaviour Holder { get; private set; }

        /// <summary>Each frame, before the update. <c>isNew</c> says that the last frame's avatar was another, or none.</summary>
        private protected abstract void Hold(AetherAvatar held, bool isNew);
        private protected abstract void Release(AetherAvatar held);

        private protected AetherPose WorldPose => Conversions.ToPose(transform.position, transform.rotation);

        protected virtual void Reset() => avatar = GetComponentInParent<AetherAvatarBehaviour>();

        protected void LateUpdate()
        {
            AetherAvatar next = avatar != null && avatar.IsHumanoid ? avatar.Avatar : null;
            bool isNew = next != current;
            if (isNew) LetGo();
            Holder = avatar;
            current = next;
            if (current != null) Hold(current, isNew);
        }

        protected virtual void OnDisable() => LetGo();

        private void LetGo()
        {
            // An avatar that has left has taken its settings with it.
            if (current != null && Holder != null && Holder.Avatar == current) Release(current);
            current = null;
        }
    }
}
