using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Aether;
using UnityEngine;
using UnityEngine.Rendering;
using static Program;
using static Scene;
using Object = UnityEngine.Object;

internal static class DrawingTests
{
    private const float HundredthOfAMillimetre = 1e-5f;

    private static void Pose(AetherAvatarBehaviour avatar, float reach)
    {
        var frame = AetherTrackingFrame.Default;
        float height = avatar.Avatar.GetViewpoint().EyeHeight;
        frame.Set(AetherTracker.Head, new AetherPose(0, 0.8f * height, 0.05f));
        frame.Set(AetherTracker.LeftHand, new AetherPose(-0.2f, reach * height, 0.2f));
        avatar.Avatar.SetTracking(frame);
        if (avatar.Model.FindExpression("aa") >= 0) avatar.Avatar.SetExpression(avatar.Model.FindExpression("aa"), 0.7f);
    }

    public static void EveryOutputIsWithinAHundredthOfAMillimetreOfTheLibrarysVertices()
    {
        foreach (string file in Directory.GetFiles(Folder, "skinned_*").Append("pip.vrm"))
            foreach (AetherOutput output in Enum.GetValues(typeof(AetherOutput)))
            {
                AetherAvatarBehaviour avatar = Wear(Load(file, output), new Vector3(1, 0, -0.5f));
                avatar.transform.rotation = Quaternion.Euler(0, 30, 0);
                avatar.Avatar.SetEyeHeight(1.3f);
                Pose(avatar, 0.9f);
                Run(0.3f);
                float error = LargestDistance(Add<Camera>().Capture().Visible(), avatar.ExpectedCorners());
                Console.WriteLine($"{Path.GetFileName(file)}, {output}: {1000 * error:F4} mm");
                Require(error < HundredthOfAMillimetre, error);
                Require(ComputeShader.Dispatches == (output == AetherOutput.Compute ? 1 : 0));
                Require(Transform.MainThreadWrites == 0, Transform.MainThreadWrites);
                Engine.EndPlay();
            }
    }

    private static List<AetherAvatarBehaviour> CreateCrowd(int count)
    {
        AetherAvatarAsset[] assets = { Load("pip.vrm", AetherOutput.Compute), Load("blushing.vrm", AetherOutput.Compute) };
        var crowd = Enumerable.Range(0, count).Select(index => Wear(assets[index % 5 / 4], new Vector3(index % 7 * 0.3f, 0, index / 7 * 0.3f))).ToList();
        for (int index = 0; index < count; index++) Pose(crowd[index], 0.5f + 0.01f * index);
        return crowd;
    }

    private static void RequireDrawn(IEnumerable<AetherAvatarBehaviour> crowd) =>
        Require(LargestDistance(Add<Camera>().Capture().Visible(), crowd.SelectMany(Scene.ExpectedCorners).ToArray()) < HundredthOfAMillimetre);

    public static void FiftyAvatarsTakeAtMostThreeDispatchesAndRoomIsReused()
    {
        List<AetherAvatarBehaviour> crowd = CreateCrowd(50);
        Run(0.03f);
        Console.WriteLine($"50 avatars: {ComputeShader.Dispatches} dispatches");
        Require(ComputeShader.Dispatches >= 1 && ComputeShader.Dispatches <= 3, ComputeShader.Dispatches);
        foreach (AetherAvatarBehaviour leaver in crowd.Where((_, index) => index % 3 == 0).ToArray())
        {
            crowd.Remove(leaver);
            crowd.Add(Wear(crowd[3].Asset));
            Object.Destroy(leaver.gameObject);
            Engine.Frame();
        }
        Engine.Frame();
        Require(ComputeShader.Dispatches <= 3, ComputeShader.Dispatches);
        RequireDrawn(crowd);
    }

    public static void GpuThatFailsTheSelfTestGivesOneWarningAndRightVertices()
    {
        ComputeShader.IsBroken = true;
        List<AetherAvatarBehaviour> crowd = CreateCrowd(5);
        Run(0.1f);
        RequireMessage("self-test");
        Require(ComputeShader.Dispatches == 0);
        RequireDrawn(crowd);
    }

    public static void SmallBuffersMakeMorePages()
    {
        SystemInfo.maxGraphicsBufferSize = 2 << 20;
        List<AetherAvatarBehaviour> crowd = CreateCrowd(12);
        Run(0.03f);
        Require(ComputeShader.Dispatches > 1);
        RequireDrawn(crowd);
    }

    public static void CrowdKeepsItsSocketsAndBones()
    {
        AetherAvatarBehaviour computed = CreateCrowd(1)[0], skinned = Wear(Load("pip.vrm"));
        Pose(skinned, 0.5f);
        var tag = Add<AetherSocketFollower>();
        tag.avatar = computed;
        Transform hand = computed.GetBoneTransform(AetherHumanBone.LeftHand);
        Run(1.5f);
        RequireNear(hand.position, skinned.Position(AetherHumanBone.LeftHand), 0.005f);
        RequireNear(tag.transform.position, computed.Position(AetherHumanBone.Head) + Vector3.up * 0.4f, 0.2f);
    }

