// Reading a recorded match.

import { RawReplay } from "../wasm/hitlock.js";
import { HANDLE, type Handle, enter } from "./caller.js";
import { ReplayCalls } from "./generated/calls.js";
import type { ReplayTick } from "./generated/types.js";
import { Snapshot } from "./snapshot.js";
import type { Whole } from "./values.js";

/** A replay's ticks, for a game that plays its inputs back. To check one, `verify` is enough. */
export class Replay extends ReplayCalls {
  /** @internal */
  declare readonly [HANDLE]: Handle<RawReplay>;

  constructor(bytes: Uint8Array | ArrayBuffer) {
    super("Replay", enter([bytes], RawReplay.open));
  }

  /** The state that the recording began with. */
  start(): Snapshot {
    return new Snapshot(this[HANDLE].raw.start());
  }

  /** The state just before a tick, which is then the next to be read. */
  seek(tick: Whole): Snapshot {
    return new Snapshot(this[HANDLE].use([tick], (raw, bytes) => raw.seek(bytes)));
  }

  /** The ticks that have not been read. */
  *[Symbol.iterator](): Generator<ReplayTick, void> {
    for (let tick; (tick = this.read());) yield tick;
  }
}
