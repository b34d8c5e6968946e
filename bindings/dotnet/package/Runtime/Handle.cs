using System;
using System.Runtime.InteropServices;

namespace Hitlock
{
    /// <summary>An object of the native library. A call that is given this keeps it alive until it returns.</summary>
    internal sealed class Handle : SafeHandle
    {
        private readonly string _name;
        private readonly Func<IntPtr, Status>? _destroy;

        /// <summary>Without a way to destroy it, it is only borrowed.</summary>
        internal Handle(IntPtr value, string name, Func<IntPtr, Status>? destroy = null)
            : base(IntPtr.Zero, destroy != null)
        {
            (_name, _destroy) = (name, destroy);
            SetHandle(value);
        }

        /// <summary>For an argument that is left out.</summary>
        internal static Handle None { get; } = new Handle(IntPtr.Zero, "nothing");

        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>The marshaller would refuse a closed one too, but could not say what it was.</summary>
        internal Handle Live => IsClosed ? throw new ObjectDisposedException(_name) : this;

        internal void Borrow(IntPtr value) => SetHandle(value);

        protected override bool ReleaseHandle() => _destroy?.Invoke(handle) == Status.Ok;
    }
}