    private static void RequireHeadlessForTheWearerAlone(AetherAvatarBehaviour avatar)
    {
        avatar.firstPersonCamera = Add<Camera>();
        Camera mirror = Add<Camera>();
        Run(0.1f);
        int whole = mirror.Capture().Visible().Length;
        float top = mirror.Capture().Visible().Top(), neck = avatar.Position(AetherHumanBone.Head).y;
        foreach (bool usesUrp in new[] { false, true })
        {
            RenderPipelineManager.IsInUse = usesUrp;
            avatar.firstPerson = true;
            Run(0.03f);
            List<Draw> inMirror = null, own = avatar.firstPersonCamera.Capture(() => inMirror = mirror.Capture());
            Require(own.Visible().Top() < neck + 0.05f && top > neck + 0.2f, own.Visible().Top());
            Require(own.Casting().Length == whole && inMirror.Visible().Length == whole && inMirror.Casting().Length == whole);
            RequireNear(inMirror.Visible().Top(), top, 0.01f);
            RequireNear(own.Casting().Top(), top, 0.01f);
            avatar.firstPerson = false;
            Run(0.03f);
            Require(avatar.firstPersonCamera.Capture().Visible().Length == whole);
        }
    }

    public static void FirstPersonHidesALoadedHeadFromTheWearerAlone()
    {
        foreach (AetherOutput output in Enum.GetValues(typeof(AetherOutput)))
        {
            RequireHeadlessForTheWearerAlone(Wear(Load("pip.vrm", output)));
            Engine.EndPlay();
        }
    }

    private static AetherAvatarBehaviour DriveAnimator()
    {
        AetherAvatarAsset asset = Load("pip.vrm");
        AetherAvatarBehaviour avatar = Wear(null);
        avatar.animator = CreateAnimator(avatar.transform, asset);
        Run(0);
        return avatar;
    }

    public static void FirstPersonHidesAnAnimatorsHeadFromTheWearerAlone() => RequireHeadlessForTheWearerAlone(DriveAnimator());

    public static void ResizedAnimatorKeepsASteadySize()
    {
        AetherAvatarBehaviour avatar = DriveAnimator();
        Transform[] bones = avatar.animator.Bones.Values.ToArray();
        Transform hips = avatar.animator.GetBoneTransform(HumanBodyBones.Hips);
        Vector3 rest = hips.localPosition;
        // As a humanoid clip does, it writes every rotation and the hips' position, and no scale.
        avatar.animator.runtimeAnimatorController = new RuntimeAnimatorController
        {
            Play = () =>
            {
                foreach (Transform bone in bones) bone.localRotation = Quaternion.Euler(0, MathF.Sin(Time.time), 0);
                hips.localPosition = rest;
            },
        };
        Run(0.1f);
        float top = Add<Camera>().Capture().Visible().Top();
        avatar.Avatar.SetEyeHeight(1.5f * avatar.Avatar.GetViewpoint().EyeHeight);
        foreach (float seconds in new[] { 0.05f, 1 })
        {
            Run(seconds);
            RequireNear(Add<Camera>().Capture().Visible().Top(), 1.5f * top, 0.005f);
        }
    }

    /// <summary>Sets every shape late in each frame, as UniVRM's expressions do.</summary>
    [DefaultExecutionOrder(11000)]
    private sealed class OtherPackage : MonoBehaviour
    {
        public int Smile;

        private void LateUpdate()
        {
            var face = GetComponent<SkinnedMeshRenderer>();
            for (int shape = 0; shape < face.sharedMesh.blendShapeCount; shape++) face.SetBlendShapeWeight(shape, shape == Smile ? 40 : 0);
        }
    }

    public static void MouthMovesBesideUniVrmsExpressions()
    {
        AetherAvatarBehaviour avatar = DriveAnimator();
        SkinnedMeshRenderer face = avatar.GetComponentsInChildren<SkinnedMeshRenderer>()[0];
        int Shape(string name) => face.sharedMesh.Shapes.FindIndex(shape => shape.Name.EndsWith(name));
        face.gameObject.AddComponent<OtherPackage>().Smile = Shape("happy");
        var visemes = new AetherVisemes();
        foreach (float weight in new[] { 1f, 0 })
        {
            visemes.Weights[(int)AetherViseme.Aa] = weight;
            avatar.Avatar.SetVisemes(visemes);
            Run(0.5f);
            RequireNear(face.GetBlendShapeWeight(Shape("viseme_aa")), 100 * weight, 0.1f);
            Require(face.GetBlendShapeWeight(Shape("happy")) == 40);
        }
    }

