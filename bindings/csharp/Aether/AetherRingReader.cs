namespace Aether
{
    /// <summary>
    /// A read cursor that takes chunks of one size from a ring buffer, such as a microphone's recording.
    /// </summary>
    public struct AetherRingReader
    {
        private readonly int length, chunk;
        private int readPosition;

        /// <summary>Takes the sizes of the ring buffer and of a chunk, both in audio frames.</summary>
        public AetherRingReader(int length, int chunk)
        {
            this.length = length;
            this.chunk = chunk;
            readPosition = 0;
        }

        /// <summary>
        /// Takes the next chunk if all of it lies before the write position <c>written</c>. The chunk begins at the
        /// frame <c>start</c>, and may wrap around the buffer's end.
        /// </summary>
        public bool TryTake(int written, out int start)
        {
            start = readPosition;
            int unreadFrames = (written - readPosition + length) % length;
            if (unreadFrames < chunk) return false;
            readPosition = (readPosition + chunk) % length;
            return true;
        }
    }
}
