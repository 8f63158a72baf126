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

        // A static field keeps the delegate alive while native code holds a pointer to it.
        private static readonly ProgressCallback OnProgress = ReportProgress;

        /// <summary>What the progress callback reaches through its <c>user</c> pointer.</summary>
        private sealed class ProgressState
        {
            public IProgress<float> Progress;
            public CancellationToken Cancellation;
            public ExceptionDispatchInfo CallbackException;
        }

        /// <summary>
        /// Returns a copy of the model that earns the rating <c>options.Goal</c> with the least loss. It takes seconds,
        /// so call it on a worker. <c>toggles</c> names the meshes that must not be merged, so that they can still be
        /// hidden. A goal that cannot be met throws with the status <c>Blocked</c>, and cancelling throws
        /// <see cref="OperationCanceledException"/>.
        /// </summary>
        public AetherModel Optimize(AetherOptimizeOptions options, out AetherOptimizeReport report,
            AetherBudget? budget = null,
            IReadOnlyList<string> toggles = null, IProgress<float> progress = null, CancellationToken cancellation =
                default)
        {
            using var pins = new Pins();
            AetherBudget budgetValue = budget.GetValueOrDefault();
            if (budget.HasValue) options.Budget = &budgetValue;
            if (toggles != null)
            {
                options.Toggles = pins.Pin(toggles);
                options.ToggleCount = (nuint)toggles.Count;
            }

            var state = new ProgressState { Progress = progress, Cancellation = cancellation };
            GCHandle handle = GCHandle.Alloc(state);
            try
            {
                AetherModelId id;
                AetherOptimizeReport nativeReport;
                AetherStatus status =
                    aether_model_optimize(Id, &options, Marshal.GetFunctionPointerForDelegate(OnProgress),
                    (void*)GCHandle.ToIntPtr(handle), &id, &nativeReport, (nuint)sizeof(AetherOptimizeReport));
                state.CallbackException?.Throw();
                if (status == AetherStatus.Cancelled) throw new OperationCanceledException(cancellation);
                Check(status);
                report = nativeReport;
                return new AetherModel(id);
            }
            finally
            {
                handle.Free();
            }
        }

        /// <summary>Returns 1 to go on, or 0 to cancel.</summary>
        [MonoPInvokeCallback(typeof(ProgressCallback))]
        private static uint ReportProgress(IntPtr user, float fraction)
        {
            var state = (ProgressState)GCHandle.FromIntPtr(user).Target;
            try
            {
                state.Progress?.Report(fraction);
                return state.Cancellation.IsCancellationRequested ? 0u : 1u;
            }
            catch (Exception cause)
            {
                // An exception that unwinds into native code ends the process, so Optimize rethrows it afterwards.
                state.CallbackException = ExceptionDispatchInfo.Capture(cause);
                return 0;
            }
        }
    }
}
