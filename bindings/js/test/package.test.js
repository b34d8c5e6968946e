// The packed archive, as a game in a folder of its own uses it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { test } from "node:test";

import * as esbuild from "esbuild";
import { chromium } from "playwright-core";
import * as vite from "vite";

import { CHROMIUM_FLAGS, find } from "../tools/browsers.js";
import { ROOT } from "../tools/cargo.js";
import { TYPES, serve } from "../tools/serve.js";
import { temporaryFolder } from "./support.js";

test("the package", async (t) => {
  const cwd = temporaryFolder(t);
  const run = (command, ...args) => execFileSync(command, args, { cwd, encoding: "utf8" });
  const write = (name, text) => writeFileSync(join(cwd, name), text);
  write("package.json", '{ "type": "module" }');
  const archive = run("npm", "pack", "--silent", "--ignore-scripts", ROOT).trim();
  run("npm", "install", "--silent", "--offline", "--no-audit", `./${archive}`);

  await t.test("runs the README's programs, which pass a user's tsc", () => {
    const readme = readFileSync(join(ROOT, "README.md"), "utf8");
    const blocks = Array.from(readme.matchAll(/^```js\n(.*?)^```/gms), (match) => match[1]);
    assert.ok(blocks[0].split("\n").length <= 10);
    // Each goes on from the one before, and says in comments what it prints.
    const program = blocks.join("\n");
    const promised = Array.from(program.matchAll(/console\.log.* \/\/ (.*)/g), (match) => match[1]);
    for (const name of ["main.js", "main.ts"]) write(name, program);
    assert.deepEqual(run(process.execPath, "main.js").trim().split("\n"), promised);
    const flags = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"];
    run(join(ROOT, "node_modules/.bin/tsc"), ...flags, "main.ts");
  });

  await t.test("takes a compiled module from its host, and says so if it has none", () => {
    write(
      "host.js",
      `import { readFileSync } from "node:fs";
      import { fx, init } from "hitlock/slim";
      try { fx.sqrt(4); } catch (error) { console.log(error.message); }
      await init(new WebAssembly.Module(readFileSync("node_modules/hitlock/wasm/hitlock_bg.wasm")));
      console.log(fx.sqrt(4));`,
    );
    assert.match(run(process.execPath, "host.js"), /await init\(source\).*\n2\n$/);
  });

  const browser = await chromium.launch({ executablePath: find("chromium"), args: CHROMIUM_FLAGS });
  t.after(() => browser.close());
  const server = await serve(0, async ({ url }, response) => {
    if (url === "/favicon.ico") return void response.end();
    response
      .writeHead(200, { "content-type": TYPES[extname(url)] })
      .end(readFileSync(join(cwd, url)));
  });
  t.after(server.close);

  /** The page starts it by its first call, and the worker by `init`. */
  async function check(folder, { worker, imports, source }, bundle) {
    write("worker.js", `${imports} init(${source}).then(() => postMessage(fx.sqrt(9)));`);
    write(
      "page.js",
      `import { fx } from "hitlock"; ${worker}.onmessage = (it) => (document.title = fx.mul(it.data, 2));`,
    );
    await bundle();
    const page = await browser.newPage();
    await page.goto(`${server.url}/${folder}/index.html`);
    await page.waitForFunction(() => document.title === "6", null, { timeout: 120_000 });
  }

  await t.test("works in esbuild's default output, with a worker", () => {
    const program = {
      worker: 'new Worker("worker.js")',
      imports: 'import { fx, init } from "hitlock";',
      source: "",
    };
    return check("esbuild", program, async () => {
      const entryPoints = ["page.js", "worker.js"];
      const built = await esbuild.build({
        absWorkingDir: cwd,
        entryPoints,
        bundle: true,
        outdir: "esbuild",
      });
      assert.deepEqual(built.warnings, []);
      write("esbuild/index.html", '<script src="page.js"></script>');
    });
  });

  await t.test("works in Vite's, with a worker that fetches the module", () => {
    const worker = 'new Worker(new URL("./worker.js", import.meta.url), { type: "module" })';
    const imports =
      'import { fx, init } from "hitlock/slim"; import url from "hitlock/hitlock_bg.wasm?url";';
    write("index.html", '<script type="module" src="./page.js"></script>');
    return check("dist", { worker, imports, source: "url" }, () =>
      vite.build({ root: cwd, base: "/dist/", logLevel: "error" }),
    );
  });
});
