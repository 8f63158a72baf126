// The player loop, in Unity's order, and the statics that go with it.

using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Threading;
using UnityEngine.Events;

namespace UnityEngine.Events
{
    public delegate void UnityAction();
}

namespace UnityEngine
{
    /// <summary>What tests drive. It is no type of Unity's.</summary>
    internal static class Engine
    {
        private static readonly MainThread Context = new MainThread();
        private static readonly List<Animator> Animators = new List<Animator>();
        // In order of execution. It is replaced, and never changed, so that a message may add a script.
        private static MonoBehaviour[] scripts = { };

        private sealed class MainThread : SynchronizationContext
        {
            public readonly ConcurrentQueue<(SendOrPostCallback Call, object State)> Queue = new ConcurrentQueue<(SendOrPostCallback, object)>();
            public override void Post(SendOrPostCallback call, object state) => Queue.Enqueue((call, state));
        }

        public static void Start() => SynchronizationContext.SetSynchronizationContext(Context);

        public static void Register(MonoBehaviour script) => scripts = scripts.Where(own => own != null).Append(script)
            .OrderBy(own => own.GetType().GetCustomAttribute<DefaultExecutionOrder>()?.Order ?? 0).ToArray();

        public static void Register(Animator animator) => Animators.Add(animator);

        public static void Frame()
        {
            Time.time += Time.deltaTime;
            Graphics.Queued.Clear();
            ComputeShader.Dispatches = Transform.MainThreadWrites = Texture2D.BytesCopied = 0;
            StartNewScripts();
            SendToAll("Update");
            // What a continuation posts waits for the next frame.
            for (int count = Context.Queue.Count; count > 0 && Context.Queue.TryDequeue(out var work); count--) work.Call(work.State);
            foreach (Animator animator in Animators)
                if (animator != null && animator.isActiveAndEnabled) animator.runtimeAnimatorController?.Play();
            StartNewScripts();
            SendToAll("LateUpdate");
            DestroyDoomed();
            Application.BeforeRender();
            Camera.RenderAll();
        }

        public static void SendToAll(string message)
        {
            foreach (MonoBehaviour script in scripts)
                if (script.IsEnabledInScene && script.HasStarted) script.Send(message);
        }

        /// <summary>As the editor does before it reloads scripts: an event, and then every script is disabled, but none destroyed.</summary>
        public static void BeginReload()
        {
            UnityEditor.AssemblyReloadEvents.Raise();
            foreach (MonoBehaviour script in scripts)
                if (script != null) script.enabled = false;
            DestroyDoomed();
        }

        public static void EndPlay()
        {
            Application.Quit();
            foreach (GameObject own in Object.Live.OfType<GameObject>().ToArray()) Object.DestroyImmediate(own);
            DestroyDoomed();
        }

        private static void StartNewScripts()
        {
            foreach (MonoBehaviour script in scripts)
            {
                if (!script.IsEnabledInScene || script.HasStarted) continue;
                script.HasStarted = true;
                script.Send("Start");
            }
        }

        private static void DestroyDoomed()
        {
            for (int index = 0; index < Object.Doomed.Count; index++) Object.DestroyImmediate(Object.Doomed[index]);
            Object.Doomed.Clear();
        }
    }

    public static class Time
    {
        public static float time { get; internal set; }
        public static float deltaTime => 1 / 90f;
        public static float unscaledTime => time;
        public static float unscaledDeltaTime => deltaTime;
    }

    public static class Debug
    {
        internal static readonly List<string> Messages = new List<string>();
        public static void LogWarning(object message, Object context = null) => Messages.Add(message.ToString());
        public static void LogException(Exception cause, Object context) => Messages.Add(cause.ToString());
    }

    public static class Application
    {
        private static UnityAction[] listeners = { };

        public static string streamingAssetsPath { get; internal set; }
        public static event Action quitting;

        public static event UnityAction onBeforeRender
        {
            add => listeners = listeners.Append(value).OrderBy(own => own.Method.GetCustomAttribute<BeforeRenderOrderAttribute>()?.Order ?? 0).ToArray();
            remove => listeners = listeners.Where(own => own != value).ToArray();
        }

        internal static int ListenerCount => listeners.Length;
        internal static void Quit() => quitting?.Invoke();

        // Unity catches nothing here.
        internal static void BeforeRender()
        {
            foreach (UnityAction listener in listeners) listener();
        }
    }

    public static class PlayerPrefs
    {
        internal static readonly Dictionary<string, string> Values = new Dictionary<string, string>();
        public static bool HasKey(string key) => Values.ContainsKey(key);
        public static string GetString(string key) => Values[key];
        public static void SetString(string key, string value) => Values[key] = value;
        public static void DeleteKey(string key) => Values.Remove(key);
    }

    public static class Random
    {
        private static readonly System.Random Dice = new System.Random(1);
        public static float value => (float)Dice.NextDouble();
    }

    public static class Resources
    {
        internal static readonly Dictionary<string, Object> Loaded = new Dictionary<string, Object>();

        public static T Load<T>(string path) where T : Object
        {
            if (Loaded.TryGetValue(path, out Object found)) return (T)found;
            string Read(string extension) => System.IO.File.ReadAllText($"bindings/unity/Runtime/Resources/{path}.{extension}");
            return (T)(Loaded[path] = typeof(T) == typeof(Shader) ? new Shader(Read("shader")) : (Object)new ComputeShader(Read("compute")));
        }
    }

    public static class Gizmos
    {
        internal static int Lines;
        public static Color color { get; set; }
        public static void DrawLine(Vector3 from, Vector3 to) => Lines++;
        public static void DrawWireSphere(Vector3 center, float radius) { }
    }
}

namespace UnityEngine.Networking
{
    /// <summary>It reads only an APK's files, as `jar:file://PATH`.</summary>
    public sealed class UnityWebRequest : IDisposable
    {
        public enum Result { InProgress, Success, ConnectionError }
        public sealed class DownloadHandler { public byte[] data { get; internal set; } }

        private string path;
        private float doneAt = float.MaxValue;

        public bool isDone => Time.time > doneAt;
        public Result result => !isDone ? Result.InProgress : System.IO.File.Exists(path) ? Result.Success : Result.ConnectionError;
        public string error => "HTTP/1.1 404 Not Found";
        public DownloadHandler downloadHandler => new DownloadHandler { data = System.IO.File.ReadAllBytes(path) };

        public static UnityWebRequest Get(string url) => new UnityWebRequest { path = url.Substring("jar:file://".Length) };
        public object SendWebRequest() => doneAt = Time.time;
        public void Dispose() { }
    }
}
