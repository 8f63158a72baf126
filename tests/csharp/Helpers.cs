using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Aether;
using static Program;

/// <summary>The logic that the Unity package leaves to the binding.</summary>
internal static class Helpers
{
    private static void BvhOptionsReachTheLoad()
    {
        byte[] bvh = System.Text.Encoding.UTF8.GetBytes(
            "HIERARCHY\nROOT a { OFFSET 0 0 0 CHANNELS 1 Xrotation }\nMOTION\nFrames: 1\nFrame Time: 1\n0\n");
        var options = AetherLoadOptions.Default;
        options.BvhUp = AetherBvhUp.Z;
        options.BvhRest = AetherBvhRest.Frame;
        AetherModel.Load(bvh, options).Dispose();
        options.BvhRestFrame = 7;
        Require(Refusal(() => AetherModel.Load(bvh, options)).Message.Contains("no frame 7"));
    }

    private static void FaceTrackersCheckTheirLength(byte[] file)
    {
        using AetherModel model = AetherModel.Load(file, AetherSpace.Unity);
        using AetherWorld world = AetherWorld.Create(AetherSpace.Unity);
        AetherAvatar avatar = world.CreateAvatar(model);
        avatar.SetFaceTracking(AetherFaceTracker.Htc, new float[37 + 14]);
        Require(Refusal(() => avatar.SetFaceTracking(AetherFaceTracker.Htc, new float[37])).Message.Contains("51 weights"));
    }

    private static void VoiceGivesItsLevelAfterTheGain()
    {
        using AetherVoice voice = AetherVoice.Create(16000, 1);
        voice.SetGain(2);
        voice.Push(Enumerable.Range(0, 1600).Select(index => index % 2 == 0 ? 0.125f : -0.125f).ToArray());
        Require(Math.Abs(voice.GetActivity().Level - 0.25f) < 1e-4f);
    }

    private static void FailedGpuTargetIsNamedAndTheCpuStandsIn(byte[] file)
    {
        using AetherModel model = AetherModel.Load(file, AetherSpace.Unity);
        using AetherWorld world = AetherWorld.Create(AetherSpace.Unity);
        var config = AetherSkinnerConfig.Default;
        config.SkipFailedTargets = 1;
        using AetherSkinner skinner = AetherSkinner.Create(config);
        var targets = new[] { AetherGpuTarget.Default };
        AetherAvatar avatar = world.CreateAvatar(model);
        targets[0].Avatar = avatar;
        world.Update(0);
        using AetherSnapshot snapshot = world.AcquireSnapshot();
        skinner.Plan(snapshot, targets, new AetherPlan());
        Require(skinner.GetFailures().Single().Message.Contains("output_size is 0"));
        Require(Refusal(() => skinner.Upload(model)).Message.Contains("no Vulkan device"));
        Require(Refusal(() => world.Upload(model)).Status == AetherStatus.Gpu);

        AetherGpuLayout gpu = model.GetGpuLayout(AetherTier.FullMesh, AetherGpuFormat.Packed);
        var packed = new byte[gpu.Size];
        snapshot.Skin(avatar, AetherTier.FullMesh, AetherSkinner.GetVertexLayout(gpu, AetherGpuFormat.Packed), packed);
        var plain = new AetherSkinnedVertex[model.GetInfo().VertexCount];
        snapshot.Skin(avatar, AetherTier.FullMesh, plain);
        Require(Math.Abs((sbyte)packed[20 * 5 + 13] - 127 * plain[5].Normal.Y) < 0.51f);

        var test = new AetherSelfTest(AetherGpuFormat.Packed);
        Require(test.Meshes.Length == (int)test.Dispatch.Meshes.Size && test.Data.Length == (int)test.Dispatch.DataSize);
        Require(!test.Passes(new byte[test.Dispatch.Output.Size], out string reason) && reason.Contains("self-test"));
    }

    public static void Check(byte[] file)
    {
        FailedGpuTargetIsNamedAndTheCpuStandsIn(file);
        BvhOptionsReachTheLoad();
        VoiceGivesItsLevelAfterTheGain();
        FaceTrackersCheckTheirLength(file);
        using AetherModelData data = AetherModelData.Load(file, AetherSpace.Unity, AetherRating.C, 64, AetherSlot.BaseColor);
        EngineSkinningGivesTheLibrarysVertices(data, AetherTier.FullMesh);
        EngineSkinningGivesTheLibrarysVertices(data, AetherTier.Simplified);
        TexturesStartFromTheBottom(data);
        DrawsHaveConstantsAndTextures(data.Model);
        ModelIsOptimizedOrCancelled(data.Model);
        if (data.Model.GetInfo().Rating < AetherRating.S)
            Require(Refusal(() => AetherModelData.Load(file, AetherSpace.Unity, AetherRating.S, 64)).Status == AetherStatus.Blocked);
        UnnamedRigIsPosedAndTalks(data.Model);
        ViewAndFingersCanBeSet(data.Model);
        CrowdIsReadEndToEnd(data.Model);
        QuadsHaveTheirCorners();
        RingIsReadOnceAndInOrder();
    }

