using UnityEngine;

namespace Aether
{
    /// <summary>Keeps this transform at an avatar's palm, head or name tag, whoever skins it and however far it is.</summary>
    [DefaultExecutionOrder(10001), AddComponentMenu("Aether/Socket Follower")]
    public sealed class AetherSocketFollower : MonoBehaviour
    {
        public AetherAvatarBehaviour avatar;
        public AetherSocket socket = AetherSocket.NameTag;

        // After the trackers have solved the wearer again.
        private const int LateOrder = 200;

        private void OnEnable() => Application.onBeforeRender += FollowLate;
        private void OnDisable() => Application.onBeforeRender -= FollowLate;

        [BeforeRenderOrder(LateOrder)]
        private void FollowLate()
        {
            if (avatar != null && avatar.firstPerson) LateUpdate();
        }

        private void LateUpdate()
        {
            if (avatar == null || !avatar.IsShown || !HasSocket()) return;
            using AetherSnapshot snapshot = avatar.JoinedWorld.World.AcquireSnapshot();
            AetherTransform found = snapshot.GetSocket(avatar.Avatar, socket);
            transform.SetPositionAndRotation(found.Translation.ToVector(), found.Rotation.ToQuaternion());
        }

        private bool HasSocket()
        {
            if (socket != AetherSocket.LeftPalm && socket != AetherSocket.RightPalm) return true;
            AetherHumanBone hand = socket == AetherSocket.LeftPalm ? AetherHumanBone.LeftHand : AetherHumanBone.RightHand;
            return avatar.State.Posed != 0 && avatar.Model.FindHumanBone(hand) >= 0;
        }
    }
}
