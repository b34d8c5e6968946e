using System;
using System.IO;
using System.Linq;
using static Hitlock.Tests.Check;

namespace Hitlock.Tests
{
    internal static class Replays
    {
        internal static void Run()
        {
            Snapshots();
            byte[] replay = Record(blunders: false);
            That(replay.SequenceEqual(Record(blunders: true)));
            Verification cut = Verification.Of(replay.AsSpan(..^1));
            That(!cut.IsOk && cut.Status == Status.Truncated && cut.Message != null);
            ADesyncIsFound();
            AWorldRecordsToAFile();
        }

        private static void Snapshots()
        {
            using Sim sim = LaneSim();
            using var saved = new Snapshot(sim);
            sim.Step();
            sim.Save(saved);
            byte[] bytes = saved.ToBytes(3);
            Equal(Throws<InvalidDataException>("content version", () => Snapshot.FromBytes(bytes, 4)).GetStatus(), Status.Content);
            using var loaded = Snapshot.FromBytes(bytes, 3);
            using var twin = new Sim(loaded);
            sim.Step();
            sim.Restore(loaded);
            Equal((loaded.Tick, sim.Checksum(), twin.Checksum()), (1UL, saved.Checksum(), saved.Checksum()));
        }

        /// <summary>With blunders, calls that fail come in between. They must leave no trace.</summary>
        private static byte[] Record(bool blunders)
        {
            using Sim sim = LaneSim();
            using Commands commands = Bolt();
            using var recorder = new Recorder(sim, def: new RecorderDef { Level = Level.Changes }, header: new byte[] { 1, 2 });
            recorder.NameUnit(1, "héro");
            recorder.NameTask(7, "bolt");
            recorder.NameTag(0, "wall");
            for (int tick = 0; tick < 2; tick++)
            {
                Equal(recorder.Query(new QueryDef { Shape = Shape.Circle(30) }, new Results<Hit>(blunders ? 1 : 5), "look").Length, 5);
                recorder.Input(1, new byte[] { 9 });
                recorder.Report("gold", new ulong[] { 1, 2 }, new long[] { 10, 20 });
                recorder.Report("mana", new ulong[] { 1 }, new Fx[] { 3 });
                recorder.Report("round", tick);
                recorder.Report("clock", (Fx)0.5m);
                if (blunders)
                    Throws<TimeoutException>("", () => sim.Step(commands, _ => throw new TimeoutException(), recorder));
                sim.Step(commands, recorder: recorder);
                recorder.EndTick(77);
            }
            Throws<InvalidOperationException>("finished", () => recorder.ToBytes());
            recorder.Finish();
            Verification found = Verification.Of(recorder.ToBytes());
            Equal((found.IsOk, found.Message, found.Ticks.LastTick, found.Ticks.Checksum), (true, null, 2, sim.Checksum()));
            return recorder.ToBytes();
        }

        /// <summary>The game swaps in another state of the same tick, which the replay knows nothing of.</summary>
        private static void ADesyncIsFound()
        {
            using Sim sim = LaneSim(), other = LaneSim();
            using var commands = new Commands();
            using var recorder = new Recorder(sim);
            commands.Despawn(2);
            other.Step(commands);
            sim.Step(recorder: recorder);
            using var cheat = new Snapshot(other);
            sim.Restore(cheat);
            sim.Step(recorder: recorder);
            recorder.Finish();
            Verification found = Verification.Of(recorder.ToBytes());
            Equal((found.IsOk, found.Status, found.Ticks.MismatchTick), (false, Status.InvalidFile, 2UL));
        }

        private static void AWorldRecordsToAFile()
        {
            using World world = Lane();
            using var recorder = new Recorder(world, "wörld.hlr", new RecorderDef { Rollback = true });
            recorder.EndTick();
            recorder.Rewind(0);
            world.Remove(1);
            Equal(recorder.Query(new QueryDef { Nearest = 5 }, new Results<Hit>())[0].Id, 2UL);
            recorder.EndTick();
            recorder.Confirm(1);
            recorder.Finish();
            Verification found = Verification.OfFile("wörld.hlr");
            Equal((found.IsOk, found.Ticks.LastTick, Verification.OfFile("nowhere.hlr").Status), (true, 1UL, Status.Io));
            Throws<IOException>("", () => new Recorder(world, "no/such/folder.hlr").Dispose());
        }
    }
}
