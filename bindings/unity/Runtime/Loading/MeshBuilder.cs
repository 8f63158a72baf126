using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using UnityEngine;
using UnityEngine.Rendering;

namespace Aether
{
    /// <summary>Unity's meshes from the library's arrays.</summary>
    internal static class MeshBuilder
    {
        /// <summary>The library has checked every index, and gives the bounds.</summary>
        public const MeshUpdateFlags Unchecked = MeshUpdateFlags.DontValidateIndices | MeshUpdateFlags.DontRecalculateBounds;

        /// <summary>For meshes and submeshes, which would otherwise have none. Culling goes by each renderer's or draw's own.</summary>
        public static readonly Bounds Roomy = new Bounds(Vector3.zero, Vector3.one * 100);

        public const int SkinnedStream = 0, SurfaceStream = 1, WeightStream = 2;

        // Stream 0 is laid out as AetherSkinnedVertex, so that skinning can write it whole.
        private static readonly VertexAttributeDescriptor[] Layout =
        {
            new VertexAttributeDescriptor(VertexAttribute.Position, VertexAttributeFormat.Float32, 3, 0),
            new VertexAttributeDescriptor(VertexAttribute.Normal, VertexAttributeFormat.Float32, 3, 0),
            new VertexAttributeDescriptor(VertexAttribute.Tangent, VertexAttributeFormat.Float32, 4, 0),
            new VertexAttributeDescriptor(VertexAttribute.Color, VertexAttributeFormat.Float32, 4, 1),
            new VertexAttributeDescriptor(VertexAttribute.TexCoord0, VertexAttributeFormat.Float32, 2, 1),
            new VertexAttributeDescriptor(VertexAttribute.TexCoord1, VertexAttributeFormat.Float32, 2, 1),
            new VertexAttributeDescriptor(VertexAttribute.BlendWeight, VertexAttributeFormat.Float32, 4, 2),
            new VertexAttributeDescriptor(VertexAttribute.BlendIndices, VertexAttributeFormat.UInt16, 4, 2),
        };

        /// <summary>One with room for so much, and nothing in it. With weights, it is for Unity to skin.</summary>
        public static Mesh CreateEmpty(int vertices, int indices, int submeshes, bool hasWeights)
        {
            var mesh = new Mesh { name = "Aether avatar" };
            mesh.SetVertexBufferParams(vertices, Array.FindAll(Layout, attribute => hasWeights || attribute.stream != WeightStream));
            mesh.SetIndexBufferParams(indices, IndexFormat.UInt32);
            mesh.SetSubMeshes(new SubMeshDescriptor[submeshes], Unchecked);
            mesh.bounds = Roomy;
            return mesh;
        }

        /// <summary>With joints, it is for Unity to skin.</summary>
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
            for (int draw = 0; draw < source.Draws.Length; draw++) SetRange(mesh, draw, source.GetRange(draw, isHeadless: false));
            return mesh;
        }

        public static void SetRange(Mesh mesh, int submesh, (int First, int Count) indices) =>
            mesh.SetSubMesh(submesh, new SubMeshDescriptor(indices.First, indices.Count) { vertexCount = mesh.vertexCount, bounds = Roomy }, Unchecked);

        /// <summary>Adds one at each step, and gives its morph.</summary>
        public static IEnumerable<int> AddBlendShapes(Mesh mesh, AetherMeshData source, AetherModel model)
        {
            Vector3[] positions = new Vector3[source.Vertices.Length], normals = new Vector3[source.Vertices.Length];
            for (int morph = 0, count = (int)model.GetInfo().MorphCount; morph < count; morph++)
            {
                if (!source.MovesAnything(morph)) continue;
                source.GetMorph(morph, MemoryMarshal.Cast<Vector3, AetherFloat3>(positions), MemoryMarshal.Cast<Vector3, AetherFloat3>(normals));
                // A file's names may repeat, and Unity's may not.
                mesh.AddBlendShapeFrame($"{morph} {model.GetText(AetherText.MorphName, morph)}", 100, positions, normals, null);
                yield return morph;
            }
        }
    }
}
