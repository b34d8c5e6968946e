// The verdict on a task's whole life.

import { RawInquest } from "../wasm/hitlock.js";
import { HANDLE, type Handle, enter, expectInstance } from "./caller.js";
import { InquestView } from "./generated/calls.js";
import type { Command } from "./generated/types.js";
import type { Handlers } from "./handler.js";
import { read } from "./read.js";
import { STEP, Sim } from "./sim.js";
import type { SimEvent, Whole } from "./values.js";

/** Follows one task through its whole life, and then says for each unit why it was hit or missed. */
export class Inquest extends InquestView {
  /** @internal */
  declare readonly [HANDLE]: Handle<RawInquest>;

  /** Of a task that has yet to act. */
  constructor(task: Whole) {
    super("Inquest", enter([task], RawInquest.create));
  }

  /**
   * Takes a step as `sim.step` does, and notes what the task does in it. Give it each step until it
   * is settled. A `Sim` that records cannot be followed: use a copy, from a snapshot.
   */
  step(sim: Sim, commands: readonly Command[] = [], handlers?: Handlers): SimEvent[] {
    expectInstance(sim, "Sim", sim instanceof Sim);
    return read(this[HANDLE].use([], (raw) => sim[STEP]([commands], handlers, raw))) as SimEvent[];
  }

  /** Works out what an ended task would have hit, as if no more commands came after the latest step. */
  settle(sim: Sim): void {
    expectInstance(sim, "Sim", sim instanceof Sim);
    this[HANDLE].use([], (raw) => raw.settle(sim[HANDLE].raw));
  }
}
