using System.Collections.Generic;
using UnityEngine;
using UnityEngine.XR;

// Stands in for an XR Origin's tracked pose driver, so that the sample needs no other package.
public class HeadsetCamera : MonoBehaviour
{
    private readonly List<XRInputSubsystem> subsystems = new List<XRInputSubsystem>();
    private bool hasFloor;

    private void OnEnable() => Application.onBeforeRender += Update;
    private void OnDisable() => Application.onBeforeRender -= Update;

    private void Update()
    {
        InputDevice headset = InputDevices.GetDeviceAtXRNode(XRNode.Head);
        if (!headset.TryGetFeatureValue(CommonUsages.devicePosition, out Vector3 position) ||
            !headset.TryGetFeatureValue(CommonUsages.deviceRotation, out Quaternion rotation)) return;
        transform.SetLocalPositionAndRotation(position, rotation);
        if (hasFloor) return;
        SubsystemManager.GetSubsystems(subsystems);
        foreach (XRInputSubsystem subsystem in subsystems)
            hasFloor |= subsystem.TrySetTrackingOriginMode(TrackingOriginModeFlags.Floor);
    }
}
