using UnityEngine;

namespace Aether
{
    /// <summary>Sets each foot on the collider under it, for stairs and slopes.</summary>
    [RequireComponent(typeof(AetherAvatarBehaviour)), AddComponentMenu("Aether/Foot Ground")]
    public sealed class AetherFootGround : MonoBehaviour
    {
        public LayerMask layers = Physics.DefaultRaycastLayers;
        [Min(0), Tooltip("The metres above and below the root within which a foot finds the ground.")]
        public float reach = 0.35f;

        // The cosine of 60 degrees. A steeper surface is a wall.
        private const float SteepestSlope = 0.5f;
        private static readonly AetherGround Level = new AetherGround { Normal = new AetherFloat3(0, 1, 0) };

        private readonly RaycastHit[] hits = new RaycastHit[8];
        private AetherAvatarBehaviour avatar;

        private void OnEnable() => avatar = GetComponent<AetherAvatarBehaviour>();

        private void OnDisable() => avatar.Avatar?.SetGround(Level, Level);

        private void LateUpdate()
        {
            if (avatar.IsHumanoid && avatar.IsShown && avatar.State.Posed != 0)
                avatar.Avatar.SetGround(Find(AetherHumanBone.LeftFoot), Find(AetherHumanBone.RightFoot));
        }

        private AetherGround Find(AetherHumanBone foot)
        {
            int bone = avatar.Model.FindHumanBone(foot);
            if (bone < 0) return Level;
            AetherFloat3 ankle = avatar.Avatar.GetBone(bone).Translation;
            Vector3 above = transform.TransformPoint(new Vector3(ankle.X, reach, ankle.Z));
            int count = Physics.RaycastNonAlloc(above, -transform.up, hits, 2 * reach, layers, QueryTriggerInteraction.Ignore);

            AetherGround ground = Level;
            float nearest = float.MaxValue;
            for (int index = 0; index < count; index++)
            {
                RaycastHit hit = hits[index];
                Vector3 normal = Quaternion.Inverse(transform.rotation) * hit.normal;
                if (hit.distance >= nearest || normal.y < SteepestSlope || hit.collider.transform.IsChildOf(transform)) continue;
                nearest = hit.distance;
                ground = new AetherGround { Point = transform.InverseTransformPoint(hit.point).ToAether(), Normal = normal.ToAether() };
            }
            return ground;
        }
    }
}
