using System;
using System.IO;
using System.Linq;
using System.Threading;
using Aether;
using static Program;

/// <summary>Calls each method that the second release added. It prints "no optimiser" if the library was built without one.</summary>
internal static class Methods
{
    // The figure's parts. ../program.c describes it and the optimised model.
    private const int Hips = 0, Head = 4, HairTip = 21, BoneCount = 29, Blush = 1;

    public static void Check()
    {
        using AetherModel figure = AetherModel.Load(File.ReadAllBytes("tests/frozen/v1/figure.aavatar"), AetherSpace.Gltf);
        using AetherModel optimized = AetherModel.Load(File.ReadAllBytes("tests/frozen/v2/optimized.aavatar"), AetherSpace.Gltf);
        ModelIsReadyToDraw(figure);
        TexturesAreRead(optimized);
        RigTakesLoadFlags();
        GpuHelpersNeedNoDevice(figure);
        OptimiserRunsAndCanBeCancelled(figure);
        BodyAndFaceTakeTheNewInputs(figure);
        PassengerSitsAndHoldsOn(figure);
        AvatarIsTouchedAndInspected(figure);
        AppearanceReachesACrowd(figure);
    }

    private static bool Near(float value, float expected, float tolerance) => Math.Abs(value - expected) <= tolerance;

    private static void Run(AetherWorld world, int seconds)
    {
        for (int frame = 0; frame < 50 * seconds; frame++) world.Update(0.02f);
    }

    private static void ModelIsReadyToDraw(AetherModel figure)
    {
        Require(figure.Find(AetherNameKind.Morph, "open").SequenceEqual(new[] { 0, 1 }) && figure.GetFirstPersonCap(1).Length % 3 == 0);
        Require(figure.GetDraws().Count(draw => draw.Permutation.HasFlag(AetherDrawFlags.WorldOutline)) == 2);
        Require(AetherModel.GetShadingSource(AetherShader.Hlsl).Length > 0);

        using AetherWorld world = AetherWorld.Create(AetherSpace.Gltf);
        using AetherAvatar avatar = world.CreateAvatar(figure);
        avatar.SetExpression(Blush, 1);
        Run(world, 1);
        using AetherSnapshot snapshot = world.AcquireSnapshot();
        var blushing = new byte[2 * AetherNative.MaterialConstantsSize];
        Require(snapshot.GetMaterialConstants(avatar, blushing) == blushing.Length && !blushing.SequenceEqual(figure.GetMaterialConstants()));
    }

    private static void TexturesAreRead(AetherModel optimized)
    {
        int color = (int)optimized.GetDraws()[0].Uploads[(int)AetherSlot.BaseColor];
        AetherTextureUpload upload = optimized.GetTextureUploads(8)[color];
        var texels = new byte[upload.ByteCount];
        AetherTextureReport report = optimized.DecodeTexture(color, 8, texels);
        Require(upload.Width == 8 && upload.Wrap[1] == AetherWrap.Mirror && report.IsNeutral == 0 && report.Message == "" && texels[0] == 200);

        var blocks = new byte[optimized.GetCompressedTexture(color, AetherTextureFormat.Bc7, 8).ByteCount];
        Require(optimized.GetCompressedTexture(color, AetherTextureFormat.Bc7, 8, blocks).MipCount == 4 && blocks.Any(value => value != 0));
    }

    private static void RigTakesLoadFlags()
    {
        var rig = new AetherRig();
        rig.AddBone("root", -1, new AetherTransform { Rotation = AetherFloat4.Identity, Scale = new AetherFloat3(1, 1, 1) });
        using AetherModel model = rig.CreateModel(AetherSpace.Gltf, AetherLoadFlags.Trusted);
        Require(model.Find(AetherNameKind.Bone, "root").Single() == 0);
    }

