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

        // Stream 0 is laid out as AetherSkinnedVertex, so that skinning can write it whole.
        private static readonly VertexAttributeDescriptor[] Layout =
        {
            new VertexAttributeDescriptor(VertexAttribute.Position, VertexAttributeFormat.Float32, 3, 0),
            new VertexAttributeDescriptor(VertexAttribute.Normal, VertexAttributeFormat.Float32, 3, 0),
            new VertexAttributeDescriptor(VertexAttribute.Tangent, VertexAttributeFormat.Float32, 4, 0),
            new VertexAttributeDescriptor(VertexAttribute.TexCoord0, VertexAttributeFormat.Float32, 2, 1),
            new VertexAttributeDescriptor(VertexAttribute.BlendWeight, VertexAttributeFormat.Float32, 4, 2),
            new VertexAttributeDescriptor(VertexAttribute.BlendIndices, VertexAttributeFormat.UInt16, 4, 2),
        };

        /// <summary>With joints, it is for Unity to skin.</summary>
        public static Mesh Create(AetherMeshData source, AetherJoint[] joints)
        {
            var mesh = new Mesh { name = "Aether avatar" };
            int count = source.Vertices.Length;
            mesh.SetVertexBufferParams(count, Layout.AsSpan(0, joints == null ? 4 : 6).ToArray());
            mesh.SetVertexBufferData(source.Vertices, 0, 0, count, 0, Unchecked);
            mesh.SetVertexBufferData(source.Uvs, 0, 0, count, 1, Unchecked);
            if (joints != null)
            {
                mesh.SetVertexBufferData(source.Influences, 0, 0, count, 2, Unchecked);
                mesh.bindposes = Array.ConvertAll(joints, joint => joint.InverseBind.ToMatrix());
            }
            mesh.SetIndexBufferParams(source.Indices.Length + source.CappedIndices.Length, IndexFormat.UInt32);
            mesh.SetIndexBufferData(source.Indices, 0, 0, source.Indices.Length, Unchecked);
            if (source.CappedIndices.Length > 0)
                mesh.SetIndexBufferData(source.CappedIndices, 0, source.Indices.Length, source.CappedIndices.Length, Unchecked);
            mesh.subMeshCount = source.Submeshes.Length;
            for (int index = 0; index < source.Submeshes.Length; index++)
                SetDrawn(mesh, source, index, ((int)source.Submeshes[index].FirstIndex, (int)source.Submeshes[index].ThirdPersonCount));
            return mesh;
        }

        public static void SetDrawn(Mesh mesh, AetherMeshData source, int submesh, (int First, int Count) indices)
        {
            var range = new SubMeshDescriptor(indices.First, indices.Count) { vertexCount = source.Vertices.Length };
            mesh.SetSubMesh(submesh, range, Unchecked);
        }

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
