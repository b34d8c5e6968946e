using System;
using System.Runtime.InteropServices;

namespace Hitlock
{
    /// <summary>
    /// A random generator (PCG32), with the same draws on every machine. It is a struct, so that it rolls back with
    /// a copy of the game's state: keep it in a field that is not <c>readonly</c>, and pass it by <c>ref</c>.
    /// </summary>
    [Serializable, StructLayout(LayoutKind.Sequential)]
    public partial struct Rng
    {
#if UNITY_5_3_OR_NEWER
        [UnityEngine.SerializeField]
#endif
        private ulong _bits;

        /// <summary>The generator of a seed.</summary>
        public Rng(ulong seed) => this = Native.hl_rng(seed);

        /// <summary>Its whole state, to save or to put in a checksum.</summary>
        public ulong Bits { readonly get => _bits; set => _bits = value; }

        /// <inheritdoc cref="Between(long, long)"/>
        public int Between(int low, int high) => (int)Between((long)low, high);

        /// <summary>Puts items in a random order.</summary>
        public void Shuffle<T>(Span<T> items)
        {
            for (int last = items.Length - 1; last > 0; last--)
            {
                int other = Between(0, last);
                (items[last], items[other]) = (items[other], items[last]);
            }
        }
    }
}
