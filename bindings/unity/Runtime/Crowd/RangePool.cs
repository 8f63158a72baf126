using System.Collections.Generic;

namespace Aether
{
    /// <summary>Hands out ranges of a buffer, first fit, and joins those that come back.</summary>
    internal sealed class RangePool
    {
        // In order, and never touching.
        private readonly List<(int Start, int Count)> free = new List<(int, int)>();

        public int Capacity { get; }
        public bool IsUnused => free.Count == 1 && free[0].Count == Capacity;

        public RangePool(int capacity)
        {
            Capacity = capacity;
            free.Add((0, capacity));
        }

        public bool HasRoom(int count) => free.Exists(range => range.Count >= count);

        /// <summary>Gives the start. There must be room, and the count must be above 0.</summary>
        public int Take(int count)
        {
            int index = free.FindIndex(range => range.Count >= count);
            (int start, int size) = free[index];
            if (size == count) free.RemoveAt(index);
            else free[index] = (start + count, size - count);
            return start;
        }

        public void Return(int start, int count)
        {
            int index = free.FindLastIndex(range => range.Start < start) + 1;
            free.Insert(index, (start, count));
            JoinWithNext(index);
            if (index > 0) JoinWithNext(index - 1);
        }

        private void JoinWithNext(int index)
        {
            if (index + 1 == free.Count || free[index].Start + free[index].Count != free[index + 1].Start) return;
            free[index] = (free[index].Start, free[index].Count + free[index + 1].Count);
            free.RemoveAt(index + 1);
        }
    }
}
