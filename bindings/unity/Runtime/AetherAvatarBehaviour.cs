using System;
using UnityEngine;

namespace Aether
{
    /// <summary>How a loaded avatar is skinned.</summary>
    public enum AetherOutput
    {
        /// <summary>Unity skins it, from a transform for each bone.</summary>
        Bones,
        /// <summary>The library skins it on the CPU.</summary>
        CpuVertices,
        /// <summary>The library's compute shader skins it, into meshes that the crowd shares.</summary>
        Compute,
    }

    /// <summary>
    /// One avatar. Its transform is the root: on the floor, at the origin of the play space, and unscaled.
    /// </summary>
    [DisallowMultipleComponent, AddComponentMenu("Aether/Avatar")]
    public sealed class AetherAvatarBehaviour : MonoBehaviour
    {
        [Tooltip("The world that updates this avatar. By default, the scene's.")]
        public AetherWorldBehaviour world;
        [Tooltip("A humanoid on this object or below it, to drive while no file is loaded.")]
        public Animator animator;
        [Tooltip("Hides the head from the first-person camera. Other cameras and shadows keep it.")]
        public bool firstPerson;
        [Tooltip("The camera that looks through the avatar's eyes. By default, the main camera, or else one below this object.")]
        public Camera firstPersonCamera;
        [Tooltip("The feet step as the transform moves, but not in a teleport or a snap turn. Switch it off on a vehicle.")]
        public bool walks = true;

        // Root movement in one frame is a teleport if it exceeds both this distance and this speed (m and m/s).
        private const float TeleportDistance = 0.25f, TeleportSpeed = 12;
        // Root rotation in one frame is a snap turn if it exceeds both this angle and this speed (deg and deg/s).
        private const float SnapTurnAngle = 12, SnapTurnSpeed = 540;

        private IView view;
        private Vector3 lastPosition;
        private Quaternion lastRotation;
        // The next root is set with no footsteps.
        private bool isTeleportPending;
        // Packets drive the root, and the transform follows them.
        private bool isRemote;
        private bool isLeaving, hasWarnedOfNoWorld;

        /// <summary>
        /// The native avatar. It is null until there is an asset or an animator, and while this or its world is
        /// disabled. Each join creates a new one with default settings.
        /// </summary>
        public AetherAvatar Avatar { get; private set; }
        public AetherModel Model => view?.Model;
        public AetherAvatarAsset Asset { get; private set; }
        /// <summary>The state as of the last update. It is valid only while <see cref="IsShown"/>.</summary>
        public AetherAvatarState State { get; private set; }
        /// <summary>Whether the avatar has been through an update since it joined its world.</summary>
        public bool IsShown { get; private set; }

        /// <summary>Raised when there is a new <see cref="Avatar"/> to set up.</summary>
        public event Action Joined;
        /// <summary>
        /// Raised just before <see cref="Avatar"/> is disposed. An asset's bone transforms are destroyed then too, with
        /// whatever is still attached to them.
        /// </summary>
        public event Action Leaving;

        /// <summary>Whether the model is a humanoid. Tracking and replication need one.</summary>
        public bool IsHumanoid { get; private set; }

        internal AetherWorldBehaviour JoinedWorld { get; private set; }

        /// <summary>The transform of the <see cref="AetherSeatBehaviour"/> that seats the avatar, or null.</summary>
        internal Transform Seat { get; set; }

        internal Camera FirstPersonCameraOrDefault
        {
            get
            {
                if (firstPersonCamera != null) return firstPersonCamera;
                return Camera.main != null ? Camera.main : GetComponentInChildren<Camera>();
            }
        }

        /// <summary>
        /// Returns a transform that follows a bone, or null if the model has no such bone. If the library does the
        /// skinning, the first call for a bone creates its transform.
        /// </summary>
        public Transform GetBoneTransform(AetherHumanBone bone)
        {
            int index = view == null ? -1 : Model.FindHumanBone(bone);
            if (index < 0) return null;
            Transform boneTransform = view.GetBone(index);
            // A transform that was just created would otherwise have no pose until the next update.
            bool isSkinnedByLibrary = Asset != null && Asset.Output != AetherOutput.Bones;
            if (isSkinnedByLibrary && IsShown && State.Posed != 0) boneTransform.SetLocal(Avatar.GetBone(index));
            return boneTransform;
        }

