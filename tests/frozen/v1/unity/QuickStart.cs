// The sample of the first release, in a namespace of its own.
namespace FirstRelease
{
using System.IO;
using Aether;
using UnityEngine;

// Put this on an empty object at the origin, with the XR camera rig as its child.
public class QuickStart : MonoBehaviour
{
    public string path = "avatar.vrm";
    public Transform cameraRig;
    private AetherAvatarAsset asset;

    private async void Start()
    {
        gameObject.AddComponent<AetherWorldBehaviour>();
        var avatar = gameObject.AddComponent<AetherAvatarBehaviour>();
        avatar.firstPerson = true;
        gameObject.AddComponent<AetherXRTrackers>().cameraRig = cameraRig;
        gameObject.AddComponent<AetherMicrophone>();

        var cancellation = destroyCancellationToken;
        byte[] file = await File.ReadAllBytesAsync(path, cancellation);
        asset = await AetherAvatarAsset.LoadAsync(file, cancellation: cancellation);
        avatar.Wear(asset);
    }

    private void OnDestroy() => asset?.Dispose();
}
}
