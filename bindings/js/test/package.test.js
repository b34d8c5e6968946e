import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { ROOT } from "../tools/cargo.js";
import { temporaryFolder } from "./support.js";

test("the README's programs run from the packed archive, and pass a user's tsc", (t) => {
  const cwd = temporaryFolder(t);
  const run = (command, ...args) => execFileSync(command, args, { cwd, encoding: "utf8" });
  writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
  const archive = run("npm", "pack", "--silent", ROOT).trim();
  run("npm", "install", "--silent", "--offline", "--no-audit", `./${archive}`);

  const readme = readFileSync(join(ROOT, "README.md"), "utf8");
  const blocks = Array.from(readme.matchAll(/^```js\n(.*?)^```/gms), (match) => match[1]);
  assert.ok(blocks[0].split("\n").length <= 10);
  // Each goes on from the one before, and says in comments what it prints.
  const program = blocks.join("\n");
  const promised = Array.from(program.matchAll(/console\.log.* \/\/ (.*)/g), (match) => match[1]);
  for (const name of ["main.js", "main.ts"]) writeFileSync(join(cwd, name), program);
  assert.deepEqual(run(process.execPath, "main.js").trim().split("\n"), promised);
  const flags = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"];
  run(join(ROOT, "node_modules/.bin/tsc"), ...flags, "main.ts");
});
