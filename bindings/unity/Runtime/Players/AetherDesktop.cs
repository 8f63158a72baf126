using System;
using UnityEngine;
#if !ENABLE_LEGACY_INPUT_MANAGER && AETHER_INPUT_SYSTEM
using UnityEngine.InputSystem;
#endif

namespace Aether
{
    /// <summary>
    /// Controls for when there is no headset: WASD walks, the right mouse button looks around, and the camera is at the
    /// avatar's eyes.
    /// </summary>
    [RequireComponent(typeof(AetherAvatarBehaviour)), AddComponentMenu("Aether/Desktop Controls")]
    public sealed class AetherDesktop : MonoBehaviour
    {
        [Tooltip("Switch it off to set Move and call Look from your own input.")]
        public bool readsInput = true;
        [Min(0), Tooltip("The walking speed, in metres a second.")] public float speed = 1.6f;

        // In degrees, to either side.
        private const float MaxPitch = 80, MaxYawInSeat = 100;
        // The distance to the look target, in metres. It is far, so that the eyes do not cross.
        private const float LookDistance = 20;

        private AetherAvatarBehaviour avatar;
        private AetherGraph graph;
        // The native avatar on which the walking graph and the look target are set, or null.
        private AetherAvatar drivenAvatar;
        private float pitch, yawInSeat;
        private bool hasGraph;

        /// <summary>The walking input: x to the right and y forward. Its length is clamped to 1.</summary>
        public Vector2 Move { get; set; }

        /// <summary>
        /// Turns the view by x degrees to the right and y degrees up. In a seat, the body does not turn with it.
        /// </summary>
        public void Look(Vector2 degrees)
        {
            if (avatar != null && avatar.Seat != null)
                yawInSeat = Mathf.Clamp(yawInSeat + degrees.x, -MaxYawInSeat, MaxYawInSeat);
            else transform.rotation *= Quaternion.Euler(0, degrees.x, 0);
            pitch = Mathf.Clamp(pitch - degrees.y, -MaxPitch, MaxPitch);
        }

        private void OnEnable() => avatar = GetComponent<AetherAvatarBehaviour>();

        private void OnDisable()
        {
            Release();
            graph?.Dispose();
            graph = null;
        }

        private void Update()
        {
            if (AetherXRTrackers.HasHeadset) return;
            if (readsInput) ReadInput();
            if (avatar.Seat != null) return;
            Vector3 velocity = transform.rotation * Vector3.ClampMagnitude(new Vector3(Move.x, 0, Move.y), 1) * speed;
            if (TryGetComponent(out CharacterController body) && body.enabled) body.SimpleMove(velocity);
            else transform.position += velocity * Time.deltaTime;
        }

        private void LateUpdate()
        {
            if (AetherXRTrackers.HasHeadset || !avatar.IsHumanoid)
            {
                Release();
                return;
            }
            if (drivenAvatar != avatar.Avatar)
            {
                // If the avatar has an animator with a controller, that controller does the walking.
                hasGraph = avatar.Asset != null || avatar.animator.runtimeAnimatorController == null;
                if (hasGraph) avatar.Avatar.SetGraph(graph ??= AetherGraph.Create());
            }
            drivenAvatar = avatar.Avatar;

            AetherViewpoint viewpoint = drivenAvatar.GetViewpoint();
            if (avatar.Seat == null) yawInSeat = 0;
            Vector3 localEyes = avatar.IsShown ? viewpoint.Position.ToVector() : Vector3.up * viewpoint.EyeHeight;
            Vector3 eyes = transform.TransformPoint(localEyes);
            Transform body = avatar.Seat != null ? avatar.Seat : transform;
            Quaternion facing = body.rotation * Quaternion.Euler(pitch, yawInSeat, 0);
            var target = AetherTarget.Default;
            target.Pose.Position = (eyes + facing * Vector3.forward * LookDistance).ToAether();
            drivenAvatar.SetTarget(AetherTargetKind.Look, target);
            Camera camera = avatar.FirstPersonCameraOrDefault;
            if (camera != null && avatar.firstPerson) camera.transform.SetPositionAndRotation(eyes, facing);
        }

        private void Release()
        {
            if (drivenAvatar != null && drivenAvatar == avatar.Avatar)
            {
                drivenAvatar.SetTarget(AetherTargetKind.Look, null);
                if (hasGraph) drivenAvatar.ClearAnimation();
            }
            drivenAvatar = null;
        }

        private void ReadInput()
        {
#if ENABLE_LEGACY_INPUT_MANAGER
            const float DegreesPerUnit = 2;
            static float Axis(KeyCode negative, KeyCode positive) =>
                Convert.ToInt32(Input.GetKey(positive)) - Convert.ToInt32(Input.GetKey(negative));
            Move = new Vector2(Axis(KeyCode.A, KeyCode.D), Axis(KeyCode.S, KeyCode.W));
            if (Input.GetMouseButton(1))
                Look(new Vector2(Input.GetAxis("Mouse X"), Input.GetAxis("Mouse Y")) * DegreesPerUnit);
#elif AETHER_INPUT_SYSTEM
            const float DegreesPerPixel = 0.2f;
            static float Axis(Key negative, Key positive) =>
                Convert.ToInt32(Keyboard.current[positive].isPressed) -
                Convert.ToInt32(Keyboard.current[negative].isPressed);
            if (Keyboard.current != null) Move = new Vector2(Axis(Key.A, Key.D), Axis(Key.S, Key.W));
            if (Mouse.current != null && Mouse.current.rightButton.isPressed)
                Look(Mouse.current.delta.ReadValue() * DegreesPerPixel);
#endif
        }
    }
}
