using System;
using System.Collections.Generic;

namespace Hitlock
{
    /// <summary>
    /// Plays each tick, rolls back some ticks, plays them again and compares. So one machine finds state that the game
    /// forgot to save.
    /// </summary>
    /// <typeparam name="TSaved">A copy of the game's own state.</typeparam>
    public sealed class SyncTest<TSaved>
    {
        private readonly Queue<(Snapshot Sim, TSaved Game, Action Play, ulong SimAfter, ulong GameAfter)> _ticks = new();
        private readonly int _depthTicks;
        private readonly Func<TSaved> _save;
        private readonly Action<TSaved> _restore;
        private readonly Func<ulong> _checksum;

        /// <summary>A test that rolls back so many ticks at every tick, with the game's ways to copy, restore and sum its state.</summary>
        public SyncTest(int depthTicks, Func<TSaved> save, Action<TSaved> restore, Func<ulong> checksum)
        {
            _depthTicks = depthTicks > 0 ? depthTicks : throw new ArgumentOutOfRangeException(nameof(depthTicks));
            (_save, _restore, _checksum) = (save, restore, checksum);
        }

        /// <summary>Plays one tick, which must take one step. The action is kept, so it must hold that tick's own inputs.</summary>
        /// <exception cref="InvalidOperationException">A tick came out differently. Its status is <see cref="Status.Desync"/>.</exception>
        public void Step(Sim sim, Action play)
        {
            (Snapshot before, TSaved game) = (new Snapshot(sim), _save());
            Errors.NotNull(play, nameof(play))();
            _ticks.Enqueue((before, game, play, sim.Checksum(), _checksum()));
            if (_ticks.Count > _depthTicks)
                _ticks.Dequeue().Sim.Dispose();
            (before, game, _, _, _) = _ticks.Peek();
            sim.Restore(before);
            _restore(game);
            foreach (var tick in _ticks)
            {
                tick.Play();
                string? part = sim.Checksum() != tick.SimAfter ? "the checksum" : _checksum() != tick.GameAfter ? "the game's state" : null;
                if (part != null)
                    throw Errors.Of(Status.Desync, $"desync at tick {sim.Tick}: {part} changed after a rollback to tick {before.Tick}");
            }
        }
    }
}
