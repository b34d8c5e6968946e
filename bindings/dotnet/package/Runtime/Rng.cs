using System;
using System.Runtime.InteropServices;

namespace Hitlock
{
    /// <summary>
    /// A random generator (PCG32), with the same draws on every machine. It is a struct, so that it rolls back with
    /// a copy of the game's state: keep it in a field that is not <c>readonly</c>, and pass it by <c>ref</c>.
    /// </summary>
    [Serializable, StructLayout(LayoutKind.Sequential)]
    public unsafe struct Rng
    {
#if UNITY_5_3_OR_NEWER
        [UnityEngine.SerializeField]
#endif
        private ulong _bits;

        /// <summary>The generator of a seed.</summary>
        public Rng(ulong seed) => this = Native.hl_rng(seed);

        /// <summary>Its whole state, to save or to put in a checksum.</summary>
        public ulong Bits { readonly get => _bits; set => _bits = value; }

        /// <summary>The next 32 bits.</summary>
        public uint NextUInt32()
        {
            fixed (Rng* self = &this)
                return Native.hl_rng_next_u32(self);
        }

        /// <summary>The next 64 bits.</summary>
        public ulong NextUInt64()
        {
            fixed (Rng* self = &this)
                return Native.hl_rng_next_u64(self);
        }

        /// <summary>A whole number from <paramref name="low"/> to <paramref name="high"/>, with both.</summary>
        public long Between(long low, long high)
        {
            fixed (Rng* self = &this)
                return Errors.Checked(Fx.FromBits(Native.hl_rng_int(self, low, high))).Bits;
        }

        /// <inheritdoc cref="Between(long, long)"/>
        public int Between(int low, int high) => (int)Between((long)low, high);

        /// <summary>A number from <paramref name="low"/> up to, but without, <paramref name="high"/>.</summary>
        public Fx NextFx(Fx low, Fx high)
        {
            fixed (Rng* self = &this)
                return Errors.Checked(Native.hl_rng_fx(self, low, high));
        }

        /// <summary>True with this probability: never at 0, always at 1.</summary>
        public bool Chance(Fx probability)
        {
            fixed (Rng* self = &this)
                return Native.hl_rng_chance(self, probability) != 0;
        }

        /// <summary>The place of one weight, as likely as its share of their sum. One must be above 0.</summary>
        public int Weighted(ReadOnlySpan<Fx> weights)
        {
            nuint index;
            fixed (Rng* self = &this)
            fixed (Fx* first = &Spans.Start(weights))
                Errors.Check(Native.hl_rng_weighted(self, first, (nuint)weights.Length, &index));
            return (int)index;
        }

        /// <summary>Puts items in a random order.</summary>
        public void Shuffle<T>(Span<T> items)
        {
            for (int last = items.Length - 1; last > 0; last--)
            {
                int other = Between(0, last);
                (items[last], items[other]) = (items[other], items[last]);
            }
        }

        /// <summary>A point inside a shape that stands at a position, evenly spread over its area.</summary>
        public Vec2 PointIn(in Shape shape, Vec2 position, Angle facing = default)
        {
            Vec2 point;
            fixed (Rng* self = &this)
            fixed (Shape* area = &shape)
                Errors.Check(Native.hl_rng_point_in(self, area, position, facing, &point));
            return point;
        }
    }
}
