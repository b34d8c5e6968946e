using System;
using System.Globalization;
using System.Runtime.InteropServices;
using System.Runtime.Serialization;

#pragma warning disable CS1591 // the usual operators need no description

namespace Hitlock
{
    /// <summary>
    /// A number with 32 bits on each side of the point, which gives the same results on every machine.
    /// Products and quotients go to the nearest, with ties away from zero. Overflow always throws.
    /// </summary>
    [Serializable, DataContract, StructLayout(LayoutKind.Sequential)]
    public partial struct Fx : IEquatable<Fx>, IComparable<Fx>
    {
        private const double Scale = 4294967296.0;
        private const ulong Low = uint.MaxValue;

        // Unity stores no field that is read-only.
#if UNITY_5_3_OR_NEWER
        [UnityEngine.SerializeField]
#endif
        private long _bits;

        private Fx(long bits) => _bits = bits;

        /// <summary>The number times 2^32.</summary>
        [DataMember]
        public long Bits { readonly get => _bits; init => _bits = value; }

        /// <summary>0.</summary>
        public static Fx Zero => default;

        /// <summary>1.</summary>
        public static Fx One => 1;

        /// <summary>The smallest step, 2^-32.</summary>
        public static Fx Epsilon => new Fx(1);

        /// <summary>-2^31.</summary>
        public static Fx MinValue => new Fx(long.MinValue);

        /// <summary>One step below 2^31.</summary>
        public static Fx MaxValue => new Fx(long.MaxValue);

        private readonly ulong Size => unchecked((ulong)(Bits < 0 ? -Bits : Bits));

        /// <summary>The number that has these bits.</summary>
        public static Fx FromBits(long bits) => new Fx(bits);

        /// <summary>The nearest number to a fraction.</summary>
        public static Fx Ratio(int numerator, int denominator) => (Fx)numerator / denominator;

        /// <summary>A whole number.</summary>
        public static implicit operator Fx(int whole) => new Fx((long)whole << 32);

        /// <summary>A whole number, if it fits.</summary>
        public static explicit operator Fx(long whole) => checked((int)whole);

        /// <summary>The nearest number, as a scene file would read it: <c>(Fx)0.1m</c>.</summary>
        public static explicit operator Fx(decimal value)
        {
            Span<char> text = stackalloc char[32];
            _ = value.TryFormat(text, out int length, provider: CultureInfo.InvariantCulture);
            return Read(text.Slice(0, length), out Fx result) == Status.Ok ? result : throw Overflow();
        }

        /// <summary>
        /// The nearest number. A float that was computed may differ between machines: use this on stored
        /// data, or on input before that is sent.
        /// </summary>
        /// <exception cref="ArgumentException">It is NaN, or out of range.</exception>
        public static explicit operator Fx(double value) => Errors.Checked(Native.hl_fx_from_double(value));

        /// <summary>The whole part, towards zero.</summary>
        public static explicit operator int(Fx value) => (int)(value.Bits / (1L << 32));

        /// <summary>For drawing. Never let a float back into the game.</summary>
        public static explicit operator double(Fx value) => value.Bits / Scale;

        /// <summary>For drawing. Never let a float back into the game.</summary>
        public static explicit operator float(Fx value) => (float)(double)value;
        public static Fx operator +(Fx a, Fx b) => new Fx(checked(a.Bits + b.Bits));
        public static Fx operator -(Fx a, Fx b) => new Fx(checked(a.Bits - b.Bits));
        public static Fx operator -(Fx a) => Zero - a;

        public static Fx operator *(Fx a, Fx b)
        {
            ulong aHigh = a.Size >> 32, aLow = a.Size & Low, bHigh = b.Size >> 32, bLow = b.Size & Low;
            // High halves are at most 2^31, so the two middle terms leave 2^32 for the lowest.
            ulong rest = (aHigh * bLow) + (aLow * bHigh) + (((aLow * bLow) + (1UL << 31)) >> 32);
            return Signed(aHigh * bHigh, rest, (a.Bits ^ b.Bits) < 0);
        }

        public static Fx operator /(Fx a, Fx b) =>
            Signed(a.Size / b.Size, Fraction(a.Size % b.Size, b.Size), (a.Bits ^ b.Bits) < 0);

        /// <summary>The remainder, with the sign of <paramref name="a"/>.</summary>
        public static Fx operator %(Fx a, Fx b) => b.Bits == -1 ? Zero : new Fx(a.Bits % b.Bits);
        public static bool operator ==(Fx a, Fx b) => a.Bits == b.Bits;
        public static bool operator !=(Fx a, Fx b) => a.Bits != b.Bits;
        public static bool operator <(Fx a, Fx b) => a.Bits < b.Bits;
        public static bool operator <=(Fx a, Fx b) => a.Bits <= b.Bits;
        public static bool operator >(Fx a, Fx b) => a.Bits > b.Bits;
        public static bool operator >=(Fx a, Fx b) => a.Bits >= b.Bits;
        public readonly bool Equals(Fx other) => this == other;
        public override readonly bool Equals(object? obj) => obj is Fx other && this == other;
        public override readonly int GetHashCode() => Bits.GetHashCode();
        public readonly int CompareTo(Fx other) => Bits.CompareTo(other.Bits);

        private static OverflowException Overflow() => new OverflowException("Fx overflow");

        /// <summary>The number whose size, in bits, is <c>whole * 2^32 + rest</c>.</summary>
        private static Fx Signed(ulong whole, ulong rest, bool isNegative)
        {
            ulong most = isNegative ? 1UL << 63 : long.MaxValue;
            if (whole > most >> 32 || rest > most - (whole << 32))
                throw Overflow();
            long size = unchecked((long)((whole << 32) + rest));
            return new Fx(isNegative ? unchecked(-size) : size);
        }

        /// <summary>
        /// The nearest whole number to <c>rest * 2^32 / divisor</c>, for a rest below the divisor: one digit
        /// of long division in base 2^32.
        /// </summary>
        private static ulong Fraction(ulong rest, ulong divisor)
        {
            for (int shift = 32; shift > 0; shift /= 2)
            {
                if (divisor >> (64 - shift) == 0)
                    (rest, divisor) = (rest << shift, divisor << shift);
            }
            // With the divisor's top bit set, the guess is at most 2 too high.
            ulong high = divisor >> 32, digit = rest / high, left = rest % high;
            while (left <= Low && (digit > Low || digit * (divisor & Low) > left << 32))
                (digit, left) = (digit - 1, left + high);
            ulong remainder = unchecked((rest << 32) - (digit * divisor));
            return remainder >= divisor - remainder ? digit + 1 : digit;
        }
    }
}
