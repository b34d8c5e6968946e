// The small types that the generated ones are made of.

import type { AnyEvent, EndReason, ExitReason, Refusal } from "./generated/types.js";

/**
 * A fixed-point number on its way in. A `number` is rounded to the nearest multiple of 2^-32, a
 * string is read as a decimal, and a `bigint` is the bits themselves, so that `1n` is 2^-32.
 */
export type Fixed = number | bigint | `${number}`;

/** A fixed-point number on its way out: exact below 2^21, and beyond that see `bits`. */
export type Real = number & { readonly __real?: never };

/** A column of those. */
export type Reals = Float64Array & { readonly __reals?: never };

/** An id, a count or a `user` value on its way in. Beyond 2^53 it must be a `bigint`. */
export type Whole = number | bigint;

/** An id on its way out. One beyond 2^53 comes back as the `bigint` that it went in as. */
export type Id = number;

/** `[x, y]` on its way in. */
export type Vector = readonly [x: Fixed, y: Fixed];

/** `[x, y]` on its way out. */
export type Vec2 = [x: Real, y: Real];

/** `[x0, y0, x1, y1, ...]`, in a typed array or a plain one. A `BigInt64Array` has bits. */
export type Vectors = ArrayLike<Fixed>;

/** One of the world's `tags`, a list of them, or their bits. A bit without a name is `"#5"`. */
export type Tags = string | readonly string[] | Whole;

/** What a wall stops: everything, nothing, or some of these. */
export type Stops = boolean | Stopped | readonly Stopped[];
type Stopped = "units" | "shots" | "sight";

/** A result with each fixed-point number as its bits. */
export type Bits<T> = T extends number
  ? "__real" extends keyof T
    ? bigint
    : T
  : T extends ArrayBufferView
    ? "__reals" extends keyof T
      ? BigInt64Array
      : T
    : T extends object
      ? { [Key in keyof T]: Bits<T[Key]> }
      : T;

interface OfTask {
  task_id: Id;
  task_user: number;
}

interface OfUnit {
  unit: Id;
  unit_user: number;
}

interface Touching {
  point: Vec2;
  normal: Vec2;
}

/** Something that happened in a step. Its `kind` says which fields cannot be null. */
export type SimEvent = AnyEvent &
  (
    | ({ kind: "hit" } & OfTask & OfUnit)
    | ({ kind: "enter" } & OfTask & OfUnit)
    | ({ kind: "exit"; reason: ExitReason } & OfTask & OfUnit)
    | ({ kind: "bounce" } & OfTask & OfUnit & Touching)
    | ({ kind: "end"; reason: EndReason } & OfTask)
    | ({ kind: "bump"; blocker: Id; blocker_user: number } & OfUnit & Touching)
    | ({ kind: "crushed" } & OfUnit)
    | ({ kind: "arrived" } & OfUnit)
    | { kind: "refused"; reason: Refusal; command: number; code: number; message: string }
  );
