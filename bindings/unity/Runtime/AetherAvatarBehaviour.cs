using System;
using UnityEngine;

namespace Aether
{
    /// <summary>Who moves a loaded avatar's vertices.</summary>
    public enum AetherOutput
    {
        /// <summary>Unity, from a transform for each bone.</summary>
        Bones,
        /// <summary>The library, on the CPU.</summary>
        CpuVertices,
        /// <summary>The library's compute shader, in meshes that the crowd shares.</summary>
        Compute,
    }

    /// <summary>One avatar. Its transform is the root: on the floor, at the origin of the play space, and unscaled.</summary>
    [DisallowMultipleComponent, AddComponentMenu("Aether/Avatar")]
    public sealed class AetherAvatarBehaviour : MonoBehaviour
    {
        [Tooltip("By default, the scene's.")]
        public AetherWorldBehaviour world;
        [Tooltip("A humanoid on this object or below it, to drive while no file is worn.")]
        public Animator animator;
        [Tooltip("Hides the head from the wearer's camera. Other cameras and shadows keep it.")]
        public bool firstPerson;
        [Tooltip("The wearer's. By default, the main camera, or else one below this object.")]
        public Camera firstPersonCamera;
        [Tooltip("The feet step as the transform moves, but not in a teleport or a snap turn. Switch it off on a vehicle.")]
        public bool walks = true;

        // A step of one frame is a jump if it passes both a size and a speed: in metres, and in degrees.
        private const float JumpDistance = 0.25f, JumpSpeed = 12;
        private const float JumpAngle = 12, JumpTurnSpeed = 540;

        private IView view;
        private Vector3 lastPosition;
        private Quaternion lastRotation;
        private bool isCarried, isRemote, isLeaving, hasMissedWorld;

        /// <summary>Null until something is worn, and while this or its world is disabled. Its settings end with it.</summary>
        public AetherAvatar Avatar { get; private set; }
        public AetherModel Model => view?.Model;
        public AetherAvatarAsset Asset { get; private set; }
        /// <summary>As of the last update, if <see cref="IsShown"/>.</summary>
        public AetherAvatarState State { get; private set; }
        /// <summary>Whether it has been through an update since it joined.</summary>
        public bool IsShown { get; private set; }

        /// <summary>There is a new <see cref="Avatar"/> to set up.</summary>
        public event Action Joined;
        /// <summary>It is about to end, and with it a worn file's bones and whatever is still attached to them.</summary>
        public event Action Leaving;

        /// <summary>Whether it wears or drives a model with a human's bones, without which it can neither be tracked nor sent.</summary>
        public bool IsHumanoid { get; private set; }

        internal AetherWorldBehaviour JoinedWorld { get; private set; }

        /// <summary>That of the seat component that it is on, or null.</summary>
        internal Transform Seat { get; set; }

        internal Camera WearerCamera =>
            firstPersonCamera != null ? firstPersonCamera : Camera.main != null ? Camera.main : GetComponentInChildren<Camera>();

        /// <summary>Null if there is no such bone. If the library does the skinning, the first call makes it.</summary>
        public Transform GetBoneTransform(AetherHumanBone bone)
        {
            int index = view == null ? -1 : Model.FindHumanBone(bone);
            if (index < 0) return null;
            Transform found = view.GetBone(index);
            if (Asset != null && Asset.Output != AetherOutput.Bones && IsShown && State.Posed != 0) found.SetLocal(Avatar.GetBone(index));
            return found;
        }

        /// <summary>If the world refuses the asset, this throws, and the avatar stays as it was. Null takes it off.</summary>
        public void Wear(AetherAvatarAsset asset)
        {
            if (asset != null && isActiveAndEnabled && FindWorld() && !world.World.Admits(asset.Data.Model, out string reason))
                throw new AetherException(AetherStatus.Blocked, reason);
            Leave();
            if (Asset != null) Asset.Disposing -= TakeOff;
            Asset = asset;
            if (Asset != null) Asset.Disposing += TakeOff;
            // From a handler of Leaving, it joins in the next Update.
            if (Asset != null && isActiveAndEnabled && !isLeaving) Join();
        }

