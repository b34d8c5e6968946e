using System;
using System.Runtime.InteropServices;
using System.Runtime.Serialization;
#if NET
using System.Text.Json.Serialization;
#endif

#pragma warning disable CS1591 // the usual operators need no description

namespace Hitlock
{
    /// <summary>A point or a vector.</summary>
    [Serializable, DataContract, StructLayout(LayoutKind.Sequential)]
    public partial struct Vec2 : IEquatable<Vec2>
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

        /// <summary>The vector turned a quarter counter-clockwise.</summary>
        [JsonIgnore]
        public readonly Vec2 Perpendicular => new Vec2(-Y, X);
        public static Vec2 operator +(Vec2 a, Vec2 b) => new Vec2(a.X + b.X, a.Y + b.Y);
        public static Vec2 operator -(Vec2 a, Vec2 b) => new Vec2(a.X - b.X, a.Y - b.Y);
        public static Vec2 operator -(Vec2 a) => new Vec2(-a.X, -a.Y);
        public static Vec2 operator *(Vec2 a, Fx b) => new Vec2(a.X * b, a.Y * b);
        public static Vec2 operator *(Fx a, Vec2 b) => b * a;
        public static Vec2 operator /(Vec2 a, Fx b) => new Vec2(a.X / b, a.Y / b);
        public static bool operator ==(Vec2 a, Vec2 b) => a.X == b.X && a.Y == b.Y;
        public static bool operator !=(Vec2 a, Vec2 b) => !(a == b);

        /// <summary>Gives both parts.</summary>
        public readonly void Deconstruct(out Fx x, out Fx y) => (x, y) = (X, Y);
        public readonly bool Equals(Vec2 other) => this == other;
        public override readonly bool Equals(object? obj) => obj is Vec2 other && this == other;

        /// <summary>A hash that is the same in every process.</summary>
        public override readonly int GetHashCode() => unchecked((X.GetHashCode() * 397) ^ Y.GetHashCode());
        public override readonly string ToString() => $"({X}, {Y})";
    }
}
