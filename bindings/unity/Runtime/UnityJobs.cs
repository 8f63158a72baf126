using System;
using Unity.Jobs;
using Unity.Jobs.LowLevel.Unsafe;

namespace Aether
{
    /// <summary>Runs a world's jobs on Unity's worker threads.</summary>
    internal sealed class UnityJobs : IDisposable
    {
        private JobHandle pending;

        private struct Worker : IJobParallelFor
        {
            public AetherJobsId Jobs;

            public void Execute(int index) => AetherWorld.RunJobs(Jobs);
        }

        public UnityJobs(AetherWorld world) => world.SetJobDispatcher(ScheduleWorkers);

        /// <summary>
        /// Waits for the scheduled workers. An update does not need them to end, since one that starts late finds
        /// nothing to do, so once a frame is enough.
        /// </summary>
        public void Finish()
        {
            pending.Complete();
            pending = default;
        }

        public void Dispose() => Finish();

        private void ScheduleWorkers(AetherJobsId jobs)
        {
            JobHandle workers = new Worker { Jobs = jobs }.Schedule(JobsUtility.JobWorkerCount, 1);
            pending = JobHandle.CombineDependencies(pending, workers);
            JobHandle.ScheduleBatchedJobs();
        }
    }
}
