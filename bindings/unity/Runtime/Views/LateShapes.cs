using UnityEngine;

namespace Aether
{
    /// <summary>Sets driven humanoids' blend shapes after UniVRM, which sets its expressions' at order 11000.</summary>
    [DefaultExecutionOrder(12000), AddComponentMenu("")]
    internal sealed class LateShapes : MonoBehaviour
    {
        [HideInInspector] public AetherWorldBehaviour world;

        private void LateUpdate()
        {
            foreach (AetherAvatarBehaviour avatar in world.Avatars) avatar.ShowLateShapes();
        }
    }
}
