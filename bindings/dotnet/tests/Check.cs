using System;

namespace Hitlock.Tests
{
    /// <summary>What the tests share.</summary>
    internal static class Check
    {
        internal const ulong Wall = 1;

        internal static void That(bool holds)
        {
            if (!holds)
                throw new InvalidOperationException("The check failed.");
        }

        internal static void Equal<T>(T found, T expected)
        {
            if (!Equals(found, expected))
                throw new InvalidOperationException($"Found {found}, and expected {expected}.");
        }

        internal static void Near(Fx? found, double expected) => Equal(Math.Round((double)found!.Value, 3) + 0.0, expected);

        internal static void At(Vec2? found, double x, double y)
        {
            Near(found!.Value.X, x);
            Near(found.Value.Y, y);
        }

        /// <summary>The call must throw just this type, with these words in its message.</summary>
        internal static T Throws<T>(string words, Action call) where T : Exception
        {
            try
            {
                call();
            }
            catch (T exception) when (exception.GetType() == typeof(T) && exception.Message.Contains(words, StringComparison.Ordinal))
            {
                return exception;
            }
            throw new InvalidOperationException($"Nothing was thrown about \"{words}\".");
        }

        /// <summary>On the x axis, all of radius 1: hero 1 at 0, enemies 2 at 4 and 3 at 8, and enemy 4 at 16 behind wall 9.</summary>
        internal static World Lane(uint rules = 0)
        {
            var world = new World(rules);
            world.Add(new UnitDef { Id = 1, Shape = Shape.Circle(1), BlockedBy = Wall });
            foreach ((ulong id, int x) in new[] { (2UL, 4), (3UL, 8), (4UL, 16) })
                world.Add(new UnitDef { Id = id, User = 100 + id, Shape = Shape.Circle(1), Position = new Vec2(x, 0), Faction = 1 });
            world.Add(new UnitDef { Id = 9, Shape = Shape.Box(new Vec2(1, 50)), Position = new Vec2(12, 0), Tags = Wall });
            return world;
        }

        internal static Sim LaneSim(uint rules = 0)
        {
            using World world = Lane(rules);
            return new Sim(world);
        }

        /// <summary>Task 7: the hero's bolt, which flies the whole lane in one tick.</summary>
        internal static Commands Bolt()
        {
            var commands = new Commands();
            commands.Start(7, new TaskDef { Query = { Caster = 1 }, User = 70, BlockedBy = Wall, Velocity = new Vec2(20, 0), Range = 20 });
            return commands;
        }
    }
}