    public static void MaterialsHaveTheLibrarysQueuesAndOnlyMasksAndFadesDiscard()
    {
        Add<AetherLod>().cameras = new[] { Add<Camera>() };
        AetherAvatarBehaviour avatar = Wear(Load("pip.vrm"));
        Run(1);
        List<Draw> draws = Add<Camera>().Capture();
        AetherDrawCall[] calls = avatar.Model.GetDraws();
        Require(draws.Select(draw => draw.Material.renderQueue).SequenceEqual(calls.Select(call => call.Queue)));
        Require(draws.Any(draw => draw.Material.GetVector("_Cull").x == (float)CullMode.Front), "no outline");
        Require(draws.All(draw => draw.Material.Keywords.SetEquals(new[] { "AETHER_MTOON" })));

        avatar.Teleport(Vector3.forward * 15, Quaternion.identity);
        Run(0.1f);
        List<Draw> fading = Add<Camera>().Capture();
        Vector4 finer = fading[0].Material.GetVector("_Kept"), coarser = fading.Last().Material.GetVector("_Kept");
        Require(finer.x == 0 && finer.y < 1 && Math.Abs(finer.y - coarser.x) < 1e-6f && coarser.y == 1);
        Require(fading.All(draw => draw.Material.Keywords.Contains("AETHER_CUTOUT")));
        Run(1);
        Require(Add<Camera>().Capture().All(draw => draws.Any(shared => shared.Material == draw.Material)));

        avatar.Teleport(Vector3.forward * 60, Quaternion.identity);
        Run(1.5f);
        Require(Add<Camera>().Capture().Single().Corners.Length == 6);
    }

    /// <summary>The alpha of each batch of quads in this frame, which is its weight in a fade. The billboard's is first.</summary>
    private static float[] QuadWeights() =>
        Graphics.Queued.Select(draw => draw.Mesh.Read<Vector4>(VertexAttribute.Color, 0).w).ToArray();

    public static void BillboardTakesTheFinerEndOfTheDitherOnlyWhileItFadesToADot()
    {
        Add<AetherLod>().cameras = new[] { Add<Camera>() };
        AetherAvatarBehaviour avatar = Wear(Load("pip.vrm"), Vector3.forward * 15);
        Run(1.5f);
        avatar.Teleport(Vector3.forward * 60, Quaternion.identity);
        RunUntil(() => QuadWeights().Length == 1);
        Require(QuadWeights()[0] > 0 && QuadWeights()[0] < 1, QuadWeights()[0]);

        Run(1.5f);
        avatar.Teleport(Vector3.forward * 200, Quaternion.identity);
        RunUntil(() => QuadWeights().Length == 2);
        (float billboard, float dot) = (QuadWeights()[0], QuadWeights()[1]);
        Require(billboard < 0 && dot > 0, $"{billboard} and {dot}");
        RequireNear(dot - billboard, 1, 1e-5f);
    }

    private static void Blush(AetherAvatarBehaviour avatar)
    {
        avatar.Avatar.SetExpression(avatar.Model.FindExpression("blush"), 1);
        Run(0);
    }

    public static void ExpressionTintsOnlyItsOwnAvatar()
    {
        AetherAvatarAsset asset = Load("blushing.vrm");
        Wear(asset);
        Blush(Wear(asset));
        float[] greens = Add<Camera>().Capture().Select(draw => draw.Material.GetVector("_Constants0").y).Distinct().ToArray();
        Require(greens.SequenceEqual(new[] { 1, 0.25f }), string.Join(" ", greens));
    }

    private sealed class StudioMaterials : IAetherMaterials
    {
        public Material Create(in AetherMaterialSource source) =>
            (source.Draw.Permutation & AetherDrawFlags.CullFront) != 0 ? null : new Material(Shader.Find("Studio"));

        public void Apply(Material copy, in AetherMaterialState state) => copy.SetVector("_Tint", state.Values.Writable()[0].Value.ToVector());
    }

    public static void StudiosOwnMaterialsGetExpressionsAndMayLeaveOutlinesOut()
    {
        AetherMaterials.Current = new StudioMaterials();
        AetherAvatarBehaviour avatar = Wear(Load("blushing.vrm"));
        Blush(avatar);
        Require(Add<Camera>().Capture().First().Material.GetVector("_Tint").y == 0.25f);
        avatar.Wear(Load("pip.vrm"));
        Run(0);
        Require(Add<Camera>().Capture().Count == avatar.Model.GetSubmeshes().Length);
    }

    public static void ReplacedMaterialWorksAsInTheFirstRelease()
    {
        AetherAvatarAsset asset = Load("blushing.vrm");
        var own = new Material(Shader.Find("Studio")) { mainTexture = asset.Textures[0] };
        asset.Materials[0] = own;
        Blush(Wear(asset));
        Require(asset.Textures[0].IsApplied && Add<Camera>().Capture().First().Material.GetVector("_LinearColor").y == 0.25f);
        Object.Destroy(own);
    }
}
