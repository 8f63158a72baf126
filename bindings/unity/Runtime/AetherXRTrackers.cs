using System;
using UnityEngine;
using UnityEngine.XR;

namespace Aether
{
    /// <summary>Drives the avatar from the headset, controllers or tracked hands, eye tracking, and any body trackers.</summary>
    [RequireComponent(typeof(AetherAvatarBehaviour)), AddComponentMenu("Aether/XR Trackers")]
    public sealed class AetherXRTrackers : MonoBehaviour
    {
        [Tooltip("The XR Origin's Camera Offset. It is lifted and scaled to fit the avatar. By default, the camera's parent, if that is a child of this.")]
        public Transform cameraRig;
        [Tooltip("Up to 8 objects that follow trackers, in any order that stays the same. They count after a T-pose.")]
        public Transform[] bodyTrackers = { };
        [Tooltip("Takes the user's eye height from the headset, until there has been a T-pose. Aether > Player switches it on.")]
        public bool measuresEyeHeight;
        [Tooltip("The user's, in metres, until it has been measured or there has been a T-pose.")]
        public float eyeHeight = 1.6f;
        [Tooltip("From the right controller's pose to OpenXR's grip pose, for other loaders. It is mirrored for the left.")]
        public Vector3 gripOffset, gripEulerAngles;
        [Tooltip("Where PlayerPrefs keeps the calibration.")]
        public string savedAs = "Aether.Calibration";

        private const int MaxBodyTrackers = 8;
        // After the pose drivers, which move the camera.
        private const int LateOrder = 100;

        private readonly CameraRig rig = new CameraRig();
        private readonly XRFingers fingers = new XRFingers();
        private readonly XRGaze gaze = new XRGaze();
        private EyeHeightMeter meter;
        private AetherAvatarBehaviour avatar;
        private bool hasTPose, isTracking, wasPresent = true;

        /// <summary>Whether a headset is connected.</summary>
        public static bool HasHeadset => InputDevices.GetDeviceAtXRNode(XRNode.Head).isValid;

        /// <summary>Call it while the user stands in a T-pose. If they do not, <c>reason</c> says what they should do.</summary>
        public bool TryCalibrate(AetherCalibration mode, out string reason)
        {
            reason = "No avatar is worn.";
            if (avatar == null || !avatar.IsHumanoid || !avatar.Avatar.TryCalibrate(Read(), mode, out reason)) return false;
            PlayerPrefs.SetString(savedAs, Convert.ToBase64String(avatar.Avatar.SaveCalibration()));
            hasTPose = true;
            return true;
        }

        /// <summary>Forgets the saved calibration and the measured height, as for another user.</summary>
        public void ResetCalibration()
        {
            PlayerPrefs.DeleteKey(savedAs);
            meter = default;
            if (avatar != null && avatar.Avatar != null) SetUp();
        }

        private void OnEnable()
        {
            avatar = GetComponent<AetherAvatarBehaviour>();
            avatar.Joined += SetUp;
            Application.onBeforeRender += UpdateLate;
            if (avatar.Avatar != null) SetUp();
        }

        private void OnDisable()
        {
            avatar.Joined -= SetUp;
            Application.onBeforeRender -= UpdateLate;
            StopTracking();
        }

        private void SetUp()
        {
            if (!avatar.IsHumanoid)
            {
                Debug.LogWarning("The avatar is no humanoid, so it cannot follow the headset.", this);
                return;
            }
            avatar.Avatar.PinTier(AetherTier.FullMesh);
            avatar.Avatar.CalibrateByHeight(measuresEyeHeight && meter.Height > 0 ? meter.Height : eyeHeight);
            fingers.Reset();
            hasTPose = false;
            if (!PlayerPrefs.HasKey(savedAs)) return;
            try
            {
                avatar.Avatar.LoadCalibration(Convert.FromBase64String(PlayerPrefs.GetString(savedAs)));
                hasTPose = true;
            }
            catch (Exception cause) when (cause is AetherException || cause is FormatException)
            {
                Debug.LogWarning("The saved calibration is damaged: " + cause.Message, this);
            }
        }

