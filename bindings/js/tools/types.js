// Writes src/generated from the tables in rust/src. With --check, fails unless it is current.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { format, resolveConfig } from "prettier";

import { ROOT, cargo } from "./cargo.js";

for (const name of ["types", "readers", "calls"]) {
  const filepath = join(ROOT, "src/generated", `${name}.ts`);
  const source = cargo(["run", "--quiet", "-p", "hitlock-js", "--example", "types", "--", name]);
  const text = await format(source, { ...(await resolveConfig(filepath)), filepath });
  if (!process.argv.includes("--check")) writeFileSync(filepath, text);
  else if (readFileSync(filepath, "utf8") !== text) {
    console.error(`${filepath} is out of date: run \`npm run types\``);
    process.exitCode = 1;
  }
}
