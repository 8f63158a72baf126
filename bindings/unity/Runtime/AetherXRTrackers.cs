using System;
using UnityEngine;
using UnityEngine.XR;

namespace Aether
{
    /// <summary>
    /// Drives the avatar from the headset, controllers or tracked hands, eye tracking, and any body trackers.
    /// </summary>
    [RequireComponent(typeof(AetherAvatarBehaviour)), AddComponentMenu("Aether/XR Trackers")]
    public sealed class AetherXRTrackers : MonoBehaviour
    {
        [Tooltip("The XR Origin's Camera Offset. It is lifted and scaled to fit the avatar. By default, the camera's parent, if that is a child of this.")]
        public Transform cameraRig;
        [Tooltip("Up to 8 objects that follow trackers, in any order that stays the same. They are used only after a T-pose calibration.")]
        public Transform[] bodyTrackers = { };
        [Tooltip("Takes the user's eye height from the headset, until there has been a T-pose. Aether > Player switches it on.")]
        public bool measuresEyeHeight;
        [Tooltip("The user's eye height in metres, until it has been measured or there has been a T-pose.")]
        public float eyeHeight = 1.6f;
        [Tooltip("The offset from the right controller's pose to OpenXR's grip pose, for other XR loaders. It is mirrored for the left.")]
        public Vector3 gripOffset, gripEulerAngles;
        [Tooltip("The PlayerPrefs key under which the calibration is saved.")]
        public string savedAs = "Aether.Calibration";

        private const int MaxBodyTrackers = 8;
        // Later than the tracked pose drivers, which move the camera.
        private const int BeforeRenderPriority = 100;

        private readonly CameraRig rig = new CameraRig();
        private readonly XRFingers fingers = new XRFingers();
        private readonly XRGaze gaze = new XRGaze();
        private EyeHeightMeter meter;
        private AetherAvatarBehaviour avatar;
        private bool hasTPoseCalibration, isTracking, wasPresent = true;

        /// <summary>Whether a headset is connected.</summary>
        internal static bool HasHeadset => InputDevices.GetDeviceAtXRNode(XRNode.Head).isValid;

