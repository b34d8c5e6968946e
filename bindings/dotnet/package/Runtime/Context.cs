using System;

namespace Hitlock
{
    /// <summary>
    /// Decides on a hit as it is about to land, or on a blocker that a projectile reaches.
    /// It may not call its <see cref="Sim"/>: the context has what it needs.
    /// </summary>
    public delegate Decision Handler(Context context);

    /// <summary>The simulation at a strike's time.</summary>
    public readonly unsafe ref partial struct Context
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

        /// <inheritdoc cref="Position"/>
        public Vec2 PositionOf(ulong unit) => Position(unit);
    }
}
