// Starting the WebAssembly.

import { initSync } from "../wasm/hitlock.js";
import { ErrorCode, HitlockError } from "./error.js";
import { readFrom } from "./read.js";

/** The package's `hitlock_bg.wasm`: compiled, as bytes, or where to fetch it. */
export type Source = WebAssembly.Module | BufferSource | Response | URL | string;

let isStarted = false;
let ownBytes = (): BufferSource => {
  const message = "this entry of the package has no WebAssembly inside: `await init(source)` first";
  throw new HitlockError(ErrorCode.Usage, message);
};

export function provide(bytes: () => BufferSource): void {
  ownBytes = bytes;
}

/** Does nothing once it has started. */
export function start(module?: WebAssembly.Module): void {
  if (isStarted) return;
  readFrom(initSync({ module: module ?? ownBytes() }).memory);
  isStarted = true;
}

/**
 * Compiles the WebAssembly in the background, which otherwise the first call does at once.
 * `hitlock/slim` needs this call, and its `source`.
 */
export async function init(source?: Source | Promise<Source>): Promise<void> {
  if (isStarted) return;
  let given: unknown = (await source) ?? ownBytes();
  if (given instanceof WebAssembly.Module) return start(given);
  if (typeof given === "string" || given instanceof URL) given = await fetch(given);
  if (given instanceof Response) given = await bytesOf(given);
  start(await WebAssembly.compile(given as BufferSource));
}

function bytesOf(response: Response): Promise<ArrayBuffer> {
  if (response.ok) return response.arrayBuffer();
  throw new HitlockError(ErrorCode.Io, `${response.url} gave the status ${response.status}`);
}
