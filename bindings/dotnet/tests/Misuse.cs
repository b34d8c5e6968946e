using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using static Hitlock.Tests.Check;

namespace Hitlock.Tests
{
    internal static class Misuse
    {
        internal static void Run()
        {
            Handles();
            Values();
            Handlers();
            ThreadsKeepTheirHandlersApart();
        }

        private static void Handles()
        {
            Sim sim = LaneSim();
            Commands commands = Bolt();
            ReadOnlyWorld world = sim.World;
            commands.Dispose();
            Throws<ObjectDisposedException>("Commands", () => sim.Step(commands));
            Throws<ArgumentNullException>("snapshot", () => sim.Restore(null!));
            Throws<ArgumentNullException>("hits", () => world.Query(default, (Results<Hit>)null!));
            Throws<ArgumentException>("tags: it is null", () => TaskDef.Parse("", new string[1]));
            Equal(sim.Tick, 0UL);
            sim.Dispose();
            sim.Dispose();
            Throws<ObjectDisposedException>("Sim", () => sim.Step());
            Throws<ObjectDisposedException>("Sim", () => _ = world.Count);

            // A world keeps its simulation from the finalizer.
            world = LaneSim().World;
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Equal(world.Count, 5);
        }

        private static void Values()
        {
            using World world = Lane();
            ulong before = world.Checksum();
            UnitDef[] units = { new UnitDef { Id = 20 }, new UnitDef { Id = 21, Faction = 64 } };
            Equal(Throws<ArgumentOutOfRangeException>("unit 21: faction", () => world.AddRange(units)).GetStatus(), Status.TooMany);
            Throws<ArgumentOutOfRangeException>("radius -1", () => world.Add(new UnitDef { Shape = Shape.Circle(-1) }));
            Throws<ArgumentOutOfRangeException>("position", () => world.SetPositions(new ulong[] { 1, 2 }, new[] { new Vec2(1, 1), new Vec2(1 << 25, 0) }));
            Throws<ArgumentException>("2 are needed", () => world.SetPositions(new ulong[] { 1, 2 }, new Vec2[1]));
            Throws<ArgumentException>("1", () => world.Add(new UnitDef { Id = 1 }));
            Throws<KeyNotFoundException>("no unit 44", () => world.Remove(44));
            Equal(world.Checksum(), before);

            var one = new Hit[1];
            Throws<ArgumentException>("5 are needed", () => world.Query(new QueryDef { Shape = Shape.Circle(30) }, one));
            Equal(one[0].Id, 0UL);
            Throws<ArgumentException>("targets: 99", () => world.Query(new QueryDef { Targets = (Targets)99 }, one));
            Throws<ArgumentOutOfRangeException>("version 9", () => new World(9).Dispose());
            Throws<ArgumentOutOfRangeException>("16 corners", () => Shape.Polygon(new Vec2[17]));
            Throws<ArgumentException>("rows of 2", () => UnitDef.WallsFromGrid(default, 1, new bool[3], 2));
            var query = new QueryDef();
            for (ulong id = 0; id < 32; id++)
                query.Exclude(id);
            Throws<InvalidOperationException>("32 units", () => query.Exclude(32));
        }

        private static void Handlers()
        {
            using Sim sim = LaneSim(), other = LaneSim(), undisturbed = LaneSim();
            using Commands commands = Bolt();
            ulong before = sim.Checksum();
            var bug = new TimeoutException("the game's bug");
            Decision KillThenThrow(Context context) => context.Strike.Unit == 2 ? Decision.Kill : throw bug;
            That(Throws<TimeoutException>("bug", () => sim.Step(commands, KillThenThrow)) == bug);
            That(bug.StackTrace!.Contains(nameof(KillThenThrow), StringComparison.Ordinal));
            Throws<InvalidOperationException>("77 is no decision", () => sim.Step(commands, _ => (Decision)77));
            Exception busy = Throws<InvalidOperationException>("a handler uses its context", () => sim.Step(commands, _ =>
            {
                sim.Step();
                return Decision.Kill;
            }));
            Equal((busy.GetStatus(), sim.Checksum()), (Status.Busy, before));

            ReadOnlyWorld? kept = null;
            int calls = 0;
            sim.Step(commands, context =>
            {
                kept = context.World;
                Throws<InvalidOperationException>("in use", () => sim.Step(commands, KillThenThrow));
                Throws<InvalidOperationException>("in use", commands.Clear);
                Throws<TimeoutException>("bug", () => other.Step(commands, KillThenThrow));
                calls += kept.Count;
                return Decision.Accept;
            });
            undisturbed.Step(commands);
            Equal((calls, sim.Checksum()), (10, undisturbed.Checksum()));
            Throws<ObjectDisposedException>("until that returns", () => _ = kept!.Count);

            // The native object outlives the step that uses it.
            Throws<ObjectDisposedException>("", () => other.Step(commands, _ =>
            {
                other.Dispose();
                return Decision.Accept;
            }));
        }

        private static void ThreadsKeepTheirHandlersApart() => Parallel.For(0, 4, _ =>
        {
            using Sim sim = LaneSim();
            using Commands commands = Bolt();
            int calls = 0;
            for (int tick = 0; tick < 200; tick++)
                sim.Step(commands, context => ++calls > 0 ? Decision.Accept : Decision.Kill);
            Equal(calls, 400);
        });
    }
}
