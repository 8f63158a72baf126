using UnityEngine;

namespace Aether
{
    /// <summary>
    /// Sets the blend shapes of Animators' humanoids. It is a separate component so that it can run after UniVRM, which
    /// sets its expressions at execution order 11000.
    /// </summary>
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
