using System;
using System.Text;
using UnityEngine;

namespace Aether
{
    /// <summary>
    /// Draws the world's bones, trackers, targets, volumes and springs as gizmos, and times the library's passes.
    /// </summary>
    [RequireComponent(typeof(AetherWorldBehaviour)), AddComponentMenu("Aether/Debug")]
    public sealed class AetherDebug : MonoBehaviour
    {
        [Tooltip("The only avatar to draw. By default, all are drawn.")]
        public AetherAvatarBehaviour only;
        public AetherDebugKind[] lines = { AetherDebugKind.Bone, AetherDebugKind.Tracker, AetherDebugKind.Target };
        [Tooltip("Shows each pass's time in the inspector.")]
        public bool profiles = true;

        private AetherWorldBehaviour world;
        private AetherDebugLine[] buffer = { };

        /// <summary>Returns a line of text for each pass of the last update.</summary>
        public string GetProfile()
        {
            if (world == null || !world.IsRunning) return "";
            var passes = new AetherPassProfile[world.World.GetProfile(default)];
            world.World.GetProfile(passes);
            var text = new StringBuilder();
            foreach (AetherPassProfile pass in passes)
                text.AppendLine($"{pass.Name}: {1000 * pass.Seconds:F3} ms for {pass.Avatars}");
            return text.ToString();
        }

        private void OnEnable() => world = GetComponent<AetherWorldBehaviour>();

        private void OnDisable()
        {
            if (world.IsRunning) world.World.SetProfiling(false);
        }

        private void Update()
        {
            if (world.IsRunning) world.World.SetProfiling(profiles);
        }

        private void OnDrawGizmos()
        {
            if (world == null || !isActiveAndEnabled) return;
            foreach (AetherAvatarBehaviour avatar in world.Avatars)
                if (avatar.IsShown && (only == null || avatar == only)) Draw(avatar.Avatar);
        }

        private void Draw(AetherAvatar avatar)
        {
            int count = avatar.GetDebugLines(default);
            if (buffer.Length < count) buffer = new AetherDebugLine[2 * count];
            foreach (AetherDebugLine line in buffer.AsSpan(0, avatar.GetDebugLines(buffer)))
            {
                if (Array.IndexOf(lines, line.Kind) < 0) continue;
                Gizmos.color = new Color(line.Color.X, line.Color.Y, line.Color.Z).gamma;
                Gizmos.DrawLine(line.Start.ToVector(), line.End.ToVector());
            }
        }
    }
}
