using System.Collections.Generic;
using UnityEngine;
using UnityEngine.XR;

namespace Aether
{
    /// <summary>Drives the eyes from OpenXR's eye gaze interaction, if the project has enabled that.</summary>
    internal sealed class XRGaze
    {
        private static readonly InputFeatureUsage<Quaternion> GazeRotation =
            new InputFeatureUsage<Quaternion>("gazeRotation");

        private readonly List<InputDevice> devices = new List<InputDevice>();
        private bool wasTracked;

        /// <summary>
        /// Sets the gaze relative to the headset. While there is no eye tracker, the gaze is left alone, so that a
        /// script may set it.
        /// </summary>
        public void Apply(AetherAvatar avatar, Quaternion headsetRotation)
        {
            InputDevices.GetDevicesWithCharacteristics(InputDeviceCharacteristics.EyeTracking, devices);
            foreach (InputDevice device in devices)
            {
                if (!device.TryGetFeatureValue(CommonUsages.isTracked, out bool isTracked) || !isTracked) continue;
                if (!device.TryGetFeatureValue(GazeRotation, out Quaternion rotation)) continue;
                AetherFloat3 direction =
                    (Quaternion.Inverse(headsetRotation) * (rotation * Vector3.forward)).ToAether();
                avatar.LookAlong(direction, direction);
                wasTracked = true;
                return;
            }
            if (wasTracked) avatar.LookAhead();
            wasTracked = false;
        }
    }
}
