using UnityEngine;

namespace Aether
{
    /// <summary>Pulls the hair, tail or skirt that this transform touches, on any avatar. Put it on a hand.</summary>
    [AddComponentMenu("Aether/Grabber")]
    public sealed class AetherGrabber : AetherAction
    {
        [Min(0), Tooltip("How far from this transform a spring bone can be grabbed, in metres.")] public float radius = 0.06f;
        [Range(0, AetherNative.GrabSlots - 1), Tooltip("Grabbers that may hold one avatar at once need different slots.")]
        public int slot;

        private AetherAvatar grabbedAvatar;
        private uint grabbedBone;

        /// <summary>Grabs a spring bone within <see cref="radius"/>. Returns false if there is none.</summary>
        public bool TryGrab()
        {
            AetherWorldBehaviour world = FindAnyObjectByType<AetherWorldBehaviour>();
            if (world == null || !world.IsRunning) return false;
            // A ray of no length that has a radius is a sphere overlap test.
            var sphere = AetherRay.Default;
            sphere.VolumeKind = AetherVolumeKind.Spring;
            sphere.Origin = transform.position.ToAether();
            sphere.MaxDistance = 0;
            sphere.Radius = radius;
            using AetherSnapshot snapshot = world.World.AcquireSnapshot();
            if (!snapshot.TryCastRay(sphere, out AetherRayHit hit)) return false;
            grabbedBone = hit.Bone;
            avatar = world.Avatars.Find(other => other.Avatar.Id.Equals(hit.Avatar));
            grabbedAvatar = avatar != null ? avatar.Avatar : null;
            return grabbedAvatar != null;
        }

        /// <summary>As <see cref="TryGrab"/>, with no result, so that a button's event can call it.</summary>
        public void Grab() => TryGrab();

        public void Drop() => avatar = null;

        // The base class would choose the parent's avatar, but a grabber has none until it grabs.
        protected override void Reset() { }

        private protected override void ApplySetting(AetherAvatar nativeAvatar, bool isNew)
        {
            // The bone index is valid only for the avatar that was grabbed, and not after a change of model.
            if (nativeAvatar != grabbedAvatar) return;
            var grab = AetherGrab.Default;
            grab.Bone = grabbedBone;
            grab.Position = transform.position.ToAether();
            nativeAvatar.GrabSpring(slot, grab);
        }

        private protected override void RemoveSetting(AetherAvatar nativeAvatar) => nativeAvatar.GrabSpring(slot, null);

        private void OnDrawGizmosSelected()
        {
            Gizmos.color = Color.magenta;
            Gizmos.DrawWireSphere(transform.position, radius);
        }
    }
}
