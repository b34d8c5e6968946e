// Results, from the bytes that Rust wrote.

import { READERS } from "./generated/readers.js";
import { Tag } from "./tape.js";
import type { Bits } from "./values.js";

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

/** The value at an address. */
export function read(address: number): unknown {
  // Memory that grows leaves its views empty.
  if (bytes.length === 0) {
    bytes = new Uint8Array(memory.buffer);
    view = new DataView(memory.buffer);
  }
  at = address >>> 0;
  return next();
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

function next(): unknown {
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
      return wantsBits ? view.getBigInt64(skipEight(), true) : real(skipEight());
    case Tag.Unsigned:
      return view.getBigUint64(skipEight(), true);
    case Tag.Signed:
      return view.getBigInt64(skipEight(), true);
    case Tag.Word:
      return word();
    case Tag.Record:
      return READERS[word()](next);
    default:
      return sized(tag);
  }
}

function skipEight(): number {
  return (at += 8) - 8;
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

function sized(tag: Tag): unknown {
  const start = at + 4;
  const end = start + view.getUint32(at, true);
  if (tag === Tag.List || tag === Tag.Table) {
    const items = [];
    for (at = start; at < end;) items.push(tag === Tag.List ? next() : [next(), next()]);
    return tag === Tag.List ? items : Object.fromEntries(items as [string, unknown][]);
  }
  at = end;
  if (tag === Tag.Text) return decoder.decode(bytes.subarray(start, end));
  if (tag === Tag.Bytes) return bytes.slice(start, end);
  if (tag === Tag.Fxs && wantsBits) return new BigInt64Array(memory.buffer.slice(start, end));
  const column = new Float64Array((end - start) / 8);
  for (let index = 0, address = start; address < end; index++, address += 8) {
    column[index] = tag === Tag.Fxs ? real(address) : view.getFloat64(address, true);
  }
  return column;
}
