using UnityEngine;

namespace Aether
{
    /// <summary>A seat at this transform, which faces along its Z. Set <c>avatar</c> to sit down, and to null to stand up.</summary>
    [AddComponentMenu("Aether/Seat")]
    public sealed class AetherSeatBehaviour : AetherAction
    {
        [Tooltip("The transform is on the surface that the thighs rest on. Otherwise it is at the hips' joint.")]
        public bool isSurface = true;
        [Tooltip("Turns the user's view to face the seat's way.")]
        public bool turnsView = true;
        [Min(0)] public float fadeSeconds = 0.8f;

        private protected override void Hold(AetherAvatar held, bool isNew)
        {
            var seat = AetherSeat.Default;
            seat.Pose = WorldPose;
            seat.IsSurface = isSurface ? 1u : 0;
            seat.TurnsView = turnsView ? 1u : 0;
            seat.Fade = fadeSeconds;
            held.SetSeat(seat);
            Holder.Seat = transform;
        }

        private protected override void Release(AetherAvatar held)
        {
            held.SetSeat(null);
            Holder.Seat = null;
        }

        private void OnDrawGizmos()
        {
            Gizmos.color = Color.cyan;
            Gizmos.DrawLine(transform.position, transform.TransformPoint(Vector3.forward * 0.4f));
            Gizmos.DrawLine(transform.position, transform.TransformPoint(Vector3.up * 0.6f));
        }
    }
}
