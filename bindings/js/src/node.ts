// The package in Node. It awaits nothing, so that `require` can load it too.

import { readFileSync } from "node:fs";

import { initSync } from "../wasm/hitlock.js";
import { readFrom } from "./read.js";

const module = readFileSync(new URL("../wasm/hitlock_bg.wasm", import.meta.url));
readFrom(initSync({ module }).memory);

export * from "./index.js";
