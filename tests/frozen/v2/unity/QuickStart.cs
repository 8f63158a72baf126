// The sample of the second release, in a namespace of its own.
namespace SecondRelease
{
using Aether;
using UnityEngine;

// Put this on the XR Origin, and a VRM in Assets/StreamingAssets.
public class QuickStart : MonoBehaviour
{
    public string path = "avatar.vrm";

    private async void Start() => await gameObject.AddComponent<AetherPlayer>().WearAsync(path);
}
}
