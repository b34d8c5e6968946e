using System;
using System.Collections.Generic;
using System.IO;

namespace Hitlock
{
    /// <summary>The library's errors are .NET's usual exceptions. Each has the cause as its message, and a number.</summary>
    public static class Errors
    {
        private const string Key = "Hitlock.Status";

        internal static unsafe string Last => Utf8.Decode(Native.hl_last_error());

        /// <summary>The number of an error that the native library reported. Other exceptions have none.</summary>
        public static Status? GetStatus(this Exception exception) => NotNull(exception, nameof(exception)).Data[Key] as Status?;

        internal static void Check(Status status)
        {
            if (status != Status.Ok)
                throw Of(status, Last);
        }

        // Maths that fails gives zero, so other results need no second call.
        internal static T Checked<T>(T result) where T : struct, IEquatable<T>
        {
            if (result.Equals(default))
                Check(Native.hl_take_math_error());
            return result;
        }

        internal static T NotNull<T>(T? value, string name) where T : class => value ?? throw new ArgumentNullException(name);

        internal static Exception Of(Status status, string cause)
        {
            Exception exception = status switch
            {
                Status.OutOfRange or Status.Negative or Status.Above or Status.TooMany or Status.UnknownRules =>
                    new ArgumentOutOfRangeException(null, cause),
                Status.Invalid or Status.CrossedOutline or Status.DuplicateUnit or Status.DuplicateTask or Status.BadArgument or Status.ShortBuffer =>
                    new ArgumentException(cause),
                Status.UnknownUnit or Status.MissingCaster or Status.UnknownTask => new KeyNotFoundException(cause),
                Status.Io => new IOException(cause),
                (>= Status.WrongFile and <= Status.Content) or Status.OverBudget => new InvalidDataException(cause),
                Status.BadText => new FormatException(cause),
                Status.BadHandle => new ObjectDisposedException(null, cause),
                Status.Arithmetic => new ArithmeticException(cause),
                _ => new InvalidOperationException(cause),
            };
            exception.Data[Key] = status;
            return exception;
        }
    }
}
