using System;

namespace Hitlock
{
    /// <summary>
    /// A buffer for a call's results, which grows to fit them. Keep one and use it again: then nothing is allocated.
    /// Each call writes over the results of the last.
    /// </summary>
    public sealed class Results<T> where T : unmanaged
    {
        /// <summary>An empty buffer, with room for so many.</summary>
        public Results(int capacity = 16) =>
            Items = new T[capacity >= 0 ? capacity : throw new ArgumentOutOfRangeException(nameof(capacity))];

        /// <summary>How many results there are.</summary>
        public int Count { get; private set; }

        // No result is a ReadOnlySpan, which Mono 6.8 cannot index.

        /// <summary>The results.</summary>
        public Span<T> Span => Items.AsSpan(0, Count);

        internal T[] Items { get; private set; }

        internal nuint Capacity => (nuint)Items.Length;

        /// <summary>One result.</summary>
        public ref readonly T this[int index] => ref Span[index];

        /// <summary>For <c>foreach</c>.</summary>
        public Span<T>.Enumerator GetEnumerator() => Span.GetEnumerator();

        internal T[] ToArray() => Count == Items.Length ? Items : Span.ToArray();

        /// <summary>Takes a call's outcome. If the results did not fit, it grows, and the call must be made again.</summary>
        internal bool Grows(Status status, nuint count)
        {
            if (status == Status.ShortBuffer)
            {
                (Items, Count) = (new T[Math.Max(checked((int)count), 2 * Items.Length)], 0);
                return true;
            }
            Errors.Check(status);
            Count = (int)count;
            return false;
        }
    }

    /// <summary>For calls that are not made in every tick.</summary>
    internal static unsafe class Results
    {
        internal delegate Status Fill<T>(T* items, nuint capacity, nuint* count) where T : unmanaged;

        internal static T[] ToArray<T>(Fill<T> fill) where T : unmanaged
        {
            var results = new Results<T>(0);
            Status status;
            nuint count;
            do
            {
                fixed (T* items = results.Items)
                    status = fill(items, results.Capacity, &count);
            } while (results.Grows(status, count));
            return results.ToArray();
        }
    }
}
