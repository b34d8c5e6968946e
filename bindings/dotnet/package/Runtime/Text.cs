using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Hitlock
{
    /// <summary>Definitions from text, in the spelling of scene files.</summary>
    internal static unsafe class Text
    {
        internal delegate Status Parser<T>(byte* text, nuint size, byte** tags, nuint tagCount, T* result) where T : unmanaged;

        internal static T Parse<T>(string text, string[] tags, Parser<T> parser) where T : unmanaged
        {
            byte[] bytes = Encoding.UTF8.GetBytes(Errors.NotNull(text, nameof(text)));
            var names = new IntPtr[Errors.NotNull(tags, nameof(tags)).Length];
            try
            {
                for (int i = 0; i < tags.Length; i++)
                    names[i] = Marshal.StringToCoTaskMemUTF8(tags[i]);
                T result;
                fixed (byte* first = bytes)
                fixed (IntPtr* list = names)
                    Errors.Check(parser(first, (nuint)bytes.Length, (byte**)list, (nuint)names.Length, &result));
                return result;
            }
            finally
            {
                Array.ForEach(names, Marshal.FreeCoTaskMem);
            }
        }
    }
}
