using System;

namespace Hitlock
{
    /// <summary>
    /// Writes a replay. The recording stops, and the game can go on, if writing fails, if too many ticks wait to be confirmed,
    /// or if the simulation is stepped without it or put in a state that it has not seen.
    /// </summary>
    public sealed unsafe class Recorder : IDisposable
    {
        // Holding it keeps what is recorded from the finalizer.
        private readonly Handle _source;

        /// <summary>Begins to record a simulation: give the recorder to each of its steps.</summary>
        /// <param name="sim">What to record, from its present tick on.</param>
        /// <param name="path">The file to write. Without one, it writes to memory.</param>
        /// <param name="def">What to store.</param>
        /// <param name="header">Any bytes of the game's own.</param>
        public Recorder(Sim sim, string? path = null, RecorderDef def = default, ReadOnlySpan<byte> header = default)
        {
            _source = Errors.NotNull(sim, nameof(sim)).Handle;
            Handle = Create(Native.hl_recorder_create, path, def, header);
        }

        /// <summary>The same for a world that the game moves itself. Each end of a tick stores what has changed.</summary>
        public Recorder(World world, string? path = null, RecorderDef def = default, ReadOnlySpan<byte> header = default)
        {
            _source = Errors.NotNull(world, nameof(world)).Handle;
            Handle = Create(Native.hl_recorder_create_for_world, path, def, header);
        }

        private delegate Status Maker(Handle source, RecorderDef* def, byte* path, byte* header, nuint size, IntPtr* recorder);

        internal Handle Handle { get; }

        /// <summary>Runs a query on the recorder's world, and records it with its result and a name for tools to show.</summary>
        public Span<Hit> Query(in QueryDef query, Results<Hit> hits, string? name = null)
        {
            Status status;
            nuint count;
            do
            {
                fixed (byte* text = Utf8.BorrowOptional(name))
                fixed (QueryDef* def = &query)
                fixed (Hit* items = Errors.NotNull(hits, nameof(hits)).Items)
                    status = Native.hl_recorder_query(Handle.Live, text, def, items, hits.Capacity, &count);
            } while (hits.Grows(status, count));
            return hits.Span;
        }

        /// <summary>Stores a player's input for the next step, in bytes of the game's own. Several for one player keep their order.</summary>
        public void Input(uint player, ReadOnlySpan<byte> bytes)
        {
            fixed (byte* first = &Spans.Start(bytes))
                Errors.Check(Native.hl_recorder_input(Handle.Live, player, first, (nuint)bytes.Length));
        }

        /// <summary>Names a unit, for tools to show.</summary>
        public void NameUnit(ulong unit, string name)
        {
            fixed (byte* text = Utf8.Borrow(name, nameof(name)))
                Errors.Check(Native.hl_recorder_name_unit(Handle.Live, unit, text));
        }

        /// <summary>Names a task.</summary>
        public void NameTask(ulong task, string name)
        {
            fixed (byte* text = Utf8.Borrow(name, nameof(name)))
                Errors.Check(Native.hl_recorder_name_task(Handle.Live, task, text));
        }

        /// <summary>Names a tag, by the number of its bit.</summary>
        public void NameTag(uint bit, string name)
        {
            fixed (byte* text = Utf8.Borrow(name, nameof(name)))
                Errors.Check(Native.hl_recorder_name_tag(Handle.Live, bit, text));
        }

        /// <summary>Reports a field of the game as a whole, so that a desync can name it. Fields last until the tick ends.</summary>
        public void Report(string name, long value)
        {
            fixed (byte* text = Utf8.Borrow(name, nameof(name)))
                Errors.Check(Native.hl_recorder_report_ints(Handle.Live, text, null, &value, 1));
        }

        /// <inheritdoc cref="Report(string, long)"/>
        public void Report(string name, int value) => Report(name, (long)value);

        /// <inheritdoc cref="Report(string, long)"/>
        public void Report(string name, Fx value)
        {
            fixed (byte* text = Utf8.Borrow(name, nameof(name)))
                Errors.Check(Native.hl_recorder_report_fxs(Handle.Live, text, null, &value, 1));
        }

        /// <summary>Reports a field of the game's own for each of these units.</summary>
        public void Report(string name, ReadOnlySpan<ulong> ids, ReadOnlySpan<long> values)
        {
            nuint count = Spans.SameLength(ids.Length, values.Length, nameof(values));
            fixed (byte* text = Utf8.Borrow(name, nameof(name)))
            fixed (ulong* units = &Spans.Start(ids))
            fixed (long* numbers = &Spans.Start(values))
                Errors.Check(Native.hl_recorder_report_ints(Handle.Live, text, units, numbers, count));
        }

        /// <inheritdoc cref="Report(string, ReadOnlySpan{ulong}, ReadOnlySpan{long})"/>
        public void Report(string name, ReadOnlySpan<ulong> ids, ReadOnlySpan<Fx> values)
        {
            nuint count = Spans.SameLength(ids.Length, values.Length, nameof(values));
            fixed (byte* text = Utf8.Borrow(name, nameof(name)))
            fixed (ulong* units = &Spans.Start(ids))
            fixed (Fx* numbers = &Spans.Start(values))
                Errors.Check(Native.hl_recorder_report_fxs(Handle.Live, text, units, numbers, count));
        }

        /// <summary>
        /// Ends the tick, with the fields that were reported and a checksum of the game's own state. A step ends the tick
        /// before it too, but a game with rollback or fields must call this.
        /// </summary>
        public void EndTick(ulong? gameChecksum = null)
        {
            ulong checksum = gameChecksum.GetValueOrDefault();
            Errors.Check(Native.hl_recorder_end_tick(Handle.Live, gameChecksum.HasValue ? &checksum : null));
        }

        /// <summary>With rollback: writes the ticks that have ended, up to and including this one.</summary>
        public void Confirm(ulong tick) => Errors.Check(Native.hl_recorder_confirm(Handle.Live, tick));

        /// <summary>With rollback, for a world: forgets the ticks after this one. A simulation is just restored.</summary>
        public void Rewind(ulong tick) => Errors.Check(Native.hl_recorder_rewind(Handle.Live, tick));

        /// <summary>Ends the replay, and gives a file its name. Ticks that are not confirmed are left out.</summary>
        /// <returns>How many ticks it left out.</returns>
        /// <exception cref="InvalidOperationException">That is all of them.</exception>
        public ulong Finish()
        {
            ulong leftOut;
            Errors.Check(Native.hl_recorder_finish_counted(Handle.Live, &leftOut));
            return leftOut;
        }

        /// <summary>The bytes of a finished replay that was written to memory.</summary>
        public byte[] ToBytes() =>
            Results.ToArray<byte>((bytes, capacity, count) => Native.hl_recorder_bytes(Handle.Live, bytes, capacity, count));

        /// <summary>Frees its native memory. A file that is not finished stays, truncated, with <c>.partial</c> in its name.</summary>
        public void Dispose() => Handle.Dispose();

        private Handle Create(Maker make, string? path, RecorderDef def, ReadOnlySpan<byte> header)
        {
            IntPtr recorder;
            fixed (byte* text = Utf8.BorrowOptional(path), first = &Spans.Start(header))
                Errors.Check(make(_source.Live, &def, text, first, (nuint)header.Length, &recorder));
            return new Handle(recorder, nameof(Recorder), Native.hl_recorder_destroy);
        }
    }
}
