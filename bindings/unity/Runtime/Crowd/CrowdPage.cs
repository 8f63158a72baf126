using System;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;

namespace Aether
{
    /// <summary>So many vertices, indices and submeshes, or the first of each.</summary>
    internal readonly struct MeshExtent
    {
        public readonly int Vertices, Indices, Submeshes;

        public MeshExtent(int vertices, int indices, int submeshes) => (Vertices, Indices, Submeshes) = (vertices, indices, submeshes);

        public MeshExtent(TierData tier) : this(tier.VertexCount, tier.Indices.Length, tier.Draws.Length) { }

        public static MeshExtent Of(AetherAvatarAsset asset) => asset.Tiers.Aggregate(default(MeshExtent), (sum, tier) => sum + new MeshExtent(tier));

        public static MeshExtent operator +(MeshExtent first, MeshExtent second) =>
            new MeshExtent(first.Vertices + second.Vertices, first.Indices + second.Indices, first.Submeshes + second.Submeshes);
    }

    /// <summary>A Unity mesh that many avatars share, so that one dispatch skins them all. Any material can draw it.</summary>
    internal sealed class CrowdPage : IDisposable
    {
        public const int VertexSize = 40;

        private readonly RangePool vertices, indices, submeshes;
        private GraphicsBuffer skinned;

        public ulong Id { get; }
        public Mesh Mesh { get; }
        public int VertexCapacity => vertices.Capacity;
        public bool IsUnused => vertices.IsUnused;
        public GraphicsBuffer SkinnedVertices => skinned ??= Mesh.GetVertexBuffer(MeshBuilder.SkinnedStream);

        public CrowdPage(ulong id, MeshExtent capacity)
        {
            Id = id;
            vertices = new RangePool(capacity.Vertices);
            indices = new RangePool(capacity.Indices);
            submeshes = new RangePool(capacity.Submeshes);
            Mesh = MeshBuilder.CreateEmpty(capacity.Vertices, capacity.Indices, capacity.Submeshes, hasWeights: false);
            Mesh.vertexBufferTarget |= GraphicsBuffer.Target.Raw;
        }

        public bool HasRoom(MeshExtent size) => vertices.HasRoom(size.Vertices) && indices.HasRoom(size.Indices) && submeshes.HasRoom(size.Submeshes);

        public MeshExtent Take(MeshExtent size) =>
            new MeshExtent(vertices.Take(size.Vertices), indices.Take(size.Indices), submeshes.Take(size.Submeshes));

        public void Write(TierData tier, MeshExtent start)
        {
            Mesh.SetVertexBufferData(tier.Surface, 0, start.Vertices, tier.VertexCount, MeshBuilder.SurfaceStream, MeshBuilder.Unchecked);
            Mesh.SetIndexBufferData(tier.Indices, 0, start.Indices, tier.Indices.Length, MeshBuilder.Unchecked);
            for (int draw = 0; draw < tier.Draws.Length; draw++)
            {
                (int first, int count) = tier.GetRange(draw, isHeadless: false);
                var range = new SubMeshDescriptor(start.Indices + first, count)
                {
                    baseVertex = start.Vertices,
                    firstVertex = start.Vertices,
                    vertexCount = tier.VertexCount,
                    bounds = MeshBuilder.Roomy,
                };
                Mesh.SetSubMesh(start.Submeshes + draw, range, MeshBuilder.Unchecked);
            }
            ForgetBuffer();
        }

        public void Return(MeshExtent start, MeshExtent size)
        {
            // The next avatar's ranges must overlap none.
            for (int index = 0; index < size.Submeshes; index++) Mesh.SetSubMesh(start.Submeshes + index, default, MeshBuilder.Unchecked);
            ForgetBuffer();
            vertices.Return(start.Vertices, size.Vertices);
            indices.Return(start.Indices, size.Indices);
            submeshes.Return(start.Submeshes, size.Submeshes);
        }

        public void Dispose()
        {
            ForgetBuffer();
            UnityEngine.Object.Destroy(Mesh);
        }

        // Unity may replace the buffer of a mesh that is edited.
        private void ForgetBuffer()
        {
            skinned?.Dispose();
            skinned = null;
        }
    }
}
