using System;

namespace Hitlock
{
    /// <summary>A world of the game's own, which it can change: to query it, or to start a <see cref="Sim"/> from.</summary>
    public sealed unsafe class World : ReadOnlyWorld, IDisposable
    {
        /// <summary>An empty world under the newest rules, or under a version that a shipped game pins.</summary>
        public World(uint rules = 0, WorldDef def = default) : base(Create(rules, def))
        {
        }

        /// <summary>Adds a unit.</summary>
        public void Add(in UnitDef unit)
        {
            fixed (UnitDef* def = &unit)
                Errors.Check(Native.hl_world_insert(Handle.Live, def, 1));
        }

        /// <summary>Adds all of these units, or none.</summary>
        public void AddRange(ReadOnlySpan<UnitDef> units)
        {
            fixed (UnitDef* defs = &Spans.Start(units))
                Errors.Check(Native.hl_world_insert(Handle.Live, defs, (nuint)units.Length));
        }

        /// <summary>Removes a unit.</summary>
        public void Remove(ulong id) => Errors.Check(Native.hl_world_remove(Handle.Live, id));

        /// <summary>Changes some of a unit's fields.</summary>
        public void Update(ulong id, in UnitChange change)
        {
            fixed (UnitChange* def = &change)
                Errors.Check(Native.hl_world_update(Handle.Live, id, def));
        }

        /// <summary>Moves all of these units, or none.</summary>
        public void SetPositions(ReadOnlySpan<ulong> ids, ReadOnlySpan<Vec2> positions)
        {
            nuint count = Spans.SameLength(ids.Length, positions.Length, nameof(positions));
            fixed (ulong* units = &Spans.Start(ids))
            fixed (Vec2* points = &Spans.Start(positions))
                Errors.Check(Native.hl_world_set_positions(Handle.Live, units, points, count));
        }

        /// <summary>Makes two factions allies, or enemies again.</summary>
        public void SetAllied(uint a, uint b, bool allied = true) =>
            Errors.Check(Native.hl_world_set_allied(Handle.Live, a, b, (byte)(allied ? 1 : 0)));

        /// <summary>Frees its native memory.</summary>
        public void Dispose() => Handle.Dispose();

        private static Handle Create(uint rules, WorldDef def)
        {
            IntPtr world;
            Errors.Check(Native.hl_world_create(rules, &def, &world));
            return new Handle(world, nameof(World), Native.hl_world_destroy);
        }
    }
}
