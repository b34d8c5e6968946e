using System;

namespace Hitlock
{
    public unsafe partial struct Fx
    {
        /// <summary>Reads a decimal number, rounded to the nearest with no float in between. It has no culture.</summary>
        /// <exception cref="FormatException">It is no number, or is out of range.</exception>
        public static Fx Parse(string text)
        {
            Errors.Check(Read(Errors.NotNull(text, nameof(text)), out Fx value));
            return value;
        }

        /// <summary>The same as <see cref="Parse"/>, with false in place of an exception.</summary>
        public static bool TryParse(ReadOnlySpan<char> text, out Fx value)
        {
            value = default;
            return text.IndexOf('\0') < 0 && Read(text, out value) == Status.Ok;
        }

        /// <summary>The lesser.</summary>
        public static Fx Min(Fx a, Fx b) => a < b ? a : b;

        /// <summary>The greater.</summary>
        public static Fx Max(Fx a, Fx b) => a < b ? b : a;

        /// <summary>The nearest number from <paramref name="min"/> to <paramref name="max"/>.</summary>
        public static Fx Clamp(Fx value, Fx min, Fx max) => new Fx(Math.Clamp(value.Bits, min.Bits, max.Bits));

        /// <summary>The size.</summary>
        public static Fx Abs(Fx value) => value < Zero ? -value : value;

        /// <summary>The whole number at or below.</summary>
        public static Fx Floor(Fx value) => new Fx(value.Bits >> 32 << 32);

        /// <summary>The shortest text that reads back to the same bits.</summary>
        public override readonly string ToString()
        {
            byte* text = stackalloc byte[32];
            nuint count;
            Errors.Check(Native.hl_fx_format(this, text, 32, &count));
            return Utf8.Decode(text);
        }

        private static Status Read(ReadOnlySpan<char> text, out Fx value)
        {
            value = default;
            fixed (byte* bytes = Utf8.Borrow(text))
            fixed (Fx* result = &value)
                return Native.hl_fx_parse(bytes, result);
        }
    }
}
