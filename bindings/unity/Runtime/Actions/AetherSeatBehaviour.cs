using UnityEngine;

namespace Aether
{
    /// <summary>
    /// A seat at this transform, facing along its Z axis. Set <c>avatar</c> to seat that avatar, and to null to stand
    /// it up.
    /// </summary>
    [AddComponentMenu("Aether/Seat")]
    public sealed class AetherSeatBehaviour : AetherAction
    {
        [Tooltip("The transform is on the surface that the thighs rest on. Otherwise it is at the hips' joint.")]
        public bool isSurface = true;
        [Tooltip("Turns the user's view to the direction that the seat faces.")]
        public bool turnsView = true;
        [Min(0)] public float fadeSeconds = 0.8f;

        private protected override void ApplySetting(AetherAvatar nativeAvatar, bool isNew)
        {
            var seat = AetherSeat.Default;
            seat.Pose = WorldPose;
            seat.IsSurface = isSurface ? 1u : 0;
            seat.TurnsView = turnsView ? 1u : 0;
            seat.Fade = fadeSeconds;
            nativeAvatar.SetSeat(seat);
            CurrentBehaviour.Seat = transform;
        }

        private protected override void RemoveSetting(AetherAvatar nativeAvatar)
        {
            nativeAvatar.SetSeat(null);
            CurrentBehaviour.Seat = null;
        }

        private void OnDrawGizmos()
        {
            Gizmos.color = Color.cyan;
            Gizmos.DrawLine(transform.position, transform.TransformPoint(Vector3.forward * 0.4f));
            Gizmos.DrawLine(transform.position, transform.TransformPoint(Vector3.up * 0.6f));
        }
    }
}
