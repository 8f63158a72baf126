// Materials, renderers and cameras. A camera draws nothing: it lists what it would draw.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using Unity.Collections;
using UnityEngine.Rendering;

namespace UnityEngine.Rendering
{
    public enum CullMode { Off, Front, Back }
    public enum BlendMode { Zero, One, SrcAlpha = 5, OneMinusSrcAlpha = 10 }
    public enum ShadowCastingMode { Off, On, TwoSided, ShadowsOnly }
    public enum LightProbeUsage { Off, BlendProbes }
    public enum ReflectionProbeUsage { Off, BlendProbes }
    public struct ScriptableRenderContext { }

    public static class RenderPipelineManager
    {
        /// <summary>Whether these callbacks come, as in URP, and not the camera's own.</summary>
        internal static bool IsInUse;
        public static event Action<ScriptableRenderContext, Camera> beginCameraRendering, endCameraRendering;
        internal static void Raise(Camera camera, bool begins) => (begins ? beginCameraRendering : endCameraRendering)?.Invoke(default, camera);
    }
}

namespace UnityEngine
{
    public enum SkinQuality { Auto, Bone4 = 4 }
    public enum TextureFormat { RGBA32 = 4, BC7 = 25, ASTC_4x4 = 48 }
    public enum TextureWrapMode { Repeat, Clamp, Mirror }
    public enum FilterMode { Point, Bilinear, Trilinear }
    public enum LightType { Directional = 1 }
    public enum LightShadows { Soft = 2 }

    public static class SystemInfo
    {
        internal static TextureFormat? CompressedFormat;
        public static bool supportsComputeShaders => true;
        public static long maxGraphicsBufferSize { get; internal set; }
        public static bool SupportsTextureFormat(TextureFormat format) => format == CompressedFormat;
    }

    public class Texture : Object
    {
        public TextureWrapMode wrapModeU { get; set; }
        public TextureWrapMode wrapModeV { get; set; }
        public FilterMode filterMode { get; set; }
    }

    public sealed class RenderTexture : Texture
    {
        public int antiAliasing { get; set; }
        public RenderTexture(int width, int height, int depth) { }
    }

    public sealed class Texture2D : Texture
    {
        /// <summary>In this frame.</summary>
        internal static int BytesCopied;
        internal readonly byte[] Bytes;
        internal bool IsApplied, HasUnitysMips;

        public int width { get; }
        public TextureFormat format { get; }

        public Texture2D(int width, int height, TextureFormat format, bool mipChain, bool linear) : this(width, height, format, 1, linear, false) { }

        public Texture2D(int width, int height, TextureFormat format, int mipCount, bool linear, bool createUninitialized)
        {
            (this.width, this.format) = (width, format);
            int Side(int side, int mip) => format == TextureFormat.RGBA32 ? Math.Max(side >> mip, 1) : (Math.Max(side >> mip, 1) + 3) & ~3;
            Bytes = new byte[Enumerable.Range(0, mipCount).Sum(mip => Side(width, mip) * Side(height, mip) * (format == TextureFormat.RGBA32 ? 4 : 1))];
        }

        public NativeArray<byte> GetRawTextureData<T>() => new NativeArray<byte> { Items = Bytes };
        public void SetPixelData(byte[] data, int mipLevel) => data.AsSpan(0, Bytes.Length).CopyTo(Bytes);
        public void Apply(bool updateMipmaps, bool makeNoLongerReadable) => (IsApplied, HasUnitysMips) = (true, updateMipmaps);
    }

    public sealed class Shader : Object
    {
        private static readonly Dictionary<string, int> Ids = new Dictionary<string, int>();
        /// <summary>What its text declares, or null for a shader that takes anything.</summary>
        internal readonly HashSet<int> Properties;
        internal readonly string Source;

        internal Shader(string source)
        {
            Source = source;
            if (source != null) Properties = Regex.Matches(source, @"(\w+) \(""").Select(match => PropertyToID(match.Groups[1].Value)).ToHashSet();
        }

        public static Shader Find(string name) => (Shader)(Resources.Loaded[name] = Resources.Loaded.GetValueOrDefault(name) ?? new Shader(null));

        public static int PropertyToID(string name)
        {
            lock (Ids) return Ids.TryGetValue(name, out int id) ? id : Ids[name] = Ids.Count;
        }
    }

