using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Aether
{
    /// <summary>Converts between strings and NUL-terminated UTF-8.</summary>
    internal static class Utf8
    {
        public static byte[] Encode(string text) => Encoding.UTF8.GetBytes(text + "\0");

        public static string Decode(ReadOnlySpan<byte> text)
        {
            int end = text.IndexOf((byte)0);
            return Encoding.UTF8.GetString(end < 0 ? text : text.Slice(0, end));
        }
    }

    /// <summary>
    /// Pins arrays and strings until it is disposed, so that a struct for a native call can point to them.
    /// </summary>
    internal sealed unsafe class Pins : IDisposable
    {
        private readonly List<GCHandle> handles = new List<GCHandle>();

        /// <summary>Pins an array and returns its address, or null if the array is null or empty.</summary>
        public T* Pin<T>(T[] items) where T : unmanaged
        {
            if (items == null || items.Length == 0) return null;
            GCHandle handle = GCHandle.Alloc(items, GCHandleType.Pinned);
            handles.Add(handle);
            return (T*)handle.AddrOfPinnedObject();
        }

        public byte* Pin(string text) => Pin(Utf8.Encode(text));

        public byte** Pin(IReadOnlyList<string> texts)
        {
            var pointers = new IntPtr[texts.Count];
            for (int index = 0; index < pointers.Length; index++) pointers[index] = (IntPtr)Pin(texts[index]);
            return (byte**)Pin(pointers);
        }

        public void Dispose()
        {
            foreach (GCHandle handle in handles) handle.Free();
            handles.Clear();
        }
    }

    internal static unsafe class Interop
    {
        public delegate AetherStatus ByteGetter(byte* bytes, nuint capacity, nuint* size);

        /// <summary>Calls a native getter once for the size, and again for the bytes.</summary>
        public static byte[] ReadBytes(ByteGetter getter)
        {
            nuint size;
            AetherException.Check(getter(null, 0, &size));
            var bytes = new byte[checked((int)size)];
            fixed (byte* first = bytes) AetherException.Check(getter(first, size, &size));
            return bytes;
        }

        /// <summary>
        /// Returns the length that parallel spans share, and throws if they differ. <c>optional</c> is the length of a
        /// span that may also be empty.
        /// </summary>
        public static nuint CommonLength(int first, int second, int optional = 0)
        {
            if (first != second || (optional != 0 && optional != first))
                throw new ArgumentException("The spans must be as long as each other.");
            return (nuint)first;
        }

        /// <summary>
        /// Casts away read-only so that a span can be pinned or indexed. Never write through the result. Mono 6's
        /// <c>ReadOnlySpan</c> lacks those two members with the signatures that .NET Standard 2.1 declares.
        /// </summary>
        public static Span<T> Writable<T>(this ReadOnlySpan<T> items) =>
            MemoryMarshal.CreateSpan(ref MemoryMarshal.GetReference(items), items.Length);

        public static T NotNull<T>(T handle) where T : AetherHandle =>
            handle ?? throw new ArgumentNullException(typeof(T).Name);

        /// <summary>Converts a native index, so that <c>AETHER_NONE</c> becomes -1.</summary>
        public static int ToIndex(uint index) => unchecked((int)index);
    }

    /// <summary>Marks a method that native code calls. IL2CPP recognises the attribute by its name alone.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }
}
