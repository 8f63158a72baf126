using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Aether
{
    /// <summary>
    /// Hides a first-person avatar's head while its wearer's camera renders, and at no other time. It follows both pipelines'
    /// callbacks, so mirrors need no layers.
    /// </summary>
    public static class AetherCameras
    {
        private static readonly List<AetherAvatarBehaviour> Wearers = new List<AetherAvatarBehaviour>();
        // A mirror may render in the middle of another camera.
        private static readonly List<Camera> Rendering = new List<Camera>();

        /// <summary>Call it before rendering a camera in a way that raises no callback, such as URP's <c>RenderSingleCamera</c>.</summary>
        public static void Begin(Camera camera)
        {
            Rendering.Add(camera);
            ShowFor(camera);
        }

        /// <summary>And this after.</summary>
        public static void End(Camera camera)
        {
            int index = Rendering.LastIndexOf(camera);
            if (index >= 0) Rendering.RemoveRange(index, Rendering.Count - index);
            ShowFor(Rendering.Count > 0 ? Rendering[Rendering.Count - 1] : null);
        }

        /// <summary>Each frame, outside rendering, which also forgets a camera whose end never came.</summary>
        internal static void SetWearer(AetherAvatarBehaviour avatar, bool isWearer)
        {
            if (isWearer) Rendering.Clear();
            if (isWearer == Wearers.Contains(avatar)) return;
            if (isWearer) Wearers.Add(avatar);
            else Wearers.Remove(avatar);

            Camera.onPreCull -= Begin;
            Camera.onPostRender -= End;
            RenderPipelineManager.beginCameraRendering -= Begin;
            RenderPipelineManager.endCameraRendering -= End;
            if (Wearers.Count == 0) return;
            Camera.onPreCull += Begin;
            Camera.onPostRender += End;
            RenderPipelineManager.beginCameraRendering += Begin;
            RenderPipelineManager.endCameraRendering += End;
        }

        private static void Begin(ScriptableRenderContext context, Camera camera) => Begin(camera);
        private static void End(ScriptableRenderContext context, Camera camera) => End(camera);

        private static void ShowFor(Camera camera)
        {
            foreach (AetherAvatarBehaviour wearer in Wearers) wearer.SetHeadless(camera != null && camera == wearer.WearerCamera);
        }
    }
}
