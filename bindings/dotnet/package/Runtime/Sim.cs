using System;

namespace Hitlock
{
    public sealed unsafe partial class Sim
    {
        private readonly Results<SimEvent> _events = new Results<SimEvent>();
        private ReadOnlyWorld? _world;

        // The native library takes a simulation's handle for that of its world.

        /// <summary>Its world, for queries. Only commands change it.</summary>
        public ReadOnlyWorld World => _world ??= new ReadOnlyWorld(Handle);

        /// <summary>What each of its handlers gets as the context's world.</summary>
        internal ReadOnlyWorld Lent { get; } = new ReadOnlyWorld(new Handle(IntPtr.Zero, nameof(Context)));

        /// <summary>Holding it keeps it from the finalizer, which could meet a step.</summary>
        internal Recorder? Recorder { get; set; }

        /// <summary>
        /// Takes one step: applies the commands, moves the units and runs the tasks. If it has a recorder and that fails,
        /// it throws, but the step is taken all the same: see <see cref="GetEvents()"/>.
        /// </summary>
        /// <param name="commands">The changes for this step.</param>
        /// <param name="handler">
        /// Decides on each hit. If it throws, the step and its recording are taken back, and the exception goes on from here.
        /// Keep the delegate in a field, since making one allocates.
        /// </param>
        /// <param name="recorder">Not needed: a simulation finds its recorder by itself.</param>
        /// <param name="explain">A task to get the <see cref="GetVerdicts">verdicts</see> of.</param>
        /// <param name="onBlocker">
        /// Decides on each wall or other blocker that a projectile reaches. To break through, kill it and decline.
        /// </param>
        /// <returns>What happened, in order. The next step writes over it.</returns>
        public Span<SimEvent> Step(
            Commands? commands = null, Handler? handler = null, Recorder? recorder = null, ulong? explain = null, Handler? onBlocker = null)
        {
            ulong task = explain.GetValueOrDefault();
            using var call = new Callback(this, handler, onBlocker);
            Handle list = commands?.Handle.Live ?? Handle.None;
            Callback.Check(Native.hl_sim_run(Handle.Live, list, call.OnHit, call.OnBlocker, null, explain.HasValue ? &task : null));
            return GetEvents();
        }

        /// <summary>The events of the latest step, as that returned them.</summary>
        public Span<SimEvent> GetEvents() => GetEvents(_events);
    }
}
