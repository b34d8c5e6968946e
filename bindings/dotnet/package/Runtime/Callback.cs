using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Hitlock
{
    /// <summary>
    /// How the native library calls a handler. IL2CPP and Mono's full AOT can call back only into a static method
    /// that is marked for it, and no exception may unwind through native frames.
    /// </summary>
    internal static unsafe class Callback
    {
        private const uint Fail = 4;

        // The field keeps the delegate, and so its pointer, alive.
        private static readonly Function s_ask = Ask;
        private static readonly IntPtr s_pointer = Marshal.GetFunctionPointerForDelegate(s_ask);

        [ThreadStatic]
        private static (Handler Handler, ReadOnlyWorld World, Exception? Thrown) t_step;

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate uint Function(IntPtr context, IntPtr strike, IntPtr user);

        internal static void Step(Sim sim, Handle commands, Handle recorder, Handler? handler, ulong* explain)
        {
            // A handler may step another simulation.
            var outer = t_step;
            t_step = (handler!, sim.Lent, null);
            try
            {
                IntPtr function = handler == null ? IntPtr.Zero : s_pointer;
                Status status = Native.hl_sim_step_with(sim.Handle.Live, commands, recorder, function, null, explain);
                if (t_step.Thrown != null)
                    ExceptionDispatchInfo.Capture(t_step.Thrown).Throw();
                Errors.Check(status);
            }
            finally
            {
                t_step = outer;
            }
        }

        [MonoPInvokeCallback(typeof(Function))]
        private static uint Ask(IntPtr context, IntPtr strike, IntPtr user)
        {
            try
            {
                return unchecked((uint)t_step.Handler(new Context(context, (Strike*)strike, t_step.World)));
            }
            catch (Exception exception)
            {
                t_step.Thrown = exception;
                return Fail;
            }
        }

        /// <summary>Those runtimes know it by its name alone, so the package needs no reference to Unity.</summary>
        [AttributeUsage(AttributeTargets.Method)]
        private sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type type) => _ = type;
        }
    }
}
