using System;

namespace Hitlock
{
    /// <summary>A world that moves tick by tick, with the tasks that run in it.</summary>
    public sealed unsafe class Sim : IDisposable
    {
        private readonly Results<SimEvent> _events = new Results<SimEvent>();

        /// <summary>A simulation at tick 0, of a copy of a world.</summary>
        public Sim(ReadOnlyWorld world)
        {
            IntPtr sim;
            Errors.Check(Native.hl_sim_create(Errors.NotNull(world, nameof(world)).Handle.Live, &sim));
            World = WorldOf(sim);
        }

        /// <summary>A simulation in a snapshot's state.</summary>
        public Sim(Snapshot snapshot)
        {
            IntPtr sim;
            Errors.Check(Native.hl_sim_from_snapshot(Errors.NotNull(snapshot, nameof(snapshot)).Handle.Live, &sim));
            World = WorldOf(sim);
        }

        /// <summary>Its world, for queries. Only commands change it.</summary>
        public ReadOnlyWorld World { get; }

        /// <summary>The number of steps taken.</summary>
        public ulong Tick
        {
            get
            {
                ulong tick;
                Errors.Check(Native.hl_sim_tick(Handle.Live, &tick));
                return tick;
            }
        }

        // The native library takes a simulation's handle for that of its world.
        internal Handle Handle => World.Handle;

        /// <summary>What each of its handlers gets as the context's world.</summary>
        internal ReadOnlyWorld Lent { get; } = new ReadOnlyWorld(new Handle(IntPtr.Zero, nameof(Context)));

        /// <summary>A checksum of the whole state, for peers to compare.</summary>
        public ulong Checksum()
        {
            ulong checksum;
            Errors.Check(Native.hl_sim_checksum(Handle.Live, &checksum));
            return checksum;
        }

        /// <summary>Takes one step: applies the commands, moves the units and runs the tasks.</summary>
        /// <param name="commands">The changes for this step.</param>
        /// <param name="handler">
        /// Decides on each hit. If it throws, the step and its recording are taken back, and the exception goes on from here.
        /// Keep the delegate in a field, since making one allocates.
        /// </param>
        /// <param name="recorder">
        /// Records the step. If that fails, it throws, but the step is taken all the same: see <see cref="GetEvents"/>.
        /// </param>
        /// <param name="explain">A task to get the <see cref="GetVerdicts">verdicts</see> of.</param>
        /// <returns>What happened, in order. The next step writes over it.</returns>
        public Span<SimEvent> Step(Commands? commands = null, Handler? handler = null, Recorder? recorder = null, ulong? explain = null)
        {
            ulong task = explain.GetValueOrDefault();
            Handle list = commands?.Handle.Live ?? Handle.None, log = recorder?.Handle.Live ?? Handle.None;
            Callback.Step(this, list, log, handler, explain.HasValue ? &task : null);
            return GetEvents();
        }

        /// <summary>The events of the latest step, as that returned them.</summary>
        public Span<SimEvent> GetEvents()
        {
            Status status;
            nuint count;
            do
            {
                fixed (SimEvent* items = _events.Items)
                    status = Native.hl_sim_events(Handle.Live, items, _events.Capacity, &count);
            } while (_events.Grows(status, count));
            return _events.Span;
        }

        /// <summary>A line for a log about one of those events, such as why a command was refused.</summary>
        public string DescribeEvent(int index) =>
            Results.ToText((text, capacity, count) => Native.hl_sim_event_text(Handle.Live, unchecked((nuint)index), text, capacity, count));

        /// <summary>The verdict on each unit of the task that the latest step explained: none if it did not act.</summary>
        public Verdict[] GetVerdicts() =>
            Results.ToArray<Verdict>((items, capacity, count) => Native.hl_sim_verdicts(Handle.Live, items, capacity, count));

        /// <summary>The tasks that are running or waiting, by id.</summary>
        public Span<TaskState> GetTasks(Results<TaskState> tasks)
        {
            Status status;
            nuint count;
            do
            {
                fixed (TaskState* items = Errors.NotNull(tasks, nameof(tasks)).Items)
                    status = Native.hl_sim_tasks(Handle.Live, items, tasks.Capacity, &count);
            } while (tasks.Grows(status, count));
            return tasks.Span;
        }

        /// <summary>Copies the state over that of a snapshot, and uses its memory again.</summary>
        public void Save(Snapshot snapshot) =>
            Errors.Check(Native.hl_sim_save(Handle.Live, Errors.NotNull(snapshot, nameof(snapshot)).Handle.Live));

        /// <summary>Goes back, or forward, to a snapshot of this or any other simulation. Nothing else is needed.</summary>
        public void Restore(Snapshot snapshot) =>
            Errors.Check(Native.hl_sim_restore(Handle.Live, Errors.NotNull(snapshot, nameof(snapshot)).Handle.Live));

        /// <summary>Frees its native memory.</summary>
        public void Dispose() => Handle.Dispose();

        private static ReadOnlyWorld WorldOf(IntPtr sim) => new ReadOnlyWorld(new Handle(sim, nameof(Sim), Native.hl_sim_destroy));
    }
}
