using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Hitlock
{
    /// <summary>
    /// How the native library calls the handlers of one step. IL2CPP and Mono's full AOT can call back only into a static method
    /// that is marked for it, and no exception may unwind through native frames.
    /// </summary>
    internal readonly unsafe ref struct Callback
    {
        private const uint Fail = 4;

        // The field keeps the delegate, and so its pointer, alive.
        private static readonly Function s_ask = Ask;
        private static readonly IntPtr s_pointer = Marshal.GetFunctionPointerForDelegate(s_ask);

        [ThreadStatic]
        private static Step t_step;

        // A handler may step another simulation.
        private readonly Step _outer;

        internal Callback(Sim sim, Handler? onHit, Handler? onBlocker)
        {
            _outer = t_step;
            t_step = new Step { OnHit = onHit, OnBlocker = onBlocker, World = sim.Lent };
            (OnHit, OnBlocker) = (onHit == null ? IntPtr.Zero : s_pointer, onBlocker == null ? IntPtr.Zero : s_pointer);
        }

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate uint Function(IntPtr context, IntPtr strike, IntPtr user);

        internal IntPtr OnHit { get; }

        internal IntPtr OnBlocker { get; }

        public void Dispose() => t_step = _outer;

        /// <summary>Throws what a handler threw, or else for the step's status.</summary>
        internal static void Check(Status status)
        {
            if (t_step.Thrown != null)
                ExceptionDispatchInfo.Capture(t_step.Thrown).Throw();
            Errors.Check(status);
        }

        [MonoPInvokeCallback(typeof(Function))]
        private static uint Ask(IntPtr context, IntPtr strike, IntPtr user)
        {
            try
            {
                Handler? handler = ((Strike*)strike)->IsBlocker ? t_step.OnBlocker : t_step.OnHit;
                return unchecked((uint)handler!(new Context(context, (Strike*)strike, t_step.World)));
            }
            catch (Exception exception)
            {
                t_step.Thrown = exception;
                return Fail;
            }
        }

        private struct Step
        {
            internal Handler? OnHit, OnBlocker;
            internal ReadOnlyWorld World;
            internal Exception? Thrown;
        }

        /// <summary>Those runtimes know it by its name alone, so the package needs no reference to Unity.</summary>
        [AttributeUsage(AttributeTargets.Method)]
        private sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type type) => _ = type;
        }
    }
}
