using System;
using System.Runtime.InteropServices;

namespace Hitlock
{
    internal static class Spans
    {
        /// <summary>What to pin. Mono 6.8 cannot find the method that <c>fixed</c> would call on a read-only span.</summary>
        internal static ref T Start<T>(ReadOnlySpan<T> span) => ref MemoryMarshal.GetReference(span);

        /// <summary>The length of a span that needs a place for each of so many others.</summary>
        internal static nuint SameLength(int count, int length, string name) =>
            count == length ? (nuint)count : throw new ArgumentException($"It holds {length}, and {count} are needed.", name);
    }
}
