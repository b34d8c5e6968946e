using System.Runtime.InteropServices;

namespace Hitlock
{
    public sealed partial class Commands
    {
        /// <summary>Gives a unit its motion in each tick.</summary>
        public void SetVelocity(ulong unit, Vec2 velocity) =>
            SetVelocities(MemoryMarshal.CreateReadOnlySpan(ref unit, 1), MemoryMarshal.CreateReadOnlySpan(ref velocity, 1));

        /// <summary>Moves a unit to a point during the tick, sliding along what blocks it.</summary>
        public void MoveTo(ulong unit, Vec2 position) =>
            MoveTo(MemoryMarshal.CreateReadOnlySpan(ref unit, 1), MemoryMarshal.CreateReadOnlySpan(ref position, 1));
    }
}
