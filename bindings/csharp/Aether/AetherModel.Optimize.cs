using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;
using static Aether.AetherNative;

namespace Aether
{
    public sealed unsafe partial class AetherModel
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate uint ProgressCallback(IntPtr user, float fraction);

        private static readonly ProgressCallback OnProgress = ReportProgress;

        private sealed class Watcher
        {
            public IProgress<float> Progress;
            public CancellationToken Cancellation;
            public ExceptionDispatchInfo Fault;
        }

        /// <summary>
        /// A copy that earns <c>options.Goal</c>, having given up as little as it can. It takes seconds, so call it on a
        /// worker. <c>toggles</c> name the meshes that stay apart. A goal that cannot be met throws with the status
        /// <c>Blocked</c>, and cancelling throws <see cref="OperationCanceledException"/>.
        /// </summary>
        public AetherModel Optimize(AetherOptimizeOptions options, out AetherOptimizeReport report, AetherBudget? budget = null,
            IReadOnlyList<string> toggles = null, IProgress<float> progress = null, CancellationToken cancellation = default)
        {
            using var pins = new Pins();
            AetherBudget givenBudget = budget.GetValueOrDefault();
            if (budget.HasValue) options.Budget = &givenBudget;
            if (toggles != null)
            {
                options.Toggles = pins.Of(toggles);
                options.ToggleCount = (nuint)toggles.Count;
            }

            var watcher = new Watcher { Progress = progress, Cancellation = cancellation };
            GCHandle handle = GCHandle.Alloc(watcher);
            try
            {
                AetherModelId id;
                AetherOptimizeReport written;
                AetherStatus status = aether_model_optimize(Id, &options, Marshal.GetFunctionPointerForDelegate(OnProgress),
                    (void*)GCHandle.ToIntPtr(handle), &id, &written, (nuint)sizeof(AetherOptimizeReport));
                watcher.Fault?.Throw();
                if (status == AetherStatus.Cancelled) throw new OperationCanceledException(cancellation);
                Check(status);
                report = written;
                return new AetherModel(id);
            }
            finally
            {
                handle.Free();
            }
        }

        [MonoPInvokeCallback(typeof(ProgressCallback))]
        private static uint ReportProgress(IntPtr user, float fraction)
        {
            var watcher = (Watcher)GCHandle.FromIntPtr(user).Target;
            try
            {
                watcher.Progress?.Report(fraction);
                return watcher.Cancellation.IsCancellationRequested ? 0u : 1u;
            }
            catch (Exception cause)
            {
                // Unwinding into the library would end the process.
                watcher.Fault = ExceptionDispatchInfo.Capture(cause);
                return 0;
            }
        }
    }
}
