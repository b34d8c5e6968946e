// What the generated structs have besides their fields.

using System;
using System.Linq;
#if NET
using System.Text.Json.Serialization;
#endif

namespace Hitlock
{
    public unsafe partial struct Shape
    {
        /// <summary>The origin alone. Swept, it is a ray.</summary>
        public static Shape Point => default;

        /// <summary>How many corners a polygon has.</summary>
        public readonly int PointCount => (int)_pointsCount;

        [JsonInclude]
        private Vec2[] Points
        {
            readonly get => Enumerable.Range(0, PointCount).Select(GetPoint).ToArray();
            set => _pointsCount = Put(value);
        }

        /// <summary>A circle around the origin.</summary>
        public static Shape Circle(Fx radius) => new Shape { Kind = ShapeKind.Circle, Radius = radius };

        /// <summary>A slice of a circle or a ring, <paramref name="arc"/> degrees wide in all and centred on the facing.</summary>
        public static Shape Sector(Fx radius, Fx arc, Fx innerRadius = default) =>
            new Shape { Kind = ShapeKind.Sector, Radius = radius, Arc = arc, InnerRadius = innerRadius };

        /// <summary>A box, by half of its length and width.</summary>
        public static Shape Box(Vec2 halfExtents) => new Shape { Kind = ShapeKind.Box, HalfExtents = halfExtents };

        /// <summary>A thick segment. With a radius for its second end, it tapers.</summary>
        public static Shape Capsule(Vec2 from, Vec2 to, Fx radius, Fx? endRadius = null) =>
            new Shape { Kind = ShapeKind.Capsule, From = from, To = to, Radius = radius, EndRadius = endRadius };

        /// <summary>A convex polygon of up to 16 corners, in either winding.</summary>
        public static Shape Polygon(ReadOnlySpan<Vec2> points)
        {
            var shape = new Shape { Kind = ShapeKind.Polygon };
            shape._pointsCount = shape.Put(points);
            return shape;
        }

        /// <summary>One corner of a polygon.</summary>
        public readonly Vec2 GetPoint(int index) => (uint)index < _pointsCount
            ? new Vec2(Fx.FromBits(_points[2 * index]), Fx.FromBits(_points[(2 * index) + 1]))
            : throw new ArgumentOutOfRangeException(nameof(index));

        private uint Put(ReadOnlySpan<Vec2> points)
        {
            fixed (long* first = _points)
                return points.TryCopyTo(new Span<Vec2>(first, PointsCapacity))
                    ? (uint)points.Length
                    : throw new ArgumentOutOfRangeException(nameof(points), $"A polygon has at most {PointsCapacity} corners.");
        }
    }

    public partial struct Height
    {
        /// <summary>The heights from <paramref name="low"/> to <paramref name="high"/>, with both.</summary>
        public Height(Fx low, Fx high) : this() => (IsLimited, Low, High) = (true, low, high);
    }

    public unsafe partial struct UnitDef
    {
        /// <summary>Reads a unit, without its id, from TOML or JSON. The tags are the game's names for them, from bit 0 on.</summary>
        /// <exception cref="FormatException">The text is no unit.</exception>
        public static UnitDef Parse(string text, params string[] tags) => Text.Parse<UnitDef>(text, tags, Native.hl_parse_unit);

        /// <summary>
        /// Merges the cells of a grid that are true into boxes. The cells come row by row, with rows going up in y. The walls
        /// are like the model, and stop everything unless it has a <see cref="Wall"/>. Their ids count up from its own, and its
        /// position is the grid's corner with the least x and y.
        /// </summary>
        public static UnitDef[] WallsFromGrid(in UnitDef model, Fx cellSize, ReadOnlySpan<bool> cells, int columns)
        {
            if (columns <= 0 || cells.Length % columns != 0)
                throw new ArgumentException($"{cells.Length} cells do not make rows of {columns}.", nameof(columns));
            nuint rows = (nuint)(cells.Length / columns);
            fixed (UnitDef* wall = &model)
            fixed (bool* first = &Spans.Start(cells))
            {
                UnitDef* like = wall;
                byte* grid = (byte*)first;
                return Results.ToArray<UnitDef>((walls, capacity, count) =>
                    Native.hl_walls_from_grid(like, cellSize, grid, (nuint)columns, rows, walls, capacity, count));
            }
        }
    }

