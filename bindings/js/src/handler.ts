// The game's say in each hit.

import { type Route, enter } from "./caller.js";
import { ErrorCode, HitlockError } from "./error.js";
import { ContextCalls, WorldView } from "./generated/calls.js";
import type { Strike } from "./generated/types.js";
import { read, wantBits } from "./read.js";

/**
 * - `"accept"`, as for no value: the hit lands, or the blocker stops the shot.
 * - `"decline"`: it is as if they had not touched. If they still do in the next tick, it is asked again.
 * - `"kill"`: it is accepted, and the unit is dead from now on, so that no later shot is spent on it.
 * - `"dodge"`: there is no hit, but the contact is spent, and a shot for that unit alone ends.
 */
export type Decision = "accept" | "decline" | "kill" | "dodge";

/** It must not be `async`. If it throws, the whole step is taken back. */
export type Handler = (strike: Strike, context: Context) => Decision | void;

export interface Handlers {
  /** Sees each hit as it is about to land, in the order of their times. */
  onHit?: Handler;
  /** Sees each wall or other blocker that a projectile reaches. To break through, kill it and decline. */
  onBlocker?: Handler;
}

/** By their numbers in rust/src/handler.rs. */
const DECISIONS: readonly unknown[] = ["accept", "decline", "kill", "dodge"];
const FAILED = 255;

/** The simulation at the time of one strike. It works only while its handler runs. */
export class Context extends ContextCalls {
  /** The world with the deaths so far, and its units where they end the tick. */
  readonly world: WorldView;

  /** @internal */
  constructor(route: Route) {
    super(route);
    this.world = new WorldView(route);
  }
}

/** What Rust calls during one step. No exception may pass through Rust, so it keeps them. */
export class Asker {
  readonly wantsHits: boolean;
  readonly wantsBlockers: boolean;
  failure: HitlockError | undefined;
  readonly #handlers: Handlers;
  readonly #context = new Context((...call) => enter(call, (bytes) => this.#callRust(bytes)));
  #rust: ((call: Uint8Array) => number) | undefined;

  constructor(handlers: Handlers) {
    this.#handlers = checked(handlers);
    this.wantsHits = Boolean(handlers.onHit);
    this.wantsBlockers = Boolean(handlers.onBlocker);
  }

  ask(strike: number, isBlocker: boolean, rust: (call: Uint8Array) => number): number {
    const wantedBits = wantBits(false);
    this.#rust = rust;
    try {
      const name = isBlocker ? "onBlocker" : "onHit";
      const decision = this.#handlers[name]?.(read(strike) as Strike, this.#context) ?? "accept";
      const code = DECISIONS.indexOf(decision);
      if (code >= 0) return code;
      throw new TypeError(`${name} must return one of ${DECISIONS.join(", ")}, or nothing`);
    } catch (cause) {
      const why = cause instanceof Error ? `: ${cause.message}` : "";
      const message = `the handler failed, and the step was taken back${why}`;
      this.failure = new HitlockError(ErrorCode.HandlerFailed, message, undefined, { cause });
      return FAILED;
    } finally {
      this.#rust = undefined;
      wantBits(wantedBits);
    }
  }

  #callRust(bytes: Uint8Array): number {
    if (this.#rust) return this.#rust(bytes);
    throw new HitlockError(ErrorCode.Freed, "a context works only while its handler runs");
  }
}

/** A misspelt handler would silently accept every hit. */
function checked(handlers: Handlers): Handlers {
  const given = typeof handlers === "object" ? [handlers?.onHit, handlers?.onBlocker] : [handlers];
  const isSound = given.every((handler) => !handler || typeof handler === "function");
  if (typeof handlers === "object" && isSound && given.some(Boolean)) return handlers;
  const message = "handlers: expected an object with the function `onHit`, `onBlocker` or both";
  throw new HitlockError(ErrorCode.BadArgument, message, "handlers");
}
