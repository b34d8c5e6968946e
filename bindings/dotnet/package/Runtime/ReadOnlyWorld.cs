using System;

namespace Hitlock
{
    /// <summary>Units, which answer queries. Any number of threads may read one world at once.</summary>
    public unsafe partial class ReadOnlyWorld
    {
        internal ReadOnlyWorld(Handle handle) => Handle = handle;

        internal Handle Handle { get; }

        /// <summary>One unit.</summary>
        /// <exception cref="System.Collections.Generic.KeyNotFoundException">No unit has the id.</exception>
        public UnitDef this[ulong id] => Unit(id);

        /// <summary>Runs a query into memory of the game's own. It returns the number of hits.</summary>
        /// <exception cref="ArgumentException">They do not fit. None is written.</exception>
        public int Query(in QueryDef query, Span<Hit> hits)
        {
            nuint count;
            fixed (QueryDef* def = &query)
            fixed (Hit* items = hits)
                Errors.Check(Native.hl_world_query(Handle.Live, def, items, (nuint)hits.Length, &count));
            return (int)count;
        }

        /// <summary>Runs several queries in one call.</summary>
        public void QueryBatch(ReadOnlySpan<QueryDef> queries, BatchHits batch)
        {
            Results<Hit> hits = Errors.NotNull(batch, nameof(batch)).Hits;
            Status status;
            nuint count;
            do
            {
                fixed (QueryDef* defs = &Spans.Start(queries))
                fixed (nuint* ends = batch.Begin(queries.Length))
                fixed (Hit* items = hits.Items)
                    status = Native.hl_world_query_batch(Handle.Live, defs, ends, (nuint)queries.Length, items, hits.Capacity, &count);
            } while (hits.Grows(status, count));
            batch.Count = queries.Length;
        }

        /// <summary>Runs one query for each of some casters, of whom those that stand together share the work.</summary>
        /// <remarks>Unless <paramref name="blockers"/> is empty, it gets the wall that ended each caster's sweep.</remarks>
        public void QueryEach(in QueryDef query, ReadOnlySpan<ulong> casters, BatchHits batch, Span<Hit?> blockers = default)
        {
            if (!blockers.IsEmpty && blockers.Length != casters.Length)
                throw new ArgumentException("it needs a place for each caster", nameof(blockers));
            Results<Hit> hits = Errors.NotNull(batch, nameof(batch)).Hits;
            Span<OptHit> found = batch.Blockers(blockers.Length);
            Status status;
            nuint count;
            do
            {
                fixed (QueryDef* def = &query)
                fixed (ulong* ids = &Spans.Start(casters))
                fixed (nuint* ends = batch.Begin(casters.Length))
                fixed (OptHit* walls = found)
                fixed (Hit* items = hits.Items)
                    status = Native.hl_world_query_each(Handle.Live, def, ends, walls, ids, (nuint)casters.Length, items, hits.Capacity, &count);
            } while (hits.Grows(status, count));
            batch.Count = casters.Length;
            for (int index = 0; index < found.Length; index++)
                blockers[index] = found[index].Value;
        }

        /// <summary>Where a body ends if it slides along what blocks it, and what it meets on the way.</summary>
        public Vec2 Slide(in WalkerDef walker, Vec2 motion, Results<Meeting>? meetings = null) => Walk(walker, motion, 0, meetings);

        /// <summary>Where a body ends if it stops at its first contact.</summary>
        public Vec2 KnockBack(in WalkerDef walker, Vec2 motion, Results<Meeting>? meetings = null) => Walk(walker, motion, 1, meetings);

        /// <summary>The nearest spot, within a range of the walker's position, where nothing blocks it.</summary>
        public Vec2? FindRoom(in WalkerDef walker, Fx range)
        {
            Vec2 spot;
            byte found;
            fixed (WalkerDef* def = &walker)
                Errors.Check(Native.hl_world_find_room(Handle.Live, def, range, &spot, &found));
            return found != 0 ? spot : default(Vec2?);
        }

        private Vec2 Walk(in WalkerDef walker, Vec2 motion, byte stops, Results<Meeting>? meetings)
        {
            Status status;
            Vec2 end;
            nuint count = 0;
            nuint* wanted = meetings == null ? null : &count;
            do
            {
                fixed (WalkerDef* def = &walker)
                fixed (Meeting* items = meetings?.Items)
                    status = Native.hl_world_slide(Handle.Live, def, motion, stops, &end, items, meetings?.Capacity ?? 0, wanted);
            } while (meetings != null && meetings.Grows(status, count));
            Errors.Check(status);
            return end;
        }
    }
}
