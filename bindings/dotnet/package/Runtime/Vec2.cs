using System;
using System.Runtime.InteropServices;
using System.Runtime.Serialization;
#if NET
using System.Text.Json.Serialization;
#endif

namespace Hitlock
{
    /// <summary>A point or a vector.</summary>
    [Serializable, DataContract, StructLayout(LayoutKind.Sequential)]
    public struct Vec2 : IEquatable<Vec2>
    {
#if UNITY_5_3_OR_NEWER
        [UnityEngine.SerializeField]
#endif
        private Fx _x, _y;

        /// <summary>The vector with these parts.</summary>
        public Vec2(Fx x, Fx y) => (_x, _y) = (x, y);

        /// <summary>The origin.</summary>
        public static Vec2 Zero => default;

        /// <summary>Forward, in a shape's own frame.</summary>
        [DataMember]
        public Fx X { readonly get => _x; init => _x = value; }

        /// <summary>To the left, in a shape's own frame.</summary>
        [DataMember]
        public Fx Y { readonly get => _y; init => _y = value; }

        /// <summary>The length.</summary>
        [JsonIgnore]
        public readonly Fx Length => Errors.Checked(Native.hl_vec2_length(this));

        /// <summary>Its direction.</summary>
        [JsonIgnore]
        public readonly Angle Angle => Native.hl_vec2_angle(this);

        /// <summary>The vector in the same direction with length 1. A zero vector stays zero.</summary>
        [JsonIgnore]
        public readonly Vec2 Normalized => Errors.Checked(Native.hl_vec2_normalize(this));

        /// <summary>The vector turned a quarter counter-clockwise.</summary>
        [JsonIgnore]
        public readonly Vec2 Perpendicular => new Vec2(-Y, X);

        /// <summary>The sum.</summary>
        public static Vec2 operator +(Vec2 a, Vec2 b) => new Vec2(a.X + b.X, a.Y + b.Y);

        /// <summary>The difference.</summary>
        public static Vec2 operator -(Vec2 a, Vec2 b) => new Vec2(a.X - b.X, a.Y - b.Y);

        /// <summary>The opposite.</summary>
        public static Vec2 operator -(Vec2 a) => new Vec2(-a.X, -a.Y);

        /// <summary>The product with a number.</summary>
        public static Vec2 operator *(Vec2 a, Fx b) => new Vec2(a.X * b, a.Y * b);

        /// <summary>The product with a number.</summary>
        public static Vec2 operator *(Fx a, Vec2 b) => b * a;

        /// <summary>The quotient by a number.</summary>
        public static Vec2 operator /(Vec2 a, Fx b) => new Vec2(a.X / b, a.Y / b);

        /// <summary>Whether they are equal.</summary>
        public static bool operator ==(Vec2 a, Vec2 b) => a.X == b.X && a.Y == b.Y;

        /// <summary>Whether they differ.</summary>
        public static bool operator !=(Vec2 a, Vec2 b) => !(a == b);

        /// <summary>The dot product, rounded once.</summary>
        public static Fx Dot(Vec2 a, Vec2 b) => Errors.Checked(Native.hl_vec2_dot(a, b));

        /// <summary>The cross product, rounded once: above 0 if <paramref name="b"/> is to the left.</summary>
        public static Fx Cross(Vec2 a, Vec2 b) => Errors.Checked(Native.hl_vec2_cross(a, b));

        /// <summary>The distance between two points.</summary>
        public static Fx Distance(Vec2 a, Vec2 b) => Errors.Checked(Native.hl_vec2_distance(a, b));

        /// <summary>The point that is the part <paramref name="t"/> of the way.</summary>
        public static Vec2 Lerp(Vec2 from, Vec2 to, Fx t) => Errors.Checked(Native.hl_vec2_lerp(from, to, t));

        /// <summary>The point that is a step nearer to <paramref name="to"/>, or that itself.</summary>
        public static Vec2 MoveTowards(Vec2 from, Vec2 to, Fx step) =>
            Errors.Checked(Native.hl_vec2_move_towards(from, to, step));

        /// <summary>Whether another point is at most so far away. It is exact, and never overflows.</summary>
        public readonly bool IsWithin(Vec2 other, Fx range) => Native.hl_vec2_is_within(this, other, range) != 0;

        /// <summary>-1 if <paramref name="a"/> is the nearer to this point, 1 if it is the farther, and otherwise 0. It is exact.</summary>
        public readonly int CompareDistances(Vec2 a, Vec2 b) => Native.hl_vec2_compare_distances(this, a, b);

        /// <summary>The vector in the same direction with this length. A zero vector stays zero.</summary>
        public readonly Vec2 WithLength(Fx length) => Errors.Checked(Native.hl_vec2_with_length(this, length));

        /// <summary>The vector, shortened if it is longer than this.</summary>
        public readonly Vec2 ClampLength(Fx max) => Errors.Checked(Native.hl_vec2_clamp_length(this, max));

        /// <summary>The vector turned counter-clockwise.</summary>
        public readonly Vec2 Rotate(Angle angle) => Errors.Checked(Native.hl_vec2_rotate(this, angle));

        /// <summary>The vector turned towards the direction of another, by at most so much.</summary>
        public readonly Vec2 RotateTowards(Vec2 to, Fx maxDegrees) =>
            Errors.Checked(Native.hl_vec2_rotate_towards(this, to, maxDegrees));

        /// <summary>The vector after a bounce off a wall with this normal, of any length.</summary>
        public readonly Vec2 Reflect(Vec2 normal) => Errors.Checked(Native.hl_vec2_reflect(this, normal));

        /// <summary>Its part along another vector.</summary>
        public readonly Vec2 Project(Vec2 onto) => Errors.Checked(Native.hl_vec2_project(this, onto));

        /// <summary>Gives both parts.</summary>
        public readonly void Deconstruct(out Fx x, out Fx y) => (x, y) = (X, Y);

        /// <inheritdoc/>
        public readonly bool Equals(Vec2 other) => this == other;

        /// <inheritdoc/>
        public override readonly bool Equals(object? obj) => obj is Vec2 other && this == other;

        /// <summary>A hash that is the same in every process.</summary>
        public override readonly int GetHashCode() => unchecked((X.GetHashCode() * 397) ^ Y.GetHashCode());

        /// <inheritdoc/>
        public override readonly string ToString() => $"({X}, {Y})";
    }
}
