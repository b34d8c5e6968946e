using System;
using System.Runtime.InteropServices;
using System.Runtime.Serialization;
#if NET
using System.Text.Json.Serialization;
#endif

#pragma warning disable CS1591 // the usual operators need no description

namespace Hitlock
{
    /// <summary>A direction or a turn: degrees, counter-clockwise from +x, kept above -180 and up to 180.</summary>
    [Serializable, DataContract, StructLayout(LayoutKind.Sequential)]
    public partial struct Angle : IEquatable<Angle>
    {
#if UNITY_5_3_OR_NEWER
        [UnityEngine.SerializeField]
#endif
        private Fx _degrees;

        /// <summary>The degrees: above -180 and up to 180.</summary>
        [DataMember]
        public Fx Degrees { readonly get => _degrees; init => this = FromDegrees(value); }

        /// <summary>The sine.</summary>
        [JsonIgnore]
        public readonly Fx Sin => Direction.Y;

        /// <summary>The cosine.</summary>
        [JsonIgnore]
        public readonly Fx Cos => Direction.X;

        /// <summary>The direction of the vector (x, y).</summary>
        public static Angle Atan2(Fx y, Fx x) => new Vec2(x, y).Angle;
        public static Angle operator +(Angle a, Angle b) => FromDegrees(a.Degrees + b.Degrees);

        /// <summary>The short turn from the second to the first.</summary>
        public static Angle operator -(Angle a, Angle b) => FromDegrees(a.Degrees - b.Degrees);
        public static Angle operator -(Angle a) => FromDegrees(-a.Degrees);

        /// <summary>A multiple, which never overflows.</summary>
        public static Angle operator *(Angle a, Fx factor) => Native.hl_angle_mul(a, factor);
        public static bool operator ==(Angle a, Angle b) => a.Degrees == b.Degrees;
        public static bool operator !=(Angle a, Angle b) => !(a == b);
        public readonly bool Equals(Angle other) => this == other;
        public override readonly bool Equals(object? obj) => obj is Angle other && this == other;
        public override readonly int GetHashCode() => Degrees.GetHashCode();
        public override readonly string ToString() => $"{Degrees}°";
    }
}
