using System;
using System.Runtime.InteropServices;

namespace Aether
{
    /// <summary>
    /// A vertex's four joints and their weights, sorted with the largest weight first, as engines expect.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct AetherInfluences
    {
        public AetherFloat4 Weights;
        public ushort Joint0, Joint1, Joint2, Joint3;
    }

    /// <summary>One tier of a model's mesh, as arrays that are ready for an engine's vertex buffers.</summary>
    public sealed class AetherMeshData
    {
        /// <summary>
        /// The vertices in the bind pose. This, <see cref="Uvs"/> and <see cref="Influences"/> are padded to a multiple
        /// of 4 vertices, since the skinning shader writes four at a time.
        /// </summary>
        public AetherSkinnedVertex[] Vertices { get; }
        public AetherFloat2[] Uvs { get; }
        public AetherInfluences[] Influences { get; }
        public uint[] Indices { get; }
        public AetherSubmesh[] Submeshes { get; }
        /// <summary>The bytes of <see cref="AetherModel.GetGpuMesh"/>, as 32-bit words.</summary>
        public uint[] GpuMesh { get; }

        private readonly int[] meshOfSubmesh;
        private readonly AetherVertexDelta[][] deltasOfMorph;

        [StructLayout(LayoutKind.Sequential)]
        private unsafe struct Joints { public fixed ushort Items[4]; }

        public unsafe AetherMeshData(AetherModel model, AetherTier tier)
        {
            using AetherModel simplified = tier == AetherTier.FullMesh ? null : model.CreateSimplifiedView();
            AetherModel source = simplified ?? model;
            var positions = source.GetAttribute<AetherFloat3>(AetherAttribute.Position);
            var normals = source.GetAttribute<AetherFloat3>(AetherAttribute.Normal);
            var tangents = source.GetAttribute<AetherFloat4>(AetherAttribute.Tangent);
            var joints = source.GetAttribute<Joints>(AetherAttribute.Joints);
            var weights = source.GetAttribute<AetherFloat4>(AetherAttribute.Weights);
            int paddedCount = (positions.Length + 3) & ~3;
            Vertices = new AetherSkinnedVertex[paddedCount];
            Uvs = new AetherFloat2[paddedCount];
            Influences = new AetherInfluences[paddedCount];
            source.GetAttribute<AetherFloat2>(AetherAttribute.Uv).CopyTo(Uvs, 0);
            for (int index = 0; index < paddedCount; index++)
            {
                // The padding repeats the last vertex.
                int vertex = Math.Min(index, positions.Length - 1);
                Vertices[index].Position = positions[vertex];
                Vertices[index].Normal = normals[vertex];
                Vertices[index].Tangent = tangents[vertex];
                Influences[index] = SortByWeight(joints[vertex], weights[vertex]);
            }

            Indices = source.GetIndices();
            Submeshes = source.GetSubmeshes();
            meshOfSubmesh = new int[Submeshes.Length];
            AetherMesh[] meshes = source.GetMeshes();
            for (int mesh = 0; mesh < meshes.Length; mesh++)
                meshOfSubmesh.AsSpan((int)meshes[mesh].FirstSubmesh, (int)meshes[mesh].SubmeshCount).Fill(mesh);
            deltasOfMorph = new AetherVertexDelta[source.GetInfo().MorphCount][];
            for (int morph = 0; morph < deltasOfMorph.Length; morph++)
                deltasOfMorph[morph] = source.GetMorphDeltas(morph);
            GpuMesh = MemoryMarshal.Cast<byte, uint>(model.GetGpuMesh(tier)).ToArray();
        }

        /// <summary>
        /// Returns how many of a submesh's indices to draw, without the neck cap. <c>shown</c> is from
        /// <see cref="AetherSnapshot.GetShownMeshes"/>.
        /// </summary>
        public int CountDrawn(int submesh, ReadOnlySpan<byte> shown, bool firstPerson)
        {
            if (shown.Writable()[meshOfSubmesh[submesh]] == 0) return 0;
            return (int)(firstPerson ? Submeshes[submesh].FirstPersonCount : Submeshes[submesh].ThirdPersonCount);
        }

        /// <summary>Whether a morph moves any vertex of this tier.</summary>
        public bool MovesAnything(int morph) => deltasOfMorph[morph].Length > 0;

        /// <summary>Writes a morph's deltas for every vertex, zeros included.</summary>
        public void GetMorph(int morph, Span<AetherFloat3> positions, Span<AetherFloat3> normals)
        {
            positions.Clear();
            normals.Clear();
            foreach (AetherVertexDelta delta in deltasOfMorph[morph])
            {
                positions[(int)delta.Vertex] = delta.Position;
                normals[(int)delta.Vertex] = delta.Normal;
            }
        }

        private static unsafe AetherInfluences SortByWeight(Joints joints, AetherFloat4 weights)
        {
            float* weight = &weights.X;
            ushort* joint = joints.Items;
            // An insertion sort, largest first, which keeps the order of equal weights.
            for (int next = 1; next < 4; next++)
            {
                for (int index = next; index > 0 && weight[index] > weight[index - 1]; index--)
                {
                    (weight[index], weight[index - 1]) = (weight[index - 1], weight[index]);
                    (joint[index], joint[index - 1]) = (joint[index - 1], joint[index]);
                }
            }
            return new AetherInfluences
            {
                Weights = weights, Joint0 = joint[0], Joint1 = joint[1], Joint2 = joint[2], Joint3 = joint[3],
            };
        }
    }
}
