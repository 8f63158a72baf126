using System.IO;
using Aether;

internal static class QuickStart
{
    public static AetherSkinnedVertex[] Run(string path)
    {
        using AetherModel model = AetherModel.Load(File.ReadAllBytes(path), AetherSpace.Gltf);
        using AetherWorld world = AetherWorld.Create(AetherSpace.Gltf);
        using AetherVoice voice = AetherVoice.Create(48000, 1);
        AetherAvatar avatar = world.CreateAvatar(model);
        avatar.SetVoice(voice);
        avatar.CalibrateByHeight(1.6f);

        var vertices = new AetherSkinnedVertex[model.GetInfo().VertexCount];
        var microphone = new float[533];
        for (int frame = 0; frame < 90; frame++)
        {
            var trackers = AetherTrackingFrame.Default;
            trackers.Set(AetherTracker.Head, new AetherPose(0, 1.6f, 0));
            avatar.SetTracking(trackers);
            voice.Push(microphone);
            world.Update(1f / 90);
            using AetherSnapshot snapshot = world.AcquireSnapshot();
            snapshot.Skin(avatar, AetherTier.FullMesh, vertices);
        }
        return vertices;
    }
}
