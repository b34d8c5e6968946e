// The simulation.

import type { RawInquest, RawSim } from "../wasm/hitlock.js";
import { CALL, HANDLE, type Handle, expectInstance } from "./caller.js";
import { SimView, WorldView } from "./generated/calls.js";
import type { Command, ExplainedStep, RecordOptions } from "./generated/types.js";
import { Asker, type Handlers } from "./handler.js";
import { read } from "./read.js";
import { Recorder } from "./recorder.js";
import { Snapshot, rawOf } from "./snapshot.js";
import type { SimEvent, Whole } from "./values.js";
import { World } from "./world.js";

export const STEP = Symbol("step");

/** A world that moves tick by tick, with the tasks that run in it. */
export class Sim extends SimView {
  /** For queries. Only commands change it. */
  readonly world: WorldView = new WorldView(this[CALL]);
  /** @internal */
  declare readonly [HANDLE]: Handle<RawSim>;
  #tick: number;

  /** Copies a world, as tick 0, or goes on from a snapshot. */
  constructor(start: World | Snapshot) {
    expectInstance(start, "World or Snapshot", start instanceof World || start instanceof Snapshot);
    const raw = start[HANDLE].raw.simulate();
    super("Sim", raw);
    this.#tick = raw.tick();
  }

  /** The number of steps taken. A handler sees the number before its own step. */
  get tick(): number {
    return this.#tick;
  }

  /**
   * Takes one step: applies the commands in order, moves the units, and delivers each task's hits
   * by their time. A command that the engine cannot carry out gives a `refused` event, as it does on
   * every peer. One that is malformed throws, and no step is taken.
   *
   * @param into An array for the events, whose objects are written over.
   */
  step(commands: readonly Command[] = [], handlers?: Handlers, into?: SimEvent[]): SimEvent[] {
    expectInstance(into, "list for the events", into === undefined || Array.isArray(into));
    return read(this[STEP]([commands], handlers), into) as SimEvent[];
  }

  /** The same step, which also says why one task did or did not hit each unit. */
  stepExplained(
    task: Whole,
    commands: readonly Command[] = [],
    handlers?: Handlers,
  ): ExplainedStep {
    return read(this[STEP]([commands, task], handlers)) as ExplainedStep;
  }

  /** @internal */
  [STEP](values: unknown[], handlers: Handlers | undefined, inquest?: RawInquest): number {
    const asker = handlers === undefined ? undefined : new Asker(handlers);
    let reply;
    try {
      reply = this[HANDLE].use(values, (raw, bytes) =>
        inquest ? raw.step_for(inquest, bytes, asker) : raw.step(bytes, asker),
      );
    } catch (error) {
      throw asker?.failure ?? error;
    }
    if (reply === undefined) throw asker?.failure;
    this.#tick++;
    return reply;
  }

  /** Saves the whole state. A game with rollback keeps a few snapshots, and saves `into` them. */
  snapshot(into?: Snapshot): Snapshot {
    if (into === undefined) return new Snapshot(this[HANDLE].raw.snapshot());
    this[HANDLE].raw.save(rawOf(into));
    return into;
  }

  /** Goes back, or forward, to a snapshot of this or any other simulation. */
  restore(snapshot: Snapshot): void {
    this[HANDLE].raw.restore(rawOf(snapshot));
    this.#tick = snapshot.tick;
  }

  /** Records every step from now on, with all that its handlers decide, until `finish`. */
  record(options: RecordOptions = {}): Recorder {
    this[HANDLE].use([options], (raw, bytes) => raw.record(bytes));
    return new Recorder(this[CALL]);
  }
}
