using UnityEngine;

namespace Aether
{
    /// <summary>Pulls the hair, tail or skirt that this transform touches, on any avatar. Put it on a hand.</summary>
    [AddComponentMenu("Aether/Grabber")]
    public sealed class AetherGrabber : AetherAction
    {
        [Min(0), Tooltip("In metres.")] public float radius = 0.06f;
        [Range(0, AetherNative.GrabSlots - 1), Tooltip("Grabbers that may hold one avatar at once need different ones.")]
        public int slot;

        private AetherAvatar grabbed;
        private uint bone;

        /// <summary>False if it touches no spring bone.</summary>
        public bool TryGrab()
        {
            AetherWorldBehaviour world = FindAnyObjectByType<AetherWorldBehaviour>();
            if (world == null || !world.IsRunning) return false;
            var touch = AetherRay.Default;
            touch.Kind = AetherVolumeKind.Spring;
            touch.Origin = transform.position.ToAether();
            touch.MaxDistance = 0;
            touch.Radius = radius;
            using AetherSnapshot snapshot = world.World.AcquireSnapshot();
            if (!snapshot.TryCastRay(touch, out AetherRayHit hit)) return false;
            bone = hit.Bone;
            avatar = world.Avatars.Find(other => other.Avatar.Id.Equals(hit.Avatar));
            grabbed = avatar != null ? avatar.Avatar : null;
            return grabbed != null;
        }

        /// <summary>For a button's event.</summary>
        public void Grab() => TryGrab();

        public void Drop() => avatar = null;

        protected override void Reset() { }

        private protected override void Hold(AetherAvatar held, bool isNew)
        {
            // Another model has other bones.
            if (held != grabbed) return;
            var grab = AetherGrab.Default;
            grab.Bone = bone;
            grab.Position = transform.position.ToAether();
            held.GrabSpring(slot, grab);
        }

        private protected override void Release(AetherAvatar held) => held.GrabSpring(slot, null);

        private void OnDrawGizmosSelected()
        {
            Gizmos.color = Color.magenta;
            Gizmos.DrawWireSphere(transform.position, radius);
        }
    }
}
