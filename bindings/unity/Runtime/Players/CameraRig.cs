using UnityEngine;

namespace Aether
{
    /// <summary>
    /// Places the camera's parent, the rig, so that the user sees from the avatar's eyes. Other scripts move the rig
    /// too, so this remembers where it put the rig, and takes their changes into account.
    /// </summary>
    internal sealed class CameraRig
    {
        private Vector3 placedPosition;
        private Quaternion placedRotation = Quaternion.identity;

        /// <summary>
        /// The offset of the tracking origin above the floor. In Device mode, the XR Origin sets it as the rig's
        /// height.
        /// </summary>
        public Vector3 FloorOffset { get; private set; }

        /// <summary>Whether the rig is still where <see cref="Place"/> put it.</summary>
        public bool IsAsPlaced(Transform rig) =>
            rig == null || (rig.localPosition == placedPosition && rig.localRotation == placedRotation);

        /// <summary>
        /// Handles what other scripts have done to the rig. A change of height alone comes from the XR Origin, and
        /// becomes <see cref="FloorOffset"/>. Any other change is locomotion, so the avatar's root is moved by it and
        /// the rig is put back.
        /// </summary>
        public void AbsorbExternalChanges(Transform rig, Transform root)
        {
            if (IsAsPlaced(rig)) return;
            Vector3 displacement = rig.localPosition - placedPosition;
            if (displacement.x == 0 && displacement.z == 0 && rig.localRotation == placedRotation)
            {
                FloorOffset = Vector3.up * rig.localPosition.y;
                return;
            }
            Quaternion rootRotation = rig.rotation * Quaternion.Inverse(placedRotation);
            root.SetPositionAndRotation(rig.position - rootRotation * placedPosition, rootRotation);
            rig.SetLocalPositionAndRotation(placedPosition, placedRotation);
        }

        public void Place(Transform rig, in AetherViewpoint viewpoint)
        {
            if (rig == null) return;
            Quaternion seatRotation = viewpoint.SeatOffset.Rotation.ToQuaternion();
            Vector3 lift = (FloorOffset + Vector3.up * viewpoint.PlayLift) * viewpoint.PlayScale;
            rig.SetLocalPositionAndRotation(viewpoint.SeatOffset.Position.ToVector() + seatRotation * lift,
                seatRotation);
            rig.localScale = Vector3.one * viewpoint.PlayScale;
            placedPosition = rig.localPosition;
            placedRotation = rig.localRotation;
        }
    }
}
