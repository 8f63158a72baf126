// The editor's inspectors and its import of assets. An inspector's boxes are listed, and a test chooses the button that is pressed.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using UnityEditor.AssetImporters;
using Object = UnityEngine.Object;

namespace UnityEngine
{
    public static class GUILayout
    {
        internal static string Pressed;
        public static bool Button(string text) => text == Pressed;
    }

    public static class GUIUtility { public static void ExitGUI() => GUILayout.Pressed = null; }
}

namespace UnityEditor
{
    public enum MessageType { None, Info }
    public class CustomEditor : Attribute { public CustomEditor(Type inspectedType) { } }

    public class Editor
    {
        public Object target { get; set; }
        public bool DrawDefaultInspector() => false;
        public virtual bool RequiresConstantRepaint() => false;
        public virtual void OnInspectorGUI() { }
    }

    public static class EditorGUILayout
    {
        internal static readonly List<string> Boxes = new List<string>();
        public static void HelpBox(string message, MessageType type) => Boxes.Add(message);
        public static Enum EnumPopup(string label, Enum selected) => selected;
    }

    public static class EditorUtility
    {
        internal static bool Cancels, ShowsProgress;
        public static string OpenFilePanel(string title, string directory, string extension) => "";
        public static bool DisplayCancelableProgressBar(string title, string info, float progress) => (ShowsProgress = true) && Cancels;
        public static void ClearProgressBar() => ShowsProgress = false;
    }

    public static class AssemblyReloadEvents
    {
        public delegate void AssemblyReloadCallback();
        public static event AssemblyReloadCallback beforeAssemblyReload;
        internal static void Raise() => beforeAssemblyReload?.Invoke();
    }

    public static class AssetDatabase
    {
        internal static readonly Dictionary<string, AssetImportContext> Imports = new Dictionary<string, AssetImportContext>();

        public static T LoadAssetAtPath<T>(string path) where T : Object => Imports.GetValueOrDefault(path)?.Main as T;
        public static string GenerateUniqueAssetPath(string path) => File.Exists(path) ? GenerateUniqueAssetPath(path.Insert(path.LastIndexOf('.'), " 1")) : path;

        public static void ImportAsset(string path)
        {
            Type type = typeof(AssetDatabase).Assembly.GetTypes()
                .Single(own => own.GetCustomAttribute<ScriptedImporterAttribute>()?.Extensions.Contains(Path.GetExtension(path).TrimStart('.')) == true);
            var importer = (ScriptedImporter)Activator.CreateInstance(type);
            importer.assetPath = path;
            importer.OnImportAsset(Imports[path] = new AssetImportContext { assetPath = path, Importer = importer });
        }
    }
}

namespace UnityEditor.AssetImporters
{
    public sealed class ScriptedImporterAttribute : Attribute
    {
        internal readonly string[] Extensions;
        public ScriptedImporterAttribute(int version, string[] exts, string[] overrideExts) => Extensions = exts;
    }

    public abstract class ScriptedImporter : Object
    {
        public string assetPath { get; internal set; }
        public abstract void OnImportAsset(AssetImportContext ctx);
    }

    public class ScriptedImporterEditor : Editor { protected void ApplyRevertGUI() { } }

    public class AssetImportContext
    {
        internal ScriptedImporter Importer;
        internal Object Main;
        public string assetPath { get; internal set; }
        public void AddObjectToAsset(string identifier, Object obj) { }
        public void SetMainObject(Object obj) => Main = obj;
        public void LogImportError(string message) => UnityEngine.Debug.Messages.Add(message);
    }
}
