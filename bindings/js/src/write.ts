// Arguments, as bytes for Rust.

import { ErrorCode, HitlockError } from "./error.js";
import { Tag } from "./tape.js";

type Table = Record<string, unknown>;

const NO_KEYS: readonly string[] = [];
const MAX_DEPTH = 16;
const MAX_BYTES = 2 ** 30;
const SHORT_BYTES = 256;
const encoder = new TextEncoder();

let bytes = new Uint8Array(1 << 16);
let view = new DataView(bytes.buffer);
let end = 0;
/** The first bytes, by their number. Making a view is a good part of a short call's time. */
let shortViews = new Array<Uint8Array | undefined>(SHORT_BYTES + 1);

/** The bytes of these values, which last until the next call. */
export function write(values: readonly unknown[]): Uint8Array {
  // A getter among the values may make a call of its own, which is then written after this one.
  const start = end;
  try {
    for (let index = 0; index < values.length; index++) put(values[index], 0);
    if (start > 0 || end > SHORT_BYTES) return bytes.subarray(start, end);
    return (shortViews[end] ??= bytes.subarray(0, end));
  } finally {
    end = start;
  }
}

function refuse(why: string): never {
  throw new HitlockError(ErrorCode.BadArgument, why);
}

function reserve(count: number): void {
  if (end + count > bytes.length) grow(count);
}

function grow(count: number): void {
  if (end + count > MAX_BYTES) refuse("the arguments are over 1 GiB");
  const larger = new Uint8Array(Math.min(2 * (end + count), MAX_BYTES));
  larger.set(bytes);
  bytes = larger;
  view = new DataView(larger.buffer);
  shortViews = new Array(SHORT_BYTES + 1);
}

function put(value: unknown, depth: number): void {
  reserve(9);
  if (typeof value === "number") {
    bytes[end] = Tag.Number;
    view.setFloat64(end + 1, value, true);
    end += 9;
  } else if (typeof value === "string") putText(value);
  else if (value === undefined || value === null) bytes[end++] = Tag.None;
  else if (typeof value === "object") putObject(value, depth + 1);
  else if (typeof value === "boolean") bytes[end++] = value ? Tag.True : Tag.False;
  else if (typeof value === "bigint") putBigInt(value);
  else refuse(`a ${typeof value} cannot be part of an argument`);
}

function putBigInt(value: bigint): void {
  if (value < -(2n ** 63n) || value >= 2n ** 64n) refuse("a bigint has more than 64 bits");
  bytes[end] = value < 0n ? Tag.Signed : Tag.Unsigned;
  view.setBigUint64(end + 1, value, true);
  end += 9;
}

function open(tag: Tag): number {
  bytes[end] = tag;
  return (end += 5);
}

function close(start: number): void {
  view.setUint32(start - 4, end - start, true);
}

function putText(text: string): void {
  reserve(5 + 3 * text.length);
  const start = open(Tag.Text);
  const target = bytes;
  // Nearly all are short keys, for which this is many times quicker than the encoder.
  let seen = 0;
  for (let index = 0; index < text.length; index++) {
    seen |= target[start + index] = text.charCodeAt(index);
  }
  end += seen < 0x80 ? text.length : encoder.encodeInto(text, bytes.subarray(start)).written;
  close(start);
}

function putObject(value: object, depth: number): void {
  if (depth > MAX_DEPTH) refuse("an argument is nested too deeply, or contains itself");
  if (Array.isArray(value)) putList(value, depth);
  else if (Object.getPrototypeOf(value) === Object.prototype)
    putTable(value as Table, depth, NO_KEYS);
  else if (value instanceof Uint8Array) putBytes(value);
  else if (ArrayBuffer.isView(value) && "length" in value) putColumn(value as Float64Array, depth);
  else if (value instanceof ArrayBuffer) putBytes(new Uint8Array(value));
  // Their content is not in keys, so they would pass for an empty object.
  else if (Symbol.toStringTag in value) refuse(`use a plain object or array, not ${String(value)}`);
  else putTable(value as Table, depth, gettersOf(Object.getPrototypeOf(value)));
}

function putList(list: ArrayLike<unknown>, depth: number): void {
  const start = open(Tag.List);
  for (let index = 0; index < list.length; index++) put(list[index], depth);
  close(start);
}

/** A typed array runs no getter, so there is room for all of it at once. */
function putColumn(column: Float64Array, depth: number): void {
  if (typeof column[0] !== "number") return putList(column, depth);
  reserve(5 + 9 * column.length);
  const [start, target, targetView] = [open(Tag.List), bytes, view];
  for (let index = 0, at = start; index < column.length; index++, at += 9) {
    target[at] = Tag.Number;
    targetView.setFloat64(at + 1, column[index], true);
  }
  end += 9 * column.length;
  close(start);
}

function putBytes(content: Uint8Array): void {
  reserve(5 + content.length);
  const start = open(Tag.Bytes);
  bytes.set(content, start);
  end += content.length;
  close(start);
}

function putTable(table: Table, depth: number, getters: readonly string[]): void {
  const start = open(Tag.Table);
  for (const key in table) putEntry(key, table[key], depth);
  for (const key of getters) {
    if (!Object.prototype.propertyIsEnumerable.call(table, key)) putEntry(key, table[key], depth);
  }
  close(start);
}

function putEntry(key: string, value: unknown, depth: number): void {
  if (value === undefined || value === null) return;
  putText(key);
  put(value, depth);
}

const gettersByClass = new WeakMap<object, readonly string[]>();

/** Those of a class and of its bases, which `for in` passes over. */
function gettersOf(prototype: object | null): readonly string[] {
  if (prototype === null) return NO_KEYS;
  const known = gettersByClass.get(prototype);
  if (known) return known;
  const keys = new Set(gettersOf(Object.getPrototypeOf(prototype)));
  for (const [key, property] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (property.get && !property.enumerable && key !== "__proto__") keys.add(key);
  }
  gettersByClass.set(prototype, [...keys]);
  return [...keys];
}
