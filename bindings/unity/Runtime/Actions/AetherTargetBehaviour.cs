using UnityEngine;

namespace Aether
{
    /// <summary>Holds a part of the avatar at this transform, or has it look or point here.</summary>
    [AddComponentMenu("Aether/Target")]
    public sealed class AetherTargetBehaviour : AetherAction
    {
        public AetherTargetKind kind = AetherTargetKind.RightHand;
        [Range(0, 1)] public float positionWeight = 1;
        [Range(0, 1), Tooltip("The rotation is the turn away from a T-pose that faces forward with the palms down.")]
        public float rotationWeight;
        [Min(0)] public float fadeSeconds = 0.4f;

        private AetherTargetKind heldKind;

        private protected override void Hold(AetherAvatar held, bool isNew)
        {
            if (!isNew && kind != heldKind) Release(held);
            var target = AetherTarget.Default;
            target.Pose = WorldPose;
            target.PositionWeight = positionWeight;
            target.RotationWeight = rotationWeight;
            target.Fade = fadeSeconds;
            held.SetTarget(heldKind = kind, target);
        }

        private protected override void Release(AetherAvatar held) => held.SetTarget(heldKind, null);

        private void OnDrawGizmos()
        {
            Gizmos.color = Color.yellow;
            Gizmos.DrawWireSphere(transform.position, 0.04f);
        }
    }
}
