using UnityEngine;

namespace Aether
{
    /// <summary>
    /// An IK target: holds a part of the avatar at this transform, or has the avatar look or point here.
    /// </summary>
    [AddComponentMenu("Aether/Target")]
    public sealed class AetherTargetBehaviour : AetherAction
    {
        public AetherTargetKind kind = AetherTargetKind.RightHand;
        [Range(0, 1)] public float positionWeight = 1;
        [Range(0, 1), Tooltip("The transform's rotation counts from a T-pose that faces forward with the palms down.")]
        public float rotationWeight;
        [Min(0)] public float fadeSeconds = 0.4f;

        private AetherTargetKind appliedKind;

        private protected override void ApplySetting(AetherAvatar nativeAvatar, bool isNew)
        {
            if (!isNew && kind != appliedKind) RemoveSetting(nativeAvatar);
            var target = AetherTarget.Default;
            target.Pose = WorldPose;
            target.PositionWeight = positionWeight;
            target.RotationWeight = rotationWeight;
            target.Fade = fadeSeconds;
            appliedKind = kind;
            nativeAvatar.SetTarget(kind, target);
        }

        private protected override void RemoveSetting(AetherAvatar nativeAvatar) => nativeAvatar.SetTarget(appliedKind, null);

        private void OnDrawGizmos()
        {
            Gizmos.color = Color.yellow;
            Gizmos.DrawWireSphere(transform.position, 0.04f);
        }
    }
}
