using System;
using System.Runtime.InteropServices;

namespace Aether
{
    /// <summary>
    /// Owns a native object until this is disposed or collected, or its domain is unloaded. A call after that throws.
    /// </summary>
    public abstract class AetherHandle : SafeHandle
    {
        // The native object's id. It has 64 bits on every platform, so it may not fit in SafeHandle's IntPtr.
        private protected readonly ulong Number;

        private protected AetherHandle(ulong number) : base(IntPtr.Zero, true) => Number = number;

        public override bool IsInvalid => Number == 0;

        /// <summary>
        /// Throws if a native call failed. Passing the call's status here also keeps this handle and <c>other</c> from
        /// being finalized while that call runs.
        /// </summary>
        internal void Check(AetherStatus status, AetherHandle other = null)
        {
            AetherException.Check(status);
            GC.KeepAlive(this);
            GC.KeepAlive(other);
        }
    }
}
