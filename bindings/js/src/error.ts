// The one kind of error that the package throws.

import { ErrorCode } from "./generated/errors.js";

export { ErrorCode };

/** Why a call was refused. Unless it is a `Panic`, the call has changed nothing. */
export class HitlockError extends Error {
  override readonly name = "HitlockError";

  /**
   * @param code One of `ErrorCode`.
   * @param key The key or parameter at fault, if there is one.
   */
  constructor(
    readonly code: number,
    message: string,
    readonly key?: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

let panic: string | undefined;

/** Rust calls this just before WebAssembly traps. */
export function notePanic(message: string): void {
  panic = message;
}

export function fromTrap(cause: Error): HitlockError {
  const message = `hitlock failed: ${panic ?? cause.message}`;
  panic = undefined;
  return new HitlockError(ErrorCode.Panic, message, undefined, { cause });
}