    /// <summary>A property or a keyword that the shader lacks throws, where Unity would ignore it.</summary>
    public class Material : Object
    {
        private readonly Shader shader;
        private readonly Dictionary<int, Vector4> vectors = new Dictionary<int, Vector4>();
        internal readonly Dictionary<int, Texture> Textures = new Dictionary<int, Texture>();
        internal readonly HashSet<string> Keywords = new HashSet<string>();

        public int renderQueue { get; set; }
        public Texture mainTexture { set => SetTexture(Shader.PropertyToID("_MainTex"), value); }

        public Material(Shader shader) => this.shader = shader;

        public Material(Material source)
        {
            (shader, renderQueue) = (source.shader, source.renderQueue);
            vectors = new Dictionary<int, Vector4>(source.vectors);
            Textures = new Dictionary<int, Texture>(source.Textures);
            Keywords = new HashSet<string>(source.Keywords);
        }

        public Vector4 GetVector(string name) => vectors[Shader.PropertyToID(name)];
        public void SetVector(int name, Vector4 value) => vectors[Checked(name)] = value;
        public void SetVector(string name, Vector4 value) => SetVector(Shader.PropertyToID(name), value);
        public void SetFloat(string name, float value) => SetVector(name, new Vector4(value, 0, 0, 0));
        public void SetTexture(int name, Texture value) => Textures[Checked(name)] = value;
        public void SetOverrideTag(string tag, string value) { }
        public void SetShaderPassEnabled(string pass, bool enabled) => Mesh.Require(shader.Source.Contains($"\"LightMode\" = \"{pass}\""), "There is no such pass.");
        public void DisableKeyword(string keyword) => Keywords.Remove(keyword);

        public void EnableKeyword(string keyword)
        {
            Mesh.Require(shader.Source.Contains(keyword), "The shader has no such keyword.");
            Keywords.Add(keyword);
        }

        private int Checked(int name) => shader.Properties?.Contains(name) != false ? name : throw new ArgumentException("The shader has no such property.");
    }

    public sealed class MeshFilter : Component { public Mesh sharedMesh { get; set; } }

    public class Renderer : Component
    {
        private readonly List<Material> materials = new List<Material>();

        public bool enabled { get; set; } = true;
        public bool forceRenderingOff { get; set; }
        public ShadowCastingMode shadowCastingMode { get; set; } = ShadowCastingMode.On;
        public Bounds localBounds { get; set; }
        public Material sharedMaterial { set => sharedMaterials = new[] { value }; }
        internal virtual Mesh Mesh => GetComponent<MeshFilter>()?.sharedMesh;

        public Material[] sharedMaterials
        {
            get => materials.ToArray();
            set => Assign(materials, value);
        }

        public void GetSharedMaterials(List<Material> output) => Assign(output, materials);

        /// <summary>In the world.</summary>
        internal virtual Vector3 Locate(int vertex) => transform.TransformPoint(Mesh.Read<Vector3>(VertexAttribute.Position, vertex));

        private static void Assign(List<Material> list, IReadOnlyList<Material> items)
        {
            list.Clear();
            for (int index = 0; index < items.Count; index++) list.Add(items[index]);
        }
    }

    public class MeshRenderer : Renderer { }

    public class SkinnedMeshRenderer : Renderer
    {
        private readonly float[] weights = new float[1024];

        public Mesh sharedMesh { get; set; }
        public Transform[] bones { get; set; } = { };
        public Transform rootBone { get; set; }
        public SkinQuality quality { get; set; }
        public bool forceMatrixRecalculationPerRender { get; set; }
        internal override Mesh Mesh => sharedMesh;

        public float GetBlendShapeWeight(int shape) => weights[shape];
        public void SetBlendShapeWeight(int shape, float value) => weights[shape] = value;

        /// <summary>Unity's formula: blend shapes, and then the weighted sum of localToWorld * bindpose.</summary>
        internal override Vector3 Locate(int vertex)
        {
            Vector3 rest = sharedMesh.Read<Vector3>(VertexAttribute.Position, vertex), sum = default;
            for (int shape = 0; shape < sharedMesh.blendShapeCount; shape++) rest += sharedMesh.Shapes[shape].Deltas[vertex] * (weights[shape] / 100);
            Vector4 share = sharedMesh.Read<Vector4>(VertexAttribute.BlendWeight, vertex);
            ulong joints = sharedMesh.Read<ulong>(VertexAttribute.BlendIndices, vertex);
            foreach (float weight in new[] { share.x, share.y, share.z, share.w })
            {
                sum += (bones[(ushort)joints].localToWorldMatrix * sharedMesh.bindposes[(ushort)joints]).MultiplyPoint3x4(rest) * weight;
                joints >>= 16;
            }
            return sum;
        }
    }

