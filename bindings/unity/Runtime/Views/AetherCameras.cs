using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Aether
{
    /// <summary>
    /// Hides a first-person avatar's head while its first-person camera renders, and at no other time. It uses the
    /// camera callbacks of both render pipelines, so mirrors need no layers.
    /// </summary>
    public static class AetherCameras
    {
        private static readonly List<AetherAvatarBehaviour> FirstPersonAvatars = new List<AetherAvatarBehaviour>();
        // The stack of cameras that are rendering. A mirror's camera may render in the middle of another.
        private static readonly List<Camera> CameraStack = new List<Camera>();

        /// <summary>
        /// Call it before rendering a camera in a way that raises no callback, such as URP's <c>RenderSingleCamera</c>.
        /// </summary>
        public static void Begin(Camera camera)
        {
            CameraStack.Add(camera);
            UpdateHeadsFor(camera);
        }

        /// <summary>Call it after rendering a camera for which <see cref="Begin(Camera)"/> was called.</summary>
        public static void End(Camera camera)
        {
            int index = CameraStack.LastIndexOf(camera);
            if (index >= 0) CameraStack.RemoveRange(index, CameraStack.Count - index);
            UpdateHeadsFor(CameraStack.Count > 0 ? CameraStack[CameraStack.Count - 1] : null);
        }

        /// <summary>
        /// Registers or unregisters a first-person avatar, and keeps the callbacks subscribed while there is any. It is
        /// called each frame outside rendering, so it also drops any camera whose end callback never came.
        /// </summary>
        internal static void SetFirstPerson(AetherAvatarBehaviour avatar, bool isFirstPerson)
        {
            if (isFirstPerson) CameraStack.Clear();
            if (isFirstPerson == FirstPersonAvatars.Contains(avatar)) return;
            if (isFirstPerson) FirstPersonAvatars.Add(avatar);
            else FirstPersonAvatars.Remove(avatar);

            Camera.onPreCull -= Begin;
            Camera.onPostRender -= End;
            RenderPipelineManager.beginCameraRendering -= Begin;
            RenderPipelineManager.endCameraRendering -= End;
            if (FirstPersonAvatars.Count == 0) return;
            Camera.onPreCull += Begin;
            Camera.onPostRender += End;
            RenderPipelineManager.beginCameraRendering += Begin;
            RenderPipelineManager.endCameraRendering += End;
        }

        private static void Begin(ScriptableRenderContext context, Camera camera) => Begin(camera);
        private static void End(ScriptableRenderContext context, Camera camera) => End(camera);

        private static void UpdateHeadsFor(Camera camera)
        {
            foreach (AetherAvatarBehaviour avatar in FirstPersonAvatars)
                avatar.SetHeadless(camera != null && camera == avatar.FirstPersonCameraOrDefault);
        }
    }
}
