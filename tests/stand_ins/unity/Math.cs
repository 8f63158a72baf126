// Unity's value types, over System.Numerics.

using System;
using Numerics = System.Numerics;

namespace UnityEngine
{
    public static class Mathf
    {
        public const float Deg2Rad = MathF.PI / 180;
        public static float Clamp(float value, float min, float max) => Math.Clamp(value, min, max);
        public static float Lerp(float a, float b, float t) => a + (b - a) * Clamp(t, 0, 1);
    }

    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) => (this.x, this.y) = (x, y);
        public static Vector2 operator *(Vector2 a, float d) => new Vector2(a.x * d, a.y * d);
        public static bool operator ==(Vector2 a, Vector2 b) => new Vector3(a.x, a.y, 0) == new Vector3(b.x, b.y, 0);
        public static bool operator !=(Vector2 a, Vector2 b) => !(a == b);
        public static implicit operator Vector4(Vector2 v) => new Vector4(v.x, v.y, 0, 0);
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
        internal Vector3(Numerics.Vector3 v) : this(v.X, v.Y, v.Z) { }
        internal Numerics.Vector3 Raw => new Numerics.Vector3(x, y, z);
        public static Vector3 zero => default;
        public static Vector3 one => new Vector3(1, 1, 1);
        public static Vector3 right => new Vector3(1, 0, 0);
        public static Vector3 up => new Vector3(0, 1, 0);
        public static Vector3 forward => new Vector3(0, 0, 1);
        public float magnitude => Raw.Length();
        public static float Distance(Vector3 a, Vector3 b) => (a - b).magnitude;
        public static float Dot(Vector3 a, Vector3 b) => Numerics.Vector3.Dot(a.Raw, b.Raw);
        public static Vector3 ClampMagnitude(Vector3 v, float max) => v.magnitude > max ? v * (max / v.magnitude) : v;
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.Raw + b.Raw);
        public static Vector3 operator -(Vector3 a, Vector3 b) => new Vector3(a.Raw - b.Raw);
        public static Vector3 operator -(Vector3 a) => a * -1;
        public static Vector3 operator *(Vector3 a, float d) => new Vector3(a.Raw * d);
        // Unity's is approximate.
        public static bool operator ==(Vector3 a, Vector3 b) => Distance(a, b) < 1e-5f;
        public static bool operator !=(Vector3 a, Vector3 b) => !(a == b);
        public override string ToString() => Raw.ToString();
    }

    public struct Vector4
    {
        public float x, y, z, w;
        public Vector4(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);
        internal Quaternion(Numerics.Quaternion q) : this(q.X, q.Y, q.Z, q.W) { }
        internal Numerics.Quaternion Raw => new Numerics.Quaternion(x, y, z, w);
        public static Quaternion identity => new Quaternion(0, 0, 0, 1);
        public Quaternion normalized => new Quaternion(Numerics.Quaternion.Normalize(Raw));
        public static Quaternion Inverse(Quaternion q) => new Quaternion(-q.x, -q.y, -q.z, q.w);
        public static Quaternion Euler(Vector3 degrees) => Euler(degrees.x, degrees.y, degrees.z);
        public static Quaternion Euler(float x, float y, float z) =>
            new Quaternion(Numerics.Quaternion.CreateFromYawPitchRoll(y * Mathf.Deg2Rad, x * Mathf.Deg2Rad, z * Mathf.Deg2Rad));
        public static float Angle(Quaternion a, Quaternion b) => 2 * MathF.Acos(Math.Min(Math.Abs(Numerics.Quaternion.Dot(a.Raw, b.Raw)), 1)) / Mathf.Deg2Rad;
        public static Quaternion operator *(Quaternion a, Quaternion b) => new Quaternion(a.Raw * b.Raw);
        public static Vector3 operator *(Quaternion q, Vector3 v) => new Vector3(Numerics.Vector3.Transform(v.Raw, q.Raw));
        public static bool operator ==(Quaternion a, Quaternion b) => Numerics.Quaternion.Dot(a.Raw, b.Raw) > 1 - 1e-6f;
        public static bool operator !=(Quaternion a, Quaternion b) => !(a == b);
    }

    /// <summary>System.Numerics multiplies rows, so <c>Raw</c> is the transpose.</summary>
    public unsafe struct Matrix4x4
    {
        internal Numerics.Matrix4x4 Raw;
        public static Matrix4x4 identity => new Matrix4x4 { Raw = Numerics.Matrix4x4.Identity };
        public Matrix4x4 inverse => Numerics.Matrix4x4.Invert(Raw, out var inverted) ? new Matrix4x4 { Raw = inverted } : default;

        public float this[int row, int column]
        {
            get { fixed (float* first = &Raw.M11) return first[4 * column + row]; }
            set { fixed (float* first = &Raw.M11) first[4 * column + row] = value; }
        }

        public static Matrix4x4 TRS(Vector3 position, Quaternion rotation, Vector3 scale) => new Matrix4x4
        {
            Raw = Numerics.Matrix4x4.CreateScale(scale.Raw) * Numerics.Matrix4x4.CreateFromQuaternion(rotation.Raw) * Numerics.Matrix4x4.CreateTranslation(position.Raw),
        };

        public static Matrix4x4 Frustum(float left, float right, float bottom, float top, float near, float far) =>
            new Matrix4x4 { Raw = Numerics.Matrix4x4.CreatePerspectiveOffCenter(left, right, bottom, top, near, far) };

        public static Matrix4x4 operator *(Matrix4x4 a, Matrix4x4 b) => new Matrix4x4 { Raw = b.Raw * a.Raw };
        public Vector3 MultiplyPoint3x4(Vector3 point) => new Vector3(Numerics.Vector3.Transform(point.Raw, Raw));
        public Vector3 MultiplyPoint(Vector3 point) => MultiplyPoint3x4(point) * (1 / Numerics.Vector4.Transform(point.Raw, Raw).W);
    }

    public struct Bounds
    {
        public Vector3 center { get; private set; }
        public Vector3 size { get; private set; }
        public Bounds(Vector3 center, Vector3 size) => (this.center, this.size) = (center, size);
        public void SetMinMax(Vector3 min, Vector3 max) => this = new Bounds((min + max) * 0.5f, max - min);
    }

    public struct Pose
    {
        public Vector3 position;
        public Quaternion rotation;
    }

    public struct Plane { }

    public struct Color
    {
        public Color(float r, float g, float b) { }
        public static Color cyan, yellow, magenta;
        public static implicit operator Vector4(Color color) => default;
        public Color gamma => this;
    }
}
