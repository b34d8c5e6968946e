using System;
using System.Diagnostics;
using System.IO;
using System.Linq;

namespace Hitlock.Tests
{
    /// <summary>The match of bindings/match/README.md.</summary>
    internal sealed class Match : IDisposable
    {
        private const ulong Soldier = 1, Content = 1;
        private const int Soldiers = 1000, Squads = 20, Ticks = 600;
        private static readonly Fx s_eighth = (Fx)0.125m, s_half = (Fx)0.5m;

        private readonly TaskDef[] _abilities;
        private readonly Sim _sim;
        private readonly Recorder _recorder;
        private readonly Handler _decide;
        private readonly Commands _commands = new();
        private readonly ulong[] _squad = new ulong[Soldiers / Squads];
        private readonly QueryDef _look = new() { Nearest = 6, RequireTags = Soldier };
        private readonly BatchHits _seen = new();

        // The game's own state, which it rolls back itself.
        private Fx[] _health = new Fx[Soldiers];
        private Fx _score;
        private Rng _rng = new(16);

        private Match(TaskDef[] abilities)
        {
            using var world = new World();
            for (ulong id = 0; id < Soldiers; id++)
                world.Add(new UnitDef { Id = id, Shape = Shape.Circle(s_half), Faction = (uint)id % 2, Dead = true, Tags = Soldier, Mass = 1 });
            static bool IsWall(int x, int y) => x % 31 == 0 || y % 31 == 0 || (x % 6 == 3 && y % 8 > 3);
            bool[] cells = Enumerable.Range(0, 32 * 32).Select(i => IsWall(i % 32, i / 32)).ToArray();
            world.AddRange(UnitDef.WallsFromGrid(new UnitDef { Id = Soldiers, Position = new Vec2(-64, -64) }, 4, cells, 32));
            (_abilities, _sim, _decide) = (abilities, new Sim(world), Decide);
            _recorder = new Recorder(_sim, def: new RecorderDef { Content = Content, Rollback = true });
        }

        public void Dispose()
        {
            _recorder.Dispose();
            _commands.Dispose();
            _sim.Dispose();
        }

        internal static void Run(string host)
        {
            TaskDef[] abilities = TaskDef.ParseAbilities(File.ReadAllText("abilities.toml"), "soldier").Select(each => each.Task).ToArray();
            (long best, ulong checksum) = (long.MaxValue, 0);
            for (int runs = int.Parse(Environment.GetEnvironmentVariable("HITLOCK_MATCH_RUNS") ?? "1", null); runs > 0; runs--)
            {
                var watch = Stopwatch.StartNew();
                using var match = new Match(abilities);
                checksum = match.Play();
                best = Math.Min(best, watch.Elapsed.Ticks / 10);
                using var last = new Snapshot(match._sim);
                File.WriteAllBytes($"{host}.hlr", match._recorder.ToBytes());
                File.WriteAllBytes($"{host}.hls", last.ToBytes(Content));
            }
            using var loaded = Snapshot.FromBytes(File.ReadAllBytes("rust.hls"), Content);
            using var sim = new Sim(loaded);
            for (int i = 0; i < 10; i++)
                sim.Step();
            Console.WriteLine($"{host} {checksum:x16} {sim.Checksum():x16} {best}");
        }

        private ulong Play()
        {
            Action tick = Tick;
            for (ulong now = 0; now < Ticks; now++)
            {
                if (now % 100 == 50)
                    Mispredict();
                // By then the buffers have grown.
                long garbage = Garbage.Of(tick);
                Check.That(garbage == 0 || now < 100);
                _recorder.Confirm(now + 1);
            }
            _recorder.Finish();
            return _health.Append(_score).Aggregate(_sim.Checksum() ^ _rng.Bits, (sum, value) => (sum * 31) + (ulong)value.Bits);
        }

        /// <summary>Plays five ticks on a wrong guess, and takes them back.</summary>
        private void Mispredict()
        {
            using var snapshot = new Snapshot(_sim);
            var saved = (_health.ToArray(), _score, _rng);
            _rng.NextUInt32();
            for (int i = 0; i < 5; i++)
                Tick();
            _sim.Restore(snapshot);
            (_health, _score, _rng) = saved;
        }

        private void Tick()
        {
            ulong now = _sim.Tick;
            _commands.Clear();
            for (int i = 0; i < _squad.Length; i++)
                _squad[i] = (now % Squads) + (ulong)(i * Squads);
            _sim.World.QueryEach(_look, _squad, _seen);
            for (int i = 0; i < _squad.Length; i++)
                Think(now, _squad[i], _seen[i]);
            foreach (ref readonly SimEvent happened in _sim.Step(_commands, _decide))
            {
                if (happened.Kind is EventKind.Hit or EventKind.Arrived)
                    _score += happened.Time;
            }
            _recorder.EndTick(_rng.Bits);
        }

        private void Think(ulong now, ulong id, Span<Hit> seen)
        {
            if (_health[id] <= 0)
            {
                _health[id] = 100;
                _commands.Set(id, new UnitChange { Dead = false });
                _commands.Place(id, new Vec2(_rng.NextFx(-58, 58), _rng.NextFx(-58, 58)), 8);
            }
            else if (seen.IsEmpty)
            {
                _commands.WalkTo(id, _sim.World.Position(id) + (Angle.FromDegrees(_rng.NextFx(0, 360)).Direction * 2), s_eighth);
            }
            else
            {
                int ability = _rng.Between(0, 4);
                ulong target = seen[0].Id;
                TaskDef task = _abilities[ability];
                Vec2 aim = _sim.World.Position(target);
                (task.Query.Caster, task.Query.Aim, task.Homing) = (id, aim, ability == 0 ? target : null);
                _commands.Start((now * Soldiers) + id, task);
                if (ability == 0)
                    _commands.Halt(id);
                else
                    _commands.WalkTo(id, aim, s_eighth);
            }
        }

        private Decision Decide(Context context)
        {
            Strike strike = context.Strike;
            if (_rng.Chance(s_eighth))
                return Decision.Dodge;
            Fx damage = (int)strike.TaskUser * _rng.NextFx(s_half, s_half + 1);
            _health[strike.Unit] -= strike.IsBurst ? damage / 3 : damage;
            return _health[strike.Unit] > 0 ? Decision.Accept : Decision.Kill;
        }
    }
}
