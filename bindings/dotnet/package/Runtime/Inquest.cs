using System;

namespace Hitlock
{
    public sealed unsafe partial class Inquest
    {
        /// <summary>
        /// Takes a step as <see cref="Sim.Step"/> does, and notes what the task does in it. Give it each step until it is settled.
        /// A simulation that records cannot be followed: use a copy, from a snapshot.
        /// </summary>
        public Span<SimEvent> Step(Sim sim, Commands? commands = null, Handler? handler = null, Handler? onBlocker = null)
        {
            using var call = new Callback(Errors.NotNull(sim, nameof(sim)), handler, onBlocker);
            Handle list = commands?.Handle.Live ?? Handle.None;
            Callback.Check(Native.hl_inquest_step(Handle.Live, sim.Handle.Live, list, call.OnHit, call.OnBlocker, null));
            return sim.GetEvents();
        }
    }
}
