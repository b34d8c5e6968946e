// A world of units, for games that move them themselves.

import { RawWorld } from "../wasm/hitlock.js";
import { CALL, DISPOSE, HANDLE, Handle, enter } from "./caller.js";
import { WorldEdits } from "./generated/calls.js";
import type { RecordOptions, Settings } from "./generated/types.js";
import { Recorder } from "./recorder.js";

/** Units that answer queries. To have them move and be shot at, make a `Sim` of it. */
export class World extends WorldEdits {
  /** @internal */
  readonly [HANDLE]: Handle<RawWorld>;

  constructor(settings: Settings = {}) {
    const handle = new Handle("World", enter([settings], RawWorld.create));
    super((...call) => handle.call(call));
    this[HANDLE] = handle;
  }

  /** Records this world as it is at each `endTick`, with the queries asked through the recorder. */
  record(options: RecordOptions = {}): Recorder {
    this[HANDLE].use([options], (raw, bytes) => raw.record(bytes));
    return new Recorder(this[CALL]);
  }

  /** Gives its memory back now. Otherwise the garbage collector does, in its own time. */
  free(): void {
    this[HANDLE].free();
  }

  [DISPOSE](): void {
    this.free();
  }
}
