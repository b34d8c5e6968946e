// Reading a recorded match.

import { RawReplay } from "../wasm/hitlock.js";
import { CALL, DISPOSE, Handle, enter } from "./caller.js";
import { ReplayCalls } from "./generated/calls.js";
import type { ReplayTick } from "./generated/types.js";
import { Snapshot } from "./snapshot.js";
import type { Whole } from "./values.js";

/** A replay's ticks, for a game that plays its inputs back. To check one, `verify` is enough. */
export class Replay extends ReplayCalls {
  readonly #handle: Handle<RawReplay>;

  constructor(bytes: Uint8Array | ArrayBuffer) {
    super();
    this.#handle = new Handle("Replay", enter([bytes], RawReplay.open));
  }

  protected [CALL](call: unknown[]): unknown {
    return this.#handle.call(call);
  }

  /** The state that the recording began with. */
  start(): Snapshot {
    return new Snapshot(this.#handle.raw.start());
  }

  /** The state just before a tick, which is then the next to be read. */
  seek(tick: Whole): Snapshot {
    return new Snapshot(this.#handle.use([tick], (raw, bytes) => raw.seek(bytes)));
  }

  /** The ticks that have not been read. */
  *[Symbol.iterator](): Generator<ReplayTick, void> {
    for (let tick; (tick = this.read());) yield tick;
  }

  /** Gives its memory back now. Otherwise the garbage collector does, in its own time. */
  free(): void {
    this.#handle.free();
  }

  [DISPOSE](): void {
    this.free();
  }
}
