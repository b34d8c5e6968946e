// A world of units, for games that move them themselves.

import { RawWorld } from "../wasm/hitlock.js";
import { CALL, DISPOSE, HANDLE, Handle, type Route, enter } from "./caller.js";
import { WorldEdits, WorldView } from "./generated/calls.js";
import type { RecordOptions, Settings } from "./generated/types.js";
import { Recorder } from "./recorder.js";

/** The world of a simulation, or of a handler's context. */
export class RoutedView extends WorldView {
  readonly #route: Route;

  constructor(route: Route) {
    super();
    this.#route = route;
  }

  protected [CALL](call: unknown[]): unknown {
    return this.#route(call);
  }
}

/** Units that answer queries. To have them move and be shot at, make a `Sim` of it. */
export class World extends WorldEdits {
  /** @internal */
  readonly [HANDLE]: Handle<RawWorld>;

  constructor(settings: Settings = {}) {
    super();
    this[HANDLE] = new Handle("World", enter([settings], RawWorld.create));
  }

  protected [CALL](call: unknown[]): unknown {
    return this[HANDLE].call(call);
  }

  /** Records this world as it is at each `endTick`, with the queries asked through the recorder. */
  record(options: RecordOptions = {}): Recorder {
    this[HANDLE].use([options], (raw, bytes) => raw.record(bytes));
    return new Recorder((call) => this[HANDLE].call(call));
  }

  /** Gives its memory back now. Otherwise the garbage collector does, in its own time. */
  free(): void {
    this[HANDLE].free();
  }

  [DISPOSE](): void {
    this.free();
  }
}