    private static Vector3 ToVector(AetherFloat3 own) => new Vector3(own.X, own.Y, own.Z);

    private static Matrix4x4 ToMatrix(AetherTransform own) =>
        Matrix4x4.CreateScale(ToVector(own.Scale)) *
        Matrix4x4.CreateFromQuaternion(new Quaternion(own.Rotation.X, own.Rotation.Y, own.Rotation.Z, own.Rotation.W)) *
        Matrix4x4.CreateTranslation(ToVector(own.Translation));

    private static Matrix4x4 ToMatrix(AetherMatrix own)
    {
        Span<float> m = own.Rows;
        return new Matrix4x4(m[0], m[4], m[8], 0, m[1], m[5], m[9], 0, m[2], m[6], m[10], 0, m[3], m[7], m[11], 1);
    }

    private static AetherTrackingFrame Reaching()
    {
        var trackers = AetherTrackingFrame.Default;
        trackers.Set(AetherTracker.Head, new AetherPose(0, 1.2f, 0));
        trackers.Set(AetherTracker.LeftHand, new AetherPose(-0.3f, 1.3f, 0.2f));
        return trackers;
    }

    /// <summary>Does what a skinned mesh renderer does with local bones, bind poses, weights and blend shapes.</summary>
    private static void EngineSkinningGivesTheLibrarysVertices(AetherModelData data, AetherTier tier)
    {
        using AetherWorld world = AetherWorld.Create(AetherSpace.Unity);
        AetherAvatar avatar = world.CreateAvatar(data.Model);
        avatar.CalibrateByHeight(1.3f);
        avatar.SetTracking(Reaching());
        avatar.SetExpression(data.Model.FindExpression("aa"), 0.8f);
        world.Update(0.1f);
        using AetherSnapshot snapshot = world.AcquireSnapshot();
        AetherMeshData mesh = data.Tiers[(int)tier];
        AetherRigBone[] bones = data.Model.GetBones();
        var (pose, weights, skinned) = (new AetherTransform[bones.Length], new float[data.Model.GetInfo().MorphCount], new AetherSkinnedVertex[mesh.Vertices.Length]);
        snapshot.GetBones(avatar, AetherRelativeTo.Parent, pose);
        snapshot.GetMorphWeights(avatar, weights);
        int count = snapshot.Skin(avatar, tier, skinned);
        Require(mesh.Vertices.Length == (count + 3) / 4 * 4 && 40 * mesh.Vertices.Length == data.Model.GetGpuLayout(tier, 0).Size && weights.Max() > 0);

        Matrix4x4 Placed(uint bone) => bone == AetherNative.None ? Matrix4x4.Identity : ToMatrix(pose[bone]) * Placed(bones[bone].Parent);
        Matrix4x4[] palette = Array.ConvertAll(data.Model.GetJoints(), joint => ToMatrix(joint.InverseBind) * Placed(joint.Bone));
        Vector3[] points = Array.ConvertAll(mesh.Vertices, vertex => ToVector(vertex.Position));
        var deltas = new AetherFloat3[points.Length];
        for (int morph = 0; morph < weights.Length; morph++)
        {
            mesh.GetMorph(morph, deltas, new AetherFloat3[points.Length]);
            for (int index = 0; index < count; index++) points[index] += weights[morph] * ToVector(deltas[index]);
        }
        for (int index = 0; index < count; index++)
        {
            var (own, shares) = (mesh.Influences[index], mesh.Influences[index].Weights);
            Matrix4x4 blend = palette[own.Joint0] * shares.X + palette[own.Joint1] * shares.Y + palette[own.Joint2] * shares.Z + palette[own.Joint3] * shares.W;
            Require(Vector3.Distance(Vector3.Transform(points[index], blend), ToVector(skinned[index].Position)) < 1e-4f);
            Require(shares.X >= shares.Y && shares.Y >= shares.Z && shares.Z >= shares.W);
        }

        var shown = new byte[data.Model.GetInfo().MeshCount];
        int Drawn(bool firstPerson) => Enumerable.Range(0, mesh.Submeshes.Length).Sum(submesh => mesh.CountDrawn(submesh, shown, firstPerson));
        Require(Drawn(false) == 0 && snapshot.GetShownMeshes(avatar, shown) > 0 && Drawn(false) == mesh.Indices.Length && Drawn(true) < Drawn(false));
        Require(Enumerable.Range(0, mesh.Submeshes.Length).Any(submesh => data.Model.GetFirstPersonCap(submesh).Length > 0));
    }

