// The package in browsers and workers. Bundlers know this form of URL, and copy the file.

import init from "../wasm/hitlock.js";
import { readFrom } from "./read.js";

const url = new URL("../wasm/hitlock_bg.wasm", import.meta.url);
readFrom((await init({ module_or_path: url })).memory);

export * from "./index.js";
