using System;

namespace Hitlock
{
    /// <summary>
    /// Decides on each hit as it is about to land, and on each blocker that a projectile reaches.
    /// It may not call its <see cref="Sim"/>: the context has what it needs.
    /// </summary>
    public delegate Decision Handler(Context context);

    /// <summary>The simulation at a strike's time.</summary>
    public readonly unsafe ref struct Context
    {
        private readonly IntPtr _handle;
        private readonly Strike* _strike;
        private readonly ReadOnlyWorld _world;

        internal Context(IntPtr handle, Strike* strike, ReadOnlyWorld world)
        {
            _handle = handle;
            _strike = strike;
            _world = world;
        }

        /// <summary>The contact to decide on.</summary>
        public Strike Strike => *_strike;

        /// <summary>The world with the deaths so far, and its units where they end the tick. It lasts until the handler returns.</summary>
        public ReadOnlyWorld World
        {
            get
            {
                _world.Handle.Borrow(Native.hl_context_world(_handle));
                return _world;
            }
        }

        /// <summary>Where a unit is at the strike's time.</summary>
        public Vec2 PositionOf(ulong unit)
        {
            Vec2 position;
            Errors.Check(Native.hl_context_position(_handle, unit, &position));
            return position;
        }

        /// <summary>Runs a query against the units where they are at the strike's time.</summary>
        public Span<Hit> Query(in QueryDef query, Results<Hit> hits)
        {
            Status status;
            nuint count;
            do
            {
                fixed (QueryDef* def = &query)
                fixed (Hit* items = Errors.NotNull(hits, nameof(hits)).Items)
                    status = Native.hl_context_query(_handle, def, items, hits.Capacity, &count);
            } while (hits.Grows(status, count));
            return hits.Span;
        }

        /// <summary>Makes any unit dead from now on, so that it stops no later shot.</summary>
        public void Kill(ulong unit) => Errors.Check(Native.hl_context_kill(_handle, unit));

        /// <summary>Ends any task, as soon as this contact is settled.</summary>
        public void EndTask(ulong task) => Errors.Check(Native.hl_context_end_task(_handle, task));
    }
}
