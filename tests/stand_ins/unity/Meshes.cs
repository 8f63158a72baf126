// Meshes, buffers and compute shaders. They refuse what Unity's manual forbids.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using UnityEngine.Rendering;

namespace UnityEngine.Rendering
{
    public enum VertexAttribute { Position, Normal, Tangent, Color, TexCoord0, TexCoord1, BlendWeight = 12, BlendIndices }
    public enum VertexAttributeFormat { Float32, UInt16 = 8 }
    public enum IndexFormat { UInt16, UInt32 }
    public enum MeshUpdateFlags { DontValidateIndices = 1, DontRecalculateBounds = 8 }

    public struct VertexAttributeDescriptor
    {
        internal VertexAttribute Attribute;
        internal int Size;
        public int stream { get; }

        public VertexAttributeDescriptor(VertexAttribute attribute, VertexAttributeFormat format, int dimension, int stream) =>
            (Attribute, Size, this.stream) = (attribute, dimension * (format == VertexAttributeFormat.Float32 ? 4 : 2), stream);
    }

    public struct SubMeshDescriptor
    {
        public int indexStart { get; set; }
        public int indexCount { get; set; }
        public int baseVertex { get; set; }
        public int firstVertex { get; set; }
        public int vertexCount { get; set; }

        public Bounds bounds { get; set; }

        public SubMeshDescriptor(int indexStart, int indexCount) : this() => (this.indexStart, this.indexCount) = (indexStart, indexCount);
    }
}

namespace UnityEngine
{
    public sealed class Mesh : Object
    {
        private VertexAttributeDescriptor[] layout;
        internal byte[][] Streams;
        internal uint[] Indices;
        internal SubMeshDescriptor[] Submeshes = { };
        internal List<(string Name, Vector3[] Deltas)> Shapes = new List<(string, Vector3[])>();
        /// <summary>Rises with each edit, after which Unity may have replaced its GPU buffers.</summary>
        internal int Edits;

        public Bounds bounds { get; set; }
        public Matrix4x4[] bindposes { get; set; }
        public int vertexCount { get; private set; }
        public int blendShapeCount => Shapes.Count;
        public int subMeshCount { set => Array.Resize(ref Submeshes, value); }
        public GraphicsBuffer.Target vertexBufferTarget { get; set; }

        public string GetBlendShapeName(int shape) => Shapes[shape].Name;

        public void AddBlendShapeFrame(string name, float weight, Vector3[] positions, Vector3[] normals, Vector3[] tangents)
        {
            Require(weight == 100 && positions.Length == vertexCount && Shapes.All(shape => shape.Name != name), "A blend shape is wrong.");
            Shapes.Add((name, (Vector3[])positions.Clone()));
        }

        public void SetVertexBufferParams(int count, params VertexAttributeDescriptor[] attributes)
        {
            Require(attributes.SequenceEqual(attributes.OrderBy(own => own.Attribute)), "Unity lays attributes out in their own order.");
            layout = attributes;
            vertexCount = count;
            Streams = Enumerable.Range(0, 4).Select(stream => new byte[count * Stride(stream)]).ToArray();
        }

        public void SetVertexBufferData<T>(T[] data, int start, int first, int count, int stream, MeshUpdateFlags flags) where T : struct
        {
            Span<byte> bytes = MemoryMarshal.AsBytes(data.AsSpan(start, count));
            Require(bytes.Length == count * Stride(stream), "The vertices are not of the stream's size.");
            bytes.CopyTo(Streams[stream].AsSpan(first * Stride(stream)));
            Edits++;
        }

        public void SetIndexBufferParams(int count, IndexFormat format) => Indices = new uint[count];

        public void SetIndexBufferData<T>(T[] data, int start, int first, int count, MeshUpdateFlags flags) where T : struct
        {
            MemoryMarshal.Cast<T, uint>(data.AsSpan(start, count)).CopyTo(Indices.AsSpan(first));
            Edits++;
        }

        public void SetSubMeshes(SubMeshDescriptor[] ranges, MeshUpdateFlags flags) => Submeshes = (SubMeshDescriptor[])ranges.Clone();

        public void SetSubMesh(int index, SubMeshDescriptor range, MeshUpdateFlags flags)
        {
            Require(range.indexStart + range.indexCount <= Indices.Length, "The submesh passes the indices' end.");
            Submeshes[index] = default;
            foreach (SubMeshDescriptor other in Submeshes)
                Require(Math.Max(other.indexStart, range.indexStart) >= Math.Min(other.indexStart + other.indexCount, range.indexStart + range.indexCount), "Submeshes overlap.");
            Submeshes[index] = range;
            Edits++;
        }

        public GraphicsBuffer GetVertexBuffer(int stream)
        {
            Require(vertexBufferTarget == GraphicsBuffer.Target.Raw, "A compute shader cannot bind this mesh.");
            return new GraphicsBuffer(this, stream);
        }

