using System;
using System.Runtime.InteropServices;
using Aether;
using static Program;

/// <summary>The scene of tests/c/scene.c.</summary>
internal static class Scene
{
    public static byte[] Play(byte[] file)
    {
        using AetherModel model = AetherModel.Load(file, AetherSpace.Unity);
        using AetherWorld world = AetherWorld.Create(AetherSpace.Unity);
        using AetherVoice voice = AetherVoice.Create(16000, 1);
        using AetherSkinner skinner = AetherSkinner.Create(AetherSkinnerConfig.Default);
        AetherAvatar avatar = world.CreateAvatar(model);
        world.Update(0);
        avatar.SetVoice(voice);
        avatar.CalibrateByHeight(1.5f);

        var vertices = new AetherSkinnedVertex[model.GetInfo().VertexCount];
        var (bones, samples, packet) = (new AetherTransform[model.GetInfo().BoneCount], new float[250], new byte[AetherNative.PacketCapacity]);
        var (plan, targets) = (new AetherPlan(), new[] { AetherGpuTarget.Default });
        (targets[0].Avatar, targets[0].OutputSize) = (avatar, model.GetGpuLayout(AetherTier.FullMesh, 0).Size);
        for (int index = 0; index < 250; index++) samples[index] = (index % 125 - 62) / 256f;
        byte[] constants = model.GetMaterialConstants();
        long allocated = 0;
        for (int frame = 0; frame < 32; frame++)
        {
            if (frame == 16) allocated = GC.GetAllocatedBytesForCurrentThread();
            float time = frame / 64f;
            voice.Push(samples);
            var trackers = AetherTrackingFrame.Default;
            trackers.Set(AetherTracker.Head, new AetherPose(0, 1.5f - time / 2, 0));
            trackers.Set(AetherTracker.LeftHand, new AetherPose(-0.25f, 1 + time, 0.25f));
            trackers.Set(AetherTracker.RightHand, new AetherPose(0.25f, 0.75f, time / 2));
            avatar.SetTracking(trackers);
            avatar.MoveRoot(new AetherPose(0, 0, time));
            world.Update(1 / 64f);

            using AetherSnapshot snapshot = world.AcquireSnapshot();
            Require(snapshot.TryGetState(avatar, out AetherAvatarState state) && state.GetWeight(AetherTier.FullMesh) == 1);
            Require(snapshot.Skin(avatar, AetherTier.FullMesh, vertices) == vertices.Length && !world.TryPollWarning(out _));
            Require(snapshot.GetBones(avatar, AetherRelativeTo.Parent, bones) == bones.Length);
            Require(avatar.WritePacket(AetherPacketQuality.Top, 0, packet) > 0);
            Require(snapshot.GetMaterialConstants(avatar, constants) == constants.Length);
            skinner.Plan(snapshot, targets, plan);
            Require(plan.Dispatches.Length == 1);
        }
        Require(GC.GetAllocatedBytesForCurrentThread() == allocated);
        return MemoryMarshal.AsBytes(vertices.AsSpan()).ToArray();
    }
}
