// The package with its WebAssembly inside, so that it needs no set-up in any bundler, worker or runtime.

import { BASE64 } from "../wasm/inline.js";
import { provide } from "./load.js";

function decode(): Uint8Array<ArrayBuffer> {
  // Node's own `atob` is slow.
  if (typeof Buffer === "function") return Buffer.from(BASE64, "base64");
  const text = atob(BASE64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

provide(decode);

export * from "./index.js";
