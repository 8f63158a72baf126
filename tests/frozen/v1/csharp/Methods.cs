using System;
using System.IO;
using System.Linq;
using Aether;
using static Program;

/// <summary>Calls each method of the first release that the other files do not, on the built-in avatar.</summary>
internal static class Methods
{
    private const AetherTier Full = AetherTier.FullMesh;

    public static void Check(byte[] file)
    {
        using AetherModel model = AetherModel.Load(file, AetherLoadOptions.Default);
        ModelShowsItsContent(model, file);
        ModelIsMadeFromArrays();
        RendererDataIsReady(file);
        BodyIsCalibratedAndWalks(model);
        FaceTalksAndLooks(model);
        GraphsClipsAndPacketsMoveIt(model);
        EveryRouteGivesTheSameVertices(model);
        CrowdIsSetInBatches(model);
        StagesNeedNoWorld();
    }

    private static bool Near(float value, float expected, float tolerance) => Math.Abs(value - expected) <= tolerance;

    private static AetherTrackingFrame TPose(float head, float reach, float shoulders)
    {
        var frame = AetherTrackingFrame.Default;
        frame.Set(AetherTracker.Head, new AetherPose(new AetherFloat3(0, head, 0), AetherFloat4.Identity));
        frame.Set(AetherTracker.LeftHand, new AetherPose(reach, shoulders, 0));
        frame.Set(AetherTracker.RightHand, new AetherPose(-reach, shoulders, 0));
        return frame;
    }

    private static void ModelShowsItsContent(AetherModel model, byte[] file)
    {
        AetherModelInfo info = model.GetInfo();
        Require(model.GetText(AetherText.Name) == "Pip" && model.GetMeta().AuthorCount > 0 && model.GetStats().Triangles * 3 == info.IndexCount);
        Require(model.GetText(AetherText.ExpressionName, model.FindExpression("aa")) == "aa");
        Require(model.GetClips().Length == info.ClipCount && model.GetMeshes().Length == info.MeshCount && model.GetSubmeshes().Length == info.SubmeshCount);
        Require(model.GetAttribute<AetherFloat3>(AetherAttribute.Position).Length == info.VertexCount);
        Require(model.GetMorphDeltas(0).Length == model.GetMorphs()[0].DeltaCount && model.GetMaterials().Length == info.MaterialCount);
        Require(model.GetTextureBindings(0)[0].Texture < model.GetTextures().Length && model.GetImage(0)[1] == 'P');
        Require(model.BakeAtlas().Length == 4 * AetherNative.AtlasSize * AetherNative.AtlasSize && model.GetGpuMesh(Full).Length > 0);
        using AetherModel saved = AetherModel.Load(model.Save(), AetherSpace.Gltf);
        Require(AetherModel.ListExternal(file).Length == 0 && saved.GetIndices().SequenceEqual(model.GetIndices()));
        using AetherModel simplified = model.CreateSimplifiedView();
        using AetherModel both = model.CreateWithSimplified(simplified);
        Require(!both.IsInvalid && both.Id.Id != model.Id.Id && both.GetInfo().VertexCount == info.VertexCount);
    }

    private static unsafe void ModelIsMadeFromArrays()
    {
        var root = new AetherRigBone { Parent = AetherNative.None };
        root.Rest = new AetherTransform { Rotation = new AetherFloat4(0, 0, 0, 1), Scale = new AetherFloat3(1, 1, 1) };
        var arrays = AetherModelArrays.Default;
        arrays.Bones = &root;
        arrays.BoneCount = 1;
        using AetherModel model = AetherModel.Create(arrays, AetherLoadOptions.Default);
        Require(model.GetInfo().BoneCount == 1);
        Require(Refusal(() => model.GetImage(0)).Message.Contains(AetherException.LastMessage));
        Require(Refusal(() => AetherException.Check(AetherStatus.Busy)).Status == new AetherException(AetherStatus.Busy, "").Status);
    }

    private static void RendererDataIsReady(byte[] file)
    {
        using AetherModelData data = AetherModelData.Load(file, AetherSpace.Gltf, AetherRating.C, 8, AetherSlot.BaseColor);
        var mesh = new AetherMeshData(data.Model, Full);
        Require(mesh.Uvs.Length == mesh.Vertices.Length && mesh.GpuMesh.Length > 0 && mesh.MovesAnything(0));
        Require(!data.Atlas.IsLinear && data.Atlas.Texture.Width == AetherNative.AtlasSize);
        data.Atlas.Release();
        var quads = new AetherQuads();
        quads.Add(new AetherBillboard());
        quads.Clear();
        Require(data.Atlas.Rgba == null && quads.Count == 0);
    }

