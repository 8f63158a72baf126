using System;
using System.Diagnostics;
using System.Runtime.InteropServices;
using static Aether.AetherNative;

namespace Aether
{
    public sealed unsafe partial class AetherWorld
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void NativeDispatcher(IntPtr user, ulong jobs);

        // A static field keeps the delegate alive while native code holds a pointer to it.
        private static readonly NativeDispatcher DispatchCallback = Dispatch;
        private Action<AetherJobsId> dispatcher;
        // The callback's `user` pointer. It is weak, so that the world can still be collected.
        private GCHandle weakSelf;

        /// <summary>
        /// Runs the world's jobs on the host's threads. <c>share</c> is called on the updating thread, and should have
        /// other threads call <see cref="RunJobs"/>. If it is null or throws, the updating thread does all the work.
        /// </summary>
        public void SetJobDispatcher(Action<AetherJobsId> share)
        {
            if (!weakSelf.IsAllocated && !IsClosed) weakSelf = GCHandle.Alloc(this, GCHandleType.Weak);
            IntPtr function = share == null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(DispatchCallback);
            Check(aether_world_set_job_dispatcher(Id, function, (void*)GCHandle.ToIntPtr(weakSelf)));
            dispatcher = share;
        }

        /// <summary>Runs jobs until none is left. A call after all have finished does nothing.</summary>
        public static void RunJobs(AetherJobsId jobs)
        {
            AetherStatus status = aether_jobs_run(jobs);
            if (status != AetherStatus.InvalidHandle) AetherException.Check(status);
        }

        [MonoPInvokeCallback(typeof(NativeDispatcher))]
        private static void Dispatch(IntPtr user, ulong jobs)
        {
            try
            {
                var world = GCHandle.FromIntPtr(user).Target as AetherWorld;
                world?.dispatcher?.Invoke(new AetherJobsId { Id = jobs });
            }
            catch (Exception cause)
            {
                // An exception that unwinds into native code ends the process.
                Trace.TraceError("An Aether job dispatcher threw: {0}", cause);
            }
        }

        protected override bool ReleaseHandle()
        {
            AetherStatus status = aether_world_destroy(Id);
            if (weakSelf.IsAllocated) weakSelf.Free();
            return status == AetherStatus.Ok;
        }
    }
}