        /// <summary>
        /// Changes the avatar's asset, or removes it with null. If the asset is rated too low for the world, this
        /// throws, and the avatar stays as it was.
        /// </summary>
        public void Wear(AetherAvatarAsset asset)
        {
            bool canAskWorld = asset != null && isActiveAndEnabled && FindWorld();
            if (canAskWorld && !world.World.Admits(asset.Data.Model, out string reason))
                throw new AetherException(AetherStatus.Blocked, reason);
            Leave();
            if (Asset != null) Asset.Disposing -= RemoveAsset;
            Asset = asset;
            if (Asset != null) Asset.Disposing += RemoveAsset;
            // If a handler of Leaving called this, the avatar joins in the next Update instead.
            if (Asset != null && isActiveAndEnabled && !isLeaving) Join();
        }

        /// <summary>Moves the transform, and carries the feet along with no footsteps.</summary>
        public void Teleport(Vector3 position, Quaternion rotation)
        {
            transform.SetPositionAndRotation(position, rotation);
            isTeleportPending = true;
        }

        /// <summary>
        /// Takes a pose packet. From the first one on, the transform follows the sender's root. Returns false for a
        /// malformed packet, and while there is no <see cref="Avatar"/>.
        /// </summary>
        public bool TryReceivePacket(ReadOnlySpan<byte> packet)
        {
            bool isAccepted = Avatar != null && Avatar.TryReceivePacket(packet);
            isRemote |= isAccepted;
            return isAccepted;
        }

        internal void BeforeSolving()
        {
            Avatar.IsOverridden = false;
            if (isRemote) return;
            AetherPose root = Conversions.ToPose(transform.position, transform.rotation);
            if (walks && !isTeleportPending && !HasTeleportedOrSnapTurned()) Avatar.MoveRoot(root);
            else Avatar.SetRoot(root);
            isTeleportPending = false;
            lastPosition = transform.position;
            lastRotation = transform.rotation;
            view.BeforeSolving(Avatar);
        }

        internal void Show(AetherSnapshot snapshot)
        {
            IsShown = snapshot.TryGetState(Avatar, out AetherAvatarState state);
            if (!IsShown) return;
            State = state;
            if (isRemote)
                transform.SetPositionAndRotation(state.Root.Position.ToVector(), state.Root.Rotation.ToQuaternion());
            view.SetHeadless(false);
            view.Show(snapshot, Avatar, state, firstPerson);
            AetherCameras.SetFirstPerson(this, firstPerson);
        }

        internal void FinishShowing() => view.FinishShowing();
        internal void ShowLateShapes() => view.ShowLateShapes();
        internal void SetHeadless(bool isHeadless) => view.SetHeadless(isHeadless);

        /// <summary>Takes the avatar out of its world, and destroys what shows it.</summary>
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
            AetherCameras.SetFirstPerson(this, false);
            Avatar.Dispose();
            view.Dispose();
            Avatar = null;
            view = null;
            Seat = null;
            IsHumanoid = false;
            IsShown = false;
            isRemote = false;
            isLeaving = false;
        }

        private bool HasTeleportedOrSnapTurned()
        {
            float maxDistance = Math.Max(TeleportDistance, TeleportSpeed * Time.deltaTime);
            float maxAngle = Math.Max(SnapTurnAngle, SnapTurnSpeed * Time.deltaTime);
            return Vector3.Distance(transform.position, lastPosition) > maxDistance ||
                Quaternion.Angle(transform.rotation, lastRotation) > maxAngle;
        }

        /// <summary>Fills in <see cref="world"/> if it is not set. Returns whether there is an enabled world.</summary>
        private bool FindWorld()
        {
            if (world == null) world = FindAnyObjectByType<AetherWorldBehaviour>();
            return world != null && world.isActiveAndEnabled;
        }

        private void Join()
        {
            if (!FindWorld()) return;
            IView newView =
                Asset != null ? new AssetView(Asset, transform, world) : (IView)new AnimatorView(animator, transform);
            try
            {
                Avatar = world.World.CreateAvatar(newView.Model);
            }
            catch
            {
                newView.Dispose();
                throw;
            }
            view = newView;
            isTeleportPending = true;
            JoinedWorld = world;
            IsHumanoid = newView.Model.FindHumanBone(AetherHumanBone.Head) >= 0;
            world.Avatars.Add(this);
            Joined?.Invoke();
        }

        private void RemoveAsset() => Wear(null);

        // Tries to join each frame until there is a world. If joining throws, the component disables itself, so that
        // the error is logged only once.
        private void Update()
        {
            if (Avatar != null || (Asset == null && animator == null)) return;
            try
            {
                Join();
                if (world != null || hasWarnedOfNoWorld) return;
                hasWarnedOfNoWorld = true;
                Debug.LogWarning("The avatar is waiting for a world: add Aether > World to the scene.", this);
            }
            catch (Exception cause)
            {
                Debug.LogException(cause, this);
                enabled = false;
            }
        }

        private void OnDisable() => Leave();
        private void OnDestroy() => RemoveAsset();
    }
}
