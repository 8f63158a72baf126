using System.Collections.Generic;

namespace Aether
{
    /// <summary>A first-fit allocator of ranges in a buffer. Adjacent free ranges are merged.</summary>
    internal sealed class RangePool
    {
        // Sorted by start. No two are adjacent.
        private readonly List<(int Start, int Count)> freeRanges = new List<(int, int)>();

        public int Capacity { get; }
        public bool IsUnused => freeRanges.Count == 1 && freeRanges[0].Count == Capacity;

        public RangePool(int capacity)
        {
            Capacity = capacity;
            freeRanges.Add((0, capacity));
        }

        public bool HasRoom(int count) => freeRanges.Exists(range => range.Count >= count);

        /// <summary>
        /// Returns the start of a new range. <see cref="HasRoom"/> must be true, and the count must be above 0.
        /// </summary>
        public int Allocate(int count)
        {
            int index = freeRanges.FindIndex(range => range.Count >= count);
            (int start, int size) = freeRanges[index];
            if (size == count) freeRanges.RemoveAt(index);
            else freeRanges[index] = (start + count, size - count);
            return start;
        }

        public void Free(int start, int count)
        {
            int index = freeRanges.FindLastIndex(range => range.Start < start) + 1;
            freeRanges.Insert(index, (start, count));
            MergeWithNext(index);
            if (index > 0) MergeWithNext(index - 1);
        }

        private void MergeWithNext(int index)
        {
            if (index + 1 == freeRanges.Count ||
                freeRanges[index].Start + freeRanges[index].Count != freeRanges[index + 1].Start) return;
            freeRanges[index] = (freeRanges[index].Start, freeRanges[index].Count + freeRanges[index + 1].Count);
            freeRanges.RemoveAt(index + 1);
        }
    }
}
