using System;
using System.IO;
using System.Linq;
using Aether;
using UnityEditor;
using UnityEngine;
using static Program;
using static Scene;
using Object = UnityEngine.Object;

internal static class LoadingTests
{
    private static Texture2D BaseTexture(AetherAvatarAsset asset) => (Texture2D)asset.Materials[0].Textures[Shader.PropertyToID("_BASE_COLOR")];

    public static void FileThatIsBlockedDamagedOrNoHumanoidGivesOneMessageAndTheLastAvatarStays()
    {
        Stand(1.7f);
        AetherPlayer player = CreatePlayer();
        AetherAvatarAsset worn = player.Avatar.Asset;
        foreach (var (file, words) in new[] { (Read("heavy.vrm"), "too heavy"), (Read("pip.vrm").Take(5000).ToArray(), "cannot be worn"), (Read("prop.glb"), "no humanoid") })
        {
            Require(!Await(player.WearAsync(file)));
            Run(0.5f);
            Console.WriteLine(player.LoadError);
            RequireMessage(words);
            Require(player.Avatar.Asset == worn && player.Avatar.IsShown);
        }
    }

    public static void TrackersOnAModelThatIsNoHumanoidSaySoOnce()
    {
        Stand(1.7f);
        Wear(Load("prop.glb")).gameObject.AddComponent<AetherXRTrackers>();
        Run(0.5f);
        RequireMessage("no humanoid");
    }

    public static void LaterFileWinsAndALoadOutlivesNoPlayer()
    {
        AetherPlayer player = CreatePlayer();
        var first = player.WearAsync(Read("pip.vrm"));
        Require(Await(player.WearAsync(Read("blushing.vrm"))) && !Await(first));
        Require(player.Avatar.Model.FindExpression("blush") >= 0);
        var last = player.WearAsync(Read("pip.vrm"));
        Object.Destroy(player.gameObject);
        Require(!Await(last));
    }

    public static void TexturesComeWithTheirMipsAndFitTheBudget()
    {
        Texture2D texture = BaseTexture(Load("blushing.vrm"));
        // The image's top row is red, and the last mip is the mean of that and blue.
        Require(texture.width == 1024 && texture.IsApplied && !texture.HasUnitysMips && texture.Bytes[0] == 255 && texture.Bytes[texture.Bytes.Length - 2] > 200);
        AetherAvatarAsset.MaxTextureBytes = 1 << 20;
        Require(BaseTexture(Load("blushing.vrm")).width == 256);
        AetherAvatarAsset.MaxTextureBytes = 128 << 20;
    }

    public static void ImportedFileShowsItsRatingAndOptimisesIntoCompressedTextures()
    {
        string path = Path.Combine(Folder, "dragged.aavatar"), copy = Path.Combine(Folder, "dragged A.aavatar");
        File.Delete(copy);
        using (AetherModel model = AetherModel.Load(Read("pip.vrm"), AetherSpace.Gltf)) File.WriteAllBytes(path, model.Save());
        AssetDatabase.ImportAsset(path);
        var inspector = new AetherImporterInspector { target = AssetDatabase.Imports[path].Importer };
        foreach (bool cancels in new[] { true, false })
        {
            EditorUtility.Cancels = cancels;
            GUILayout.Pressed = "Optimise";
            inspector.OnInspectorGUI();
            Require(File.Exists(copy) != cancels && !EditorUtility.ShowsProgress && Directory.GetFiles(Folder, "*.tmp").Length == 0);
        }
        Require(EditorGUILayout.Boxes[0].StartsWith("Rating: S"), EditorGUILayout.Boxes[0]);

        foreach (TextureFormat format in new[] { TextureFormat.BC7, TextureFormat.ASTC_4x4 })
        {
            SystemInfo.CompressedFormat = format;
            var player = Add<AetherRemotePlayer>();
            player.file = AssetDatabase.LoadAssetAtPath<AetherAvatarFile>(copy);
            RunUntil(() => player.Avatar.IsShown);
            Require(BaseTexture(player.Avatar.Asset).format == format);
        }

        File.WriteAllBytes(path, new byte[100]);
        AssetDatabase.ImportAsset(path);
        RequireMessage("cannot be imported");
    }

    /// <summary>A player who walks and talks, a copy of them, a driven animator, and avatars of each output at each distance.</summary>
    private static AetherPlayer CreateFullScene()
    {
        Stand(1.7f);
        Microphone.Sound = Vowel;
        AetherPlayer player = CreatePlayer();
        var remote = Add<AetherRemotePlayer>();
        Await(remote.WearAsync(Read("pip.vrm")));
        player.PacketReady += packet => remote.ReceivePacket(packet);
        player.AppearanceReady += message => remote.ReceiveAppearance(message);
        player.gameObject.AddComponent<AetherAppearance>().avatar = player.Avatar;
        player.GetComponent<AetherAppearance>().Set(AetherAppearance.Kind.Expression, "happy", 0.5f);
        foreach (AetherOutput output in Enum.GetValues(typeof(AetherOutput)))
        {
            AetherAvatarAsset asset = Load("pip.vrm", output);
            foreach (float distance in new[] { 1, 12, 60, 200 }) Wear(asset, Vector3.right * distance);
        }
        AetherAvatarBehaviour driven = Wear(null);
        driven.animator = CreateAnimator(driven.transform, remote.Avatar.Asset);
        driven.firstPerson = true;
        Add<AetherSocketFollower>().avatar = player.Avatar;
        Add<AetherTargetBehaviour>().avatar = driven;
        Add<Collider>();
        return player;
    }

    public static void SteadyFrameMakesNoGarbage()
    {
        Transform origin = CreateFullScene().transform;
        Action walk = () => origin.position += Vector3.forward * (0.5f * Time.deltaTime);
        Run(2, walk);
        long before = GC.GetAllocatedBytesForCurrentThread();
        Run(1, walk);
        long garbage = GC.GetAllocatedBytesForCurrentThread() - before;
        Require(garbage == 0, garbage);
    }

    public static void ReloadLeaksNothing()
    {
        AetherPlayer player = CreateFullScene();
        Run(0.5f);
        (AetherWorld world, AetherModel model, AetherVoice voice) = (player.Avatar.world.World, player.Avatar.Model, player.GetComponent<AetherMicrophone>().Voice);
        var underWay = AetherAvatarAsset.LoadAsync(Read("pip.vrm"));
        Engine.BeginReload();
        RequireNothingLeft();
        Require(world.IsClosed && model.IsClosed && voice.IsClosed);
        RunUntil(() => underWay.IsCompleted);
        Require(underWay.IsCanceled);
    }

    public static void LibrarysJobsRunOnUnitys()
    {
        Add<AetherWorldBehaviour>().useUnityJobs = true;
        AetherAvatarAsset asset = Load("pip.vrm");
        for (int count = 0; count < 100; count++) Wear(asset);
        int before = Unity.Jobs.IJobParallelForExtensions.Scheduled;
        Run(0);
        Require(Unity.Jobs.IJobParallelForExtensions.Scheduled > before);
    }
}
