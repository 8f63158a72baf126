using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Aether
{
    /// <summary>A frame's billboards of one model, or its dots, as one draw call.</summary>
    internal sealed class QuadBatch : IDisposable
    {
        private readonly Mesh mesh = new Mesh { name = "Aether distant avatars" };

        public AetherQuads Quads { get; } = new AetherQuads();

        /// <summary>Draws the quads that were added, and clears them.</summary>
        public void Draw(Material material, int layer)
        {
            if (Quads.Count == 0) return;
            if (mesh.vertexCount != Quads.Vertices.Length) Grow();
            mesh.SetVertexBufferData(Quads.Vertices, 0, 0, Quads.Count, 0, MeshBuilder.Unchecked);
            // The bounds are huge, so that the batch is never culled.
            var bounds = new Bounds(Quads.Vertices[0].Position.ToVector(), Vector3.one * 1e5f);
            int indexCount = Quads.Count / 4 * 6;
            var submesh = new SubMeshDescriptor(0, indexCount) { vertexCount = Quads.Count, bounds = bounds };
            mesh.SetSubMesh(0, submesh, MeshBuilder.Unchecked);
            mesh.bounds = bounds;
            Graphics.DrawMesh(mesh, Matrix4x4.identity, material, layer, null, 0, null, ShadowCastingMode.Off);
            Quads.Clear();
        }

        public void Dispose() => UnityEngine.Object.Destroy(mesh);

        private void Grow()
        {
            mesh.SetVertexBufferParams(Quads.Vertices.Length,
                new VertexAttributeDescriptor(VertexAttribute.Position, VertexAttributeFormat.Float32, 3, 0),
                new VertexAttributeDescriptor(VertexAttribute.Color, VertexAttributeFormat.Float32, 4, 0),
                new VertexAttributeDescriptor(VertexAttribute.TexCoord0, VertexAttributeFormat.Float32, 2, 0));
            int[] indices = Quads.CreateIndices();
            mesh.SetIndexBufferParams(indices.Length, IndexFormat.UInt32);
            mesh.SetIndexBufferData(indices, 0, 0, indices.Length, MeshBuilder.Unchecked);
            mesh.subMeshCount = 1;
        }
    }
}