        /// <summary>
        /// Calibrates and saves the result. Call it while the user stands in a T-pose. If they do not, it returns
        /// false, and <c>reason</c> says what they should do.
        /// </summary>
        public bool TryCalibrate(AetherCalibration mode, out string reason)
        {
            reason = "No avatar is worn.";
            if (avatar == null || !avatar.IsHumanoid) return false;
            if (!avatar.Avatar.TryCalibrate(ReadTrackers(), mode, out reason)) return false;
            PlayerPrefs.SetString(savedAs, Convert.ToBase64String(avatar.Avatar.SaveCalibration()));
            hasTPoseCalibration = true;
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
            hasTPoseCalibration = false;
            if (!PlayerPrefs.HasKey(savedAs)) return;
            try
            {
                avatar.Avatar.LoadCalibration(Convert.FromBase64String(PlayerPrefs.GetString(savedAs)));
                hasTPoseCalibration = true;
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
            Vector3 previousFloorOffset = rig.FloorOffset;
            rig.AbsorbExternalChanges(cameraRig, transform);
            // Measure the height again for a new floor, and when the headset is put on again, perhaps by someone else.
            bool isPresent = IsUserPresent();
            if (rig.FloorOffset != previousFloorOffset || (isPresent && !wasPresent)) meter = default;
            wasPresent = isPresent;
            AetherTrackingFrame frame = ReadTrackers();
            bool isHeadTracked = (frame.Tracked & AetherTracker.Head) != 0;
            bool shouldMeasure = measuresEyeHeight && !hasTPoseCalibration && isPresent && isHeadTracked;
            if (shouldMeasure && meter.AddSample(frame.Head, Time.unscaledDeltaTime))
                avatar.Avatar.CalibrateByHeight(meter.Height);
            ApplyTracking(frame);
            rig.Place(cameraRig, avatar.Avatar.GetViewpoint());
        }

        /// <summary>
        /// Whether the headset is on someone's head. A headset with no presence sensor always counts as on.
        /// </summary>
        private static bool IsUserPresent()
        {
            InputDevice headset = InputDevices.GetDeviceAtXRNode(XRNode.Head);
            return !headset.TryGetFeatureValue(CommonUsages.userPresence, out bool isPresent) || isPresent;
        }

        // Solves the avatar again with the newest poses. It catches exceptions, since one would keep the later
        // listeners of onBeforeRender from running, the camera's among them.
        [BeforeRenderOrder(BeforeRenderPriority)]
        private void UpdateLate()
        {
            if (!isTracking || !avatar.IsHumanoid) return;
            try
            {
                ApplyTracking(ReadTrackers());
                avatar.JoinedWorld.UpdateLate(avatar);
                // A seat may have moved the play space in this frame's update, so place the rig again.
                if (rig.IsAsPlaced(cameraRig)) rig.Place(cameraRig, avatar.Avatar.GetViewpoint());
            }
            catch (Exception cause)
            {
                Debug.LogException(cause, this);
            }
        }

        private void ApplyTracking(in AetherTrackingFrame frame)
        {
            avatar.Avatar.SetTracking(frame);
            fingers.Apply(avatar.Avatar, rig.FloorOffset);
            if ((frame.Tracked & AetherTracker.Head) != 0)
                gaze.Apply(avatar.Avatar, frame.Head.Rotation.ToQuaternion());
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
            Camera camera = avatar.FirstPersonCameraOrDefault;
            Transform parent = camera != null ? camera.transform.parent : null;
            return parent != null && parent.parent == transform ? parent : null;
        }

        /// <summary>
        /// Reads the headset, the controllers and the body trackers, relative to the play space's floor.
        /// </summary>
        private AetherTrackingFrame ReadTrackers()
        {
            var frame = AetherTrackingFrame.Default;
            Quaternion rightGrip = Quaternion.Euler(gripEulerAngles);
            // The left hand's grip is the right hand's, mirrored in X.
            var leftGrip = new Quaternion(rightGrip.x, -rightGrip.y, -rightGrip.z, rightGrip.w);
            var leftOffset = new Vector3(-gripOffset.x, gripOffset.y, gripOffset.z);
            ReadDevice(ref frame, AetherTracker.Head, XRNode.Head, Vector3.zero, Quaternion.identity);
            ReadDevice(ref frame, AetherTracker.LeftHand, XRNode.LeftHand, leftOffset, leftGrip);
            ReadDevice(ref frame, AetherTracker.RightHand, XRNode.RightHand, gripOffset, rightGrip);
            Transform space = cameraRig != null ? cameraRig : transform;
            for (int index = 0; index < Math.Min(bodyTrackers.Length, MaxBodyTrackers); index++)
            {
                Transform tracker = bodyTrackers[index];
                if (tracker == null || !tracker.gameObject.activeInHierarchy) continue;
                Vector3 position = space.InverseTransformPoint(tracker.position) + rig.FloorOffset;
                Quaternion rotation = Quaternion.Inverse(space.rotation) * tracker.rotation;
                // Body trackers fill the frame's slots from the hips on. Calibration finds which body part each is on.
                var slot = (AetherTracker)((uint)AetherTracker.Hips << index);
                frame.Set(slot, Conversions.ToPose(position, rotation));
            }
            return frame;
        }

        private void ReadDevice(ref AetherTrackingFrame frame, AetherTracker tracker, XRNode node, Vector3 offset,
            Quaternion gripRotation)
        {
            InputDevice device = InputDevices.GetDeviceAtXRNode(node);
            if (device.TryGetFeatureValue(CommonUsages.isTracked, out bool isTracked) && isTracked &&
                device.TryGetFeatureValue(CommonUsages.devicePosition, out Vector3 position) &&
                device.TryGetFeatureValue(CommonUsages.deviceRotation, out Quaternion rotation))
                frame.Set(tracker,
                    Conversions.ToPose(position + rotation * offset + rig.FloorOffset, rotation * gripRotation));
        }
    }
}
