// Native containers and jobs. A transform job runs only when it is completed, so one that is forgotten shows.

using System;
using System.Collections.Generic;
using Unity.Jobs;

namespace Unity.Collections
{
    public enum Allocator { Persistent = 4 }
    public sealed class ReadOnlyAttribute : Attribute { }

    /// <summary>Counts what must be disposed.</summary>
    internal static class Undisposed
    {
        public static int Count;
    }

    public struct NativeArray<T> : IDisposable where T : struct
    {
        internal T[] Items;

        public NativeArray(int length, Allocator allocator)
        {
            Items = new T[length];
            Undisposed.Count++;
        }

        public T this[int index] => Items[index];
        public Span<T> AsSpan() => Items;
        public void Dispose() => Undisposed.Count--;

        public static void Copy(T[] source, int sourceIndex, NativeArray<T> target, int targetIndex, int length)
        {
            Array.Copy(source, sourceIndex, target.Items, targetIndex, length);
            UnityEngine.Texture2D.BytesCopied += length;
        }
    }
}

namespace Unity.Jobs
{
    public interface IJobParallelFor { void Execute(int index); }

    public struct JobHandle
    {
        internal UnityEngine.Jobs.PendingJob Pending;
        public void Complete() => Pending?.Run();
        public static JobHandle CombineDependencies(JobHandle first, JobHandle second) => default;
        public static void ScheduleBatchedJobs() { }
    }

    public static class IJobParallelForExtensions
    {
        internal static int Scheduled;

        public static JobHandle Schedule<T>(this T job, int length, int batch) where T : struct, IJobParallelFor
        {
            Scheduled++;
            for (int index = 0; index < length; index++) job.Execute(index);
            return default;
        }
    }
}

namespace Unity.Jobs.LowLevel.Unsafe
{
    public static class JobsUtility { public static int JobWorkerCount => 3; }
}

namespace UnityEngine.Jobs
{
    public interface IJobParallelForTransform { void Execute(int index, TransformAccess transform); }

    public struct TransformAccess
    {
        internal Transform Target;
        public bool isValid => Target != null;
        public Vector3 localPosition { set => Target.Position = value; }
        public Quaternion localRotation { set => Target.Rotation = value.normalized; }
        public Vector3 localScale { set => Target.Scale = value; }
    }

    public struct TransformAccessArray : IDisposable
    {
        internal Transform[] Transforms;
        // So that scheduling allocates nothing.
        internal List<PendingJob> Reused;

        public TransformAccessArray(Transform[] transforms)
        {
            Transforms = transforms;
            Reused = new List<PendingJob>();
            Unity.Collections.Undisposed.Count++;
        }

        public void Dispose() => Unity.Collections.Undisposed.Count--;
    }

    internal abstract class PendingJob { public abstract void Run(); }

    public static class IJobParallelForTransformExtensions
    {
        private sealed class Pending<T> : PendingJob where T : struct, IJobParallelForTransform
        {
            public T Job;
            public Transform[] Transforms;

            public override void Run()
            {
                for (int index = 0; index < Transforms?.Length; index++) Job.Execute(index, new TransformAccess { Target = Transforms[index] });
                Transforms = null;
            }
        }

        public static JobHandle Schedule<T>(this T job, TransformAccessArray transforms) where T : struct, IJobParallelForTransform
        {
            if (transforms.Reused.Count == 0) transforms.Reused.Add(new Pending<T>());
            var pending = (Pending<T>)transforms.Reused[0];
            pending.Job = job;
            pending.Transforms = transforms.Transforms;
            return new JobHandle { Pending = pending };
        }
    }
}
