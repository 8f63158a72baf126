using System;
using Unity.Collections;
using Unity.Jobs;
using UnityEngine;
using UnityEngine.Jobs;

namespace Aether
{
    /// <summary>
    /// Writes one avatar's local transforms in a job, so that a crowd's are written side by side and off the main
    /// thread.
    /// </summary>
    internal sealed class BoneWriter : IDisposable
    {
        private TransformAccessArray bones;
        private NativeArray<AetherTransform> locals;
        private JobHandle handle;

        private struct WriteJob : IJobParallelForTransform
        {
            [ReadOnly] public NativeArray<AetherTransform> Locals;

            public void Execute(int index, TransformAccess bone)
            {
                if (!bone.isValid) return;
                AetherTransform local = Locals[index];
                bone.localPosition = local.Translation.ToVector();
                bone.localRotation = local.Rotation.ToQuaternion();
                bone.localScale = local.Scale.ToVector();
            }
        }

        public BoneWriter(Transform[] bones)
        {
            this.bones = new TransformAccessArray(bones);
            locals = new NativeArray<AetherTransform>(bones.Length, Allocator.Persistent);
        }

        public void Start(AetherSnapshot snapshot, AetherAvatarId avatar)
        {
            Finish();
            snapshot.GetBones(avatar, AetherRelativeTo.Parent, locals.AsSpan());
            handle = new WriteJob { Locals = locals }.Schedule(bones);
        }

        public void Finish() => handle.Complete();

        public void Dispose()
        {
            Finish();
            bones.Dispose();
            locals.Dispose();
        }
    }
}
