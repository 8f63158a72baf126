using System;
using System.Collections.Generic;
using System.Linq;
using Aether;
using UnityEngine;
using UnityEngine.XR;
using UnityEngine.XR.Hands;
using static Aether.AetherHumanBone;
using static Program;
using static Scene;

internal static class PlayerTests
{
    private static Vector3 RightPalm(AetherAvatarBehaviour avatar) => avatar.Ask((snapshot, id) => snapshot.GetSocket(id, AetherSocket.RightPalm)).Translation.ToVector();

    private static Vector3 RightController(Transform rig)
    {
        InputDevices.GetDeviceAtXRNode(XRNode.RightHand).TryGetFeatureValue(CommonUsages.devicePosition, out Vector3 position);
        return rig.TransformPoint(position);
    }

    private static void RequireUpright(AetherAvatarBehaviour avatar, float floor)
    {
        RequireNear(Add<Camera>().Capture().Visible().Bottom(), floor, 0.01f);
        Vector3 hip = avatar.Position(LeftUpperLeg), knee = avatar.Position(LeftLowerLeg), ankle = avatar.Position(LeftFoot);
        float bend = MathF.Acos(Vector3.Dot(knee - hip, ankle - knee) / ((knee - hip).magnitude * (ankle - knee).magnitude)) / Mathf.Deg2Rad;
        Require(bend < 25, bend);
        RequireNear(avatar.transform.TransformPoint(avatar.Avatar.GetViewpoint().Position.ToVector()), Camera.main.transform.position, 0.02f);
    }

    public static void FeetAreOnTheFloorForEyesOfAnyHeight()
    {
        foreach (float eyeHeight in new[] { 1.45f, 1.55f, 1.65f, 1.75f, 1.85f })
        {
            Stand(eyeHeight);
            AetherPlayer player = CreatePlayer();
            Run(1.5f);
            RequireUpright(player.Avatar, 0);
            Engine.EndPlay();
        }
    }

    public static void UserWhoStartsInAChairIsMeasuredAgainAndACrouchIsNot()
    {
        Stand(1.2f);
        AetherPlayer player = CreatePlayer();
        foreach (float eyeHeight in new[] { 1.2f, 1.75f, 1.1f, 1.75f })
            Run(2, () => Stand(eyeHeight));
        RequireNear(player.Avatar.Avatar.GetCalibration().EyeHeight, 1.75f, 0.001f);
        RequireUpright(player.Avatar, 0);
    }

    public static void ShorterUserWhoTakesTheHeadsetOverIsMeasured()
    {
        Stand(1.85f);
        AetherPlayer player = CreatePlayer();
        Run(1.5f);
        InputDevice headset = InputDevices.GetDeviceAtXRNode(XRNode.Head);
        headset.Set(CommonUsages.userPresence, false);
        Run(1, () => Stand(1.5f));
        headset.Set(CommonUsages.userPresence, true);
        Run(2);
        RequireUpright(player.Avatar, 0);
    }

    public static void PlayerWhoIsKeptAcrossScenesKeepsItsWorld()
    {
        AetherPlayer player = CreatePlayer();
        UnityEngine.Object.DontDestroyOnLoad(player.gameObject);
        foreach (GameObject root in UnityEngine.Object.Live.OfType<GameObject>().Where(found => found.transform.parent == null && !found.OutlastsScene).ToArray())
            UnityEngine.Object.Destroy(root);
        Run(0.1f);
        Require(player.Avatar.IsShown);
    }

    public static void PlaceholderIsWornWhenTheFirstFileIsDamaged()
    {
        var remote = Add<AetherRemotePlayer>();
        remote.file = ScriptableObject.CreateInstance<AetherAvatarFile>();
        remote.file.bytes = Read("pip.vrm");
        Require(!Await(remote.WearAsync(new byte[100])));
        RunUntil(() => remote.Avatar.IsShown);
        RequireMessage(remote.LoadError);
    }

    public static void MicrophoneThatVoiceChatRecordsIsLeftAlone()
    {
        AudioClip chat = Microphone.Start("", true, 1, 48000);
        AetherPlayer player = CreatePlayer();
        Run(5);
        RequireMessage("no free microphone");
        Require(Microphone.IsRecording("") && player.GetComponent<AetherMicrophone>().Voice == null);
        UnityEngine.Object.Destroy(chat);
    }

