using System;
using System.Runtime.InteropServices;

namespace Hitlock
{
    /// <summary>A direction or a turn: degrees, counter-clockwise from +x, kept above -180 and up to 180.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Angle : IEquatable<Angle>
    {
        /// <summary>The degrees: above -180 and up to 180.</summary>
        public Fx Degrees { get; }

        /// <summary>The vector of length 1: the cosine and the sine.</summary>
        public Vec2 Direction => Native.hl_angle_direction(this);

        /// <summary>The sine.</summary>
        public Fx Sin => Direction.Y;

        /// <summary>The cosine.</summary>
        public Fx Cos => Direction.X;

        /// <summary>The angle of any number of degrees.</summary>
        public static Angle FromDegrees(Fx degrees) => Native.hl_angle_wrap(degrees);

        /// <summary>The direction of the vector (x, y).</summary>
        public static Angle Atan2(Fx y, Fx x) => new Vec2(x, y).Angle;

        /// <summary>The angle with this sine, which is first clamped to ±1.</summary>
        public static Angle Asin(Fx sine) => Native.hl_angle_asin(sine);

        /// <summary>The angle with this cosine, which is first clamped to ±1.</summary>
        public static Angle Acos(Fx cosine) => Native.hl_angle_acos(cosine);

        /// <summary>The sum.</summary>
        public static Angle operator +(Angle a, Angle b) => FromDegrees(a.Degrees + b.Degrees);

        /// <summary>The short turn from the second to the first.</summary>
        public static Angle operator -(Angle a, Angle b) => FromDegrees(a.Degrees - b.Degrees);

        /// <summary>The opposite turn.</summary>
        public static Angle operator -(Angle a) => FromDegrees(-a.Degrees);

        /// <summary>A multiple, which never overflows.</summary>
        public static Angle operator *(Angle a, Fx factor) => Native.hl_angle_mul(a, factor);

        /// <summary>Whether they are equal.</summary>
        public static bool operator ==(Angle a, Angle b) => a.Degrees == b.Degrees;

        /// <summary>Whether they differ.</summary>
        public static bool operator !=(Angle a, Angle b) => !(a == b);

        /// <summary>The angle turned the short way towards another, by at most so much.</summary>
        public Angle RotateTowards(Angle to, Fx maxDegrees) => Native.hl_angle_rotate_towards(this, to, maxDegrees);

        /// <inheritdoc/>
        public bool Equals(Angle other) => this == other;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Angle other && this == other;

        /// <inheritdoc/>
        public override int GetHashCode() => Degrees.GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => $"{Degrees}°";
    }
}
