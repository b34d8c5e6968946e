using System;

namespace Hitlock
{
    /// <summary>A world of the game's own, which it can change: to query it, or to start a <see cref="Sim"/> from.</summary>
    public sealed unsafe partial class World : ReadOnlyWorld, IDisposable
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

        /// <summary>Frees its native memory.</summary>
        public void Dispose() => Handle.Dispose();

        private static Handle Create(uint rules, WorldDef def)
        {
            IntPtr world;
            Errors.Check(Native.hl_world_create_for_layout(Native.Layout, rules, &def, &world));
            return new Handle(world, nameof(World), Native.hl_world_destroy);
        }
    }
}
