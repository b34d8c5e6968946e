// The simulation.

import type { RawSim } from "../wasm/hitlock.js";
import { CALL, DISPOSE, HANDLE, Handle, expectInstance } from "./caller.js";
import { SimView, type WorldView } from "./generated/calls.js";
import type { Command, ExplainedStep, RecordOptions } from "./generated/types.js";
import { Asker, type Handlers } from "./handler.js";
import { read } from "./read.js";
import { Recorder } from "./recorder.js";
import { Snapshot, rawOf } from "./snapshot.js";
import type { SimEvent, Whole } from "./values.js";
import { RoutedView, World } from "./world.js";

/** A world that moves tick by tick, with the tasks that run in it. */
export class Sim extends SimView {
  /** For queries. Only commands change it. */
  readonly world: WorldView = new RoutedView((call) => this.#handle.call(call));
  readonly #handle: Handle<RawSim>;
  #tick: number;

  /** Copies a world, as tick 0, or goes on from a snapshot. */
  constructor(start: World | Snapshot) {
    super();
    expectInstance(start, "World or Snapshot", start instanceof World || start instanceof Snapshot);
    const raw = start[HANDLE].raw.simulate();
    this.#handle = new Handle("Sim", raw);
    this.#tick = raw.tick();
  }

  protected [CALL](call: unknown[]): unknown {
    return this.#handle.call(call);
  }

  /** The number of steps taken. A handler sees the number before its own step. */
  get tick(): number {
    return this.#tick;
  }

  /**
   * Takes one step: applies the commands in order, moves the units, and delivers each task's hits
   * by their time. A command that the engine cannot carry out gives a `refused` event, as it does on
   * every peer. One that is malformed throws, and no step is taken.
   */
  step(commands: readonly Command[] = [], handlers?: Handlers): SimEvent[] {
    return this.#step([commands], handlers) as SimEvent[];
  }

  /** The same step, which also says why one task did or did not hit each unit. */
  stepExplained(
    task: Whole,
    commands: readonly Command[] = [],
    handlers?: Handlers,
  ): ExplainedStep {
    return this.#step([commands, task], handlers) as ExplainedStep;
  }

  #step(values: unknown[], handlers: Handlers | undefined): unknown {
    const asker = handlers === undefined ? undefined : new Asker(handlers);
    const reply = this.#handle.use(values, (raw, bytes) => raw.step(bytes, asker));
    if (reply === undefined) throw asker?.failure;
    this.#tick++;
    return read(reply);
  }

  /** Saves the whole state. A game with rollback keeps a few snapshots, and saves `into` them. */
  snapshot(into?: Snapshot): Snapshot {
    if (into === undefined) return new Snapshot(this.#handle.raw.snapshot());
    this.#handle.raw.save(rawOf(into));
    return into;
  }

  /** Goes back, or forward, to a snapshot of this or any other simulation. */
  restore(snapshot: Snapshot): void {
    this.#handle.raw.restore(rawOf(snapshot));
    this.#tick = snapshot.tick;
  }

  /** Records every step from now on, with all that its handlers decide, until `finish`. */
  record(options: RecordOptions = {}): Recorder {
    this.#handle.use([options], (raw, bytes) => raw.record(bytes));
    return new Recorder((call) => this.#handle.call(call));
  }

  /** Gives its memory back now. Otherwise the garbage collector does, in its own time. */
  free(): void {
    this.#handle.free();
  }

  [DISPOSE](): void {
    this.free();
  }
}
