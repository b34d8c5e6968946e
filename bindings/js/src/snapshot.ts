// Saved states.

import { RawSnapshot } from "../wasm/hitlock.js";
import { HANDLE, type Handle, enter, expectInstance } from "./caller.js";
import { SnapshotView } from "./generated/calls.js";
import type { LoadOptions, Shape, StoredShape } from "./generated/types.js";
import { read } from "./read.js";

/** All of a simulation at one tick. It comes from `sim.snapshot()`, or from bytes. */
export class Snapshot extends SnapshotView {
  /** @internal */
  declare readonly [HANDLE]: Handle<RawSnapshot>;

  /** @internal */
  constructor(raw: RawSnapshot) {
    expectInstance(raw, "call of `sim.snapshot()`", raw instanceof RawSnapshot);
    super("Snapshot", raw);
  }

  /**
   * Reads what `toBytes` wrote, in this or any other language.
   *
   * @param migrate Lets it be of another content version. It is then asked for the present shape
   * of each unit and task, and gives nothing for one that stays.
   */
  static fromBytes(
    bytes: Uint8Array | ArrayBuffer,
    options: LoadOptions = {},
    migrate?: (stored: StoredShape) => Shape | undefined,
  ): Snapshot {
    const stored = () => read(enter([bytes, options], RawSnapshot.stored_shapes)) as StoredShape[];
    const shapes = migrate && stored().map((each) => migrate(each));
    return new Snapshot(enter([bytes, options, shapes], RawSnapshot.load));
  }

  /** The tick that it was taken at. */
  get tick(): number {
    return this[HANDLE].raw.tick();
  }
}

/** @internal */
export function rawOf(snapshot: Snapshot): RawSnapshot {
  expectInstance(snapshot, "Snapshot", snapshot instanceof Snapshot);
  return snapshot[HANDLE].raw;
}