    private static void GpuHelpersNeedNoDevice(AetherModel figure)
    {
        AetherGpuLayout gpu = figure.GetGpuLayout(AetherTier.FullMesh, AetherGpuFormat.Packed);
        AetherVertexLayout layout = AetherSkinner.GetVertexLayout(gpu, AetherGpuFormat.Packed);
        Require(layout.Packed == 1 && layout.NormalOffset == gpu.NormalOffset);

        var test = new AetherSelfTest(AetherGpuFormat.Packed);
        Require((ulong)test.Meshes.Length == test.Dispatch.Meshes.Size && (ulong)test.Data.Length == test.Dispatch.DataSize);
        Require(!test.Passes(new byte[test.Dispatch.Output.Size], out string reason) && reason.Length > 0);

        var config = AetherSkinnerConfig.Default;
        config.SkipFailedTargets = 1;
        using AetherSkinner skinner = AetherSkinner.Create(config);
        using AetherWorld world = AetherWorld.Create(AetherSpace.Gltf);
        world.Update(0);
        using AetherSnapshot snapshot = world.AcquireSnapshot();
        // The target's avatar is null.
        skinner.Plan(snapshot, new[] { AetherGpuTarget.Default }, new AetherPlan());
        AetherGpuFailure failure = skinner.GetFailures().Single();
        Require(failure.Target == 0 && failure.Message.Length > 0);

        foreach (Action<AetherModel> upload in new Action<AetherModel>[] { skinner.Upload, world.Upload })
        {
            try
            {
                upload(figure);
            }
            catch (AetherException cause) when (cause.Status != AetherStatus.Panic)
            {
                // Both need a GPU, so either outcome will do.
            }
        }
    }

    private sealed class LastProgress : IProgress<float>
    {
        public float Fraction = -1;

        public void Report(float fraction) => Fraction = fraction;
    }

    private static void OptimiserRunsAndCanBeCancelled(AetherModel figure)
    {
        var options = AetherOptimizeOptions.Default;
        var budget = AetherBudget.Default;
        var progress = new LastProgress();
        Require(budget.Extent.Length == 4 && budget.SurfaceArea.Length == 4);
        try
        {
            using AetherModel model = figure.Optimize(options, out AetherOptimizeReport report, budget, new[] { "Face" }, progress);
            Require(model.Find(AetherNameKind.Mesh, "Face").Length > 0 && progress.Fraction >= 0 && progress.Fraction <= 1);
            Require(report.ForbidsModification == 1 && report.Text.Contains("warning: "));
        }
        catch (AetherException cause) when (cause.Status == AetherStatus.Unsupported)
        {
            Console.WriteLine("no optimiser");
            return;
        }

        try
        {
            figure.Optimize(options, out _, cancellation: new CancellationToken(true));
        }
        catch (OperationCanceledException)
        {
            return;
        }
        throw new Exception("The optimiser was not cancelled.");
    }

    private static void BodyAndFaceTakeTheNewInputs(AetherModel figure)
    {
        using AetherWorld world = AetherWorld.Create(AetherSpace.Gltf);
        using AetherAvatar avatar = world.CreateAvatar(figure);
        avatar.SetFaceTracking(AetherFaceTracker.Meta, new float[70]);
        avatar.SetFingerSpread(AetherSide.Left, 1);
        avatar.SetCrossFade(0.5f);
        avatar.SetViewpoint(new AetherFloat3(0, 1.7f, 0.1f));
        world.Update(0);
        Require(Near(avatar.GetViewpoint().ModelPosition.Y, 1.7f, 1e-4f));
        avatar.SetViewpoint(null);

        var pose = AetherHumanoidPose.Default;
        pose.Hips.Y = 2;
        pose.Rotations[4 * (int)AetherHumanBone.Hips + 3] = 1;
        avatar.SetHumanoidPose(pose);
        Run(world, 1);
        using AetherSnapshot snapshot = world.AcquireSnapshot();
        Require(Near(snapshot.GetHumanoidPose(avatar, AetherRelativeTo.Root).Hips.Y, 2, 1e-3f));

        var emote = AetherEmote.Default;
        emote.Loops = 1;
        emote.Mask = AetherEmoteMask.UpperBody;
        emote.FadeOut = 0.5f;
        avatar.PlayEmote(figure, 0);
        avatar.PlayEmote(figure, 0, emote);
        Run(world, 1);
        Require(avatar.IsEmoting());
        avatar.StopEmote();
        Run(world, 1);
        Require(!avatar.IsEmoting());

        using AetherVoice voice = AetherVoice.Create(16000, 1);
        voice.SetGain(0);
        voice.Push(Enumerable.Repeat(0.5f, 1600).ToArray());
        Require(voice.GetActivity().Level < 1e-3f && voice.GetActivity().IsSpeaking == 0);
    }

