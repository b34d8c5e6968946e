// Results, from the bytes that Rust wrote.

import { ErrorCode, HitlockError } from "./error.js";
import { READERS } from "./generated/readers.js";
import { Tag } from "./tape.js";
import type { Bits } from "./values.js";

type Next = (into?: unknown) => unknown;
type Column = Float64Array | BigInt64Array;

/** How one kind of result is read: as a new object, or over an old one. */
export interface Reader {
  make(next: Next): object;
  fill(next: Next, into: Record<string, unknown>): void;
}

/** The buffers that were made here with room to spare. */
const roomy = new WeakSet<ArrayBufferLike>();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const words = new Map<number, string>();

let memory: WebAssembly.Memory;
let bytes = new Uint8Array();
let view: DataView;
let at = 0;
let wantsBits = false;

export function readFrom(shared: WebAssembly.Memory): void {
  memory = shared;
}

/** The value at an address, which takes the place of what `into` holds. */
export function read(address: number, into?: object): unknown {
  // Memory that grows leaves its views empty.
  if (bytes.length === 0) {
    bytes = new Uint8Array(memory.buffer);
    view = new DataView(memory.buffer);
  }
  at = address >>> 0;
  const value = next(into) as Column;
  if (into === undefined || value === into) return value;
  if (!ArrayBuffer.isView(value) || !(into instanceof value.constructor)) {
    const message = `into: expected a ${value.constructor.name}`;
    throw new HitlockError(ErrorCode.BadArgument, message, "into");
  }
  if (value.buffer === (into as Column).buffer) return value;
  const message = `into: it holds ${(into as Column).length}, and ${value.length} are needed`;
  throw new HitlockError(ErrorCode.ShortBuffer, message, "into");
}

/**
 * Makes some calls, whose fixed-point results are then their bits: a `bigint` for each number, and
 * a `BigInt64Array` for each column. Passed back in, those are the same numbers at any size.
 *
 * @example bits(() => fx.from(1.5)) === 0x1_8000_0000n
 */
export function bits<T>(calls: () => T): Bits<T> {
  const before = wantBits(true);
  try {
    return calls() as Bits<T>;
  } finally {
    wantBits(before);
  }
}

/** Gives the setting that it replaces. */
export function wantBits(wanted: boolean): boolean {
  const before = wantsBits;
  wantsBits = wanted;
  return before;
}

function next(into?: unknown): unknown {
  const tag: Tag = bytes[at++];
  switch (tag) {
    case Tag.None:
      return null;
    case Tag.False:
    case Tag.True:
      return tag === Tag.True;
    case Tag.Number:
      return view.getFloat64(skipEight(), true);
    case Tag.Fx:
      return fixed();
    case Tag.Vector:
      return vector(into);
    case Tag.Unsigned:
      return view.getBigUint64(skipEight(), true);
    case Tag.Signed:
      return view.getBigInt64(skipEight(), true);
    case Tag.Word:
      return word();
    case Tag.Record:
      return record(into);
    default:
      return sized(tag, into);
  }
}

function skipEight(): number {
  return (at += 8) - 8;
}

function fixed(): number | bigint {
  return wantsBits ? view.getBigInt64(skipEight(), true) : real(skipEight());
}

function vector(into: unknown): unknown[] {
  // V8 would convert an array of plain numbers when it is passed back in, which is slow.
  const parts: unknown[] = Array.isArray(into) && into.length === 2 ? into : [null, null];
  parts[0] = fixed();
  parts[1] = fixed();
  return parts;
}

/** Both halves are exact, so their sum is rounded once. */
function real(address: number): number {
  return view.getInt32(address + 4, true) + view.getUint32(address, true) / 2 ** 32;
}

function word(): string {
  const start = view.getUint32(skipEight(), true);
  const length = view.getUint32(at - 4, true);
  const key = start * 64 + length;
  let text = words.get(key);
  if (text === undefined) {
    words.set(key, (text = decoder.decode(bytes.subarray(start, start + length))));
  }
  return text;
}

function record(into: unknown): object {
  const reader = READERS[word()];
  if (typeof into !== "object" || into === null) return reader.make(next);
  reader.fill(next, into as Record<string, unknown>);
  return into;
}

function sized(tag: Tag, into: unknown): unknown {
  const start = at + 4;
  const end = start + view.getUint32(at, true);
  at = start;
  if (tag === Tag.List) return list(end, Array.isArray(into) ? into : []);
  if (tag === Tag.Table) {
    const entries = [];
    while (at < end) entries.push([next(), next()]);
    return Object.fromEntries(entries);
  }
  at = end;
  if (tag === Tag.Text) return decoder.decode(bytes.subarray(start, end));
  if (tag === Tag.Bytes) return bytes.slice(start, end);
  const hasBits = tag === Tag.Fxs && wantsBits;
  const values = column(hasBits ? BigInt64Array : Float64Array, (end - start) / 8, into);
  for (let index = 0, address = start; address < end; index++, address += 8) {
    if (hasBits) values[index] = view.getBigInt64(address, true);
    else values[index] = tag === Tag.Fxs ? real(address) : view.getFloat64(address, true);
  }
  return values;
}

function list(end: number, items: unknown[]): unknown[] {
  let count = 0;
  for (const old = items.length; at < end; count++) {
    items[count] = next(count < old ? items[count] : undefined);
  }
  if (items.length > count) items.length = count;
  return items;
}

/** An array of just this length, in the memory of `into` if that has room. */
function column(
  Kind: typeof Float64Array | typeof BigInt64Array,
  length: number,
  into: unknown,
): Column {
  if (!(into instanceof Kind)) return new Kind(length);
  if (into.length >= length) return into.length === length ? into : into.subarray(0, length);
  let { buffer } = into;
  if (!roomy.has(buffer) || buffer.byteLength < 8 * length)
    roomy.add((buffer = new ArrayBuffer(16 * length)));
  return new Kind(buffer as ArrayBuffer, 0, length);
}
