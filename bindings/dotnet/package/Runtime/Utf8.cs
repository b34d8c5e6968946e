using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Hitlock
{
    /// <summary>Text as the native library has it.</summary>
    internal static unsafe class Utf8
    {
        [ThreadStatic]
        private static byte[]? t_bytes;

        internal static string Decode(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text)!;

        internal static string Decode(byte[] text) => Encoding.UTF8.GetString(text, 0, Array.IndexOf(text, (byte)0));

        /// <summary>The text and a zero, in a buffer that this thread's next call writes over.</summary>
        internal static byte[] Borrow(ReadOnlySpan<char> text)
        {
            if (text.IndexOf('\0') >= 0)
                throw new ArgumentException("A name, path or number cannot have a zero character.");
            int most = Encoding.UTF8.GetMaxByteCount(text.Length) + 1;
            if (t_bytes == null || t_bytes.Length < most)
                t_bytes = new byte[Math.Max(most, 256)];
            t_bytes[text.IsEmpty ? 0 : Encoding.UTF8.GetBytes(text, t_bytes)] = 0;
            return t_bytes;
        }

        internal static byte[]? BorrowOptional(string? text) => text == null ? null : Borrow(text);
    }
}
