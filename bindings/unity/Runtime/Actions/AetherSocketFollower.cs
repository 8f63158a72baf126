using UnityEngine;

namespace Aether
{
    /// <summary>
    /// Keeps this transform at an avatar's palm, head or name tag, with any output and at any level of detail.
    /// </summary>
    [DefaultExecutionOrder(10001), AddComponentMenu("Aether/Socket Follower")]
    public sealed class AetherSocketFollower : MonoBehaviour
    {
        public AetherAvatarBehaviour avatar;
        public AetherSocket socket = AetherSocket.NameTag;

        // Later than AetherXRTrackers, which solves the local player's avatar again just before rendering.
        private const int BeforeRenderPriority = 200;

        private void OnEnable() => Application.onBeforeRender += FollowLate;
        private void OnDisable() => Application.onBeforeRender -= FollowLate;

        [BeforeRenderOrder(BeforeRenderPriority)]
        private void FollowLate()
        {
            if (avatar != null && avatar.firstPerson) LateUpdate();
        }

        private void LateUpdate()
        {
            if (avatar == null || !avatar.IsShown || !HasSocket()) return;
            using AetherSnapshot snapshot = avatar.JoinedWorld.World.AcquireSnapshot();
            AetherTransform pose = snapshot.GetSocket(avatar.Avatar, socket);
            transform.SetPositionAndRotation(pose.Translation.ToVector(), pose.Rotation.ToQuaternion());
        }

        /// <summary>The head and the name tag always exist. A palm needs a posed avatar that has that hand.</summary>
        private bool HasSocket()
        {
            if (socket != AetherSocket.LeftPalm && socket != AetherSocket.RightPalm) return true;
            AetherHumanBone hand =
                socket == AetherSocket.LeftPalm ? AetherHumanBone.LeftHand : AetherHumanBone.RightHand;
            return avatar.State.Posed != 0 && avatar.Model.FindHumanBone(hand) >= 0;
        }
    }
}