    private static void BodyIsCalibratedAndWalks(AetherModel model)
    {
        using AetherWorld world = AetherWorld.Create(AetherSpace.Gltf);
        using AetherAvatar avatar = world.CreateAvatar(model);
        AetherTrackingFrame frame = TPose(1.7f, 0.8f, 1.48f);
        Require(avatar.World == world && avatar.TryCalibrate(frame, AetherCalibration.Height, out _));
        avatar.LoadCalibration(avatar.SaveCalibration());
        avatar.SetTracking(frame);
        avatar.SetEyeHeight(0.85f);
        world.Update(0.01f);
        Require(Near(avatar.GetCalibration().EyeHeight, 1.7f, 1e-4f) && Near(avatar.GetViewpoint().PlayScale, 0.5f, 1e-4f));

        var ground = new AetherGround { Normal = new AetherFloat3(0, 1, 0) };
        avatar.SetEyeHeight(0);
        avatar.SetGround(ground, ground);
        avatar.SetBodyConfig(AetherBodyConfig.Default);
        for (int step = 0; step < 200; step++)
        {
            avatar.MoveRoot(new AetherPose(0, 0, 0.01f * step));
            world.Update(0.01f);
        }
        Require(world.TryPollFootstep(out AetherFootstep footstep) && footstep.Avatar.Equals(avatar.Id));

        uint elbow = (uint)model.FindHumanBone(AetherHumanBone.LeftLowerArm);
        avatar.SetHandJoints(AetherSide.Left, new AetherFloat3[26]);
        avatar.SetFingerCurls(AetherSide.Left, new[] { 0, 0.6f, 0, 0, 0 });
        avatar.SetJointConstraints(new[] { new AetherJointConstraint { Bone = elbow, MaxAngle = new AetherFloat3(2, 0, 0) } });
        avatar.UpdateLate();

        int head = model.FindHumanBone(AetherHumanBone.Head);
        avatar.SetRoot(new AetherPose(0, 0, 0));
        world.Solve(0.01f);
        AetherTransform raised = avatar.GetBone(head);
        raised.Translation.Y = 2;
        avatar.OverrideBone(head, raised);
        world.Finish();
        Require(Near(avatar.GetBone(head).Translation.Y, 2, 1e-3f));
    }

    private static void FaceTalksAndLooks(AetherModel model)
    {
        using AetherWorld world = AetherWorld.Create(AetherSpace.Gltf);
        using AetherVoice voice = AetherVoice.Create(16000, 1);
        AetherAvatar avatar = world.CreateAvatar(model);
        var ahead = new AetherFloat3(0, 0, 1);
        int happy = model.FindExpression("happy");
        voice.Push(new short[160]);
        avatar.SetBehavior(AetherBehavior.Default);
        avatar.SetFaceTracking(new float[52]);
        avatar.SetFaceTracking(default);
        avatar.LookAlong(ahead, ahead);
        avatar.LookAt(ahead);
        avatar.LookAhead();
        avatar.SetExpression(happy, 1);
        avatar.SetMorph(0, 1);
        avatar.SetMeshShown(0, false);
        world.Update(0.1f);

        using AetherSnapshot snapshot = world.AcquireSnapshot();
        AetherModelInfo info = model.GetInfo();
        var (expressions, morphs, shown) = (new float[info.ExpressionCount], new float[info.MorphCount], new byte[info.MeshCount]);
        Require(snapshot.GetExpressionWeights(avatar, expressions) == expressions.Length && expressions[happy] == 1);
        Require(snapshot.GetMorphWeights(avatar, morphs) > 0 && morphs[0] == 1 && snapshot.GetShownMeshes(avatar, shown) > 0 && shown[0] == 0);
        Require(snapshot.GetMaterialValues(avatar, default) == 0 && snapshot.GetVisemes(avatar).Weights[(int)AetherViseme.Aa] == 0);
    }

