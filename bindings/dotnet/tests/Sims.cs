using System;
using static Hitlock.Tests.Check;

namespace Hitlock.Tests
{
    internal static class Sims
    {
        internal static void Run()
        {
            ABoltAndItsVerdicts(1);
            ABoltAndItsVerdicts(2);
            AHandlerDirectsTheBolt();
            EveryCommand();
            AWallIsNoHit();
            AnInquestBlamesTheWall();
            Orders();
            ASyncTestFindsWhatWasNotSaved();
        }

        private static void AWallIsNoHit()
        {
            using Sim sim = LaneSim();
            using Commands commands = Bolt();
            commands.Set(9, new UnitChange { Wall = Stops.All, Invulnerable = true });
            commands.Spawn(new UnitDef { Id = 10, Wall = Stops.Units });
            commands.Spawn(new UnitDef { Id = 11, Wall = Stops.Units, Faction = 0, Position = new Vec2(0, 9) });
            sim.Step(commands, _ => Decision.Kill);
            That(sim.World[3].Dead && !sim.World[9].Dead && !sim.World[10].Building && sim.World[11].Building);
            Equal((sim.World.Sweep(QueryDef.RayBetween(Vec2.Zero, new Vec2(20, 0)), new Results<Hit>(), out Hit? wall).Length, wall?.Id), (1, 9UL));
        }

        private static void AnInquestBlamesTheWall()
        {
            using Sim sim = LaneSim();
            using Commands commands = Bolt();
            using var inquest = new Inquest(7);
            Equal(inquest.Step(sim, commands, _ => Decision.Dodge).Length, 1);
            inquest.Settle(sim);
            Equal((inquest.IsSettled(), inquest.End(), inquest.Verdict(4)?.Blocker, inquest.Verdict(2)?.Cause), (true, EndReason.Blocked, 9UL, Cause.Skipped));
        }

        private static void Orders()
        {
            using Sim sim = LaneSim();
            using var commands = new Commands();
            commands.WalkTo(1, new Vec2(0, 2), 1, new[] { new Vec2(0, 1) });
            sim.Step(commands);
            Equal((sim.Step()[0].Kind, sim.WalkOrder(1)?.Arrived, sim.WalkOrder(2), sim.World.Position(1)), (EventKind.Arrived, true, null, new Vec2(0, 2)));
        }

        private static void ASyncTestFindsWhatWasNotSaved()
        {
            using Sim sim = LaneSim();
            (ulong sum, ulong unsaved) = (0, 0);
            var test = new SyncTest<ulong>(3, () => sum, saved => sum = saved, () => sum);
            void Play(ulong input) => test.Step(sim, () => sum += input + (unsaved *= 2) + (ulong)sim.Step().Length);
            for (ulong input = 1; input <= 5; input++)
                Play(input);
            Equal((sum, sim.Tick), (15UL, 5UL));
            unsaved = 1;
            Equal(Throws<InvalidOperationException>("the game's state changed", () => Play(6)).GetStatus(), Status.Desync);
        }

        private static void ABoltAndItsVerdicts(uint rules)
        {
            using Sim sim = LaneSim(rules);
            using Commands commands = Bolt();
            Span<SimEvent> events = sim.Step(commands, explain: 7);
            SimEvent hit = events[0], end = events[2];
            Equal((hit.Kind, hit.Unit, hit.UnitUser, hit.TaskUser, hit.Caster), (EventKind.Hit, 2UL, 102UL, 70UL, 1UL));
            At(hit.Contact?.Point, 3, 0);
            Equal((events.Length, end.Kind, end.EndReason, end.Blocker), (3, EventKind.End, EndReason.Blocked, 9UL));
            Equal(sim.GetVerdicts()[3].Reason, Reason.Blocked);
            Equal((sim.Step().Length, sim.GetVerdicts().Length, sim.Tick), (0, 0, 2UL));
        }

        /// <summary>Unit 2 dodges, unit 3 dies, the wall breaks, and the bolt is ended on unit 4.</summary>
        private static void AHandlerDirectsTheBolt()
        {
            using Sim sim = LaneSim();
            using Commands commands = Bolt();
            var hits = new Results<Hit>(0);
            string asked = "";
            Handler direct = context =>
            {
                Strike strike = context.Strike;
                asked += $"{strike.Unit} ";
                Equal(context.Query(new QueryDef { Offset = context.Position(strike.Unit) }, hits)[0].Id, strike.Unit);
                if (strike.IsBlocker)
                {
                    That(context.World[3].Dead);
                    context.Kill(strike.Unit);
                    return Decision.Decline;
                }
                if (strike.Unit == 4)
                    context.EndTask(strike.Task);
                return strike.Unit switch { 2 => Decision.Dodge, 3 => Decision.Kill, _ => Decision.Accept };
            };
            Span<SimEvent> events = sim.Step(commands, direct, onBlocker: direct);
            Equal((asked, events[0].Unit, events[1].Unit, events[2].EndReason), ("2 3 9 4 ", 3UL, 4UL, EndReason.Stopped));
        }

        private static void EveryCommand()
        {
            using Sim sim = LaneSim();
            using var commands = new Commands();
            commands.Spawn(new UnitDef { Id = 5, Shape = Shape.Circle(1), BlockedBy = Wall });
            commands.Place(5, new Vec2(13, 20), 5);
            commands.SetVelocities(new ulong[] { 2 }, new[] { new Vec2(1, 1) });
            commands.MoveTo(3, new Vec2(8, 6));
            commands.KnockBackTo(1, new Vec2(20, 0));
            commands.Despawn(44);
            commands.MoveTo(new ulong[] { 4 }, new[] { new Vec2(17, 0) });
            commands.SetAllied(0, 1);
            var orb = new QueryDef { Shape = Shape.Circle(1), Offset = new Vec2(-20, 0) };
            commands.Start(8, new TaskDef { Query = orb, Velocity = new Vec2(0, 1), Duration = TaskDef.Forever, Growth = 1 });
            Span<SimEvent> events = sim.Step(commands);
            Equal((events[0].Refusal, events[0].Command, events[0].Error), (Refusal.UnknownId, 5UL, Status.UnknownUnit));
            Equal((events[1].Kind, sim.DescribeEvent(0)), (EventKind.Bump, "command 5 was refused: there is no unit 44"));
            var points = new Vec2[5];
            sim.World.ReadPositions(new ulong[] { 1, 2, 3, 4, 5 }, points);
            At(points[0], 10, 0);
            Equal($"{points[1]} {points[2]} {points[3]} {sim.World.AreAllied(0, 1)}", "(5, 1) (8, 6) (17, 0) True");
            At(points[4], 14, 20);

            commands.Clear();
            commands.Steer(8, new Vec2(-2, 0));
            sim.Step(commands);
            TaskState state = sim.GetTasks(new Results<TaskState>(0))[0];
            Equal((state.Id, state.Position, state.Shape.Radius), (8UL, new Vec2(-22, 1), 2));
            commands.Stop(8);
            Equal((commands.Count, sim.Step(commands)[0].EndReason), (2, EndReason.Stopped));
        }
    }
}
