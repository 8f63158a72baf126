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
        // The most threads that the optimiser accepts.
        private const int MaxThreads = 64;

        private AetherRating goal = AetherRating.A;
        private string resultMessage;

        private sealed class ProgressBar : IProgress<float>, IDisposable
        {
            public readonly CancellationTokenSource Cancellation = new CancellationTokenSource();

            public void Report(float fraction)
            {
                if (EditorUtility.DisplayCancelableProgressBar("Aether", "Optimising the avatar", fraction))
                    Cancellation.Cancel();
            }

            public void Dispose() => EditorUtility.ClearProgressBar();
        }

        public override void OnInspectorGUI()
        {
            string path = ((AetherImporter)target).assetPath;
            var file = AssetDatabase.LoadAssetAtPath<AetherAvatarFile>(path);
            bool wasClicked = false;
            if (file != null)
            {
                EditorGUILayout.HelpBox(file.report, MessageType.None);
                goal = (AetherRating)EditorGUILayout.EnumPopup("Goal", goal);
                wasClicked = GUILayout.Button("Optimise");
                if (resultMessage != null) EditorGUILayout.HelpBox(resultMessage, MessageType.Info);
            }
            ApplyRevertGUI();
            if (!wasClicked) return;
            resultMessage = Optimise(path, goal);
            GUIUtility.ExitGUI();
        }

        /// <summary>
        /// Writes an optimised copy, and returns a message for the user, or null if they cancelled. No file is
        /// overwritten, and none is left half written.
        /// </summary>
        private static string Optimise(string path, AetherRating goal)
        {
            string copyPath =
                AssetDatabase.GenerateUniqueAssetPath($"{Path.ChangeExtension(path, null)} {goal}.aavatar");
            // Unity ignores .tmp files, so it cannot import the copy before that is complete.
            string temporaryPath = copyPath + ".tmp";
            try
            {
                using var progress = new ProgressBar();
                using AetherModel model = AetherModel.Load(File.ReadAllBytes(path), AetherSpace.Gltf);
                var options = AetherOptimizeOptions.Default;
                options.Goal = goal;
                options.Threads = (uint)Math.Min(Environment.ProcessorCount, MaxThreads);
                using AetherModel optimised = model.Optimize(options, out AetherOptimizeReport report,
                    progress: progress, cancellation: progress.Cancellation.Token);
                File.WriteAllBytes(temporaryPath, optimised.Save());
                File.Move(temporaryPath, copyPath);
                AssetDatabase.ImportAsset(copyPath);
                return $"Wrote {copyPath}\n{report.Text}";
            }
            catch (OperationCanceledException)
            {
                return null;
            }
            catch (Exception cause)
                when (cause is AetherException || cause is IOException || cause is UnauthorizedAccessException)
            {
                if (File.Exists(temporaryPath)) File.Delete(temporaryPath);
                return cause.Message;
            }
        }
    }
}