        /// <summary>Moves the transform without a step.</summary>
        public void Teleport(Vector3 position, Quaternion rotation)
        {
            transform.SetPositionAndRotation(position, rotation);
            isCarried = true;
        }

        /// <summary>From the first packet on, the transform follows the sender's root. False for garbage.</summary>
        public bool TryReceivePacket(ReadOnlySpan<byte> packet)
        {
            bool isTaken = Avatar != null && Avatar.TryReceivePacket(packet);
            isRemote |= isTaken;
            return isTaken;
        }

        internal void BeforeSolving()
        {
            Avatar.IsOverridden = false;
            if (isRemote) return;
            AetherPose root = Conversions.ToPose(transform.position, transform.rotation);
            if (walks && !isCarried && !HasJumped()) Avatar.MoveRoot(root);
            else Avatar.SetRoot(root);
            isCarried = false;
            lastPosition = transform.position;
            lastRotation = transform.rotation;
            view.BeforeSolving(Avatar);
        }

        internal void Show(AetherSnapshot snapshot)
        {
            IsShown = snapshot.TryGetState(Avatar, out AetherAvatarState state);
            if (!IsShown) return;
            State = state;
            if (isRemote) transform.SetPositionAndRotation(state.Root.Position.ToVector(), state.Root.Rotation.ToQuaternion());
            view.SetHeadless(false);
            view.Show(snapshot, Avatar, state, firstPerson);
            AetherCameras.SetWearer(this, firstPerson);
        }

        internal void FinishShowing() => view.FinishShowing();
        internal void ShowLateShapes() => view.ShowLateShapes();
        internal void SetHeadless(bool isHeadless) => view.SetHeadless(isHeadless);

        internal void Leave()
        {
            if (Avatar == null || isLeaving) return;
            isLeaving = true;
            JoinedWorld.Avatars.Remove(this);
            try
            {
                Leaving?.Invoke();
            }
            catch (Exception cause)
            {
                Debug.LogException(cause, this);
            }
            AetherCameras.SetWearer(this, false);
            Avatar.Dispose();
            view.Dispose();
            Avatar = null;
            view = null;
            Seat = null;
            IsHumanoid = IsShown = isRemote = isLeaving = false;
        }

        private bool HasJumped() =>
            Vector3.Distance(transform.position, lastPosition) > Math.Max(JumpDistance, JumpSpeed * Time.deltaTime) ||
            Quaternion.Angle(transform.rotation, lastRotation) > Math.Max(JumpAngle, JumpTurnSpeed * Time.deltaTime);

        private bool FindWorld()
        {
            if (world == null) world = FindAnyObjectByType<AetherWorldBehaviour>();
            return world != null && world.isActiveAndEnabled;
        }

        private void Join()
        {
            if (!FindWorld()) return;
            IView made = Asset != null ? new AssetView(Asset, transform, world) : (IView)new AnimatorView(animator, transform);
            try
            {
                Avatar = world.World.CreateAvatar(made.Model);
            }
            catch
            {
                made.Dispose();
                throw;
            }
            view = made;
            isCarried = true;
            JoinedWorld = world;
            IsHumanoid = made.Model.FindHumanBone(AetherHumanBone.Head) >= 0;
            world.Avatars.Add(this);
            Joined?.Invoke();
        }

        private void TakeOff() => Wear(null);

        // It waits here for its world. One that cannot join is switched off, so as to say why only once.
        private void Update()
        {
            if (Avatar != null || (Asset == null && animator == null)) return;
            try
            {
                Join();
                if (world != null || hasMissedWorld) return;
                hasMissedWorld = true;
                Debug.LogWarning("The avatar is waiting for a world: add Aether > World to the scene.", this);
            }
            catch (Exception cause)
            {
                Debug.LogException(cause, this);
                enabled = false;
            }
        }

        private void OnDisable() => Leave();
        private void OnDestroy() => TakeOff();
    }
}
