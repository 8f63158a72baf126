using System;
using UnityEngine;
#if !ENABLE_LEGACY_INPUT_MANAGER && AETHER_INPUT_SYSTEM
using UnityEngine.InputSystem;
#endif

namespace Aether
{
    /// <summary>While there is no headset: WASD walks, the right mouse button looks around, and the camera is at the avatar's eyes.</summary>
    [RequireComponent(typeof(AetherAvatarBehaviour)), AddComponentMenu("Aether/Desktop Controls")]
    public sealed class AetherDesktop : MonoBehaviour
    {
        [Tooltip("Switch it off to set Move and call Look from your own input.")]
        public bool readsInput = true;
        [Min(0), Tooltip("In metres a second.")] public float speed = 1.6f;

        private const float MaxPitch = 80, MaxYawInSeat = 100;
        // In metres. It is far, so that the eyes do not cross.
        private const float LookDistance = 20;

        private AetherAvatarBehaviour avatar;
        private AetherGraph graph;
        // The avatar that has the walking graph and the look target.
        private AetherAvatar driven;
        private float pitch, yawInSeat;
        private bool hasGraph;

        /// <summary>To the right and ahead, up to a length of 1.</summary>
        public Vector2 Move { get; set; }

        /// <summary>By degrees to the right and up.</summary>
        public void Look(Vector2 degrees)
        {
            if (avatar != null && avatar.Seat != null) yawInSeat = Mathf.Clamp(yawInSeat + degrees.x, -MaxYawInSeat, MaxYawInSeat);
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
            if (driven != avatar.Avatar)
            {
                // An animator's own controller does the walking, if it has one.
                hasGraph = avatar.Asset != null || avatar.animator.runtimeAnimatorController == null;
                if (hasGraph) avatar.Avatar.SetGraph(graph ??= AetherGraph.Create());
            }
            driven = avatar.Avatar;

            AetherViewpoint view = driven.GetViewpoint();
            if (avatar.Seat == null) yawInSeat = 0;
            Vector3 eyes = transform.TransformPoint(avatar.IsShown ? view.Position.ToVector() : Vector3.up * view.EyeHeight);
            Quaternion facing = (avatar.Seat != null ? avatar.Seat : transform).rotation * Quaternion.Euler(pitch, yawInSeat, 0);
            var target = AetherTarget.Default;
            target.Pose.Position = (eyes + facing * Vector3.forward * LookDistance).ToAether();
            driven.SetTarget(AetherTargetKind.Look, target);
            Camera camera = avatar.WearerCamera;
            if (camera != null && avatar.firstPerson) camera.transform.SetPositionAndRotation(eyes, facing);
        }

        private void Release()
        {
            if (driven != null && driven == avatar.Avatar)
            {
                driven.SetTarget(AetherTargetKind.Look, null);
                if (hasGraph) driven.ClearAnimation();
            }
            driven = null;
        }

        private void ReadInput()
        {
#if ENABLE_LEGACY_INPUT_MANAGER
            const float DegreesPerUnit = 2;
            static float Axis(KeyCode low, KeyCode high) => Convert.ToInt32(Input.GetKey(high)) - Convert.ToInt32(Input.GetKey(low));
            Move = new Vector2(Axis(KeyCode.A, KeyCode.D), Axis(KeyCode.S, KeyCode.W));
            if (Input.GetMouseButton(1)) Look(new Vector2(Input.GetAxis("Mouse X"), Input.GetAxis("Mouse Y")) * DegreesPerUnit);
#elif AETHER_INPUT_SYSTEM
            const float DegreesPerPixel = 0.2f;
            static float Axis(Key low, Key high) => Convert.ToInt32(Keyboard.current[high].isPressed) - Convert.ToInt32(Keyboard.current[low].isPressed);
            if (Keyboard.current != null) Move = new Vector2(Axis(Key.A, Key.D), Axis(Key.S, Key.W));
            if (Mouse.current != null && Mouse.current.rightButton.isPressed) Look(Mouse.current.delta.ReadValue() * DegreesPerPixel);
#endif
        }
    }
}