    private static void PassengerSitsAndHoldsOn(AetherModel figure)
    {
        using AetherWorld world = AetherWorld.Create(AetherSpace.Gltf);
        using AetherAvatar avatar = world.CreateAvatar(figure);
        var seat = AetherSeat.Default;
        var target = AetherTarget.Default;
        seat.Pose = new AetherPose(0, 0.5f, 0);
        target.Pose = new AetherPose(0.2f, 0.8f, 0.3f);
        seat.Anchor = target.Anchor = AetherAnchor.Root;
        world.SetVehicle(7, new AetherPose(0, 0, 0));
        avatar.Ride(7);
        avatar.SetSeat(seat);
        avatar.SetTarget(AetherTargetKind.LeftHand, target);
        world.SetVehicle(7, new AetherPose(10, 0, 0));
        Run(world, 2);
        using AetherSnapshot snapshot = world.AcquireSnapshot();
        Require(Near(snapshot.GetSocket(avatar, AetherSocket.LeftPalm).Translation.X, 10.2f, 0.01f));
        Require(Near(avatar.GetBone(Hips).Translation.Y, 0.5f, 0.01f));

        avatar.SetSeat(null);
        avatar.SetTarget(AetherTargetKind.LeftHand, null);
        avatar.Ride(null);
        world.SetVehicle(7, null);
        Run(world, 2);
        Require(Near(avatar.GetBone(Hips).Translation.Y, 0.95f, 0.01f));
    }

    private static void AvatarIsTouchedAndInspected(AetherModel figure)
    {
        using AetherWorld world = AetherWorld.Create(AetherSpace.Gltf);
        using AetherAvatar avatar = world.CreateAvatar(figure);
        var grab = AetherGrab.Default;
        grab.Bone = HairTip;
        grab.Position = new AetherFloat3(1, 1.8f, 0);
        avatar.GrabSpring(0, grab);
        world.SetColliders(new[] { new AetherCapsule { Start = new AetherFloat3(-1, 0, 0), End = new AetherFloat3(-1, 2, 0), Radius = 0.1f } });
        world.SetProfiling(true);
        Run(world, 1);
        using AetherSnapshot snapshot = world.AcquireSnapshot();
        var hair = new AetherVolume[2];
        Require(snapshot.GetVolumes(avatar, AetherVolumeKind.Spring, hair) == 2);
        Require(hair.Single(joint => joint.Bone == HairTip).Capsule.End.X > 0.05f);
        avatar.GrabSpring(0, null);

        var ray = AetherRay.Default;
        ray.Origin = new AetherFloat3(0, 1.2f, -3);
        ray.Radius = 0.05f;
        Require(snapshot.TryCastRay(ray, out AetherRayHit hit) && hit.Avatar.Equals(avatar.Id));
        ray.Ignored = avatar.Id;
        Require(!snapshot.TryCastRay(ray, out _));

        var passes = new AetherPassProfile[world.GetProfile(default)];
        var lines = new AetherDebugLine[avatar.GetDebugLines(default)];
        Require(world.GetProfile(passes) > 0 && passes[0].Name.Length > 0);
        Require(avatar.GetDebugLines(lines) > 0 && lines.Any(line => line.Kind == AetherDebugKind.Bone));
    }

    private static void AppearanceReachesACrowd(AetherModel figure)
    {
        using AetherWorld world = AetherWorld.Create(AetherSpace.Gltf);
        using AetherAvatar avatar = world.CreateAvatar(figure), copy = world.CreateAvatar(figure);
        ulong revision = avatar.GetAppearanceRevision();
        avatar.SetMorph(0, 0.5f);
        Require(avatar.GetAppearanceRevision() != revision && copy.TryReceiveAppearance(avatar.WriteAppearance()));
        Run(world, 1);

        using AetherSnapshot snapshot = world.AcquireSnapshot();
        AetherAvatarId[] avatars = { avatar.Id, copy.Id };
        var starts = new nuint[3];
        var weights = new float[4];
        var bones = new AetherTransform[2 * BoneCount];
        Require(snapshot.GetCrowdMorphWeights(avatars, weights, starts) == AetherStatus.Ok && weights[starts[1]] == 0.5f);
        Require(snapshot.GetCrowdPalettes(avatars, new AetherMatrix[2 * BoneCount], starts, new AetherStatus[2]) == AetherStatus.Ok);
        Require(starts[1] == figure.GetInfo().JointCount);
        Require(snapshot.GetCrowdBones(avatars, AetherRelativeTo.Root, bones, starts) == AetherStatus.Ok);
        Require(Near(bones[starts[1] + Head].Translation.Y, 1.55f, 1e-3f));
    }
}
