using System;
using System.Runtime.InteropServices;

namespace Aether
{
    /// <summary>A corner of a billboard or a dot (the disc of a very distant avatar), in world space.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct AetherQuadVertex
    {
        public AetherFloat3 Position;
        /// <summary>A linear colour. Alpha is the quad's weight in a fade between tiers.</summary>
        public AetherFloat4 Color;
        public AetherFloat2 Uv;
    }

    /// <summary>
    /// Billboards or dots as one mesh, so that a crowd of them is one draw call. It allocates only to grow.
    /// </summary>
    public sealed class AetherQuads
    {
        private AetherQuadVertex[] vertices = new AetherQuadVertex[64];

        /// <summary>
        /// Four vertices for each quad, clockwise from the top left. Only the first <see cref="Count"/> are in use.
        /// </summary>
        public AetherQuadVertex[] Vertices => vertices;
        /// <summary>The number of vertices in use, which is four times the number of quads.</summary>
        public int Count { get; private set; }

        public void Clear() => Count = 0;

        public void Add(in AetherBillboard quad)
        {
            var color = new AetherFloat4(1, 1, 1, quad.Weight);
            AddCorners(quad.Center, quad.Right, quad.Up, color, quad.UvTopLeft, quad.UvBottomRight);
        }

        /// <summary>
        /// Adds a dot. <c>right</c> and <c>up</c> are the camera's unit axes. The UVs run from -1 to 1, so the disc is
        /// where their length is at most 1.
        /// </summary>
        public void Add(in AetherDot dot, AetherFloat3 right, AetherFloat3 up)
        {
            AetherFloat3 toRight = AddScaled(default, right, dot.Radius);
            AetherFloat3 toTop = AddScaled(default, up, dot.Radius);
            var color = new AetherFloat4(dot.Color.X, dot.Color.Y, dot.Color.Z, dot.Weight);
            AddCorners(dot.Position, toRight, toTop, color, new AetherFloat2(-1, 1), new AetherFloat2(1, -1));
        }

        /// <summary>Returns two triangles for each quad that <see cref="Vertices"/> has room for.</summary>
        public int[] CreateIndices()
        {
            var indices = new int[vertices.Length / 4 * 6];
            int[] corners = { 0, 1, 2, 0, 2, 3 };
            for (int index = 0; index < indices.Length; index++) indices[index] = index / 6 * 4 + corners[index % 6];
            return indices;
        }

        private void AddCorners(AetherFloat3 center, AetherFloat3 right, AetherFloat3 up, AetherFloat4 color,
            AetherFloat2 uvTopLeft, AetherFloat2 uvBottomRight)
        {
            if (Count == vertices.Length) Array.Resize(ref vertices, 2 * Count);
            for (int corner = 0; corner < 4; corner++)
            {
                bool isRight = corner == 1 || corner == 2, isTop = corner < 2;
                vertices[Count++] = new AetherQuadVertex
                {
                    Position = AddScaled(AddScaled(center, right, isRight ? 1 : -1), up, isTop ? 1 : -1),
                    Color = color,
                    Uv = new AetherFloat2(isRight ? uvBottomRight.X : uvTopLeft.X,
                        isTop ? uvTopLeft.Y : uvBottomRight.Y),
                };
            }
        }

        private static AetherFloat3 AddScaled(AetherFloat3 point, AetherFloat3 direction, float scale) =>
            new AetherFloat3(point.X + scale * direction.X, point.Y + scale * direction.Y,
                point.Z + scale * direction.Z);
    }
}
