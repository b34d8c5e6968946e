using System;

namespace Hitlock
{
    /// <summary>
    /// The changes for one step, in order. A definition that makes no sense by itself throws when it is added.
    /// A command that the step cannot apply changes nothing, and becomes a <see cref="EventKind.Refused"/> event.
    /// </summary>
    public sealed unsafe class Commands : IDisposable
    {
        /// <summary>An empty list.</summary>
        public Commands()
        {
            IntPtr commands;
            Errors.Check(Native.hl_commands_create(&commands));
            Handle = new Handle(commands, nameof(Commands), Native.hl_commands_destroy);
        }

        /// <summary>The number of commands.</summary>
        public int Count
        {
            get
            {
                nuint count;
                Errors.Check(Native.hl_commands_count(Handle.Live, &count));
                return (int)count;
            }
        }

        internal Handle Handle { get; }

        /// <summary>Empties the list, which keeps its memory. A step does not, so that it can be played again.</summary>
        public void Clear() => Errors.Check(Native.hl_commands_clear(Handle.Live));

        /// <summary>Adds a unit.</summary>
        public void Spawn(in UnitDef unit)
        {
            fixed (UnitDef* def = &unit)
                Errors.Check(Native.hl_commands_spawn(Handle.Live, def));
        }

        /// <summary>Removes a unit.</summary>
        public void Despawn(ulong unit) => Errors.Check(Native.hl_commands_despawn(Handle.Live, unit));

        /// <summary>Changes some of a unit's fields.</summary>
        public void Set(ulong unit, in UnitChange change)
        {
            fixed (UnitChange* def = &change)
                Errors.Check(Native.hl_commands_set(Handle.Live, unit, def));
        }

        /// <summary>Gives a unit its motion in each tick.</summary>
        public void SetVelocity(ulong unit, Vec2 velocity) =>
            Errors.Check(Native.hl_commands_set_velocities(Handle.Live, &unit, &velocity, 1));

        /// <summary>The same for each of these units.</summary>
        public void SetVelocities(ReadOnlySpan<ulong> ids, ReadOnlySpan<Vec2> velocities)
        {
            nuint count = Spans.SameLength(ids.Length, velocities.Length, nameof(velocities));
            fixed (ulong* units = &Spans.Start(ids))
            fixed (Vec2* vectors = &Spans.Start(velocities))
                Errors.Check(Native.hl_commands_set_velocities(Handle.Live, units, vectors, count));
        }

        /// <summary>Moves a unit to a point during the tick, sliding along what blocks it.</summary>
        public void MoveTo(ulong unit, Vec2 position) => Errors.Check(Native.hl_commands_move_to(Handle.Live, &unit, &position, 1));

        /// <summary>The same for each of these units.</summary>
        public void MoveTo(ReadOnlySpan<ulong> ids, ReadOnlySpan<Vec2> positions)
        {
            nuint count = Spans.SameLength(ids.Length, positions.Length, nameof(positions));
            fixed (ulong* units = &Spans.Start(ids))
            fixed (Vec2* points = &Spans.Start(positions))
                Errors.Check(Native.hl_commands_move_to(Handle.Live, units, points, count));
        }

        /// <summary>Moves a unit towards a point. It stops at the first body that blocks it, with a bump event.</summary>
        public void KnockBackTo(ulong unit, Vec2 position) => Errors.Check(Native.hl_commands_knock_back_to(Handle.Live, unit, position));

        /// <summary>Teleports a round unit to the nearest spot, within a range of the position, where nothing blocks it.</summary>
        public void Place(ulong unit, Vec2 position, Fx range) => Errors.Check(Native.hl_commands_place(Handle.Live, unit, position, range));

        /// <summary>Starts a task, which acts in this same tick unless it has a delay.</summary>
        public void Start(ulong id, in TaskDef task)
        {
            fixed (TaskDef* def = &task)
                Errors.Check(Native.hl_commands_start(Handle.Live, id, def));
        }

        /// <summary>Ends a task before it acts in this tick.</summary>
        public void Stop(ulong task) => Errors.Check(Native.hl_commands_stop(Handle.Live, task));

        /// <summary>Gives a projectile a new velocity, in the world's axes, or a new unit to home on.</summary>
        public void Steer(ulong task, Vec2? velocity = null, ulong? homing = null)
        {
            Vec2 vector = velocity.GetValueOrDefault();
            ulong unit = homing.GetValueOrDefault();
            Errors.Check(Native.hl_commands_steer(Handle.Live, task, velocity.HasValue ? &vector : null, homing.HasValue ? &unit : null));
        }

        /// <summary>Makes two factions allies, or enemies again.</summary>
        public void SetAllied(uint a, uint b, bool allied = true) =>
            Errors.Check(Native.hl_commands_set_allied(Handle.Live, a, b, (byte)(allied ? 1 : 0)));

        /// <summary>Frees its native memory.</summary>
        public void Dispose() => Handle.Dispose();
    }
}
