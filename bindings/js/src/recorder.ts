// Recording a match.

import type { Route } from "./caller.js";
import { ErrorCode, HitlockError } from "./error.js";
import { RecorderCalls } from "./generated/calls.js";

/** Comes from `sim.record()` or `world.record()`. A `Sim` then records each of its steps. */
export class Recorder extends RecorderCalls {
  #isOver = false;

  /** @internal */
  constructor(route: Route) {
    super((...call) => {
      if (this.#isOver) throw new HitlockError(ErrorCode.Freed, "the recorder has finished");
      return route(...call);
    });
  }

  /**
   * Ends the recording and gives the replay. Ticks that are not confirmed are left out. It throws if
   * that is all of them, or if the recording has stopped, and has then ended all the same.
   */
  override finish(): Uint8Array<ArrayBuffer> {
    let isOver = true;
    try {
      return super.finish();
    } catch (error) {
      // Only a call from a handler does not reach the recorder.
      if (error instanceof HitlockError && error.code === ErrorCode.Busy) isOver = false;
      throw error;
    } finally {
      this.#isOver = isOver;
    }
  }
}