    public static void DeviceModesCameraOffsetIsKept()
    {
        Stand(1.7f, origin: 1.7f);
        AetherPlayer player = CreatePlayer();
        Run(0.2f);
        Camera.main.transform.parent.localPosition = Vector3.up * 1.7f;
        Run(2);
        RequireNear(Camera.main.transform.position.y, 1.7f, 0.001f);
        RequireUpright(player.Avatar, 0);
    }

    private static void RequireHandsFollow(AetherAvatarBehaviour avatar, Transform moved, Transform rig)
    {
        Run(1.5f);
        Vector3 palm = RightPalm(avatar) - RightController(rig), wrist = avatar.Position(RightHand) - RightController(rig);
        Vector3 foot = avatar.Position(LeftFoot);
        Require(palm.magnitude < 0.04f, palm);
        foreach (var (step, degrees) in new[] { (new Vector3(5, 0, 3), 0), (Vector3.zero, 45), (new Vector3(-0.5f, 2, 0), 0) })
        {
            Vector3 position = moved.position + step;
            Quaternion rotation = moved.rotation * Quaternion.Euler(0, degrees, 0);
            moved.SetPositionAndRotation(position, rotation);
            for (int frame = 0; frame < 20; frame++)
            {
                Engine.Frame();
                RequireNear(moved.position, position, 1e-4f);
                RequireNear(avatar.Position(RightHand) - RightController(rig), rotation * wrist, 0.005f);
                // The legs do not trail.
                RequireNear(avatar.Position(LeftFoot), position + rotation * foot, 0.01f);
            }
        }
    }

    public static void WristsStayOnTheirControllersAfterATeleportAndASnapTurn()
    {
        Stand(1.7f);
        AetherPlayer player = CreatePlayer();
        RequireHandsFollow(player.Avatar, player.transform, Camera.main.transform.parent);
    }

    public static void FirstReleasesSampleWorksWhenLocomotionMovesItsCameraRig()
    {
        Stand(1.6f);
        var sample = CreateOrigin().gameObject.AddComponent<FirstRelease.QuickStart>();
        sample.path = System.IO.Path.Combine(Folder, "pip.vrm");
        sample.cameraRig = Camera.main.transform.parent;
        RunUntil(() => sample.GetComponent<AetherAvatarBehaviour>()?.IsShown == true);
        RequireHandsFollow(sample.GetComponent<AetherAvatarBehaviour>(), sample.cameraRig, sample.cameraRig);
    }

    public static void SecondReleasesSampleWearsItsAvatar()
    {
        Stand(1.6f);
        var sample = CreateOrigin().gameObject.AddComponent<SecondRelease.QuickStart>();
        sample.path = "pip.vrm";
        RunUntil(() => sample.GetComponent<AetherAvatarBehaviour>()?.IsShown == true);
        RequireHandsFollow(sample.GetComponent<AetherAvatarBehaviour>(), sample.transform, Camera.main.transform.parent);
    }

    public static void StickLocomotionTakesSteps()
    {
        Stand(1.7f);
        AetherPlayer player = CreatePlayer();
        Run(2, () => player.transform.position += Vector3.forward * Time.deltaTime);
        int steps = 0;
        while (player.Avatar.world.World.TryPollFootstep(out _)) steps++;
        Require(steps >= 3, steps);
    }

    public static void ResizingScalesTheViewAndStaysSteady()
    {
        Stand(1.7f);
        AetherPlayer player = CreatePlayer();
        Run(1.5f);
        player.Avatar.Avatar.SetEyeHeight(0.85f);
        Run(2);
        RequireNear(Camera.main.transform.position.y, 0.85f, 0.001f);
        RequireUpright(player.Avatar, 0);
    }

    public static void FeetStandOnAStepAndIgnoreThePlayersOwnCollider()
    {
        Stand(1.7f);
        AetherPlayer player = CreatePlayer();
        Add<Collider>().transform.position = Vector3.up * 0.12f;
        Add<Collider>(player.transform).transform.position = Vector3.up * 0.3f;
        Run(2);
        RequireNear(Add<Camera>().Capture().Visible().Bottom(), 0.12f, 0.015f);
    }

