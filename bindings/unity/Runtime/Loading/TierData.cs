using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Aether
{
    /// <summary>
    /// The vertex attributes that skinning does not change, in the order in which Unity lays them out.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    internal struct SurfaceVertex
    {
        public AetherFloat4 Color;
        public AetherFloat2 Uv, SecondUv;
    }

    /// <summary>
    /// One tier's mesh data, with a Unity submesh for each of the library's draw calls. An outline is thus a submesh
    /// with its own material, and needs no second shader pass. Any thread may create one.
    /// </summary>
    internal sealed class TierData
    {
        private readonly (int First, int Count)[] thirdPersonRanges, firstPersonRanges;

        public AetherTier Tier { get; }
        public AetherMeshData Mesh { get; }
        public AetherDrawCall[] Draws { get; }
        public SurfaceVertex[] Surface { get; }
        /// <summary>
        /// The indices of each draw in turn: its neck cap, the triangles that show in first person, and the rest. So
        /// each view is one range. Draws of the same triangles get copies, since Unity's submeshes may not overlap.
        /// </summary>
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
            thirdPersonRanges = new (int, int)[Draws.Length];
            firstPersonRanges = new (int, int)[Draws.Length];
            for (int draw = 0; draw < Draws.Length; draw++)
            {
                AetherSubmesh submesh = Mesh.Submeshes[Draws[draw].Submesh];
                uint[] cap = source.GetFirstPersonCap((int)Draws[draw].Submesh);
                firstPersonRanges[draw] = (indices.Count, cap.Length + (int)submesh.FirstPersonCount);
                thirdPersonRanges[draw] = (indices.Count + cap.Length, (int)submesh.ThirdPersonCount);
                indices.AddRange(cap);
                indices.AddRange(new ArraySegment<uint>(Mesh.Indices, (int)submesh.FirstIndex,
                    (int)submesh.IndexCount));
            }
            Indices = indices.ToArray();
        }

        /// <summary>
        /// Returns a draw's range in <see cref="Indices"/>. <c>isHeadless</c> asks for the first-person view.
        /// </summary>
        public (int First, int Count) GetRange(int draw, bool isHeadless) =>
            isHeadless ? firstPersonRanges[draw] : thirdPersonRanges[draw];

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