        private void LateUpdate()
        {
            if (!avatar.IsHumanoid || !HasHeadset)
            {
                StopTracking();
                return;
            }
            isTracking = true;
            if (cameraRig == null) cameraRig = FindCameraRig();
            Vector3 floorOffset = rig.FloorOffset;
            rig.TakeChanges(cameraRig, transform);
            // A new floor, or a headset that is put on again, perhaps by someone else, is measured anew.
            bool isPresent = !InputDevices.GetDeviceAtXRNode(XRNode.Head).TryGetFeatureValue(CommonUsages.userPresence, out bool isWorn) || isWorn;
            if (rig.FloorOffset != floorOffset || (isPresent && !wasPresent)) meter = default;
            wasPresent = isPresent;
            AetherTrackingFrame frame = Read();
            bool seesHead = (frame.Tracked & AetherTracker.Head) != 0;
            if (measuresEyeHeight && !hasTPose && isPresent && seesHead && meter.Take(frame.Head, Time.unscaledDeltaTime))
                avatar.Avatar.CalibrateByHeight(meter.Height);
            Follow(frame);
            rig.Place(cameraRig, avatar.Avatar.GetViewpoint());
        }

        // An exception here would keep the listeners after it from running, the camera's among them.
        [BeforeRenderOrder(LateOrder)]
        private void UpdateLate()
        {
            if (!isTracking || !avatar.IsHumanoid) return;
            try
            {
                Follow(Read());
                avatar.JoinedWorld.UpdateLate(avatar);
                // A seat has moved the play space in this frame's update.
                if (rig.IsAsPlaced(cameraRig)) rig.Place(cameraRig, avatar.Avatar.GetViewpoint());
            }
            catch (Exception cause)
            {
                Debug.LogException(cause, this);
            }
        }

        private void Follow(in AetherTrackingFrame frame)
        {
            avatar.Avatar.SetTracking(frame);
            fingers.Apply(avatar.Avatar, rig.FloorOffset);
            if ((frame.Tracked & AetherTracker.Head) != 0) gaze.Apply(avatar.Avatar, frame.Head.Rotation.ToQuaternion());
        }

        private void StopTracking()
        {
            if (!isTracking) return;
            isTracking = false;
            avatar.Avatar?.ClearTracking();
            fingers.Reset();
        }

        private Transform FindCameraRig()
        {
            Camera camera = avatar.WearerCamera;
            Transform parent = camera != null ? camera.transform.parent : null;
            return parent != null && parent.parent == transform ? parent : null;
        }

        private AetherTrackingFrame Read()
        {
            var frame = AetherTrackingFrame.Default;
            Quaternion right = Quaternion.Euler(gripEulerAngles);
            var left = new Quaternion(right.x, -right.y, -right.z, right.w);
            Read(ref frame, AetherTracker.Head, XRNode.Head, Vector3.zero, Quaternion.identity);
            Read(ref frame, AetherTracker.LeftHand, XRNode.LeftHand, new Vector3(-gripOffset.x, gripOffset.y, gripOffset.z), left);
            Read(ref frame, AetherTracker.RightHand, XRNode.RightHand, gripOffset, right);
            Transform space = cameraRig != null ? cameraRig : transform;
            for (int index = 0; index < Math.Min(bodyTrackers.Length, MaxBodyTrackers); index++)
            {
                Transform tracker = bodyTrackers[index];
                if (tracker == null || !tracker.gameObject.activeInHierarchy) continue;
                Vector3 position = space.InverseTransformPoint(tracker.position) + rig.FloorOffset;
                frame.Set((AetherTracker)((uint)AetherTracker.Hips << index), Conversions.ToPose(position, Quaternion.Inverse(space.rotation) * tracker.rotation));
            }
            return frame;
        }

        private void Read(ref AetherTrackingFrame frame, AetherTracker tracker, XRNode node, Vector3 offset, Quaternion gripRotation)
        {
            InputDevice device = InputDevices.GetDeviceAtXRNode(node);
            if (device.TryGetFeatureValue(CommonUsages.isTracked, out bool isTracked) && isTracked &&
                device.TryGetFeatureValue(CommonUsages.devicePosition, out Vector3 position) &&
                device.TryGetFeatureValue(CommonUsages.deviceRotation, out Quaternion rotation))
                frame.Set(tracker, Conversions.ToPose(position + rotation * offset + rig.FloorOffset, rotation * gripRotation));
        }
    }
}
