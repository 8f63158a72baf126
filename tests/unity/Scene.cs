using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;
using Aether;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.XR;
using static Program;

/// <summary>What tests build their scenes from.</summary>
internal static class Scene
{
    /// <summary>One second of a vowel, at 48 kHz.</summary>
    public static float[] Vowel => MemoryMarshal.Cast<byte, float>(Read("vowel.f32")).ToArray();

    public static void Run(float seconds, Action eachFrame = null)
    {
        for (int frame = 0; frame < Math.Max(1, Math.Round(seconds / Time.deltaTime)); frame++)
        {
            eachFrame?.Invoke();
            Engine.Frame();
        }
    }

    public static void RunUntil(Func<bool> holds, Action eachFrame = null)
    {
        for (DateTime deadline = DateTime.UtcNow.AddMinutes(2); !holds(); Thread.Sleep(2))
        {
            Require(DateTime.UtcNow < deadline && !Debug.Messages.Any(message => message.Contains("Exception")), "it never came");
            Run(0, eachFrame);
        }
    }

    public static T Await<T>(Task<T> task, Action eachFrame = null)
    {
        RunUntil(() => task.IsCompleted, eachFrame);
        return task.GetAwaiter().GetResult();
    }

    public static AetherAvatarAsset Load(string name, AetherOutput output = AetherOutput.Bones) => Await(AetherAvatarAsset.LoadAsync(Read(name), output));

    public static T Add<T>(Transform parent = null) where T : Component
    {
        var own = new GameObject(typeof(T).Name);
        own.transform.SetParent(parent, false);
        return own.AddComponent<T>();
    }

    /// <summary>In the scene's world, which has no levels of detail unless a test made it so.</summary>
    public static AetherAvatarBehaviour Wear(AetherAvatarAsset asset, Vector3 position = default)
    {
        if (UnityEngine.Object.FindAnyObjectByType<AetherWorldBehaviour>() == null) Add<AetherWorldBehaviour>();
        var avatar = Add<AetherAvatarBehaviour>();
        avatar.transform.position = position;
        avatar.Wear(asset);
        return avatar;
    }

    /// <summary>An XR Origin, its Camera Offset and its camera, which follows the headset.</summary>
    public static Transform CreateOrigin()
    {
        Transform origin = new GameObject("XR Origin").transform, offset = new GameObject("Camera Offset").transform;
        offset.SetParent(origin, false);
        Add<Camera>(offset).gameObject.tag = "MainCamera";
        Camera.main.gameObject.AddComponent<HeadsetCamera>();
        return origin;
    }

    public static AetherPlayer CreatePlayer(string file = "pip.vrm")
    {
        var player = CreateOrigin().gameObject.AddComponent<AetherPlayer>();
        Require(Await(player.WearAsync(file)), player.LoadError);
        return player;
    }

    public static InputDevice SetDevice(XRNode node, Vector3 position, Quaternion? rotation = null)
    {
        if (!InputDevices.Nodes.TryGetValue(node, out InputDevice device)) InputDevices.Nodes[node] = device = new InputDevice { Features = new Dictionary<string, object>() };
        device.Set(CommonUsages.isTracked, true);
        device.Set(CommonUsages.devicePosition, position);
        device.Set(CommonUsages.deviceRotation, rotation ?? Quaternion.identity);
        return device;
    }

    /// <summary>A user who holds the controllers before the chest. <c>origin</c> is the height from which the devices are measured.</summary>
    public static void Stand(float eyeHeight, float origin = 0)
    {
        SetDevice(XRNode.Head, new Vector3(0, eyeHeight - origin, 0));
        SetDevice(XRNode.LeftHand, new Vector3(-0.25f, 0.68f * eyeHeight - origin, 0.25f));
        SetDevice(XRNode.RightHand, new Vector3(0.25f, 0.68f * eyeHeight - origin, 0.25f));
    }

    public static Vector3 Position(this AetherAvatarBehaviour avatar, AetherHumanBone bone) => avatar.GetBoneTransform(bone).position;

