using System;

namespace Aether
{
    /// <summary>A failed call into the library, with its status and message.</summary>
    public sealed class AetherException : Exception
    {
        public AetherStatus Status { get; }

        public AetherException(AetherStatus status, string message) : base(message) => Status = status;

        /// <summary>The message of this thread's last failure.</summary>
        public static unsafe string LastMessage
        {
            get
            {
                byte* text = stackalloc byte[AetherNative.MessageCapacity];
                AetherNative.aether_error_message(text, AetherNative.MessageCapacity, null);
                return Utf8.Decode(new ReadOnlySpan<byte>(text, AetherNative.MessageCapacity));
            }
        }

        /// <summary>Throws unless the status is <c>Ok</c>.</summary>
        public static void Check(AetherStatus status)
        {
            if (status != AetherStatus.Ok) throw new AetherException(status, LastMessage);
        }
    }
}
