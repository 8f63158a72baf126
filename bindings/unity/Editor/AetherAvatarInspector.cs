using UnityEditor;
using UnityEngine;

namespace Aether
{
    /// <summary>Shows the rating of the model that is worn, or of a file, and what to cut for the next one.</summary>
    [CustomEditor(typeof(AetherAvatarBehaviour))]
    internal sealed class AetherAvatarInspector : UnityEditor.Editor
    {
        private string fileReport;

        public override void OnInspectorGUI()
        {
            DrawDefaultInspector();
            AetherModel worn = ((AetherAvatarBehaviour)target).Model;
            if (worn != null) EditorGUILayout.HelpBox(RatingReport.Describe(worn), MessageType.None);
            if (fileReport != null) EditorGUILayout.HelpBox(fileReport, MessageType.Info);
            if (!GUILayout.Button("Rate a file")) return;
            string path = EditorUtility.OpenFilePanel("Rate an avatar", "", "vrm,glb,aavatar");
            if (path != "") fileReport = Report(path);
            GUIUtility.ExitGUI();
        }

        private static string Report(string path)
        {
            try
            {
                using AetherModel model = AetherModel.Load(System.IO.File.ReadAllBytes(path), AetherSpace.Unity);
                return RatingReport.Describe(model);
            }
            catch (AetherException cause)
            {
                return cause.Message;
            }
        }
    }
}
