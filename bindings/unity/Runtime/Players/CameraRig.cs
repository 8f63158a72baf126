using UnityEngine;

namespace Aether
{
    /// <summary>Places the camera's parent so that the user sees from the avatar's eyes, and respects what others do to it.</summary>
    internal sealed class CameraRig
    {
        private Vector3 placedPosition;
        private Quaternion placedRotation = Quaternion.identity;

        /// <summary>From the devices' origin down to the floor. In the XR Origin's Device mode, it sets this as the rig's height.</summary>
        public Vector3 FloorOffset { get; private set; }

        public bool IsAsPlaced(Transform rig) => rig == null || (rig.localPosition == placedPosition && rig.localRotation == placedRotation);

        /// <summary>
        /// A new height alone is the XR Origin's. Any other change is locomotion that moves the rig and not the avatar, so it is
        /// passed on to the root.
        /// </summary>
        public void TakeChanges(Transform rig, Transform root)
        {
            if (IsAsPlaced(rig)) return;
            Vector3 moved = rig.localPosition - placedPosition;
            if (moved.x == 0 && moved.z == 0 && rig.localRotation == placedRotation)
            {
                FloorOffset = Vector3.up * rig.localPosition.y;
                return;
            }
            Quaternion rotation = rig.rotation * Quaternion.Inverse(placedRotation);
            root.SetPositionAndRotation(rig.position - rotation * placedPosition, rotation);
            rig.SetLocalPositionAndRotation(placedPosition, placedRotation);
        }

        public void Place(Transform rig, in AetherViewpoint view)
        {
            if (rig == null) return;
            Quaternion seatRotation = view.SeatOffset.Rotation.ToQuaternion();
            Vector3 lift = (FloorOffset + Vector3.up * view.PlayLift) * view.PlayScale;
            rig.SetLocalPositionAndRotation(view.SeatOffset.Position.ToVector() + seatRotation * lift, seatRotation);
            rig.localScale = Vector3.one * view.PlayScale;
            placedPosition = rig.localPosition;
            placedRotation = rig.localRotation;
        }
    }
}
