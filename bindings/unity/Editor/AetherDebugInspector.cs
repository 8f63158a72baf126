using UnityEditor;

namespace Aether
{
    /// <summary>Shows the time of each of the library's passes as the game runs.</summary>
    [CustomEditor(typeof(AetherDebug))]
    internal sealed class AetherDebugInspector : UnityEditor.Editor
    {
        public override bool RequiresConstantRepaint() => true;

        public override void OnInspectorGUI()
        {
            DrawDefaultInspector();
            string profile = ((AetherDebug)target).GetProfile();
            if (profile != "") EditorGUILayout.HelpBox(profile, MessageType.None);
        }
    }
}
