using UnityEngine;

namespace Aether
{
    /// <summary>
    /// Casts a ray under each foot and gives the library the ground that it hits, for stairs and slopes.
    /// </summary>
    [RequireComponent(typeof(AetherAvatarBehaviour)), AddComponentMenu("Aether/Foot Ground")]
    public sealed class AetherFootGround : MonoBehaviour
    {
        public LayerMask layers = Physics.DefaultRaycastLayers;
        [Min(0), Tooltip("How far above and below the root a foot looks for the ground, in metres.")]
        public float reach = 0.35f;

        // The cosine of 60 degrees. A steeper surface is a wall.
        private const float MinGroundNormalY = 0.5f;
        private static readonly AetherGround LevelGround = new AetherGround { Normal = new AetherFloat3(0, 1, 0) };

        private readonly RaycastHit[] hits = new RaycastHit[8];
        private AetherAvatarBehaviour avatar;

        private void OnEnable() => avatar = GetComponent<AetherAvatarBehaviour>();

        private void OnDisable() => avatar.Avatar?.SetGround(LevelGround, LevelGround);

        private void LateUpdate()
        {
            if (avatar.IsHumanoid && avatar.IsShown && avatar.State.Posed != 0)
                avatar.Avatar.SetGround(FindGround(AetherHumanBone.LeftFoot), FindGround(AetherHumanBone.RightFoot));
        }

        /// <summary>
        /// Returns the highest walkable surface under a foot, relative to the root, or level ground if there is none.
        /// </summary>
        private AetherGround FindGround(AetherHumanBone foot)
        {
            int bone = avatar.Model.FindHumanBone(foot);
            if (bone < 0) return LevelGround;
            AetherFloat3 ankle = avatar.Avatar.GetBone(bone).Translation;
            Vector3 rayOrigin = transform.TransformPoint(new Vector3(ankle.X, reach, ankle.Z));
            int count = Physics.RaycastNonAlloc(rayOrigin, -transform.up, hits, 2 * reach, layers,
                QueryTriggerInteraction.Ignore);

            AetherGround ground = LevelGround;
            float nearestDistance = float.MaxValue;
            for (int index = 0; index < count; index++)
            {
                RaycastHit hit = hits[index];
                Vector3 normal = Quaternion.Inverse(transform.rotation) * hit.normal;
                if (hit.distance >= nearestDistance || normal.y < MinGroundNormalY) continue;
                // The player's own colliders are not ground.
                if (hit.collider.transform.IsChildOf(transform)) continue;
                nearestDistance = hit.distance;
                ground.Point = transform.InverseTransformPoint(hit.point).ToAether();
                ground.Normal = normal.ToAether();
            }
            return ground;
        }
    }
}
