using UnityEngine;

namespace Aether
{
    /// <summary>
    /// Converts between Unity's types and the library's. Both are in Unity's space, so nothing is mirrored.
    /// </summary>
    public static class Conversions
    {
        public static AetherFloat3 ToAether(this Vector3 value) => new AetherFloat3(value.x, value.y, value.z);
        public static AetherFloat4 ToAether(this Quaternion value) =>
            new AetherFloat4(value.x, value.y, value.z, value.w);
        public static Vector3 ToVector(this AetherFloat3 value) => new Vector3(value.X, value.Y, value.Z);
        public static Vector4 ToVector(this AetherFloat4 value) => new Vector4(value.X, value.Y, value.Z, value.W);
        public static Quaternion ToQuaternion(this AetherFloat4 value) =>
            new Quaternion(value.X, value.Y, value.Z, value.W);

        public static AetherPose ToPose(Vector3 position, Quaternion rotation) =>
            new AetherPose(position.ToAether(), rotation.ToAether());

        public static AetherTransform ToTransform(Vector3 position, Quaternion rotation, Vector3 scale) =>
            new AetherTransform { Translation = position.ToAether(), Rotation = rotation.ToAether(),
                Scale = scale.ToAether() };

        public static AetherTransform GetLocal(this Transform bone) =>
            ToTransform(bone.localPosition, bone.localRotation, bone.localScale);

        public static void SetLocal(this Transform bone, in AetherTransform to)
        {
            bone.SetLocalPositionAndRotation(to.Translation.ToVector(), to.Rotation.ToQuaternion());
            bone.localScale = to.Scale.ToVector();
        }

        public static Matrix4x4 ToMatrix(this AetherMatrix value)
        {
            Matrix4x4 matrix = Matrix4x4.identity;
            // AetherMatrix holds the top three rows, of four numbers each.
            for (int index = 0; index < 12; index++) matrix[index / 4, index % 4] = value.Rows[index];
            return matrix;
        }
    }
}
