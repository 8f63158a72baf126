using UnityEditor;
using UnityEngine;

namespace Aether
{
    /// <summary>
    /// Shows the rating of the avatar's model or of a chosen file, and what to cut to earn the next rating.
    /// </summary>
    [CustomEditor(typeof(AetherAvatarBehaviour))]
    internal sealed class AetherAvatarInspector : UnityEditor.Editor
    {
        private string fileReport;

        public override void OnInspectorGUI()
        {
            DrawDefaultInspector();
            AetherModel model = ((AetherAvatarBehaviour)target).Model;
            if (model != null) EditorGUILayout.HelpBox(RatingReport.Describe(model), MessageType.None);
            if (fileReport != null) EditorGUILayout.HelpBox(fileReport, MessageType.Info);
            if (!GUILayout.Button("Rate a file")) return;
            string path = EditorUtility.OpenFilePanel("Rate an avatar", "", "vrm,glb,aavatar");
            if (path != "") fileReport = DescribeFile(path);
            GUIUtility.ExitGUI();
        }

        private static string DescribeFile(string path)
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
