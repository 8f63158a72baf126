// XR devices, the keyboard, audio and physics. Tests set what each reports.

using System;
using System.Collections.Generic;

namespace UnityEngine.XR
{
    public enum XRNode { Head = 3, LeftHand, RightHand }
    public enum InputDeviceCharacteristics { EyeTracking = 16 }
    public enum TrackingOriginModeFlags { Floor = 2 }
    public class XRInputSubsystem { public bool TrySetTrackingOriginMode(TrackingOriginModeFlags origin) => true; }

    public struct InputFeatureUsage<T>
    {
        public string name { get; }
        public InputFeatureUsage(string name) => this.name = name;
    }

    public static class CommonUsages
    {
        public static InputFeatureUsage<bool> isTracked = new InputFeatureUsage<bool>("IsTracked"), primaryTouch = new InputFeatureUsage<bool>("PrimaryTouch"),
            secondaryTouch = new InputFeatureUsage<bool>("SecondaryTouch"), primary2DAxisTouch = new InputFeatureUsage<bool>("Primary2DAxisTouch"),
            userPresence = new InputFeatureUsage<bool>("UserPresence");
        public static InputFeatureUsage<float> grip = new InputFeatureUsage<float>("Grip"), trigger = new InputFeatureUsage<float>("Trigger");
        public static InputFeatureUsage<Vector3> devicePosition = new InputFeatureUsage<Vector3>("DevicePosition");
        public static InputFeatureUsage<Quaternion> deviceRotation = new InputFeatureUsage<Quaternion>("DeviceRotation");
    }

    public struct InputDevice
    {
        internal Dictionary<string, object> Features;
        public bool isValid => Features != null;

        public bool TryGetFeatureValue<T>(InputFeatureUsage<T> usage, out T value)
        {
            object found = null;
            bool isThere = isValid && Features.TryGetValue(usage.name, out found);
            value = isThere ? (T)found : default;
            return isThere;
        }

        internal void Set<T>(InputFeatureUsage<T> usage, T value) => Features[usage.name] = value;
    }

    public static class InputDevices
    {
        internal static readonly Dictionary<XRNode, InputDevice> Nodes = new Dictionary<XRNode, InputDevice>();
        internal static InputDevice EyeTracker;

        public static InputDevice GetDeviceAtXRNode(XRNode node) => Nodes.GetValueOrDefault(node);

        public static void GetDevicesWithCharacteristics(InputDeviceCharacteristics wanted, List<InputDevice> devices)
        {
            devices.Clear();
            if (EyeTracker.isValid) devices.Add(EyeTracker);
        }
    }
}

namespace UnityEngine.XR.Hands
{
    public enum XRHandJointID { Invalid, BeginMarker, Wrist = BeginMarker, Palm }

    public struct XRHandJoint
    {
        internal Vector3 Position;
        public bool TryGetPose(out Pose pose) => (pose = new Pose { position = Position }).position == Position;
    }

    public struct XRHand
    {
        /// <summary>From the wrist on.</summary>
        internal Vector3[] Joints;
        public bool isTracked => Joints != null;
        public XRHandJoint GetJoint(XRHandJointID id) => new XRHandJoint { Position = Joints[id - XRHandJointID.BeginMarker] };
    }

    public class XRHandSubsystem
    {
        public bool running => true;
        public XRHand leftHand { get; internal set; }
        public XRHand rightHand { get; internal set; }
    }
}

namespace UnityEngine.Android
{
    public struct Permission
    {
        public const string Microphone = "android.permission.RECORD_AUDIO";
        internal static bool IsGranted, WasRequested;
        public static bool HasUserAuthorizedPermission(string permission) => IsGranted;
        public static void RequestUserPermission(string permission) => WasRequested = true;
    }
}

namespace UnityEngine
{
    public static class SubsystemManager
    {
        internal static object Running;

        public static void GetSubsystems<T>(List<T> subsystems)
        {
            subsystems.Clear();
            if (Running is T found) subsystems.Add(found);
        }
    }

    public enum KeyCode { A = 97, D = 100, S = 115, W = 119 }

    public static class Input
    {
        internal static KeyCode? Held;
        public static bool GetKey(KeyCode key) => key == Held;
        public static bool GetMouseButton(int button) => false;
        public static float GetAxis(string name) => 0;
    }

    public sealed class AudioListener : Behaviour { }
    public sealed class AudioSource : Behaviour { }
    public static class AudioSettings { public static int outputSampleRate => 48000; }

    /// <summary>A microphone's ring of one second, which holds the same sound each time round.</summary>
    public sealed class AudioClip : Object
    {
        public int frequency => 48000;
        public int channels => 1;
        public int samples => frequency;

        public bool GetData(float[] data, int offset)
        {
            for (int index = 0; index < data.Length; index++) data[index] = Microphone.Sound[(offset + index) % Microphone.Sound.Length];
            return true;
        }
    }

    public static class Microphone
    {
        internal static float[] Sound;
        // A device that was unplugged stays silent until it is started again.
        private static bool isRecording;
        private static float startTime;

        public static string[] devices { get; private set; } = { };

        internal static void Plug(params string[] names) => (devices, isRecording) = (names, false);

        public static AudioClip Start(string device, bool loop, int seconds, int frequency)
        {
            Mesh.Require(device == "" ? devices.Length > 0 : Array.IndexOf(devices, device) >= 0, "Couldn't acquire device ID");
            (isRecording, startTime) = (true, Time.time);
            return new AudioClip();
        }

        public static bool IsRecording(string device) => isRecording;
        public static void End(string device) => isRecording = false;
        public static int GetPosition(string device) => isRecording ? (int)((Time.time - startTime) * 48000) % 48000 : 0;
    }

    public enum QueryTriggerInteraction { Ignore = 1 }

    public struct LayerMask
    {
        public static implicit operator LayerMask(int bits) => default;
        public static implicit operator int(LayerMask mask) => Physics.DefaultRaycastLayers;
    }

    /// <summary>An endless plane through its transform, which faces up from it.</summary>
    public class Collider : Component
    {
        public bool enabled { get; set; } = true;
        public Collider() => Physics.Planes.Add(this);
    }

    public sealed class MeshCollider : Collider { }

    public sealed class CharacterController : Collider
    {
        public bool SimpleMove(Vector3 velocity) => (transform.position += velocity * Time.deltaTime).y == 0;
    }

    public struct RaycastHit
    {
        public Collider collider { get; internal set; }
        public Vector3 point { get; internal set; }
        public Vector3 normal { get; internal set; }
        public float distance { get; internal set; }
    }

    public static class Physics
    {
        public const int DefaultRaycastLayers = ~4;
        internal static readonly List<Collider> Planes = new List<Collider>();

        public static int RaycastNonAlloc(Vector3 origin, Vector3 direction, RaycastHit[] hits, float reach, int layers, QueryTriggerInteraction triggers)
        {
            int count = 0;
            foreach (Collider plane in Planes)
            {
                if (plane == null) continue;
                Vector3 normal = plane.transform.up;
                float distance = Vector3.Dot(plane.transform.position - origin, normal) / Vector3.Dot(direction, normal);
                if (distance >= 0 && distance <= reach)
                    hits[count++] = new RaycastHit { collider = plane, point = origin + direction * distance, normal = normal, distance = distance };
            }
            return count;
        }
    }
}
