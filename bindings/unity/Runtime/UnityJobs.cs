using System;
using Unity.Jobs;
using Unity.Jobs.LowLevel.Unsafe;

namespace Aether
{
    /// <summary>Has Unity's worker threads share a world's updates.</summary>
    internal sealed class UnityJobs : IDisposable
    {
        private JobHandle pending;

        private struct Worker : IJobParallelFor
        {
            public AetherJobsId Jobs;

            public void Execute(int index) => AetherWorld.RunJobs(Jobs);
        }

        public UnityJobs(AetherWorld world) => world.SetJobDispatcher(Share);

        /// <summary>A worker that starts late finds nothing to do, so this need only come once a frame.</summary>
        public void Finish()
        {
            pending.Complete();
            pending = default;
        }

        public void Dispose() => Finish();

        private void Share(AetherJobsId jobs)
        {
            pending = JobHandle.CombineDependencies(pending, new Worker { Jobs = jobs }.Schedule(JobsUtility.JobWorkerCount, 1));
            JobHandle.ScheduleBatchedJobs();
        }
    }
}
