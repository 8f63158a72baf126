using System.Linq;
using Aether;
using UnityEngine;
using static Aether.AetherHumanBone;
using static Program;
using static Scene;

internal static class ActionTests
{
    public static void SeatTakesTheBodyAndTheViewAndLetsGo()
    {
        Stand(1.7f);
        AetherPlayer player = CreatePlayer();
        var seat = Add<AetherSeatBehaviour>();
        seat.isSurface = false;
        seat.transform.SetPositionAndRotation(new Vector3(1, 0.5f, 1), Quaternion.Euler(0, 90, 0));
        Run(1.5f);
        seat.avatar = player.Avatar;
        Run(2);
        RequireNear(player.Avatar.Position(Hips), seat.transform.position, 0.01f);
        RequireNear(Camera.main.transform.position, player.transform.TransformPoint(player.Avatar.Avatar.GetViewpoint().Position.ToVector()), 0.03f);
        RequireNear(Camera.main.transform.rotation * Vector3.forward, Vector3.right, 0.01f);
        seat.avatar = null;
        Run(2);
        RequireNear(Camera.main.transform.position, Vector3.up * 1.7f, 0.001f);
    }

    public static void TargetHoldsAPalmThroughAChangeOfModel()
    {
        AetherAvatarBehaviour avatar = Wear(Load("pip.vrm"));
        var (target, palm) = (Add<AetherTargetBehaviour>(), Add<AetherSocketFollower>());
        target.avatar = palm.avatar = avatar;
        palm.socket = AetherSocket.RightPalm;
        Run(0);
        Vector3 free = palm.transform.position;
        target.transform.position = avatar.Position(RightUpperArm) + Vector3.forward * 0.2f;
        avatar.Wear(Load("pip.vrm", AetherOutput.CpuVertices));
        Run(1);
        RequireNear(palm.transform.position, target.transform.position, 0.005f);
        target.enabled = false;
        Run(1);
        RequireNear(palm.transform.position, free, 0.005f);
    }

    public static void EmotePlaysAndStopsAndABadOneWarns()
    {
        AetherAvatarBehaviour avatar = Wear(Load("pip.vrm"));
        var emote = Add<AetherEmoteBehaviour>();
        emote.avatar = avatar;
        emote.loops = true;
        emote.file = ScriptableObject.CreateInstance<AetherAvatarFile>();
        emote.file.bytes = Read("nodding.vrm");
        emote.Play();
        Run(1);
        Require(avatar.Avatar.IsEmoting());
        emote.Stop();
        Run(1);
        Require(!avatar.Avatar.IsEmoting());
        emote.clip = 99;
        emote.Play();
        Run(0.1f);
        RequireMessage("emote");
    }

    public static void AppearanceHidesAMeshWhileItIsEnabled()
    {
        AetherAvatarBehaviour avatar = Wear(Load("pip.vrm", AetherOutput.Compute));
        var appearance = Add<AetherAppearance>();
        appearance.avatar = avatar;
        int Drawn()
        {
            Run(0);
            return Add<Camera>().Capture().Visible().Length;
        }
        int whole = Drawn();
        appearance.Set(AetherAppearance.Kind.HiddenMesh, "Face", 1);
        Require(Drawn() < whole);
        appearance.enabled = false;
        Require(Drawn() == whole);
    }

    public static void GrabberPullsTheHairThatItTouches()
    {
        AetherAvatarBehaviour avatar = Wear(Load("pip.vrm"));
        var grabber = Add<AetherGrabber>();
        Run(1);
        Require(!grabber.TryGrab());
        var springs = new AetherVolume[avatar.Ask((snapshot, id) => snapshot.GetVolumes(id, AetherVolumeKind.Spring, default))];
        float Nearest()
        {
            avatar.Ask((snapshot, id) => snapshot.GetVolumes(id, AetherVolumeKind.Spring, springs));
            return springs.Min(spring => Vector3.Distance(spring.Capsule.End.ToVector(), grabber.transform.position));
        }
        Nearest();
        grabber.transform.position = springs[2].Capsule.End.ToVector();
        Require(grabber.TryGrab());
        grabber.transform.position += new Vector3(0, 0.06f, -0.12f);
        Run(1);
        float held = Nearest();
        grabber.Drop();
        Run(2);
        Require(held < 0.02f && Nearest() > 0.05f, $"{held} {Nearest()}");
    }

    public static void DebugDrawsLinesAndGivesAProfile()
    {
        var debug = Wear(Load("pip.vrm")).world.gameObject.AddComponent<AetherDebug>();
        Run(0.1f);
        Gizmos.Lines = 0;
        Engine.SendToAll("OnDrawGizmos");
        Require(Gizmos.Lines > 20 && debug.GetProfile().Contains("springs: "), debug.GetProfile());
    }
}
