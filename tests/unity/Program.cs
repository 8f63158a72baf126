using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using UnityEngine;
using UnityEngine.XR;
using Object = UnityEngine.Object;

/// <summary>
/// <c>Harness FOLDER [WORD]</c> runs each public method of each class of tests, or those with the word in their names. The folder has
/// the avatars. A test also fails if it leaves a message unread or leaks.
/// </summary>
internal static class Program
{
    public static string Folder { get; private set; }

    public static byte[] Read(string name) => File.ReadAllBytes(Path.Combine(Folder, name));

    public static void Require(bool holds, object found = null, [CallerLineNumber] int line = 0)
    {
        if (!holds) throw new Exception($"line {line}: {found}");
    }

    public static void RequireNear(float found, float expected, float tolerance, [CallerLineNumber] int line = 0) =>
        Require(Math.Abs(found - expected) <= tolerance, $"{found} is not {expected}", line);

    public static void RequireNear(Vector3 found, Vector3 expected, float tolerance, [CallerLineNumber] int line = 0) =>
        Require(Vector3.Distance(found, expected) <= tolerance, $"{found} is not {expected}", line);

    /// <summary>There has been just one since the last call, and it has these words.</summary>
    public static void RequireMessage(string words, [CallerLineNumber] int line = 0)
    {
        Require(Debug.Messages.Count == 1 && Debug.Messages[0].Contains(words), string.Join("\n", Debug.Messages), line);
        Debug.Messages.Clear();
    }

    /// <summary>No mesh, material, texture, buffer, array or listener is left.</summary>
    public static void RequireNothingLeft([CallerLineNumber] int line = 0)
    {
        string[] left = Object.Live.Where(own => own is Mesh || own is Material || own is Texture || own is AudioClip).Select(own => own.GetType().Name).ToArray();
        Require(left.Length == 0, string.Join(" ", left), line);
        Require(Unity.Collections.Undisposed.Count == 0, Unity.Collections.Undisposed.Count, line);
        Require(Application.ListenerCount == 0 && Camera.onPreCull == null, "a listener", line);
    }

    private static int Main(string[] arguments)
    {
        Folder = arguments[0];
        Engine.Start();
        var tests = typeof(Program).Assembly.GetTypes().Where(type => type.Name.EndsWith("Tests"))
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static));
        return tests.Where(test => test.Name.Contains(arguments.ElementAtOrDefault(1) ?? "")).Count(test => !Passes(test));
    }

    private static bool Passes(MethodInfo test)
    {
        Reset();
        try
        {
            test.Invoke(null, null);
            Engine.EndPlay();
            Require(Debug.Messages.Count == 0, "unexpected messages");
            RequireNothingLeft();
            Console.WriteLine($"ok {test.Name}");
            return true;
        }
        catch (Exception cause)
        {
            Console.WriteLine($"FAILED {test.Name}: {cause.InnerException ?? cause}\n{string.Join("\n", Debug.Messages.Distinct())}");
            Engine.EndPlay();
            foreach (Object own in Object.Live.Except(Resources.Loaded.Values).ToArray()) Object.DestroyImmediate(own);
            return false;
        }
    }

    private static void Reset()
    {
        Debug.Messages.Clear();
        PlayerPrefs.Values.Clear();
        InputDevices.Nodes.Clear();
        InputDevices.EyeTracker = default;
        SubsystemManager.Running = null;
        Input.Held = null;
        Microphone.Plug("Headset");
        Microphone.Sound = new float[1];
        UnityEngine.Android.Permission.IsGranted = true;
        UnityEngine.Rendering.RenderPipelineManager.IsInUse = false;
        ComputeShader.IsBroken = false;
        SystemInfo.maxGraphicsBufferSize = 128 << 20;
        SystemInfo.CompressedFormat = null;
        Application.streamingAssetsPath = Folder;
        Aether.AetherMaterials.Current = new Aether.AetherMaterials();
        Unity.Collections.Undisposed.Count = 0;
    }
}
