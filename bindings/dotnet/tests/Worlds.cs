using System;
using System.Linq;
using static Hitlock.Tests.Check;

namespace Hitlock.Tests
{
    internal static class Worlds
    {
        internal static void Run()
        {
            using World world = Lane();
            Queries(world);
            Slides(world);
            Changes(world);
            GridsAndTexts();
            ARayIsNotTurnedByItsCaster();
            EachCasterGetsItsBlocker();
        }

        private static void EachCasterGetsItsBlocker()
        {
            using World world = Lane();
            world.Add(new UnitDef { Id = 20, Position = new Vec2(6, 0), Wall = Stops.All });
            var (shot, casters, blockers) = (new QueryDef { Sweep = new Vec2(3, 0) }, new ulong[] { 1, 2 }, new Hit?[2]);
            world.QueryEach(shot, casters, new BatchHits(), blockers);
            Equal((blockers[0].HasValue, blockers[1]?.Id), (false, 20UL));
            Throws<ArgumentException>("each caster", () => world.QueryEach(shot, casters, new BatchHits(), new Hit?[1]));
        }

        private static void ARayIsNotTurnedByItsCaster()
        {
            using World world = Lane();
            world.Update(1, new UnitChange { Facing = Angle.FromDegrees(90) });
            var ray = QueryDef.RayBetween(new Vec2(6, 0), new Vec2(8, 0));
            ray.Caster = 1;
            Span<Hit> hits = world.Query(ray, new Results<Hit>());
            Equal((hits.Length, hits[0].Id), (1, 3UL));
        }

        private static void Queries(World world)
        {
            var blast = new QueryDef { Shape = Shape.Circle(20), Caster = 1, OccludedBy = Wall, EdgeDistances = true };
            var hits = new Results<Hit>(0);
            Equal((world.Query(blast, hits).Length, hits[1].Id, world.Query(blast, stackalloc Hit[2])), (2, 3UL, 2));
            Near(hits[1].EdgeDistance, 7);

            var ray = new QueryDef { Sweep = new Vec2(20, 0), Caster = 1 };
            ray.Exclude(2);
            var batch = new BatchHits();
            world.QueryBatch(Enumerable.Repeat(blast, 20).Append(ray).Append(new QueryDef { Nearest = 1, Caster = 1 }).ToArray(), batch);
            Equal((batch.Count, batch[0].Length, batch[19][0].Id, batch[20][0].Id, batch[21].Length), (22, 2, 2UL, 3UL, 0));
            At(batch[20][0].Contact?.Normal, -1, 0);
            Equal((ray.ExcludedCount, ray.GetExcluded(0)), (1, 2UL));
            ray.ClearExcluded();
            Equal(world.Query(ray, hits)[0].Id, 2UL);

            Verdict verdict = world.Explain(blast, 4);
            Equal((verdict.Reason, verdict.Blocker, verdict.ToString()), (Reason.Occluded, 9UL, "missed: hidden by unit 9"));
            Equal(world.ExplainAll(blast).Count(each => each.Stage == Stage.Hit), 2);
            That(world.IsClear(Vec2.Zero, new Vec2(10, 0), Wall) && !world.IsClear(Vec2.Zero, new Vec2(16, 0), Wall));
        }

        private static void Slides(World world)
        {
            var walker = new WalkerDef { Shape = Shape.Circle(1), BlockedBy = Wall };
            var meetings = new Results<Meeting>(0);
            var motion = new Vec2(20, 10);
            At(world.Slide(walker, motion, meetings), 10, 10);
            Equal((meetings.Count, meetings[0].Unit), (1, 9UL));
            At(world.KnockBack(walker, motion), 10, 5);
            var ends = new Vec2[2];
            world.SlideUnits(new ulong[] { 1, 2 }, new[] { motion, motion }, ends);
            At(ends[0], 10, 10);
            At(ends[1], 24, 10);
            walker.Position = new Vec2(13, 0);
            At(world.FindRoom(walker, 5), 14, 0);
            That(world.FindRoom(walker, (Fx)0.5m) == null);
        }

        private static void Changes(World world)
        {
            world.SetPositions(new ulong[] { 2, 3 }, new[] { new Vec2(5, 5), new Vec2(6, 5) });
            Span<Overlap> pairs = world.OverlappingPairs(0, 0, new Results<Overlap>(0));
            Equal((pairs.Length, pairs[0].First, pairs[0].Second, pairs[0].Gap), (1, 2UL, 3UL, (Fx)(-1)));

            Vec2[] corners = { Vec2.Zero, new Vec2(2, 0), new Vec2(0, 3) };
            world.Update(3, new UnitChange { Shape = Shape.Polygon(corners), Height = new Height(1, 2), Facing = Angle.FromDegrees(270), Dead = true });
            UnitDef unit = world[3];
            Equal($"{unit.Shape.PointCount} {unit.Height.High} {unit.Facing} {unit.Dead} {unit.User}", "3 2 -90° True 103");
            That(Enumerable.Range(0, 3).Select(unit.Shape.GetPoint).ToHashSet().SetEquals(corners));

            world.SetAllied(0, 1);
            world.Remove(2);
            That(world.AreAllied(1, 0) && !world.Contains(2) && world.Contains(3) && world.Count == 4);
            Equal(world.GetUnits(new Results<UnitDef>(1))[3].Tags, Wall);
        }

        private static void GridsAndTexts()
        {
            UnitDef model = UnitDef.Parse("position = [10, 20]\ntags = \"ære\"", "wall", "ære");
            model.Id = 50;
            UnitDef[] walls = UnitDef.WallsFromGrid(model, 2, new[] { true, true, false, false, false, true }, 3);
            Equal($"{walls.Length} {walls[1].Id} {walls[1].Tags} {walls[0].Position} {walls[0].Shape.HalfExtents}", "2 51 2 (12, 21) (2, 1)");

            Vec2[] ell = { Vec2.Zero, new Vec2(6, 0), new Vec2(6, 1), new Vec2(1, 1), new Vec2(1, 6), new Vec2(0, 6) };
            using var world = new World();
            world.AddRange(UnitDef.WallsFromOutline(default, ell));
            bool Fits(Fx x) => world.CanStand(new WalkerDef { Shape = Shape.Box(new Vec2(1, 1)), Position = new Vec2(x, 2) });
            Equal((world.Count, Fits(2), Fits((Fx)1.9m)), (2, true, false));

            QueryDef look = QueryDef.Parse("{\"nearest\": {\"range\": 7}, \"targets\": \"allies\"}");
            Equal((look.Nearest, look.Targets, look.Limit, look.Caster), (7, Targets.Allies, 1U, null));

            (string name, TaskDef task) = TaskDef.ParseAbilities(
                "[[task]]\nname = \"grenade\"\nshape = { kind = \"point\" }\nvelocity = [1, 0]\nrange = 9\n"
                + "burst = { shape = { kind = \"sector\", radius = 2, arc = 90 } }").Single();
            Equal((name, task.Range, task.Burst?.Shape.Kind, task.Burst?.Shape.Arc), ("grenade", 9, ShapeKind.Sector, 90));
            task.Check();
            Throws<ArgumentException>("bounces", () => new TaskDef { Bounces = 1 }.Check());
            Throws<FormatException>("did you mean `range`", () => TaskDef.Parse("shape = { kind = \"point\" }\nrnage = 3"));
        }
    }
}
