using UnityEngine;

// Makes a quad a mirror, with an ordinary camera that looks through it from the viewer's reflection. Both eyes see one picture.
[DefaultExecutionOrder(20000)]
public class FlatMirror : MonoBehaviour
{
    public Camera viewer;

    private const int Height = 1024;
    // Before the avatar's blended parts, which it would otherwise paint over.
    private const int FirstBlendedQueue = 2501;
    private const float Farthest = 100;
    // The least metres between the viewer and the glass at which it still reflects.
    private const float Nearest = 0.01f;

    private Camera reflection;
    private Material material;

    private void Start()
    {
        reflection = new GameObject("Mirror camera").AddComponent<Camera>();
        reflection.targetTexture = new RenderTexture(Height * 3 / 2, Height, 24) { antiAliasing = 4 };
        reflection.farClipPlane = Farthest;
        reflection.depth = viewer.depth - 1;
        // Every build has this shader, and both pipelines draw it.
        material = new Material(Shader.Find("Sprites/Default")) { mainTexture = reflection.targetTexture, renderQueue = FirstBlendedQueue };
        GetComponent<Renderer>().sharedMaterial = material;
        // The camera sees the glass from behind, so its picture is turned round.
        Vector3 size = transform.localScale;
        transform.localScale = new Vector3(-size.x, size.y, size.z);
    }

    private void LateUpdate()
    {
        // The quad faces along its -Z.
        Vector3 eye = Quaternion.Inverse(transform.rotation) * (viewer.transform.position - transform.position);
        float distance = -eye.z, halfWidth = -transform.localScale.x / 2, halfHeight = transform.localScale.y / 2;
        reflection.enabled = distance > Nearest;
        if (!reflection.enabled) return;
        Vector3 behind = transform.position + transform.rotation * new Vector3(eye.x, eye.y, distance);
        reflection.transform.SetPositionAndRotation(behind, transform.rotation * Quaternion.Euler(0, 180, 0));
        // The near plane is just past the glass, which hides that and whatever is behind it.
        reflection.nearClipPlane = distance + Nearest;
        float scale = reflection.nearClipPlane / distance;
        reflection.projectionMatrix = Matrix4x4.Frustum(
            (eye.x - halfWidth) * scale, (eye.x + halfWidth) * scale, (-eye.y - halfHeight) * scale, (halfHeight - eye.y) * scale,
            reflection.nearClipPlane, Farthest);
    }

    private void OnDestroy()
    {
        Destroy(material);
        if (reflection == null) return;
        Destroy(reflection.targetTexture);
        Destroy(reflection.gameObject);
    }
}
