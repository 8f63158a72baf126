using System;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;

namespace Aether
{
    /// <summary>
    /// Counts of vertices, indices and submeshes. It serves both as a size and as an offset into a page.
    /// </summary>
    internal readonly struct MeshExtent
    {
        public readonly int Vertices, Indices, Submeshes;

        public MeshExtent(int vertices, int indices, int submeshes)
        {
            Vertices = vertices;
            Indices = indices;
            Submeshes = submeshes;
        }

        public MeshExtent(TierData tier) : this(tier.VertexCount, tier.Indices.Length, tier.Draws.Length) { }

        /// <summary>Returns the size of all of an asset's tiers together.</summary>
        public static MeshExtent Of(AetherAvatarAsset asset) =>
            asset.Tiers.Aggregate(default(MeshExtent), (sum, tier) => sum + new MeshExtent(tier));

        public static MeshExtent operator +(MeshExtent first, MeshExtent second) =>
            new MeshExtent(first.Vertices + second.Vertices, first.Indices + second.Indices,
                first.Submeshes + second.Submeshes);
    }

    /// <summary>
    /// A Unity mesh that many avatars share, so that one dispatch skins them all. Any material can draw it.
    /// </summary>
    internal sealed class CrowdPage : IDisposable
    {
        /// <summary>The bytes of an <see cref="AetherSkinnedVertex"/>: a position, a normal and a tangent.</summary>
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

        public bool HasRoom(MeshExtent size) =>
            vertices.HasRoom(size.Vertices) && indices.HasRoom(size.Indices) && submeshes.HasRoom(size.Submeshes);

        /// <summary>Reserves room, which <see cref="HasRoom"/> must have confirmed, and returns its offset.</summary>
        public MeshExtent Allocate(MeshExtent size) =>
            new MeshExtent(vertices.Allocate(size.Vertices), indices.Allocate(size.Indices),
                submeshes.Allocate(size.Submeshes));

        /// <summary>Writes what skinning does not change: a tier's colours, UVs, indices and submeshes.</summary>
        public void Write(TierData tier, MeshExtent start)
        {
            Mesh.SetVertexBufferData(tier.Surface, 0, start.Vertices, tier.VertexCount, MeshBuilder.SurfaceStream,
                MeshBuilder.Unchecked);
            Mesh.SetIndexBufferData(tier.Indices, 0, start.Indices, tier.Indices.Length, MeshBuilder.Unchecked);
            for (int draw = 0; draw < tier.Draws.Length; draw++)
            {
                (int first, int count) = tier.GetRange(draw, isHeadless: false);
                var range = new SubMeshDescriptor(start.Indices + first, count)
                {
                    baseVertex = start.Vertices,
                    firstVertex = start.Vertices,
                    vertexCount = tier.VertexCount,
                    bounds = MeshBuilder.PlaceholderBounds,
                };
                Mesh.SetSubMesh(start.Submeshes + draw, range, MeshBuilder.Unchecked);
            }
            ReleaseVertexBuffer();
        }

        public void Free(MeshExtent start, MeshExtent size)
        {
            // Unity's submeshes may not overlap, so empty these before another avatar gets their indices.
            for (int index = 0; index < size.Submeshes; index++)
                Mesh.SetSubMesh(start.Submeshes + index, default, MeshBuilder.Unchecked);
            ReleaseVertexBuffer();
            vertices.Free(start.Vertices, size.Vertices);
            indices.Free(start.Indices, size.Indices);
            submeshes.Free(start.Submeshes, size.Submeshes);
        }

        public void Dispose()
        {
            ReleaseVertexBuffer();
            UnityEngine.Object.Destroy(Mesh);
        }

        // Unity may replace the vertex buffer of a mesh that is edited, so SkinnedVertices must fetch it again.
        private void ReleaseVertexBuffer()
        {
            skinned?.Dispose();
            skinned = null;
        }
    }
}
