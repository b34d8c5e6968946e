using System;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Text;
using static System.FormattableString;
using static Hitlock.Tests.Check;

namespace Hitlock.Tests
{
    internal static class Maths
    {
        private static Rng s_rng = new Rng(1);

        internal static void Run(string goldenTable)
        {
            Equal(ArithmeticTable(), File.ReadAllText(goldenTable));
            AgainstBigIntegers();
            Numbers();
            AnglesAndVectors();
            Generator();
            Serializers();
        }

        private static void Serializers()
        {
            foreach (Type type in new[] { typeof(Fx), typeof(Vec2), typeof(Angle), typeof(Rng) })
                That(type.IsDefined(typeof(SerializableAttribute), false));
#if NET
            static T Copied<T>(T value) => System.Text.Json.JsonSerializer.Deserialize<T>(System.Text.Json.JsonSerializer.Serialize(value))!;
            var vector = new Vec2(Fx.MaxValue, (Fx)(-0.1m));
            Equal((Copied(vector.Y), Copied(vector), Copied(vector.Angle), Copied(s_rng)), (vector.Y, vector, vector.Angle, s_rng));
            Vec2[] corners = { Vec2.Zero, new Vec2(2, 0), new Vec2(0, 3) };
            var task = new TaskDef { Query = { Shape = Shape.Polygon(corners) }, Range = 9, Growth = 1 };
            task.Query.Exclude(5);
            task = Copied(task);
            Equal((task.Query.Shape.GetPoint(2), task.Query.GetExcluded(0), task.Range, task.Growth), (corners[2], 5UL, 9, 1));
            That(!Copied(new UnitDef { Wall = Stops.All }).Building);
#endif
        }

        [DllImport("libxxhash.so.0")]
        private static extern ulong XXH3_64bits(byte[] bytes, nuint size);

        private static Fx Number(int bits) => Fx.FromBits((long)s_rng.NextUInt64() >> s_rng.Between(63 - bits, 63));

        private static string Shown(Func<object> compute)
        {
            try
            {
                return Invariant($"{compute()}");
            }
            catch (Exception exception) when (exception is ArithmeticException or FormatException)
            {
                return "none";
            }
        }

        private static string Section(string title, int count, Func<int, string> row)
        {
            string[] rows = Enumerable.Range(0, count).Select(i => row(i) + "\n").ToArray();
            byte[] all = Encoding.UTF8.GetBytes(string.Concat(rows));
            return $"# {title}\n{string.Concat(rows.Take(40))}# XXH3 of all {count} rows: {XXH3_64bits(all, (nuint)all.Length):x16}\n\n";
        }

        /// <summary>The whole of golden/arithmetic.txt, with the rows that it only hashes.</summary>
        private static string ArithmeticTable()
        {
            static string Product(Fx a, Fx b) => $"{a} {b} {Shown(() => a * b)} {Shown(() => a / b)} {Shown(() => Fx.Sqrt(a))}";
            Fx[] ends = { Fx.MinValue, Fx.MaxValue, (Fx)0.5m, -Fx.Epsilon, 0, 46341, -3 };
            const string Title = "a, b, a * b, a / b, sqrt a";
            return Section(Title, 49, i => Product(ends[i / 7], ends[i % 7]))
                + Section(Title, 3000, _ => Product(Number(63), Number(63)))
                + Section("a, b, t, lerp, a rounded", 1000, _ =>
                {
                    Fx a = Number(62), b = Number(62), t = s_rng.NextFx(0, 1);
                    return $"{a} {b} {t} {Fx.Lerp(a, b, t)} {Fx.Round(a)}";
                })
                + Section("x, y, length, normalized", 2000, _ =>
                {
                    var v = new Vec2(Number(60), Number(60));
                    return $"{v.X} {v.Y} {v.Length} " + (v == Vec2.Zero ? "none" : $"{v.Normalized.X} {v.Normalized.Y}");
                })
                + Section("text, its bits", 1000, _ =>
                {
                    string text = Invariant($"{s_rng.Between(-99, 99)}.{s_rng.NextUInt64()}e{s_rng.Between(-12, 9)}");
                    return $"{text} {Shown(() => Fx.Parse(text).Bits)}";
                });
        }

        /// <summary>Runs of equal bits bring out ties, carries and the long division's corrections.</summary>
        private static void AgainstBigIntegers()
        {
            static long Edge() => (1L << s_rng.Between(0, 63)) - (1L << s_rng.Between(0, 63)) + s_rng.Between(-2, 2);
            static void Compare(BigInteger top, BigInteger bottom, Func<Fx> compute)
            {
                BigInteger nearest = top.Sign * bottom.Sign * (((2 * BigInteger.Abs(top)) + BigInteger.Abs(bottom)) / (2 * BigInteger.Abs(bottom)));
                if (nearest >= long.MinValue && nearest <= long.MaxValue)
                    Equal(compute().Bits, (long)nearest);
                else if (s_rng.Chance((Fx)0.05m) || BigInteger.Abs(nearest) < ulong.MaxValue) // throwing is slow
                    Throws<OverflowException>("overflow", () => compute());
            }
            for (int i = 0; i < 100_000; i++)
            {
                Fx a = i % 3 == 0 ? Number(63) : Fx.FromBits(Edge()), b = i % 5 == 0 ? Number(63) : Fx.FromBits(Edge());
                Compare((BigInteger)a.Bits * b.Bits, 1L << 32, () => a * b);
                if (b != 0)
                    Compare((BigInteger)a.Bits << 32, b.Bits, () => a / b);
            }
        }

