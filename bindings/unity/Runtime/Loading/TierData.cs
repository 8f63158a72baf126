using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Aether
{
    /// <summary>What a vertex has that skinning does not change, in the order in which Unity lays it out.</summary>
    [StructLayout(LayoutKind.Sequential)]
    internal struct SurfaceVertex
    {
        public AetherFloat4 Color;
        public AetherFloat2 Uv, SecondUv;
    }

    /// <summary>
    /// One tier's mesh, with a submesh for each of the library's draws. So an outline is a submesh with a material of its own,
    /// and needs no second pass. Any thread can make one.
    /// </summary>
    internal sealed class TierData
    {
        private readonly (int First, int Count)[] thirdPerson, firstPerson;

        public AetherTier Tier { get; }
        public AetherMeshData Mesh { get; }
        public AetherDrawCall[] Draws { get; }
        public SurfaceVertex[] Surface { get; }
        /// <summary>For each draw: the cap of the neck, what the wearer sees, and the rest. Unity's submeshes may not overlap.</summary>
        public uint[] Indices { get; }
        public int VertexCount => Mesh.Vertices.Length;

        public TierData(AetherModelData data, AetherTier tier)
        {
            Tier = tier;
            Mesh = data.Tiers[(int)tier];
            using AetherModel simplified = tier == AetherTier.FullMesh ? null : data.Model.CreateSimplifiedView();
            AetherModel source = simplified ?? data.Model;
            Draws = source.GetDraws();
            Surface = ReadSurface(source, Mesh.Uvs);

            var indices = new List<uint>();
            thirdPerson = new (int, int)[Draws.Length];
            firstPerson = new (int, int)[Draws.Length];
            for (int draw = 0; draw < Draws.Length; draw++)
            {
                AetherSubmesh submesh = Mesh.Submeshes[Draws[draw].Submesh];
                uint[] cap = source.GetFirstPersonCap((int)Draws[draw].Submesh);
                firstPerson[draw] = (indices.Count, cap.Length + (int)submesh.FirstPersonCount);
                thirdPerson[draw] = (indices.Count + cap.Length, (int)submesh.ThirdPersonCount);
                indices.AddRange(cap);
                indices.AddRange(new ArraySegment<uint>(Mesh.Indices, (int)submesh.FirstIndex, (int)submesh.IndexCount));
            }
            Indices = indices.ToArray();
        }

        /// <summary>A draw's part of <see cref="Indices"/>.</summary>
        public (int First, int Count) GetRange(int draw, bool isHeadless) => isHeadless ? firstPerson[draw] : thirdPerson[draw];

        private static SurfaceVertex[] ReadSurface(AetherModel source, AetherFloat2[] uvs)
        {
            var secondUvs = source.GetAttribute<AetherFloat2>(AetherAttribute.SecondUv);
            var colors = source.GetAttribute<AetherFloat4>(AetherAttribute.Color);
            var surface = new SurfaceVertex[uvs.Length];
            for (int index = 0; index < uvs.Length; index++)
            {
                surface[index].Color = index < colors.Length ? colors[index] : new AetherFloat4(1, 1, 1, 1);
                surface[index].Uv = uvs[index];
                surface[index].SecondUv = index < secondUvs.Length ? secondUvs[index] : uvs[index];
            }
            return surface;
        }
    }
}