        internal T Read<T>(VertexAttribute attribute, int vertex) where T : struct
        {
            int stream = layout.First(own => own.Attribute == attribute).stream;
            int offset = layout.Where(own => own.stream == stream && own.Attribute < attribute).Sum(own => own.Size);
            return MemoryMarshal.Read<T>(Streams[stream].AsSpan(vertex * Stride(stream) + offset));
        }

        /// <summary>The vertex of each corner of each triangle.</summary>
        internal IEnumerable<int> Corners(int submesh) =>
            Indices.Skip(Submeshes[submesh].indexStart).Take(Submeshes[submesh].indexCount).Select(index => (int)index + Submeshes[submesh].baseVertex);

        internal Mesh Copy()
        {
            var copy = (Mesh)MemberwiseClone();
            copy.Streams = Streams.Select(bytes => (byte[])bytes.Clone()).ToArray();
            copy.Submeshes = (SubMeshDescriptor[])Submeshes.Clone();
            Live.Add(copy);
            return copy;
        }

        internal static void Require(bool holds, string fault)
        {
            if (!holds) throw new ArgumentException(fault);
        }

        private int Stride(int stream)
        {
            int size = 0;
            foreach (VertexAttributeDescriptor own in layout) size += own.stream == stream ? own.Size : 0;
            return size;
        }
    }

    public sealed class GraphicsBuffer : IDisposable
    {
        [Flags] public enum Target { Raw = 32 }

        private readonly Mesh mesh;
        private readonly int meshEdits;
        private byte[] bytes;

        public int count => Bytes.Length / 4;

        internal byte[] Bytes => bytes == null || (mesh != null && mesh.Edits != meshEdits)
            ? throw new InvalidOperationException("The buffer is disposed, or its mesh has been edited.")
            : bytes;

        public GraphicsBuffer(Target target, int count, int stride)
        {
            Mesh.Require(count > 0 && (long)count * stride <= SystemInfo.maxGraphicsBufferSize, "The buffer is empty or too large.");
            bytes = new byte[count * stride];
            Unity.Collections.Undisposed.Count++;
        }

        internal GraphicsBuffer(Mesh mesh, int stream)
        {
            (this.mesh, meshEdits, bytes) = (mesh, mesh.Edits, mesh.Streams[stream]);
            Unity.Collections.Undisposed.Count++;
        }

        public void SetData(Array data) => SetData(data, 0, 0, data.Length);
        public void SetData(Array data, int start, int first, int count) => Buffer.BlockCopy((uint[])data, 4 * start, Bytes, 4 * first, 4 * count);
        public void GetData(Array data) => Buffer.BlockCopy(Bytes, 0, data, 0, Bytes.Length);

        public void Dispose()
        {
            if (bytes != null) Unity.Collections.Undisposed.Count--;
            bytes = null;
        }
    }

    /// <summary>The library's real shader, which compute.cpp runs. Buffers are bound by their names in skin.hlsl.</summary>
    public sealed unsafe class ComputeShader : Object
    {
        internal static int Dispatches;
        /// <summary>As with a driver that compiles it wrongly.</summary>
        internal static bool IsBroken;

        private readonly string source = System.IO.File.ReadAllText("shaders/skin.hlsl");
        private readonly Dictionary<int, int> bindings = new Dictionary<int, int>();
        private readonly GraphicsBuffer[] bound = new GraphicsBuffer[3];

        internal ComputeShader(string wrapper)
        {
            Mesh.Require(wrapper.Contains("#pragma kernel skin"), "There is no kernel.");
            foreach (System.Text.RegularExpressions.Match buffer in System.Text.RegularExpressions.Regex.Matches(source, @"Buffer (\w+) : register\(.(\d)"))
                bindings[Shader.PropertyToID(buffer.Groups[1].Value)] = int.Parse(buffer.Groups[2].Value);
        }

        public bool IsSupported(int kernel) => true;
        public void SetBuffer(int kernel, int name, GraphicsBuffer buffer) => bound[bindings[name]] = buffer;

        public void Dispatch(int kernel, int x, int y, int z)
        {
            Dispatches++;
            if (IsBroken) return;
            int* groups = stackalloc[] { x, y, z };
            int* sizes = stackalloc[] { bound[0].Bytes.Length, bound[1].Bytes.Length, bound[2].Bytes.Length };
            fixed (byte* meshes = bound[0].Bytes, data = bound[1].Bytes, output = bound[2].Bytes)
            {
                byte** contents = stackalloc[] { meshes, data, output };
                dispatch(groups, contents, sizes);
            }
        }

        [DllImport("stand_in_compute")]
        private static extern void dispatch(int* groups, byte** contents, int* sizes);
    }
}
