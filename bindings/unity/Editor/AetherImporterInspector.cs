using System;
using System.IO;
using System.Threading;
using UnityEditor;
using UnityEditor.AssetImporters;
using UnityEngine;

namespace Aether
{
    /// <summary>Shows an imported file's rating, and writes an optimised copy beside it.</summary>
    [CustomEditor(typeof(AetherImporter))]
    internal sealed class AetherImporterInspector : ScriptedImporterEditor
    {
        private const int MaxThreads = 64;

        private AetherRating goal = AetherRating.A;
        private string outcome;

        private sealed class ProgressBar : IProgress<float>, IDisposable
        {
            public readonly CancellationTokenSource Cancellation = new CancellationTokenSource();

            public void Report(float fraction)
            {
                if (EditorUtility.DisplayCancelableProgressBar("Aether", "Optimising the avatar", fraction)) Cancellation.Cancel();
            }

            public void Dispose() => EditorUtility.ClearProgressBar();
        }

        public override void OnInspectorGUI()
        {
            string path = ((AetherImporter)target).assetPath;
            var file = AssetDatabase.LoadAssetAtPath<AetherAvatarFile>(path);
            bool optimises = false;
            if (file != null)
            {
                EditorGUILayout.HelpBox(file.report, MessageType.None);
                goal = (AetherRating)EditorGUILayout.EnumPopup("Goal", goal);
                optimises = GUILayout.Button("Optimise");
                if (outcome != null) EditorGUILayout.HelpBox(outcome, MessageType.Info);
            }
            ApplyRevertGUI();
            if (!optimises) return;
            outcome = Optimise(path, goal);
            GUIUtility.ExitGUI();
        }

        /// <summary>Gives what happened, in words. No file is overwritten, and none is left half written.</summary>
        private static string Optimise(string path, AetherRating goal)
        {
            string copy = AssetDatabase.GenerateUniqueAssetPath($"{Path.ChangeExtension(path, null)} {goal}.aavatar");
            // Unity imports no file that ends so.
            string unfinished = copy + ".tmp";
            try
            {
                using var progress = new ProgressBar();
                using AetherModel model = AetherModel.Load(File.ReadAllBytes(path), AetherSpace.Gltf);
                var options = AetherOptimizeOptions.Default;
                options.Goal = goal;
                options.Threads = (uint)Math.Min(Environment.ProcessorCount, MaxThreads);
                using AetherModel optimised = model.Optimize(options, out AetherOptimizeReport report, progress: progress, cancellation: progress.Cancellation.Token);
                File.WriteAllBytes(unfinished, optimised.Save());
                File.Move(unfinished, copy);
                AssetDatabase.ImportAsset(copy);
                return $"Wrote {copy}\n{report.Text}";
            }
            catch (OperationCanceledException)
            {
                return null;
            }
            catch (Exception cause) when (cause is AetherException || cause is IOException || cause is UnauthorizedAccessException)
            {
                if (File.Exists(unfinished)) File.Delete(unfinished);
                return cause.Message;
            }
        }
    }
}
