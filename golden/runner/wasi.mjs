// Runs a WASI program with access to the current folder: node wasi.mjs PROGRAM [ARGUMENT...]
import { readFile } from "node:fs/promises";
import process from "node:process";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args, preopens: { ".": "." }, returnOnExit: true });
const module = await WebAssembly.compile(await readFile(args[0]));
// Debian's wasi-libc has no chmod, so a program that is linked with it imports one.
const env = {
  chmod() {
    throw new Error("chmod is not available");
  },
};
const imports = { env, wasi_snapshot_preview1: wasi.wasiImport };
const instance = await WebAssembly.instantiate(module, imports);
process.exitCode = wasi.start(instance);