    public static void GripCurlsFingersAndATrackedHandTakesOver()
    {
        Stand(1.7f);
        AetherPlayer player = CreatePlayer();
        InputDevice controller = InputDevices.GetDeviceAtXRNode(XRNode.RightHand);
        float Curl(AetherHumanBone bone) => Quaternion.Angle(player.Avatar.GetBoneTransform(bone).localRotation, Quaternion.identity);
        controller.Set(CommonUsages.grip, 1);
        Run(1.5f);
        Require(Curl(RightMiddleProximal) > 50 && Curl(RightIndexProximal) < 15, $"{Curl(RightMiddleProximal)} {Curl(RightIndexProximal)}");

        // A flat hand that points ahead: the wrist, the palm, the thumb's four joints, and five for each finger.
        var wrist = new Vector3(0.1f, 1.3f, 0.25f);
        var joints = new List<Vector3> { wrist, wrist + Vector3.forward * 0.05f };
        joints.AddRange(Enumerable.Range(1, 4).Select(joint => wrist + new Vector3(-0.02f, 0, 0.022f) * joint));
        for (int finger = 0; finger < 4; finger++)
            joints.AddRange(new[] { 0.02f, 0.09f, 0.13f, 0.155f, 0.175f }.Select(ahead => wrist + new Vector3(0.02f * finger - 0.03f, 0, ahead)));
        SubsystemManager.Running = new XRHandSubsystem { rightHand = new XRHand { Joints = joints.ToArray() } };
        Run(1.5f);
        Require(Curl(RightMiddleProximal) < 15, Curl(RightMiddleProximal));
        RequireNear(RightPalm(player.Avatar), joints[1], 0.04f);
    }

    public static void EyesFollowTheEyeTrackerRelativeToTheHead()
    {
        Stand(1.7f);
        SetDevice(XRNode.Head, Vector3.up * 1.7f, Quaternion.Euler(0, 40, 0));
        AetherPlayer player = CreatePlayer();
        InputDevices.EyeTracker = new InputDevice { Features = new Dictionary<string, object> { ["IsTracked"] = true, ["gazeRotation"] = Quaternion.Euler(0, 15, 0) } };
        Run(1);
        Require((player.Avatar.GetBoneTransform(LeftEye).localRotation * Vector3.forward).x < -0.02f);
    }

    public static void WithNoHeadsetItWalksByKeysAndAHeadsetThenTakesOver()
    {
        AetherPlayer player = CreatePlayer();
        Input.Held = KeyCode.W;
        var strides = new List<float>();
        Run(2, () => strides.Add(player.Avatar.Position(LeftFoot).z - player.Avatar.Position(RightFoot).z));
        RequireNear(player.transform.position.z, 3.2f, 0.05f);
        Require(strides.Min() < -0.1f && strides.Max() > 0.1f);
        Input.Held = null;
        player.GetComponent<AetherDesktop>().Look(new Vector2(90, -40));
        Run(1.5f);
        RequireNear(Camera.main.transform.position, player.Avatar.Position(Head), 0.25f);
        Vector3 ahead = player.Avatar.GetBoneTransform(Head).rotation * Vector3.forward;
        Require(ahead.x > 0.6f && ahead.y < -0.3f, ahead);

        Stand(1.8f);
        Run(2);
        RequireUpright(player.Avatar, 0);
    }

    public static void DesktopPlayerInASeatFacesItsWayAndDoesNotWalk()
    {
        AetherPlayer player = CreatePlayer();
        var seat = Add<AetherSeatBehaviour>();
        seat.transform.SetPositionAndRotation(new Vector3(1, 0.45f, 1), Quaternion.Euler(0, 90, 0));
        seat.avatar = player.Avatar;
        Run(2);
        Vector3 origin = player.transform.position;
        Input.Held = KeyCode.W;
        Run(1);
        RequireNear(player.transform.position, origin, 0.001f);
        RequireNear(Camera.main.transform.rotation * Vector3.forward, Vector3.right, 0.02f);
    }

    public static void MicrophoneWaitsForPermissionAndComesBackAfterUnplugging()
    {
        UnityEngine.Android.Permission.IsGranted = false;
        Microphone.Sound = Vowel;
        AetherPlayer player = CreatePlayer();
        Run(5);
        RequireMessage("permission");
        Require(UnityEngine.Android.Permission.WasRequested && player.Avatar.MouthOpening() == 0);
        UnityEngine.Android.Permission.IsGranted = true;
        RunUntil(() => player.Avatar.MouthOpening() > 0.5f);
        Microphone.Plug();
        Run(5);
        Require(player.Avatar.MouthOpening() == 0);
        Microphone.Plug("Another");
        RunUntil(() => player.Avatar.MouthOpening() > 0.5f);
    }

