// Builds wasm/ and dist/. Rust needs the target wasm32-unknown-unknown.
//
// HITLOCK_WASM_RUST    the folder of a Rust toolchain with that target, if not the one on PATH
// HITLOCK_WASM_TARGET  Cargo's target folder for the WebAssembly
// HITLOCK_WASM_PROFILE a quicker profile than `release`, which is optimised across crates

import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

import { ROOT, cargo } from "./cargo.js";

const TRIPLE = "wasm32-unknown-unknown";
const FLAGS = [
  "-C target-feature=+simd128 -C strip=debuginfo",
  // Vectors of 64-bit numbers that the compiler makes up are slower than the numbers one by one.
  "-C no-vectorize-slp -C no-vectorize-loops",
  // Wide arithmetic makes small functions look large here, and a call passes it through memory.
  "-C llvm-args=-inlinehint-threshold=700",
].join(" ");
const { HITLOCK_WASM_RUST, HITLOCK_WASM_TARGET, HITLOCK_WASM_PROFILE, PATH } = process.env;
const profile = HITLOCK_WASM_PROFILE ?? "release";
const target = resolve(HITLOCK_WASM_TARGET ?? join(ROOT, "../../target/js"));

const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
if (!existsSync(tsc)) throw new Error("the build needs TypeScript: run `npm ci` first");

console.error("Compiling the engine to WebAssembly. The first time, that takes some minutes.");
const build = `rustc -p hitlock-js --lib --crate-type cdylib --target ${TRIPLE} --profile ${profile}`;
cargo([...build.split(" "), "--target-dir", target], {
  PATH: HITLOCK_WASM_RUST ? join(HITLOCK_WASM_RUST, "bin") + delimiter + PATH : PATH,
  CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS: FLAGS,
  ...(profile === "release" && {
    CARGO_PROFILE_RELEASE_LTO: "true",
    CARGO_PROFILE_RELEASE_CODEGEN_UNITS: "1",
  }),
});

for (const folder of ["wasm", "dist"]) rmSync(join(ROOT, folder), { recursive: true, force: true });
const folder = profile === "dev" ? "debug" : profile;
const module = join(target, TRIPLE, folder, "hitlock_js.wasm");
cargo(["run", "-p", "hitlock-js-bind", "--", module, join(ROOT, "wasm")]);
const base64 = readFileSync(join(ROOT, "wasm/hitlock_bg.wasm"), "base64");
writeFileSync(join(ROOT, "wasm/inline.js"), `export const BASE64 = "${base64}";\n`);
writeFileSync(join(ROOT, "wasm/inline.d.ts"), "export const BASE64: string;\n");

console.error("Compiling the TypeScript.");
execFileSync(process.execPath, [tsc, "--project", ROOT], { stdio: "inherit" });
for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) {
  copyFileSync(join(ROOT, "../..", name), join(ROOT, name));
}
