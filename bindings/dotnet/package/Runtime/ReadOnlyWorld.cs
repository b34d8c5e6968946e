using System;

namespace Hitlock
{
    /// <summary>Units, which answer queries. Any number of threads may read one world at once.</summary>
    public unsafe class ReadOnlyWorld
    {
        internal ReadOnlyWorld(Handle handle) => Handle = handle;

        /// <summary>The number of units.</summary>
        public int Count
        {
            get
            {
                nuint count;
                Errors.Check(Native.hl_world_count(Handle.Live, &count));
                return (int)count;
            }
        }

        internal Handle Handle { get; }

        /// <summary>One unit.</summary>
        /// <exception cref="System.Collections.Generic.KeyNotFoundException">No unit has the id.</exception>
        public UnitDef this[ulong id]
        {
            get
            {
                UnitDef unit;
                Errors.Check(Native.hl_world_unit(Handle.Live, id, &unit));
                return unit;
            }
        }

        /// <summary>A checksum of the units, alliances and settings.</summary>
        public ulong Checksum()
        {
            ulong checksum;
            Errors.Check(Native.hl_world_checksum(Handle.Live, &checksum));
            return checksum;
        }

        /// <summary>Whether a unit has this id.</summary>
        public bool Contains(ulong id)
        {
            byte contains;
            Errors.Check(Native.hl_world_contains(Handle.Live, id, &contains));
            return contains != 0;
        }

        /// <summary>Whether two factions are allies.</summary>
        public bool AreAllied(uint a, uint b)
        {
            byte allied;
            Errors.Check(Native.hl_world_are_allied(Handle.Live, a, b, &allied));
            return allied != 0;
        }

        /// <summary>All units, by id.</summary>
        public Span<UnitDef> GetUnits(Results<UnitDef> units)
        {
            Status status;
            nuint count;
            do
            {
                fixed (UnitDef* items = Errors.NotNull(units, nameof(units)).Items)
                    status = Native.hl_world_units(Handle.Live, items, units.Capacity, &count);
            } while (units.Grows(status, count));
            return units.Span;
        }

        /// <summary>Gives the position of each of these units.</summary>
        public void ReadPositions(ReadOnlySpan<ulong> ids, Span<Vec2> positions)
        {
            nuint count = Spans.SameLength(ids.Length, positions.Length, nameof(positions));
            fixed (ulong* units = &Spans.Start(ids))
            fixed (Vec2* points = positions)
                Errors.Check(Native.hl_world_read_positions(Handle.Live, units, points, count));
        }

        /// <summary>The units that a query hits, in its order.</summary>
        public Span<Hit> Query(in QueryDef query, Results<Hit> hits)
        {
            Status status;
            nuint count;
            do
            {
                fixed (QueryDef* def = &query)
                fixed (Hit* items = Errors.NotNull(hits, nameof(hits)).Items)
                    status = Native.hl_world_query(Handle.Live, def, items, hits.Capacity, &count);
            } while (hits.Grows(status, count));
            return hits.Span;
        }

        /// <summary>The same into memory of the game's own. It returns the number of hits.</summary>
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

        /// <summary>Whether a segment touches no living body with one of these tags.</summary>
        public bool IsClear(Vec2 from, Vec2 to, ulong tags, Height height = default)
        {
            byte isClear;
            Errors.Check(Native.hl_world_is_clear(Handle.Live, from, to, tags, &height, &isClear));
            return isClear != 0;
        }

        /// <summary>Why a query hits or misses one unit.</summary>
        public Verdict Explain(in QueryDef query, ulong unit)
        {
            Verdict verdict;
            fixed (QueryDef* def = &query)
                Errors.Check(Native.hl_world_explain(Handle.Live, def, unit, &verdict));
            return verdict;
        }

        /// <summary>A query's verdict on every unit, in a new array.</summary>
        public Verdict[] ExplainAll(QueryDef query) => Results.ToArray<Verdict>((items, capacity, count) =>
        {
            QueryDef def = query;
            return Native.hl_world_explain_all(Handle.Live, &def, items, capacity, count);
        });

        /// <summary>Where a body ends if it slides along what blocks it, and what it meets on the way.</summary>
        public Vec2 Slide(in WalkerDef walker, Vec2 motion, Results<Meeting>? meetings = null) => Walk(walker, motion, 0, meetings);

        /// <summary>Where a body ends if it stops at its first contact.</summary>
        public Vec2 KnockBack(in WalkerDef walker, Vec2 motion, Results<Meeting>? meetings = null) => Walk(walker, motion, 1, meetings);

        /// <summary>Gives where each of these units would end if it slid by its motion. It moves none of them.</summary>
        public void SlideUnits(ReadOnlySpan<ulong> ids, ReadOnlySpan<Vec2> motions, Span<Vec2> ends)
        {
            _ = Spans.SameLength(ids.Length, motions.Length, nameof(motions));
            nuint count = Spans.SameLength(ids.Length, ends.Length, nameof(ends));
            fixed (ulong* units = &Spans.Start(ids))
            fixed (Vec2* moves = &Spans.Start(motions), points = ends)
                Errors.Check(Native.hl_world_slide_units(Handle.Live, units, moves, points, count));
        }

        /// <summary>The nearest spot, within a range of the walker's position, where nothing blocks it.</summary>
        public Vec2? FindRoom(in WalkerDef walker, Fx range)
        {
            Vec2 spot;
            byte found;
            fixed (WalkerDef* def = &walker)
                Errors.Check(Native.hl_world_find_room(Handle.Live, def, range, &spot, &found));
            return found != 0 ? spot : default(Vec2?);
        }

        /// <summary>
        /// The pairs of living units that overlap, by their ids. The first of a pair has one of the tags
        /// <paramref name="first"/>, and the second one of <paramref name="second"/>; 0 asks for none.
        /// </summary>
        public Span<Overlap> OverlappingPairs(ulong first, ulong second, Results<Overlap> pairs)
        {
            Status status;
            nuint count;
            do
            {
                fixed (Overlap* items = Errors.NotNull(pairs, nameof(pairs)).Items)
                    status = Native.hl_world_overlapping_pairs(Handle.Live, first, second, items, pairs.Capacity, &count);
            } while (pairs.Grows(status, count));
            return pairs.Span;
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