    private static void DrawsHaveConstantsAndTextures(AetherModel model)
    {
        AetherDrawCall[] draws = model.GetDraws();
        Require(draws.Select(draw => draw.Submesh).Distinct().Count() == model.GetInfo().SubmeshCount);
        Require(draws[0].Queue == 2000 && (draws[0].Permutation & AetherDrawFlags.DepthWrite) != 0);
        Require(model.GetMaterialConstants().Length == (model.GetInfo().MaterialCount + 1) * AetherNative.MaterialConstantsSize);
        Require(AetherModel.GetShadingSource(AetherShader.Hlsl).Contains("float4 aether_shade("));
        AetherTextureUpload upload = model.GetTextureUploads(16)[0];
        var texels = new byte[upload.ByteCount];
        Require(model.DecodeTexture(0, 16, texels).Message == "" && upload.MipCount == 5 && texels.Last() > 0);
    }

    private sealed class Watcher : IProgress<float>
    {
        public Action<float> Seen;

        public void Report(float fraction) => Seen(fraction);
    }

    private static void ModelIsOptimizedOrCancelled(AetherModel model)
    {
        var options = AetherOptimizeOptions.Default;
        options.Flags = AetherOptimizeFlags.Bc7;
        var budget = AetherBudget.Default;
        budget.Triangles[0] = model.GetStats().Triangles / 2;
        budget.MaterialSlots[0] = 8;
        budget.TextureMib[0] = 1;
        string toggle = model.GetText(AetherText.MeshName, 0);
        float done = 0;
        using AetherModel lighter = model.Optimize(options, out var report, budget, new[] { toggle }, new Watcher { Seen = seen => done = seen });
        Require(done == 1 && report.Text.Contains("gave up: triangles") && lighter.GetStats().Triangles <= budget.Triangles[0]);
        Require(lighter.GetText(AetherText.MeshName, 0) == toggle);
        var blocks = new byte[lighter.GetCompressedTexture(0, AetherTextureFormat.Bc7, 64).ByteCount];
        Require(lighter.GetCompressedTexture(0, AetherTextureFormat.Bc7, 64, blocks).MipCount == 7 && blocks.Any(value => value != 0));
        Require(lighter.GetCompressedTexture(0, AetherTextureFormat.Astc, 64).ByteCount == 0);

        Exception Thrown(IProgress<float> progress, bool isCancelled)
        {
            try { model.Optimize(options, out _, progress: progress, cancellation: new System.Threading.CancellationToken(isCancelled)); }
            catch (Exception cause) { return cause; }
            return null;
        }
        Require(Thrown(null, true) is OperationCanceledException);
        Require(Thrown(new Watcher { Seen = _ => throw new FormatException() }, false) is FormatException);
    }

    private static void TexturesStartFromTheBottom(AetherModelData data)
    {
        AetherPixels pixels = data.Textures.First(own => own != null);
        byte[] fromTop = data.Model.DecodeImage((int)pixels.Texture.Image, 64);
        int row = 4 * (int)pixels.Texture.Width;
        Require(pixels.Rgba.Length == row * pixels.Texture.Height && !fromTop.SequenceEqual(pixels.Rgba));
        Require(fromTop.Select((_, at) => fromTop[(pixels.Texture.Height - 1 - at / row) * row + at % row]).SequenceEqual(pixels.Rgba));
    }

    private static void UnnamedRigIsPosedAndTalks(AetherModel source)
    {
        Require(AetherRig.TryParseUnityBone("LeftThumbProximal", out AetherHumanBone part) && part == AetherHumanBone.LeftThumbMetacarpal);
        Require(AetherRig.TryParseUnityBone("RightThumbIntermediate", out part) && part == AetherHumanBone.RightThumbProximal);
        Require(AetherRig.TryParseUnityBone("UpperChest", out part) && part == AetherHumanBone.UpperChest && !AetherRig.TryParseUnityBone("LastBone", out _));
        var rig = new AetherRig();
        foreach (AetherRigBone bone in source.GetBones()) rig.AddBone("", unchecked((int)bone.Parent), bone.Rest);
        foreach (AetherHumanBone own in Enum.GetValues(typeof(AetherHumanBone)))
            if (source.FindHumanBone(own) >= 0) rig.SetHumanBone(own, source.FindHumanBone(own));
        rig.AddMorph("Frown");
        rig.AddMorph("vrc.v_aa");
        using AetherModel model = rig.CreateModel(AetherSpace.Unity);
        using AetherWorld world = AetherWorld.Create(AetherSpace.Unity);
        AetherAvatar avatar = world.CreateAvatar(model), original = world.CreateAvatar(source);
        var visemes = new AetherVisemes();
        visemes.Weights[(int)AetherViseme.Aa] = 1;
        avatar.SetVisemes(visemes);
        avatar.SetTracking(Reaching());
        original.SetTracking(Reaching());
        world.Update(0.4f);
        using AetherSnapshot snapshot = world.AcquireSnapshot();
        var (weights, elbow) = (new float[2], source.FindHumanBone(AetherHumanBone.LeftLowerArm));
        Require(snapshot.GetMorphWeights(avatar, weights) == 2 && weights[0] == 0 && weights[1] > 0.9f);
        Require(Vector3.Distance(ToVector(avatar.GetBone(elbow).Translation), ToVector(original.GetBone(elbow).Translation)) < 0.01f);
    }

