using UnityEngine;

// Makes a quad a mirror. A second camera stands at the viewer's reflection, and looks through the quad with an off-axis
// projection. Both eyes see the same picture.
[DefaultExecutionOrder(20000)]
public class FlatMirror : MonoBehaviour
{
    public Camera viewer;

    private const int TextureHeight = 1024;
    // The first transparent queue. The mirror must be drawn before the avatar's blended parts, or it would paint over
    // them.
    private const int FirstBlendedQueue = 2501;
    private const float FarClipDistance = 100;
    // In metres. The mirror stops reflecting when the viewer is closer than this, and the near plane is this far past
    // the glass.
    private const float MinDistance = 0.01f;

    private Camera reflection;
    private Material material;

    private void Start()
    {
        reflection = new GameObject("Mirror camera").AddComponent<Camera>();
        reflection.targetTexture = new RenderTexture(TextureHeight * 3 / 2, TextureHeight, 24) { antiAliasing = 4 };
        reflection.farClipPlane = FarClipDistance;
        reflection.depth = viewer.depth - 1;
        // Every build has this shader, and both pipelines draw it.
        material = new Material(Shader.Find("Sprites/Default")) { mainTexture = reflection.targetTexture,
            renderQueue = FirstBlendedQueue };
        GetComponent<Renderer>().sharedMaterial = material;
        // The camera sees the glass from behind, so the quad is flipped to mirror its picture.
        Vector3 size = transform.localScale;
        transform.localScale = new Vector3(-size.x, size.y, size.z);
    }

    private void LateUpdate()
    {
        // The viewer's position in the quad's space. The quad faces along its -Z.
        Vector3 eye = Quaternion.Inverse(transform.rotation) * (viewer.transform.position - transform.position);
        float distance = -eye.z;
        // Start has made the X scale negative.
        float halfWidth = -transform.localScale.x / 2;
        float halfHeight = transform.localScale.y / 2;
        reflection.enabled = distance > MinDistance;
        if (!reflection.enabled) return;
        Vector3 reflectedEye = transform.position + transform.rotation * new Vector3(eye.x, eye.y, distance);
        reflection.transform.SetPositionAndRotation(reflectedEye, transform.rotation * Quaternion.Euler(0, 180, 0));
        // The near plane is just past the glass, which clips the glass and whatever is behind it.
        reflection.nearClipPlane = distance + MinDistance;
        float scale = reflection.nearClipPlane / distance;
        float left = (eye.x - halfWidth) * scale, right = (eye.x + halfWidth) * scale;
        float bottom = (-eye.y - halfHeight) * scale, top = (halfHeight - eye.y) * scale;
        reflection.projectionMatrix =
            Matrix4x4.Frustum(left, right, bottom, top, reflection.nearClipPlane, FarClipDistance);
    }

    private void OnDestroy()
    {
        Destroy(material);
        if (reflection == null) return;
        Destroy(reflection.targetTexture);
        Destroy(reflection.gameObject);
    }
}
