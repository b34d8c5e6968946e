// The one kind of error that the package throws.

/** The numbers of errors. They never change, and are the same in hitlock's other languages. */
export const ErrorCode = {
  OutOfRange: 1,
  Negative: 2,
  Above: 3,
  TooMany: 4,
  Invalid: 5,
  UnknownUnit: 6,
  DuplicateUnit: 7,
  MissingCaster: 8,
  UnknownTask: 9,
  DuplicateTask: 10,
  UnknownRules: 11,
  NoRoom: 13,
  /** From here to `OverBudget`: a replay or a snapshot. */
  Io: 100,
  WrongFile: 101,
  Truncated: 102,
  Damaged: 103,
  InvalidFile: 104,
  Newer: 105,
  Content: 106,
  Usage: 107,
  OverBudget: 109,
  /** TOML or JSON that does not parse. */
  BadText: 200,
  Freed: 201,
  BadArgument: 202,
  ShortBuffer: 203,
  /** A handler called the `Sim` that is stepping, and not its context. */
  Busy: 204,
  /** A handler threw, which is then the `cause`, or it returned no decision. */
  HandlerFailed: 205,
  Arithmetic: 206,
  /** A fault in hitlock, or no more memory. The object that it happened in is lost. */
  Panic: 207,
  /** In a `SyncTest`, a tick came out differently when it was played again. */
  Desync: 208,
} as const;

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