    public static void RemotePlayerFollowsBytesAndAnAudioSource()
    {
        Stand(1.7f);
        AetherPlayer player = CreatePlayer();
        var remote = Add<AetherRemotePlayer>();
        remote.voice = Add<AudioSource>(remote.transform);
        int packets = 0;
        player.PacketReady += packet => packets += remote.ReceivePacket(packet) ? 1 : 0;
        player.AppearanceReady += message => remote.ReceiveAppearance(message);
        // It is sent before there is anything to show it on.
        player.Avatar.Avatar.SetMeshShown(0, false);
        player.transform.position = new Vector3(1, 0, 2);
        Run(0.1f);
        Require(Await(remote.WearAsync(Read("pip.vrm"))));
        packets = 0;
        Run(2);
        Require(Math.Abs(packets - 40) <= 1, packets);
        RequireNear(remote.Avatar.Position(RightHand), player.Avatar.Position(RightHand), 0.01f);
        var shown = new byte[remote.Avatar.Model.GetInfo().MeshCount];
        remote.Avatar.Ask((snapshot, id) => snapshot.GetShownMeshes(id, shown));
        Require(shown[0] == 0 && shown[1] == 1 && !remote.ReceivePacket(new byte[40]));

        var listener = remote.voice.GetComponent<AetherVoiceSource>();
        (float[] stereo, int played) = (Vowel.SelectMany(sample => new[] { sample, sample }).ToArray(), 0);
        Run(0.6f, () => listener.FindMessage("OnAudioFilterRead").Invoke(listener, new object[] { stereo.AsSpan(1066 * played++, 1066).ToArray(), 2 }));
        Require(remote.Avatar.MouthOpening() > 0.5f && remote.VoiceActivity.Level > 0.01f && player.Avatar.MouthOpening() == 0);
    }

    public static void MirrorSampleShowsTheWholePlayerAndACopyBesideThem()
    {
        Resources.Loaded["Pip"] = new TextAsset { bytes = Read("pip.vrm") };
        Stand(1.7f);
        Add<MirrorSample>();
        RunUntil(() => UnityEngine.Object.FindAnyObjectByType<AetherRemotePlayer>()?.Avatar.IsShown == true);
        Run(2);
        AetherAvatarBehaviour player = UnityEngine.Object.FindAnyObjectByType<AetherPlayer>().Avatar, copy = UnityEngine.Object.FindAnyObjectByType<AetherRemotePlayer>().Avatar;
        RequireNear(copy.Position(Head), player.Position(Head) + Vector3.right * 1.2f, 0.02f);

        // Seen from (0, 1.7, 0), a point at (0.5, 1.2, 0) is reflected at (0.25, 1.45) of the glass, which is 1.5 m ahead.
        Camera mirror = UnityEngine.Object.Live.OfType<Camera>().Single(camera => camera.targetTexture != null);
        Vector3 seen = mirror.transform.InverseTransformPoint(new Vector3(0.5f, 1.2f, 0));
        Vector3 inPicture = mirror.projectionMatrix.MultiplyPoint(new Vector3(seen.x, seen.y, -seen.z));
        Transform glass = UnityEngine.Object.FindAnyObjectByType<FlatMirror>().transform;
        RequireNear(glass.TransformPoint(new Vector3(inPicture.x / 2, inPicture.y / 2, 0)), new Vector3(0.25f, 1.45f, 1.5f), 0.001f);
        Require(mirror.Capture().Visible().Length > Camera.main.Capture().Visible().Length);
    }

    public static void QuickStartReadsItsFileFromInsideAnApk()
    {
        Application.streamingAssetsPath = "jar:file://" + Folder;
        var sample = CreateOrigin().gameObject.AddComponent<QuickStart>();
        sample.path = "pip.vrm";
        RunUntil(() => sample.GetComponent<AetherAvatarBehaviour>()?.IsShown == true);
        Require(!Await(sample.GetComponent<AetherPlayer>().WearAsync("absent.vrm")));
        RequireMessage("absent.vrm cannot be read");
    }
}
