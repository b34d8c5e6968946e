using System;

namespace Hitlock
{
    /// <summary>What came of playing a replay again. A bad replay is an answer, and throws nothing.</summary>
    public sealed unsafe class Verification
    {
        private Verification(Status status, VerifiedTicks ticks)
        {
            (Status, Ticks) = (status, ticks);
            Message = status == Status.Ok ? null : Errors.Last;
        }

        /// <summary>Whether the replay is whole, and this machine computes all that it recorded.</summary>
        public bool IsOk => Status == Status.Ok;

        /// <summary>What is wrong. A desync is <see cref="Status.InvalidFile"/>, with a <see cref="VerifiedTicks.MismatchTick"/>.</summary>
        public Status Status { get; }

        /// <summary>The first desync, or else what is wrong with the file.</summary>
        public string? Message { get; }

        /// <summary>How far all agreed.</summary>
        public VerifiedTicks Ticks { get; }

        /// <summary>Verifies the replay that has these bytes.</summary>
        public static Verification Of(ReadOnlySpan<byte> replay)
        {
            VerifiedTicks ticks = default;
            fixed (byte* first = &Spans.Start(replay))
            {
                Status status = Native.hl_replay_verify(first, (nuint)replay.Length, &ticks);
                return new Verification(status, ticks);
            }
        }

        /// <summary>Verifies a file, which is read as a stream.</summary>
        public static Verification OfFile(string path)
        {
            VerifiedTicks ticks = default;
            fixed (byte* text = Utf8.Borrow(Errors.NotNull(path, nameof(path))))
            {
                Status status = Native.hl_replay_verify_file(text, &ticks);
                return new Verification(status, ticks);
            }
        }
    }
}
