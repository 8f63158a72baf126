using System;
using System.Collections.Generic;
using Aether;
using UnityEngine;

// Put this on an empty object in an empty scene. It builds a room with a mirror, a player, and a remote player who
// gets the player's packets over a slow, lossy link.
public class MirrorSample : MonoBehaviour
{
    [Tooltip("A file in Assets/StreamingAssets. By default, the built-in avatar.")]
    public string path = "";
    public float delaySeconds = 0.1f;
    [Range(0, 1)] public float loss = 0.05f;

    private readonly Queue<(float ArrivalTime, byte[] Packet)> packetsInFlight = new Queue<(float, byte[])>();
    private AetherRemotePlayer remote;
    private Material floorMaterial;

    private async void Start()
    {
        Camera playerCamera = CreateRig(out GameObject origin);
        CreateRoom(playerCamera);

        var player = origin.AddComponent<AetherPlayer>();
        player.Avatar.firstPersonCamera = playerCamera;
        player.Avatar.world = AetherWorldBehaviour.FindOrCreate();
        remote = new GameObject("Remote player").AddComponent<AetherRemotePlayer>();
        // A packet holds its sender's position. Shifting the second world's origin shows the copy beside the player,
        // and not inside them.
        remote.Avatar.world = new GameObject("Another player's world").AddComponent<AetherWorldBehaviour>();
        remote.Avatar.world.World.ShiftOrigin(new AetherFloat3(1.2f, 0, 0));
        player.PacketReady += Send;
        player.AppearanceReady += message => remote.ReceiveAppearance(message);

        foreach (AetherWearer wearer in new AetherWearer[] { player, remote })
        {
            if (path == "") await wearer.WearAsync(Resources.Load<TextAsset>("Pip").bytes);
            else await wearer.WearAsync(path);
        }
    }

    private void Send(ReadOnlySpan<byte> packet)
    {
        if (UnityEngine.Random.value >= loss) packetsInFlight.Enqueue((Time.time + delaySeconds, packet.ToArray()));
    }

    private void Update()
    {
        while (packetsInFlight.Count > 0 && packetsInFlight.Peek().ArrivalTime <= Time.time)
            remote.ReceivePacket(packetsInFlight.Dequeue().Packet);
    }

    private void OnDestroy() => Destroy(floorMaterial);

    // Builds the same hierarchy as an XR Origin: the origin, a camera offset, and the camera.
    private static Camera CreateRig(out GameObject origin)
    {
        if (Camera.main != null) Camera.main.gameObject.SetActive(false);
        origin = new GameObject("Player");
        var offset = new GameObject("Camera Offset");
        var head = new GameObject("Camera") { tag = "MainCamera" };
        offset.transform.SetParent(origin.transform, false);
        head.transform.SetParent(offset.transform, false);
        head.AddComponent<AudioListener>();
        head.AddComponent<HeadsetCamera>();
        var camera = head.AddComponent<Camera>();
        camera.nearClipPlane = 0.03f;
        return camera;
    }

    private void CreateRoom(Camera playerCamera)
    {
        if (FindAnyObjectByType<Light>() == null)
        {
            var sun = new GameObject("Sun").AddComponent<Light>();
            sun.type = LightType.Directional;
            sun.shadows = LightShadows.Soft;
            sun.transform.rotation = Quaternion.Euler(40, 160, 0);
        }
        GameObject floor = GameObject.CreatePrimitive(PrimitiveType.Plane);
        // Naming the collider keeps it in a build that strips unused engine code.
        floor.GetComponent<MeshCollider>().name = "Floor";
        floorMaterial = AetherMaterials.CreateMatte(new Color(0.3f, 0.3f, 0.3f));
        floor.GetComponent<Renderer>().sharedMaterial = floorMaterial;

        GameObject glass = GameObject.CreatePrimitive(PrimitiveType.Quad);
        glass.name = "Mirror";
        glass.transform.position = new Vector3(0, 1.2f, 1.5f);
        glass.transform.localScale = new Vector3(3.6f, 2.4f, 1);
        glass.AddComponent<FlatMirror>().viewer = playerCamera;
    }
}