    private static void GraphsClipsAndPacketsMoveIt(AetherModel model)
    {
        const string Json = @"{'parameters': {'go': 'trigger'}, 'layers': [{
            'states': [{'name': 'a', 'clip': 'wave'}, {'name': 'b', 'clip': 'walk', 'root_motion': true, 'events': [['step', 0.25]]}],
            'transitions': [{'from': 'a', 'to': 'b', 'when': ['go'], 'duration': 2, 'curve': 'linear'}]}]}";
        using AetherModel figure = AetherModel.Load(File.ReadAllBytes("tests/frozen/v1/figure.aavatar"), AetherSpace.Gltf);
        using AetherGraph builtIn = AetherGraph.Create(), graph = AetherGraph.Create(Json.Replace('\'', '"'), ("wave", figure, 0));
        using AetherWorld world = AetherWorld.Create(AetherSpace.Gltf);
        AetherAvatar avatar = world.CreateAvatar(model), copy = world.CreateAvatar(model);
        world.Update(0);
        avatar.SetGraph(builtIn);
        avatar.SetGraph(graph);
        avatar.SetParameter(graph.FindParameter("go"), 1);
        world.Update(0.5f);
        var weights = new AetherStateWeight[2];
        Require(avatar.GetStateWeights(0, weights) == 2 && weights[1].Weight == 0.25f && avatar.TakeRootMotion().Translation.Z > 0);
        Require(world.TryPollAnimationEvent(out AetherAnimationEvent next) && next.Event == graph.FindEvent("step"));

        int hips = model.FindHumanBone(AetherHumanBone.Hips);
        AetherTransform[] pose = Array.ConvertAll(model.GetBones(), bone => bone.Rest);
        pose[hips].Translation.Y = 0.3f;
        avatar.SetClip(figure, 0, 0.5f);
        avatar.ClearAnimation();
        avatar.SetBasePose(pose);
        world.Update(0.01f);
        var packet = new byte[AetherNative.PacketCapacity];
        int size = avatar.WritePacket(AetherPacketQuality.Top, AetherPacketPart.Gaze, packet);
        Require(copy.TryReceivePacket(packet.AsSpan(0, size)) && world.ReceivePackets(new[] { copy.Id }, new AetherPacket[1]) != AetherStatus.Ok);
        world.Update(0);
        Require(Near(copy.GetBone(hips).Translation.Y, 0.3f, 0.01f) && copy.GetPacketDelay() > 0);
    }

    private static unsafe void EveryRouteGivesTheSameVertices(AetherModel model)
    {
        using AetherWorld world = AetherWorld.Create(AetherSpace.Gltf);
        AetherAvatar avatar = world.CreateAvatar(model);
        avatar.SetModel(model);
        avatar.PinTier(Full);
        world.Update(0.01f);
        using AetherSnapshot snapshot = world.AcquireSnapshot();
        var layout = AetherVertexLayout.Default;
        uint size = model.GetInfo().VertexCount * (uint)sizeof(AetherSkinnedVertex);
        var (skinned, read, polled, batched) = (new byte[size], new byte[size], new byte[size], new byte[size]);
        Require(snapshot.Skin(avatar, Full, layout, skinned) == size && avatar.ReadVertices(Full, layout, read) == size);
        Require(avatar.PollVertices(Full, layout, polled) == 0);
        fixed (byte* first = batched)
            Require(world.Skin(new[] { new AetherCpuTarget { Avatar = avatar, Tier = Full, Capacity = size, Out = first } }, layout) == AetherStatus.Ok);
        Require(skinned.Any(own => own != 0) && new[] { read, polled, batched }.All(own => own.SequenceEqual(skinned)));

        var palette = new AetherMatrix[model.GetInfo().JointCount];
        Require(snapshot.GetPalette(avatar, palette) == palette.Length && snapshot.GetFirstPersonPalette(avatar, palette) == palette.Length);
        Require(BitConverter.ToUInt32(AetherSkinner.GetShaderCode(AetherShader.SpirV), 0) == 0x07230203);
        // It has no Vulkan device to submit to.
        using AetherSkinner skinner = AetherSkinner.Create(AetherSkinnerConfig.Default);
        Require(Refusal(() => skinner.Submit(snapshot, default)).Status != AetherStatus.Ok);
    }

    private static void CrowdIsSetInBatches(AetherModel model)
    {
        using AetherWorld world = AetherWorld.Create(AetherWorldConfig.Default, AetherLodConfig.Default, AetherBudget.Default);
        Require(world.GetInfo().Backend == AetherBackend.Cpu && world.Admits(model, out _));
        world.SetJobDispatcher(AetherWorld.RunJobs);
        AetherAvatarId[] avatars = { world.CreateAvatar(model), world.CreateAvatar(model) };
        AetherPose[] roots = { new AetherPose(0, 0, 50), new AetherPose(0, 0, 200) };
        AetherTrackingFrame frame = TPose(1.2f, 0.5f, 1);
        var (camera, each) = (new AetherFloat3(0, 1.3f, 0), new AetherStatus[2]);
        world.ShiftOrigin(new AetherFloat3(1, 0, 0));
        world.SetWind(new AetherFloat3(1, 0, 0));
        world.SetCameras(new[] { camera });
        Require(world.SetRoots(avatars, roots, each) == AetherStatus.Ok && world.MoveRoots(avatars, roots) == AetherStatus.Ok);
        Require(world.SetSeen(avatars, new byte[] { 1, 1 }) == AetherStatus.Ok && world.SetVisemes(avatars, new AetherVisemes[2]) == AetherStatus.Ok);
        Require(world.SetTracking(avatars, new[] { frame, frame }) == AetherStatus.Ok);
        world.Update(0.01f);

        using AetherSnapshot snapshot = world.AcquireSnapshot();
        var states = new AetherAvatarState[2];
        Require(snapshot.GetStates(avatars, states, each) == AetherStatus.Ok && states[0].Tier == AetherTier.Billboard && states[1].Tier == AetherTier.Dot);
        Require(snapshot.GetBillboards(camera, new AetherBillboard[2]) == 1 && snapshot.GetDots(new AetherDot[2]) == 1);
    }

    private static AetherIkBone Joint(float x, float y, uint parent) => new AetherIkBone { Pose = new AetherPose(x, y, 0), Length = 0.1f, Parent = parent };

    private static void StagesNeedNoWorld()
    {
        // A 3-4-5 triangle.
        AetherIkBone[] chain = { Joint(0, 0, 0), Joint(3, 0, 0), Joint(7, 0, 0) };
        Require(AetherStages.SolveChain(AetherFabrikConfig.Default, chain, new AetherFloat3(5, 0, 0)).Reached != 0);
        Require(Near(chain[1].Pose.Position.X, 1.8f, 1e-3f));

        string[] names = { "Hips", "Spine", "Head", "LeftArm", "LeftForeArm", "LeftHand", "RightArm", "RightForeArm", "RightHand" };
        AetherIkBone[] bones =
        {
            Joint(0, 1, AetherNative.None), Joint(0, 1.2f, 0), Joint(0, 1.5f, 1),
            Joint(0.2f, 1.4f, 1), Joint(0.45f, 1.4f, 3), Joint(0.7f, 1.4f, 4),
            Joint(-0.2f, 1.4f, 1), Joint(-0.45f, 1.4f, 6), Joint(-0.7f, 1.4f, 7),
        };
        Require(Near(AetherStages.CalibrateSkeleton(AetherSpace.Gltf, TPose(1.8f, 0.77f, 1.65f), names, bones).ArmSpan, 1.54f, 1e-4f));
        Require(AetherStages.SolveSkeleton(AetherSpace.Gltf, TPose(1.5f, 0.5f, 1.3f), names, bones).Reached != 0);

        var open = new AetherVisemes();
        open.Weights[(int)AetherViseme.Aa] = 1;
        Require(Near(AetherStages.SmoothVisemes(default, open, 0.05f, 0.05f).Weights[(int)AetherViseme.Aa], 0.95f, 0.01f));
        float[] weights = { 0.2f, 0.9f, 0.6f };
        AetherStages.LimitMorphWeights(2, weights);
        Require(weights[0] == 0 && weights[2] == 0.6f && AetherStages.SelectTier(1000, Full, AetherLodConfig.Default) == AetherTier.Dot);

        var (stats, budget) = (AetherStats.Default, AetherBudget.Default);
        stats.Triangles = budget.Triangles[0] + 7;
        Require(AetherStages.Rate(stats, budget) == AetherRating.A && AetherStages.GetAdvice(stats, budget, AetherRating.S).Contains("7 triangles"));
    }
}
