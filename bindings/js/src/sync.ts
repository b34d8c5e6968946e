// A check, on one machine, that rolling back and playing again changes nothing.

import { ErrorCode, HitlockError } from "./error.js";
import type { Sim } from "./sim.js";
import type { Snapshot } from "./snapshot.js";

/** A game's ways to copy, restore and sum its own state. */
export interface Game<Saved> {
  save(): Saved;
  restore(saved: Saved): void;
  checksum(): number | bigint | string;
}

/** Plays each tick, rolls back some ticks, plays them again and compares, to find what a game forgot to save. */
export class SyncTest<Saved> {
  readonly #ticks: { before: [Snapshot, Saved]; play: () => void; after: unknown[] }[] = [];

  /** A test that rolls back so many ticks at every tick. */
  constructor(
    readonly depthTicks: number,
    readonly game: Game<Saved>,
  ) {
    if (Number.isInteger(depthTicks) && depthTicks > 0) return;
    throw new HitlockError(ErrorCode.BadArgument, "depthTicks: expected a whole number above 0");
  }

  /**
   * Plays one tick, which must take one step. The function is kept, so it must hold that tick's own
   * inputs. If a tick comes out differently, it throws with `ErrorCode.Desync`.
   */
  step(sim: Sim, play: () => void): void {
    const before: [Snapshot, Saved] = [sim.snapshot(), this.game.save()];
    play();
    this.#ticks.push({ before, play, after: [sim.checksum(), this.game.checksum()] });
    if (this.#ticks.length > this.depthTicks) this.#ticks.shift()?.before[0].free();
    const [snapshot, saved] = this.#ticks[0].before;
    sim.restore(snapshot);
    this.game.restore(saved);
    for (const { play, after } of this.#ticks) {
      play();
      const isSimSame = sim.checksum() === after[0];
      if (isSimSame && Object.is(this.game.checksum(), after[1])) continue;
      const part = isSimSame ? "the game's state" : "the checksum";
      const message = `desync at tick ${sim.tick}: ${part} changed after a rollback to tick ${snapshot.tick}`;
      throw new HitlockError(ErrorCode.Desync, message);
    }
  }
}