    public static T Ask<T>(this AetherAvatarBehaviour avatar, Func<AetherSnapshot, AetherAvatarId, T> read)
    {
        using AetherSnapshot snapshot = avatar.world.World.AcquireSnapshot();
        return read(snapshot, avatar.Avatar);
    }

    public static float MouthOpening(this AetherAvatarBehaviour avatar) => 1 - avatar.Ask((snapshot, id) => snapshot.GetVisemes(id).Weights[0]);

    /// <summary>The corners that the library's own skinning gives each draw, in the world.</summary>
    public static Vector3[] ExpectedCorners(this AetherAvatarBehaviour avatar)
    {
        AetherModel model = avatar.Model;
        var vertices = new AetherSkinnedVertex[model.GetInfo().VertexCount];
        avatar.Ask((snapshot, id) => snapshot.Skin(id, AetherTier.FullMesh, vertices));
        (uint[] indices, AetherSubmesh[] submeshes) = (model.GetIndices(), model.GetSubmeshes());
        return model.GetDraws().Select(draw => submeshes[draw.Submesh])
            .SelectMany(submesh => indices.Skip((int)submesh.FirstIndex).Take((int)submesh.ThirdPersonCount))
            .Select(index => avatar.transform.TransformPoint(vertices[index].Position.ToVector())).ToArray();
    }

    public static Vector3[] Visible(this List<Draw> draws) => draws.Where(draw => draw.Shadows != ShadowCastingMode.ShadowsOnly).SelectMany(draw => draw.Corners).ToArray();
    public static Vector3[] Casting(this List<Draw> draws) => draws.Where(draw => draw.Shadows != ShadowCastingMode.Off).SelectMany(draw => draw.Corners).ToArray();
    public static float Top(this Vector3[] corners) => corners.Max(corner => corner.y);
    public static float Bottom(this Vector3[] corners) => corners.Min(corner => corner.y);

    public static float LargestDistance(Vector3[] found, Vector3[] expected)
    {
        Require(found.Length == expected.Length && found.Length > 0, $"{found.Length} corners, not {expected.Length}");
        return found.Zip(expected, Vector3.Distance).Max();
    }

    /// <summary>The built-in avatar as an importer would leave it: bones, a skinned mesh and a humanoid animator.</summary>
    public static Animator CreateAnimator(Transform parent, AetherAvatarAsset asset)
    {
        var animator = Add<Animator>(parent);
        AetherModel model = asset.Data.Model;
        AetherRigBone[] rest = model.GetBones();
        Transform[] bones = rest.Select((_, index) => new GameObject(model.GetText(AetherText.BoneName, index)).transform).ToArray();
        for (int index = 0; index < bones.Length; index++)
        {
            bones[index].SetParent(rest[index].Parent == AetherNative.None ? animator.transform : bones[rest[index].Parent], false);
            bones[index].SetLocal(rest[index].Rest);
        }
        for (HumanBodyBones part = 0; part < HumanBodyBones.LastBone; part++)
            if (AetherRig.TryParseUnityBone(part.ToString(), out AetherHumanBone own) && model.FindHumanBone(own) >= 0) animator.Bones[part] = bones[model.FindHumanBone(own)];
        SkeletonBone[] skeleton = bones.Select(bone => new SkeletonBone { name = bone.name, position = bone.localPosition, rotation = bone.localRotation, scale = bone.localScale }).ToArray();
        animator.avatar = new UnityEngine.Avatar { humanDescription = new HumanDescription { skeleton = skeleton } };

        var renderer = Add<SkinnedMeshRenderer>(animator.transform);
        renderer.sharedMesh = asset.Meshes[0];
        renderer.bones = Array.ConvertAll(model.GetJoints(), joint => bones[joint.Bone]);
        renderer.sharedMaterials = Array.ConvertAll(asset.Tiers[0].Draws, draw => asset.Materials[draw.Material]);
        return animator;
    }
}
