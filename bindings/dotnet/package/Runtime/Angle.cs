using System;
using System.Runtime.InteropServices;
using System.Runtime.Serialization;
#if NET
using System.Text.Json.Serialization;
#endif

namespace Hitlock
{
    /// <summary>A direction or a turn: degrees, counter-clockwise from +x, kept above -180 and up to 180.</summary>
    [Serializable, DataContract, StructLayout(LayoutKind.Sequential)]
    public struct Angle : IEquatable<Angle>
    {
#if UNITY_5_3_OR_NEWER
        [UnityEngine.SerializeField]
#endif
        private Fx _degrees;

        /// <summary>The degrees: above -180 and up to 180.</summary>
        [DataMember]
        public Fx Degrees { readonly get => _degrees; init => this = FromDegrees(value); }

        /// <summary>The vector of length 1: the cosine and the sine.</summary>
        [JsonIgnore]
        public readonly Vec2 Direction => Native.hl_angle_direction(this);

        /// <summary>The sine.</summary>
        [JsonIgnore]
        public readonly Fx Sin => Direction.Y;

        /// <summary>The cosine.</summary>
        [JsonIgnore]
        public readonly Fx Cos => Direction.X;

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
        public readonly Angle RotateTowards(Angle to, Fx maxDegrees) => Native.hl_angle_rotate_towards(this, to, maxDegrees);

        /// <inheritdoc/>
        public readonly bool Equals(Angle other) => this == other;

        /// <inheritdoc/>
        public override readonly bool Equals(object? obj) => obj is Angle other && this == other;

        /// <inheritdoc/>
        public override readonly int GetHashCode() => Degrees.GetHashCode();

        /// <inheritdoc/>
        public override readonly string ToString() => $"{Degrees}°";
    }
}