    public sealed class Light : Behaviour
    {
        public LightType type { get; set; }
        public LightShadows shadows { get; set; }
    }

    public struct RenderParams
    {
        public Material material { get; set; }
        public int layer { get; set; }
        public Bounds worldBounds { get; set; }
        public ShadowCastingMode shadowCastingMode { get; set; }
        public bool receiveShadows { get; set; }
        public LightProbeUsage lightProbeUsage { get; set; }
        public ReflectionProbeUsage reflectionProbeUsage { get; set; }
        public RenderParams(Material material) : this() => this.material = material;
    }

    public static class Graphics
    {
        /// <summary>For this frame.</summary>
        internal static readonly List<(RenderParams Settings, Mesh Mesh, int Submesh, Matrix4x4 ToWorld)> Queued = new List<(RenderParams, Mesh, int, Matrix4x4)>();
        public static void RenderMesh(in RenderParams settings, Mesh mesh, int submesh, Matrix4x4 toWorld) => Queued.Add((settings, mesh, submesh, toWorld));
        public static void DrawMesh(Mesh mesh, Matrix4x4 toWorld, Material material, int layer, Camera camera, int submesh, object block, ShadowCastingMode shadows) =>
            RenderMesh(new RenderParams(material) { shadowCastingMode = shadows }, mesh, submesh, toWorld);
    }

    public static class GeometryUtility
    {
        public static void CalculateFrustumPlanes(Camera camera, Plane[] planes) => throw new NotSupportedException();
        public static bool TestPlanesAABB(Plane[] planes, Bounds bounds) => throw new NotSupportedException();
    }

    /// <summary>One submesh that a camera draws, with the corners of its triangles in the world.</summary>
    internal sealed class Draw
    {
        public Material Material;
        public ShadowCastingMode Shadows;
        public Vector3[] Corners;
    }

    public sealed class Camera : Behaviour
    {
        public delegate void CameraCallback(Camera camera);
        public static CameraCallback onPreCull, onPostRender;
        private static readonly List<Camera> All = new List<Camera>();

        public float depth { get; set; }
        public float farClipPlane { get; set; }
        public float nearClipPlane { get; set; }
        public Matrix4x4 projectionMatrix { get; set; }
        public RenderTexture targetTexture { get; set; }

        public static Camera main
        {
            get
            {
                foreach (Camera camera in All)
                    if (camera != null && camera.isActiveAndEnabled && camera.gameObject.tag == "MainCamera") return camera;
                return null;
            }
        }

        public Camera() => All.Add(this);

        internal static void RenderAll()
        {
            foreach (Camera camera in All)
                if (camera != null && camera.isActiveAndEnabled) camera.Render(null);
        }

        /// <summary>Renders the last frame again. <c>meanwhile</c> runs after the first callback, as a mirror's render may.</summary>
        internal List<Draw> Capture(Action meanwhile = null)
        {
            var draws = new List<Draw>();
            Render(() =>
            {
                meanwhile?.Invoke();
                foreach (Renderer own in Live.OfType<Renderer>().Where(own => own.enabled && !own.forceRenderingOff && own.gameObject.activeInHierarchy && own.Mesh != null))
                {
                    var located = new Vector3?[own.Mesh.vertexCount];
                    for (int submesh = 0; submesh < own.Mesh.Submeshes.Length; submesh++)
                        Add(own.sharedMaterials[submesh], own.shadowCastingMode, own.Mesh.Corners(submesh).Select(vertex => located[vertex] ??= own.Locate(vertex)));
                }
                foreach (var (settings, mesh, submesh, toWorld) in Graphics.Queued)
                    Add(settings.material, settings.shadowCastingMode, mesh.Corners(submesh).Select(vertex => toWorld.MultiplyPoint3x4(mesh.Read<Vector3>(VertexAttribute.Position, vertex))));
            });
            return draws.FindAll(draw => draw.Corners.Length > 0);

            void Add(Material material, ShadowCastingMode shadows, IEnumerable<Vector3> corners) =>
                draws.Add(new Draw { Material = material, Shadows = shadows, Corners = corners.ToArray() });
        }

        private void Render(Action draw)
        {
            if (RenderPipelineManager.IsInUse) RenderPipelineManager.Raise(this, begins: true);
            else onPreCull?.Invoke(this);
            draw?.Invoke();
            if (RenderPipelineManager.IsInUse) RenderPipelineManager.Raise(this, begins: false);
            else onPostRender?.Invoke(this);
        }
    }
}
