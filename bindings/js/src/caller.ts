// The way from a method to Rust and back.

/// <reference lib="esnext.disposable" preserve="true" />

import * as wasm from "../wasm/hitlock.js";
import { ErrorCode, HitlockError, fromTrap } from "./error.js";
import { start } from "./load.js";
import { write } from "./write.js";

export const CALL = Symbol("call");

/** The key of an object's handle. */
export const HANDLE = Symbol("handle");

/** `Symbol.dispose`, which not every browser has. This stand-in is the one that compilers look for. */
export const DISPOSE: typeof Symbol.dispose = (Symbol.dispose ??
  Symbol.for("Symbol.dispose")) as typeof Symbol.dispose;

/**
 * Takes a call's number and arguments to the object of Rust's that answers it, and gives the
 * reply's address. They are no array literal, since V8 would convert one of numbers, which is slow.
 */
export type Route = (...call: unknown[]) => number;

/** What the generated methods need. */
export class Caller {
  protected readonly [CALL]: Route;

  /** @internal */
  constructor(route: Route) {
    this[CALL] = route;
  }
}

/** One that has memory of its own. */
export class Owner extends Caller {
  /** @internal */
  readonly [HANDLE]: Handle<Raw>;

  /** @internal */
  constructor(name: string, raw: Raw) {
    const handle = new Handle(name, raw);
    super((...call) => handle.call(call));
    this[HANDLE] = handle;
  }

  /** Gives its memory back now. Otherwise the garbage collector does, in its own time. */
  free(): void {
    this[HANDLE].free();
  }

  [DISPOSE](): void {
    this.free();
  }
}

/** What to throw for something that a call into Rust threw. */
function translate(error: unknown): unknown {
  return error instanceof WebAssembly.RuntimeError ? fromTrap(error) : error;
}

/** Runs an export with the bytes of some values. */
export function enter<T>(values: unknown[], run: (bytes: Uint8Array) => T): T {
  start();
  const bytes = write(values);
  try {
    return run(bytes);
  } catch (error) {
    throw translate(error);
  }
}

export function call(...call: unknown[]): number {
  return enter(call, wasm.call);
}

interface Raw {
  free(): void;
  call(call: Uint8Array): number;
}

/** Holds an object of Rust's, and refuses to use it once it is freed or while it steps. */
export class Handle<T extends Raw> {
  #raw: T | undefined;
  #isBusy = false;

  constructor(
    readonly name: string,
    raw: T,
  ) {
    this.#raw = raw;
  }

  get raw(): T {
    if (this.#isBusy) {
      const message = `the ${this.name} is in a step: use the handler's context, or wait for its end`;
      throw new HitlockError(ErrorCode.Busy, message);
    }
    if (!this.#raw) throw new HitlockError(ErrorCode.Freed, `the ${this.name} has been freed`);
    return this.#raw;
  }

  use<R>(values: unknown[], run: (raw: T, bytes: Uint8Array) => R): R {
    // Writing may run the game's getters, so the object is checked only after it.
    const bytes = write(values);
    const raw = this.raw;
    this.#isBusy = true;
    try {
      return run(raw, bytes);
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) this.#raw = undefined;
      throw translate(error);
    } finally {
      this.#isBusy = false;
    }
  }

  call(call: unknown[]): number {
    return this.use(call, (raw, bytes) => raw.call(bytes));
  }

  free(): void {
    if (this.#raw) this.raw.free();
    this.#raw = undefined;
  }
}

export function expectInstance(value: unknown, name: string, isInstance: boolean): void {
  if (isInstance) return;
  const message = `expected a ${name}, but got ${value === null ? "null" : typeof value}`;
  throw new HitlockError(ErrorCode.BadArgument, message);
}
