using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Aether
{
    /// <summary>A vertex's four joints, the heaviest first, as engines want them.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct AetherInfluences
    {
        public AetherFloat4 Weights;
        public ushort Joint0, Joint1, Joint2, Joint3;
    }

    /// <summary>One tier of a model's mesh, as arrays that are ready for an engine's vertex buffers.</summary>
    public sealed class AetherMeshData
    {
        /// <summary>In the bind pose. The vertex arrays are padded to a multiple of 4, since the GPU writes so many.</summary>
        public AetherSkinnedVertex[] Vertices { get; }
        public AetherFloat2[] Uvs { get; }
        public AetherInfluences[] Influences { get; }
        public uint[] Indices { get; }
        /// <summary>To follow <see cref="Indices"/> in the same buffer: the wearer's view of each submesh that closes the neck.</summary>
        public uint[] CappedIndices { get; }
        public AetherSubmesh[] Submeshes { get; }
        /// <summary>The words of <see cref="AetherModel.GetGpuMesh"/>.</summary>
        public uint[] GpuMesh { get; }

        private readonly int[] meshOfSubmesh;
        private readonly (int First, int Count)[] firstPersonRanges;
        private readonly AetherVertexDelta[][] morphs;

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
            int padded = (positions.Length + 3) & ~3;
            (Vertices, Uvs, Influences) = (new AetherSkinnedVertex[padded], new AetherFloat2[padded], new AetherInfluences[padded]);
            source.GetAttribute<AetherFloat2>(AetherAttribute.Uv).CopyTo(Uvs, 0);
            for (int index = 0; index < padded; index++)
            {
                int own = Math.Min(index, positions.Length - 1);
                Vertices[index] = new AetherSkinnedVertex { Position = positions[own], Normal = normals[own], Tangent = tangents[own] };
                Influences[index] = Sorted(joints[own], weights[own]);
            }

            (Indices, Submeshes) = (source.GetIndices(), source.GetSubmeshes());
            (CappedIndices, firstPersonRanges) = CapNeck(source);
            meshOfSubmesh = new int[Submeshes.Length];
            AetherMesh[] meshes = source.GetMeshes();
            for (int mesh = 0; mesh < meshes.Length; mesh++)
                meshOfSubmesh.AsSpan((int)meshes[mesh].FirstSubmesh, (int)meshes[mesh].SubmeshCount).Fill(mesh);
            morphs = new AetherVertexDelta[source.GetInfo().MorphCount][];
            for (int morph = 0; morph < morphs.Length; morph++) morphs[morph] = source.GetMorphDeltas(morph);
            GpuMesh = MemoryMarshal.Cast<byte, uint>(model.GetGpuMesh(tier)).ToArray();
        }

        /// <summary>How many of a submesh's indices to draw. <c>shown</c> is from <see cref="AetherSnapshot.GetShownMeshes"/>.</summary>
        public int CountDrawn(int submesh, ReadOnlySpan<byte> shown, bool firstPerson)
        {
            if (shown.Writable()[meshOfSubmesh[submesh]] == 0) return 0;
            return (int)(firstPerson ? Submeshes[submesh].FirstPersonCount : Submeshes[submesh].ThirdPersonCount);
        }

        /// <summary>The same as a range of <see cref="Indices"/> and then <see cref="CappedIndices"/>, with the neck closed.</summary>
        public (int First, int Count) GetDrawn(int submesh, ReadOnlySpan<byte> shown, bool firstPerson)
        {
            int count = CountDrawn(submesh, shown, firstPerson);
            return firstPerson && count > 0 ? firstPersonRanges[submesh] : ((int)Submeshes[submesh].FirstIndex, count);
        }

        private (uint[], (int, int)[]) CapNeck(AetherModel source)
        {
            var capped = new List<uint>();
            var ranges = new (int, int)[Submeshes.Length];
            for (int submesh = 0; submesh < Submeshes.Length; submesh++)
            {
                var (first, count) = ((int)Submeshes[submesh].FirstIndex, (int)Submeshes[submesh].FirstPersonCount);
                uint[] cap = source.GetFirstPersonCap(submesh);
                ranges[submesh] = cap.Length == 0 ? (first, count) : (Indices.Length + capped.Count, count + cap.Length);
                if (cap.Length == 0) continue;
                capped.AddRange(new ArraySegment<uint>(Indices, first, count));
                capped.AddRange(cap);
            }
            return (capped.ToArray(), ranges);
        }

        public bool MovesAnything(int morph) => morphs[morph].Length > 0;

        /// <summary>Writes a morph's deltas for every vertex, zeros included.</summary>
        public void GetMorph(int morph, Span<AetherFloat3> positions, Span<AetherFloat3> normals)
        {
            positions.Clear();
            normals.Clear();
            foreach (AetherVertexDelta delta in morphs[morph])
                (positions[(int)delta.Vertex], normals[(int)delta.Vertex]) = (delta.Position, delta.Normal);
        }

        private static unsafe AetherInfluences Sorted(Joints joints, AetherFloat4 weights)
        {
            float* weight = &weights.X;
            ushort* joint = joints.Items;
            for (int next = 1; next < 4; next++)
                for (int at = next; at > 0 && weight[at] > weight[at - 1]; at--)
                    (weight[at], weight[at - 1], joint[at], joint[at - 1]) = (weight[at - 1], weight[at], joint[at - 1], joint[at]);
            return new AetherInfluences { Weights = weights, Joint0 = joint[0], Joint1 = joint[1], Joint2 = joint[2], Joint3 = joint[3] };
        }
    }
}
