using System;
using System.Runtime.InteropServices;

namespace Hitlock
{
    internal static class Spans
    {
        /// <summary>What to pin. Mono 6.8 cannot find the method that <c>fixed</c> would call on a read-only span.</summary>
        internal static ref T Start<T>(ReadOnlySpan<T> span) => ref MemoryMarshal.GetReference(span);

        /// <summary>For a span that needs a place for each of so many others.</summary>
        internal static void SameLength(int count, int length, string name)
        {
            if (count != length)
                throw new ArgumentException($"It holds {length}, and {count} are needed.", name);
        }
    }
}
