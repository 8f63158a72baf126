using System;
using System.Threading;
using System.Threading.Tasks;
using Aether;
using static Program;

/// <summary>Native objects end with their owners, however those end.</summary>
internal static class Lifetimes
{
    public static void Check(byte[] file)
    {
        DisposedObjectsRefuseCalls(file);
        CollectedObjectsAreDestroyed();
        if (Type.GetType("Mono.Runtime") == null) return;
        for (int reload = 0; reload < 3; reload++) UnloadingADomainDestroysItsObjects(file);
        Console.WriteLine("unloaded");
    }

    private static unsafe bool Exists(ulong world)
    {
        AetherWorldInfo info;
        return AetherNative.aether_world_get_info(new AetherWorldId { Id = world }, &info, (nuint)sizeof(AetherWorldInfo)) != AetherStatus.InvalidHandle;
    }

    private static void DisposedObjectsRefuseCalls(byte[] file)
    {
        Require(Refusal(() => AetherModel.Load(file.AsSpan(0, 100), AetherSpace.Gltf)).Status == AetherStatus.InvalidData);
        AetherModel model = AetherModel.Load(file, AetherSpace.Gltf);
        AetherWorld world = AetherWorld.Create(AetherSpace.Gltf), other = AetherWorld.Create(AetherSpace.Unreal);
        Require(Refusal(() => other.CreateAvatar(model)).Message.Contains("space"));
        AetherAvatar avatar = world.CreateAvatar(model);
        Require(!avatar.TryReceivePacket(new byte[] { 255, 1, 2 }) && !avatar.TryCalibrate(AetherTrackingFrame.Default, 0, out _));
        foreach (IDisposable own in new IDisposable[] { model, world, avatar, world, other }) own.Dispose();
        Require(Refusal(() => model.GetInfo()).Status == AetherStatus.InvalidHandle && Refusal(avatar.ClearTracking).Status == AetherStatus.InvalidHandle);
    }

    private static void CollectedObjectsAreDestroyed()
    {
        // On a thread of its own, since Mono takes whatever is left on a stack for a reference.
        ulong id = 0;
        var maker = new Thread(() => id = AetherWorld.Create(AetherSpace.Gltf).Id.Id);
        maker.Start();
        maker.Join();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Require(id != 0 && !Exists(id));
    }

    /// <summary>As Unity's editor does whenever a script changes.</summary>
    private static void UnloadingADomainDestroysItsObjects(byte[] file)
    {
        AppDomain domain = AppDomain.CreateDomain("scripts");
        domain.SetData("file", file);
        // The standard leaves these methods out.
        object scripts = typeof(AppDomain).GetMethod("CreateInstanceAndUnwrap", new[] { typeof(string), typeof(string) })
            .Invoke(domain, new object[] { typeof(Scripts).Assembly.FullName, typeof(Scripts).FullName });
        var worlds = (ulong[])domain.GetData("worlds");
        Require(scripts != null && Array.TrueForAll(worlds, Exists));
        AppDomain.Unload(domain);
        Require(!Array.Exists(worlds, Exists));
    }
}

/// <summary>It leaves a world with a pool and one with a dispatcher running, and disposes of nothing.</summary>
public sealed class Scripts : MarshalByRefObject
{
    private static readonly AetherWorld[] Worlds = new AetherWorld[2];

    public Scripts()
    {
        AetherModel model = AetherModel.Load((byte[])AppDomain.CurrentDomain.GetData("file"), AetherSpace.Gltf);
        var config = AetherWorldConfig.Default;
        config.Threads = 3;
        (Worlds[0], Worlds[1]) = (AetherWorld.Create(config), AetherWorld.Create(AetherSpace.Gltf));
        int shared = 0;
        Worlds[1].SetJobDispatcher(jobs => Task.Run(() => AetherWorld.RunJobs(jobs)).ContinueWith(_ => shared++).Wait());
        foreach (AetherWorld world in Worlds)
        {
            for (int count = 0; count < 100; count++) world.CreateAvatar(model);
            world.Update(0.01f);
            world.AcquireSnapshot().Dispose();
        }
        Require(shared > 0);
        AppDomain.CurrentDomain.SetData("worlds", Array.ConvertAll(Worlds, world => world.Id.Id));
    }
}
