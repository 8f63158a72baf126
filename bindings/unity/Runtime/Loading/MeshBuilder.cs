using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using UnityEngine;
using UnityEngine.Rendering;

namespace Aether
{
    /// <summary>Builds Unity's meshes from the library's arrays.</summary>
    internal static class MeshBuilder
    {
        /// <summary>Skips Unity's checks: the library has validated every index, and supplies the bounds.</summary>
        public const MeshUpdateFlags Unchecked =
            MeshUpdateFlags.DontValidateIndices | MeshUpdateFlags.DontRecalculateBounds;

        /// <summary>
        /// Large bounds for meshes and submeshes, which would otherwise have none. Culling uses the bounds of each
        /// renderer or draw call instead.
        /// </summary>
        public static readonly Bounds PlaceholderBounds = new Bounds(Vector3.zero, Vector3.one * 100);

        public const int SkinnedStream = 0, SurfaceStream = 1, WeightStream = 2;

        /// <summary>Unity's blend shape weights are percentages.</summary>
        public const float FullShapeWeight = 100;

        // The three streams are laid out as AetherSkinnedVertex, SurfaceVertex and AetherInfluences. Skinning writes
        // only the first.
        private static readonly VertexAttributeDescriptor[] Layout =
        {
            new VertexAttributeDescriptor(VertexAttribute.Position, VertexAttributeFormat.Float32, 3, SkinnedStream),
            new VertexAttributeDescriptor(VertexAttribute.Normal, VertexAttributeFormat.Float32, 3, SkinnedStream),
            new VertexAttributeDescriptor(VertexAttribute.Tangent, VertexAttributeFormat.Float32, 4, SkinnedStream),
            new VertexAttributeDescriptor(VertexAttribute.Color, VertexAttributeFormat.Float32, 4, SurfaceStream),
            new VertexAttributeDescriptor(VertexAttribute.TexCoord0, VertexAttributeFormat.Float32, 2, SurfaceStream),
            new VertexAttributeDescriptor(VertexAttribute.TexCoord1, VertexAttributeFormat.Float32, 2, SurfaceStream),
            new VertexAttributeDescriptor(VertexAttribute.BlendWeight, VertexAttributeFormat.Float32, 4, WeightStream),
            new VertexAttributeDescriptor(VertexAttribute.BlendIndices, VertexAttributeFormat.UInt16, 4, WeightStream),
        };

        /// <summary>
        /// Creates a mesh with buffers of these sizes and no contents. A mesh that Unity skins needs <c>hasWeights</c>.
        /// </summary>
        public static Mesh CreateEmpty(int vertices, int indices, int submeshes, bool hasWeights)
        {
            var mesh = new Mesh { name = "Aether avatar" };
            var attributes = Array.FindAll(Layout, attribute => hasWeights || attribute.stream != WeightStream);
            mesh.SetVertexBufferParams(vertices, attributes);
            mesh.SetIndexBufferParams(indices, IndexFormat.UInt32);
            mesh.SetSubMeshes(new SubMeshDescriptor[submeshes], Unchecked);
            mesh.bounds = PlaceholderBounds;
            return mesh;
        }

        /// <summary>
        /// Creates a tier's mesh. Pass <c>joints</c> if Unity skins it, and null if the library does.
        /// </summary>
        public static Mesh Create(TierData source, AetherJoint[] joints)
        {
            int count = source.VertexCount;
            Mesh mesh = CreateEmpty(count, source.Indices.Length, source.Draws.Length, joints != null);
            mesh.SetVertexBufferData(source.Mesh.Vertices, 0, 0, count, SkinnedStream, Unchecked);
            mesh.SetVertexBufferData(source.Surface, 0, 0, count, SurfaceStream, Unchecked);
            if (joints != null)
            {
                mesh.SetVertexBufferData(source.Mesh.Influences, 0, 0, count, WeightStream, Unchecked);
                mesh.bindposes = Array.ConvertAll(joints, joint => joint.InverseBind.ToMatrix());
            }
            mesh.SetIndexBufferData(source.Indices, 0, 0, source.Indices.Length, Unchecked);
            for (int draw = 0; draw < source.Draws.Length; draw++)
                SetRange(mesh, draw, source.GetRange(draw, isHeadless: false));
            return mesh;
        }

        public static void SetRange(Mesh mesh, int submesh, (int First, int Count) indices)
        {
            var descriptor = new SubMeshDescriptor(indices.First, indices.Count)
            {
                vertexCount = mesh.vertexCount,
                bounds = PlaceholderBounds,
            };
            mesh.SetSubMesh(submesh, descriptor, Unchecked);
        }

        /// <summary>
        /// Adds a blend shape for each morph that moves a vertex. Each step adds one, and yields its morph's index.
        /// </summary>
        public static IEnumerable<int> AddBlendShapes(Mesh mesh, AetherMeshData source, AetherModel model)
        {
            var positions = new Vector3[source.Vertices.Length];
            var normals = new Vector3[source.Vertices.Length];
            int morphCount = (int)model.GetInfo().MorphCount;
            for (int morph = 0; morph < morphCount; morph++)
            {
                if (!source.MovesAnything(morph)) continue;
                source.GetMorph(morph, MemoryMarshal.Cast<Vector3, AetherFloat3>(positions),
                    MemoryMarshal.Cast<Vector3, AetherFloat3>(normals));
                // Unity needs unique names, and a file's may repeat, so each starts with its index.
                string name = $"{morph} {model.GetText(AetherText.MorphName, morph)}";
                mesh.AddBlendShapeFrame(name, FullShapeWeight, positions, normals, null);
                yield return morph;
            }
        }
    }
}
