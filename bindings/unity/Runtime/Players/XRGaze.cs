using System.Collections.Generic;
using UnityEngine;
using UnityEngine.XR;

namespace Aether
{
    /// <summary>Turns the eyes by OpenXR's eye gaze interaction, where the project has switched that on.</summary>
    internal sealed class XRGaze
    {
        private static readonly InputFeatureUsage<Quaternion> GazeRotation = new InputFeatureUsage<Quaternion>("gazeRotation");

        private readonly List<InputDevice> devices = new List<InputDevice>();
        private bool wasTracked;

        /// <summary>It leaves the gaze alone while there is no tracker, so that a script may set it.</summary>
        public void Apply(AetherAvatar avatar, Quaternion headset)
        {
            InputDevices.GetDevicesWithCharacteristics(InputDeviceCharacteristics.EyeTracking, devices);
            foreach (InputDevice device in devices)
            {
                if (!device.TryGetFeatureValue(CommonUsages.isTracked, out bool isTracked) || !isTracked) continue;
                if (!device.TryGetFeatureValue(GazeRotation, out Quaternion rotation)) continue;
                AetherFloat3 direction = (Quaternion.Inverse(headset) * (rotation * Vector3.forward)).ToAether();
                avatar.LookAlong(direction, direction);
                wasTracked = true;
                return;
            }
            if (wasTracked) avatar.LookAhead();
            wasTracked = false;
        }
    }
}
