using System;
using static Hitlock.Tests.Check;

namespace Hitlock.Tests
{
    /// <summary>The calls of a tick that the match does not make allocate nothing either.</summary>
    internal static class Garbage
    {
        /// <summary>The bytes that some work allocates on this thread.</summary>
        internal static long Of(Action work)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            work();
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }

        internal static void Run()
        {
            That(Of(() => GC.KeepAlive(new byte[8])) > 0);
            using Sim sim = LaneSim();
            using Commands commands = Bolt();
            using var saved = new Snapshot(sim);
            using var recorder = new Recorder(sim, def: new RecorderDef { Rollback = true });
            (Results<Hit> hits, Results<Meeting> meetings, Results<TaskState> tasks, Results<Overlap> pairs) = (new(), new(), new(), new());
            var query = new QueryDef { Shape = Shape.Circle((Fx)9.5m) };
            var walker = new WalkerDef { Shape = Shape.Circle(1), BlockedBy = Wall };
            Handler handler = context => context.Query(query, hits).Length + context.World.Count > 5 ? Decision.Accept : Decision.Kill;
            void Tick()
            {
                sim.Save(saved);
                sim.Step(commands, handler, onBlocker: handler);
                foreach (Hit hit in recorder.Query(query, hits, "look"))
                    sim.World.Explain(query, hit.Id);
                sim.World.Slide(walker, new Vec2((Fx)20.5m, 1), meetings);
                sim.World.OverlappingPairs(0, 0, pairs);
                sim.GetTasks(tasks);
                recorder.Report("gold", 5);
                recorder.EndTick(sim.Checksum());
                sim.Restore(saved);
            }
            Tick();
            Equal(Of(Tick), 0);
        }
    }
}
