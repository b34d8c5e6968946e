using System;

namespace Hitlock
{
    /// <summary>All of a simulation at one tick. For rollback, keep a ring of them and <see cref="Sim.Save"/> into those.</summary>
    public sealed unsafe class Snapshot : IDisposable
    {
        /// <summary>A snapshot of a simulation.</summary>
        public Snapshot(Sim sim)
        {
            IntPtr snapshot;
            Errors.Check(Native.hl_snapshot_create(Errors.NotNull(sim, nameof(sim)).Handle.Live, &snapshot));
            Handle = Own(snapshot);
        }

        private Snapshot(Handle handle) => Handle = handle;

        /// <summary>The tick that it was taken at.</summary>
        public ulong Tick
        {
            get
            {
                ulong tick;
                Errors.Check(Native.hl_snapshot_tick(Handle.Live, &tick));
                return tick;
            }
        }

        internal Handle Handle { get; }

        /// <summary>The snapshot that has these bytes, if they were saved under this content version.</summary>
        /// <exception cref="System.IO.InvalidDataException">They are damaged, newer, or of another content version.</exception>
        public static Snapshot FromBytes(ReadOnlySpan<byte> bytes, ulong content)
        {
            IntPtr snapshot;
            fixed (byte* first = &Spans.Start(bytes))
                Errors.Check(Native.hl_snapshot_from_bytes(first, (nuint)bytes.Length, content, &snapshot));
            return new Snapshot(Own(snapshot));
        }

        /// <summary>Its bytes, under the game's own content version. They are the same on every machine.</summary>
        public byte[] ToBytes(ulong content) =>
            Results.ToArray<byte>((bytes, capacity, count) => Native.hl_snapshot_to_bytes(Handle.Live, content, bytes, capacity, count));

        /// <summary>The checksum that its simulation had.</summary>
        public ulong Checksum()
        {
            ulong checksum;
            Errors.Check(Native.hl_snapshot_checksum(Handle.Live, &checksum));
            return checksum;
        }

        /// <summary>Frees its native memory.</summary>
        public void Dispose() => Handle.Dispose();

        private static Handle Own(IntPtr snapshot) => new Handle(snapshot, nameof(Snapshot), Native.hl_snapshot_destroy);
    }
}
