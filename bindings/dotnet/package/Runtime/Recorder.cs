using System;

namespace Hitlock
{
    public sealed unsafe partial class Recorder
    {
        // Holding it keeps what is recorded from the finalizer.
        private readonly Handle? _source;

        /// <summary>Begins to record every step of a simulation, until it is finished or disposed.</summary>
        /// <param name="sim">What to record, from its present tick on.</param>
        /// <param name="path">The file to write. Without one, it writes to memory.</param>
        /// <param name="def">What to store.</param>
        /// <param name="header">Any bytes of the game's own.</param>
        public Recorder(Sim sim, string? path = null, RecorderDef def = default, ReadOnlySpan<byte> header = default)
        {
            _source = Errors.NotNull(sim, nameof(sim)).Handle;
            Handle = Create(Native.hl_recorder_create, path, def, header);
            sim.Recorder = this;
        }

        /// <summary>The same for a world that the game moves itself. Each end of a tick stores what has changed.</summary>
        public Recorder(World world, string? path = null, RecorderDef def = default, ReadOnlySpan<byte> header = default)
        {
            _source = Errors.NotNull(world, nameof(world)).Handle;
            Handle = Create(Native.hl_recorder_create_for_world, path, def, header);
        }

        private delegate Status Maker(Handle source, RecorderDef* def, byte* path, byte* header, nuint size, IntPtr* recorder);

        /// <summary>Reports a field of the game as a whole, so that a desync can name it. Fields last until the tick ends.</summary>
        public void Report(string name, long value)
        {
            fixed (byte* text = Utf8.Borrow(Errors.NotNull(name, nameof(name))))
                Errors.Check(Native.hl_recorder_report_ints(Handle.Live, text, null, &value, 1));
        }

        /// <inheritdoc cref="Report(string, long)"/>
        public void Report(string name, int value) => Report(name, (long)value);

        /// <inheritdoc cref="Report(string, long)"/>
        public void Report(string name, Fx value)
        {
            fixed (byte* text = Utf8.Borrow(Errors.NotNull(name, nameof(name))))
                Errors.Check(Native.hl_recorder_report_fxs(Handle.Live, text, null, &value, 1));
        }

        private Handle Create(Maker make, string? path, RecorderDef def, ReadOnlySpan<byte> header)
        {
            IntPtr recorder;
            fixed (byte* text = Utf8.BorrowOptional(path), first = &Spans.Start(header))
                Errors.Check(make(_source!.Live, &def, text, first, (nuint)header.Length, &recorder));
            return Own(recorder);
        }
    }
}
