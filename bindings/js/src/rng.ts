// Seeded random numbers.

import * as wasm from "../wasm/hitlock.js";
import { enter } from "./caller.js";
import { ErrorCode, HitlockError } from "./error.js";
import { Draws } from "./generated/calls.js";
import type { Whole } from "./values.js";

/** A generator whose draws are the same in every language and release. It is not fit for secrets. */
export class Rng extends Draws {
  #state: bigint;
  readonly #draw = (bytes: Uint8Array): number => {
    const reply = wasm.draw(this.#state, bytes);
    this.#state = wasm.drawn();
    return reply;
  };

  constructor(seed: Whole) {
    super((...call) => enter(call, this.#draw));
    this.#state = enter([seed], wasm.seed);
  }

  /** Its whole state. Save it with the game's, and set it again to roll back. */
  get bits(): bigint {
    return this.#state;
  }

  set bits(state: bigint) {
    if (typeof state !== "bigint" || BigInt.asUintN(64, state) !== state) {
      throw new HitlockError(ErrorCode.BadArgument, "bits: expected a bigint of 64 bits", "bits");
    }
    this.#state = state;
  }

  /** A copy of a list, in a random order. */
  shuffled<T>(items: readonly T[]): T[] {
    return this.permutation(items.length).map((index) => items[index]);
  }
}