        private static void Numbers()
        {
            foreach (Fx tenth in new[] { (Fx)(-0.1m), (Fx)(-0.1), Fx.Ratio(-1, 10), Fx.Parse("-1e-1") })
                Equal((tenth.Bits, tenth.ToString()), (-429496730L, "-0.1"));
            Equal((Fx)(-0.0000000000000000000000000001m), 0);
            That(Fx.TryParse("2", out Fx two) && two == 2 && !Fx.TryParse("", out _) && !Fx.TryParse("1\0", out _));
            var x = (Fx)(-2.5m);
            Equal($"{x + 1} {x - 1} {x % 2} {Fx.Floor(x)} {Fx.Ceiling(x)} {Fx.Abs(x)} {Fx.Pow(x, 3)}", "-1.5 -3.5 -0.5 -3 -2 2.5 -15.625");
            Equal($"{Fx.Min(x, 1)} {Fx.Max(x, 1)} {Fx.Clamp(x, -1, 1)} {Fx.MoveTowards(x, 6, 1)} {Fx.MinValue % -Fx.Epsilon}", "-2.5 1 -1 -1.5 0");
            Equal(((int)x, (float)x, x.CompareTo(0)), (-2, -2.5f, -1));
            Near(Fx.Exp(1), 2.718);
            Near(Fx.Log(10), 2.303);

            Throws<OverflowException>("", () => _ = Fx.MaxValue + Fx.Epsilon);
            Throws<OverflowException>("", () => _ = -Fx.MinValue);
            Throws<OverflowException>("", () => _ = (Fx)3e9m);
            Throws<OverflowException>("", () => _ = (Fx)long.Parse("3000000000", null));
            Throws<DivideByZeroException>("", () => _ = x / 0);
            Throws<ArithmeticException>("negative", () => Fx.Sqrt(x));
            Throws<ArgumentException>("NaN", () => _ = (Fx)double.NaN);
            Throws<FormatException>("not a number", () => Fx.Parse("0,5"));
            Equal(Fx.Sqrt(0), 0);
        }

        private static void AnglesAndVectors()
        {
            Vec2 a = new Vec2(3, 4), b = new Vec2(-1, 2), up = new Vec2(0, 7);
            Angle sixty = Angle.FromDegrees(420), left = Angle.Atan2(1, 0);
            var half = (Fx)0.5m;
            Equal($"{sixty + left} {sixty - left} {-sixty} {sixty * 4} {sixty.RotateTowards(left, 10)} {sixty.Cos} {left.Sin}", "150° -30° -60° -120° 70° 0.5 1");
            Near(Angle.Asin(half).Degrees, 30);
            Near(Angle.Acos(half).Degrees, 60);
            Equal($"{a + b} {a - b} {-a} {half * a} {a / half} {a.Perpendicular}", "(2, 6) (4, 2) (-3, -4) (1.5, 2) (6, 8) (-4, 3)");
            Equal($"{Vec2.Dot(a, b)} {Vec2.Cross(a, b)} {Vec2.Distance(a, Vec2.Zero)} {Vec2.Lerp(a, b, half)}", "5 10 5 (1, 3)");
            Equal($"{a.WithLength(10)} {up.ClampLength(1)} {a.Rotate(left)} {a.Reflect(up)} {a.Project(up)}", "(6, 8) (0, 1) (-4, 3) (3, -4) (0, 4)");
            That(a.IsWithin(b, 5) && !a.IsWithin(b, 4) && a.CompareDistances(up, b) == -1);
            At(a.RotateTowards(up, 90), 0, 5);
            At(Vec2.MoveTowards(a, new Vec2(3, 9), 2), 3, 6);
            At(Intercept.Find(Vec2.Zero, 5, new Vec2(8, 0), new Vec2(0, 3))?.Point, 8, 6);
            That(Intercept.Find(Vec2.Zero, 1, new Vec2(8, 0), new Vec2(3, 0)) == null);
        }

        private static void Generator()
        {
            var rng = new Rng(0);
            Equal((rng.NextUInt32(), rng.NextUInt64(), rng.Bits), (3894649422U, 9943222327384656857UL, 7076646890315895283UL));
            Equal(rng.Weighted(new Fx[] { 0, 3, 0 }), 1);
            That(rng.PointIn(Shape.Circle(3), new Vec2(100, 50)).IsWithin(new Vec2(100, 50), 3));
            char[] letters = "abcdefgh".ToCharArray();
            rng.Shuffle<char>(letters);
            That(new string(letters) != "abcdefgh" && letters.Distinct().Count() == 8);
            ulong before = rng.Bits;
            Throws<ArgumentException>("below low", () => rng.Between(5, 4));
            Equal(rng.Bits, before);
        }
    }
}