    private static void ViewAndFingersCanBeSet(AetherModel model)
    {
        using AetherWorld world = AetherWorld.Create(AetherSpace.Unity);
        AetherAvatar avatar = world.CreateAvatar(model);
        float usual = avatar.GetViewpoint().EyeHeight;
        avatar.SetViewpoint(new AetherFloat3 { Y = 1.25f, Z = 0.1f });
        Require(Math.Abs(avatar.GetViewpoint().EyeHeight - 1.25f) < 1e-4f);
        avatar.SetViewpoint(null);
        Require(avatar.GetViewpoint().EyeHeight == usual);
        float Forward(float spread)
        {
            avatar.SetFingerSpread(AetherSide.Left, spread);
            world.Update(0);
            return avatar.GetBone(model.FindHumanBone(AetherHumanBone.LeftIndexDistal)).Translation.Z;
        }
        Require(Forward(1) > Forward(0) + 0.005f);
    }

    private static void CrowdIsReadEndToEnd(AetherModel model)
    {
        using AetherWorld world = AetherWorld.Create(AetherSpace.Unity);
        AetherAvatar first = world.CreateAvatar(model), second = world.CreateAvatar(model);
        second.SetMorph(0, 0.25f);
        second.SetEyeHeight(2 * first.GetViewpoint().EyeHeight);
        world.Update(0);
        using AetherSnapshot snapshot = world.AcquireSnapshot();
        AetherModelInfo info = model.GetInfo();
        var avatars = new AetherAvatarId[] { first, second };
        var (palettes, bones) = (new AetherMatrix[2 * info.JointCount], new AetherTransform[2 * info.BoneCount]);
        var (weights, starts) = (new float[2 * info.MorphCount], new nuint[3]);
        Require(snapshot.GetCrowdPalettes(avatars, palettes, starts) == AetherStatus.Ok && starts[1] == info.JointCount);
        Require(Math.Abs(palettes[info.JointCount].Rows[0] - 2 * palettes[0].Rows[0]) < 1e-4f);
        Require(snapshot.GetCrowdBones(avatars, AetherRelativeTo.Root, bones, starts) == AetherStatus.Ok && starts[1] == info.BoneCount);
        Require(Math.Abs(bones[info.BoneCount].Scale.Y - 2 * bones[0].Scale.Y) < 1e-4f);
        Require(snapshot.GetCrowdMorphWeights(avatars, weights, starts) == AetherStatus.Ok && weights[0] == 0 && weights[info.MorphCount] == 0.25f);
    }

    private static void QuadsHaveTheirCorners()
    {
        var quads = new AetherQuads();
        var (right, up) = (new AetherFloat3(1, 0, 0), new AetherFloat3(0, 1, 0));
        for (int count = 0; count < 20; count++) quads.Add(new AetherDot { Position = new AetherFloat3(5, 0, 0), Radius = 2, Weight = 0.5f }, right, up);
        quads.Add(new AetherBillboard { Right = right, Up = up, UvTopLeft = new AetherFloat2(0, 1), UvBottomRight = new AetherFloat2(0.5f, 0.75f) });
        AetherQuadVertex dot = quads.Vertices[0], corner = quads.Vertices[82];
        Require(quads.Count == 84 && ToVector(dot.Position) == new Vector3(3, 2, 0) && dot.Color.W == 0.5f);
        Require(ToVector(corner.Position) == new Vector3(1, -1, 0) && (corner.Uv.X, corner.Uv.Y) == (0.5f, 0.75f));
        Require(quads.CreateIndices().Skip(120).Take(6).SequenceEqual(new[] { 80, 81, 82, 80, 82, 83 }));
    }

    private static void RingIsReadOnceAndInOrder()
    {
        var (reader, starts) = (new AetherRingReader(10, 3), new List<int>());
        foreach (int written in new[] { 0, 2, 7, 7, 1, 5 })
            while (reader.TryTake(written, out int start)) starts.Add(start);
        Require(starts.SequenceEqual(new[] { 0, 3, 6, 9, 2 }));
    }
}