    public unsafe partial struct QueryDef
    {
        /// <summary>How many units are left out by id.</summary>
        public readonly int ExcludedCount => (int)_excludeCount;

        [JsonInclude]
        private ulong[] Excluded
        {
            readonly get => Enumerable.Range(0, ExcludedCount).Select(GetExcluded).ToArray();
            set
            {
                foreach (ulong unit in value)
                    Exclude(unit);
            }
        }

        /// <summary>A ray from one point of the world to another. A caster then says only whose enemies it hits: its facing does not turn the ray.</summary>
        public static QueryDef RayBetween(Vec2 from, Vec2 to) => new QueryDef { Space = QuerySpace.World, Offset = from, Sweep = to - from };

        /// <summary>Reads a query from TOML or JSON. The tags are the game's names for them, from bit 0 on.</summary>
        /// <exception cref="FormatException">The text is no query.</exception>
        public static QueryDef Parse(string text, params string[] tags) => Text.Parse<QueryDef>(text, tags, Native.hl_parse_query);

        /// <summary>Leaves out one more unit, of up to 32.</summary>
        public void Exclude(ulong unit)
        {
            if (_excludeCount >= ExcludeCapacity)
                throw new InvalidOperationException($"A query leaves out at most {ExcludeCapacity} units: use a tag.");
            _exclude[_excludeCount++] = unit;
        }

        /// <summary>Leaves out no unit by id.</summary>
        public void ClearExcluded() => _excludeCount = 0;

        /// <summary>One of the units that are left out.</summary>
        public readonly ulong GetExcluded(int index) =>
            (uint)index < _excludeCount ? _exclude[index] : throw new ArgumentOutOfRangeException(nameof(index));
    }

    public unsafe partial struct TaskDef
    {
        /// <summary>A duration that never runs out.</summary>
        public const ulong Forever = ulong.MaxValue;

        /// <summary>Reads a task from TOML or JSON. The tags are the game's names for them, from bit 0 on.</summary>
        /// <exception cref="FormatException">The text is no task.</exception>
        public static TaskDef Parse(string text, params string[] tags) => Text.Parse<TaskDef>(text, tags, Native.hl_parse_task);

        /// <summary>Reads a file that has a <c>[[task]]</c>, with a <c>name</c>, for each ability. They keep its order.</summary>
        /// <exception cref="FormatException">The text is no such file.</exception>
        public static (string Name, TaskDef Task)[] ParseAbilities(string text, params string[] tags)
        {
            using var file = new Handle(Text.Parse<IntPtr>(text, tags, Native.hl_abilities_parse), "abilities", Native.hl_abilities_destroy);
            TaskDef[] tasks = Results.ToArray<TaskDef>((items, capacity, count) => Native.hl_abilities_tasks(file, items, capacity, count));
            var named = new (string, TaskDef)[tasks.Length];
            for (uint i = 0; i < tasks.Length; i++)
                named[i] = (Utf8.Decode(Results.ToArray<byte>((name, capacity, count) => Native.hl_abilities_name(file, i, name, capacity, count))), tasks[i]);
            return named;
        }

        /// <summary>Throws now for what a step would refuse when the task starts.</summary>
        public readonly void Check()
        {
            fixed (TaskDef* self = &this)
                Errors.Check(Native.hl_task_check(self));
        }
    }

    public partial struct Verdict
    {
        /// <summary>A sentence, such as "missed: 0.43 outside the arc". Its wording may change.</summary>
        public override readonly string ToString() => Text;
    }

    public unsafe partial struct Intercept
    {
        /// <summary>Where and when a shot of this speed meets a target that keeps its velocity, if it can.</summary>
        public static Intercept? Find(Vec2 from, Fx speed, Vec2 target, Vec2 targetVelocity)
        {
            Intercept intercept;
            byte found;
            Errors.Check(Native.hl_intercept(from, speed, target, targetVelocity, &intercept, &found));
            return found != 0 ? intercept : default(Intercept?);
        }
    }
}
