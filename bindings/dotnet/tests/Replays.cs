using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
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
            ReadBack(replay);
            AStrangeStateStopsTheRecording();
            UnconfirmedTicksAreCountedAndBounded();
            ADesyncIsFound();
            AHeavyReplayIsRefused();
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
                sim.Step(commands);
                recorder.EndTick(77);
            }
            Throws<InvalidOperationException>("finished", () => recorder.ToBytes());
            recorder.Finish();
            Verification found = Verification.Of(recorder.ToBytes());
            Equal((found.IsOk, found.Message, found.Ticks.LastTick, found.Ticks.Checksum), (true, null, 2, sim.Checksum()));
            return recorder.ToBytes();
        }

        private static void ReadBack(byte[] bytes)
        {
            using var replay = new Replay(bytes);
            using Snapshot start = replay.Start();
            using var sim = new Sim(start);
            using var commands = new Commands();
            Equal((replay.Header().Level, replay.GameHeader()[1], replay.Read()?.Tick), (Level.Changes, (byte)2, 0UL));
            while (replay.Read() is ReplayTick tick)
            {
                replay.Commands(commands);
                Equal((sim.Step(commands).Length, sim.Checksum()), (replay.Events(new Results<SimEvent>()).Length, tick.Checksum));
                Equal((replay.Input(0, out uint player)[0], player), ((byte)9, 1U));
            }
            Equal((sim.Tick, Replay.Diff(bytes, bytes).Length), (2UL, 0));
        }

        /// <summary>The game swaps in another state of the same tick, which the replay knows nothing of.</summary>
        private static void AStrangeStateStopsTheRecording()
        {
            using Sim sim = LaneSim(), other = LaneSim();
            using var commands = new Commands();
            using var recorder = new Recorder(sim);
            commands.Despawn(2);
            other.Step(commands);
            sim.Step();
            using var cheat = new Snapshot(other);
            sim.Restore(cheat);
            Equal(Throws<InvalidOperationException>("another state was restored", () => sim.Step()).GetStatus(), Status.Usage);
        }

        private static void UnconfirmedTicksAreCountedAndBounded()
        {
            static Recorder TwoTicks(Sim sim)
            {
                var recorder = new Recorder(sim, def: new RecorderDef { Rollback = true, BacklogTicks = 2 });
                for (int tick = 0; tick < 2; tick++)
                {
                    sim.Step();
                    recorder.EndTick();
                }
                return recorder;
            }

            using Sim sim = LaneSim();
            using Recorder partly = TwoTicks(sim);
            Throws<InvalidOperationException>("has one already", () => TwoTicks(sim));
            partly.Confirm(1);
            Equal(Verification.Of(partly.ReplaySoFar()).Ticks.LastTick, 1UL);
            Equal((partly.UnconfirmedTicks(), partly.Finish()), (1UL, 1UL));
            using Recorder never = TwoTicks(sim);
            Throws<InvalidOperationException>("all its ticks", () => never.Finish());
            using Recorder behind = TwoTicks(sim);
            sim.Step();
            Throws<InvalidOperationException>("more than 2 ticks", () => behind.EndTick());
        }

        private static void ADesyncIsFound()
        {
            using var commands = new Commands();
            commands.Despawn(2);
            using World world = Lane();
            Verification found = Verification.Of(Splice(TwoSteps(world, null), 1, TwoSteps(world, commands)));
            Equal((found.IsOk, found.Status, found.Ticks.MismatchTick), (false, Status.InvalidFile, 2UL));
            Difference first = Replay.Diff(TwoSteps(world, null), TwoSteps(world, commands))[0];
            Equal((first.Tick, first.Part, first.Left), (1UL, Part.Command, "none"));
        }

        /// <summary>A crowd on one spot, and then another replay's blasts there.</summary>
        private static void AHeavyReplayIsRefused()
        {
            using World crowd = new World(), empty = new World();
            using var blasts = new Commands();
            for (ulong id = 0; id < 15_000; id++)
            {
                crowd.Add(new UnitDef { Id = id });
                blasts.Start(id, new TaskDef { Query = { Shape = Shape.Circle(1) } });
            }
            Verification found = Verification.Of(Splice(TwoSteps(crowd, null), 0, TwoSteps(empty, blasts)));
            Equal((found.Status, (int)found.Status, found.Ticks.LastTick), (Status.OverBudget, 109, 0UL));
        }

        private static byte[] TwoSteps(World world, Commands? first)
        {
            using var sim = new Sim(world);
            using var recorder = new Recorder(sim, def: new RecorderDef { Level = Level.Checksums });
            sim.Step(first);
            sim.Step();
            recorder.Finish();
            return recorder.ToBytes();
        }

        /// <summary>One replay up to a tick and another after it, framed as docs/replay-format.md says.</summary>
        private static byte[] Splice(byte[] early, int tick, byte[] late)
        {
            IEnumerable<byte[]> Chunks(byte[] replay, bool isLate)
            {
                for (int at = 32, ticks = 0; at < replay.Length;)
                {
                    byte[] chunk = replay.AsSpan(at, 8 + BitConverter.ToUInt16(replay, at + 2)).ToArray();
                    if (isLate == (ticks > tick))
                        yield return chunk;
                    ticks += chunk[0] == 'T' && chunk[1] == 0 ? 1 : 0;
                    at += chunk.Length + 8;
                }
            }

            var whole = new List<byte>(early.Take(32));
            ulong previous = BitConverter.ToUInt64(early, 24);
            foreach (byte[] chunk in Chunks(early, false).Concat(Chunks(late, true)))
            {
                BitConverter.GetBytes((uint)XXH3_64bits_withSeed(chunk, 4, previous)).CopyTo(chunk, 4);
                previous = XXH3_64bits_withSeed(chunk, (nuint)chunk.Length, previous);
                whole.AddRange(chunk.Concat(BitConverter.GetBytes(previous)));
            }
            return whole.ToArray();
        }

        [DllImport("libxxhash.so.0")]
        private static extern ulong XXH3_64bits_withSeed(byte[] bytes, nuint size, ulong seed);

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
