// `node match/run.js FOLDER HOST...` plays the match on `node`, `chromium` or `firefox`.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";

import { CHROMIUM_FLAGS, FIREFOX_PREFERENCES, find } from "../tools/browsers.js";
import { sendFile, serve } from "../tools/serve.js";
import { host } from "./match.js";

const [folder, ...hosts] = process.argv.slice(2);
const runs = Number(process.env.HITLOCK_MATCH_RUNS ?? 1);
const TIMEOUT_MS = 240_000 * runs;

/** @param {string} name */
const load = (name) => readFile(join(folder, name));

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 */
const save = (name, bytes) => writeFile(join(folder, name), bytes);

/**
 * @param {string} name
 * @param {string} url
 * @param {string} profile
 */
async function launch(name, url, profile) {
  await writeFile(join(profile, "user.js"), FIREFOX_PREFERENCES);
  const firefox = ["--no-remote", "--profile", profile];
  const flags = name === "firefox" ? firefox : [...CHROMIUM_FLAGS, `--user-data-dir=${profile}`];
  return spawn(find(name), ["--headless", ...flags, url], { stdio: "ignore" });
}

/**
 * The page reports back by itself, so that any browser can play without a driver.
 * @param {string} name
 */
async function inBrowser(name) {
  /** @type {(outcome: string | Error) => void} */
  let settle = () => {};
  /** @type {Promise<string | Error>} */
  const outcome = new Promise((resolve) => (settle = resolve));
  const server = await serve(0, async (request, response) => {
    const file = request.url?.match(/^\/files\/(\w+(\.\w+)?)$/)?.[1];
    if (!file) return sendFile(request, response);
    if (request.method === "GET") return void response.end(await load(file));
    const body = await buffer(request);
    if (file === "line") settle(String(body));
    else if (file === "error") settle(new Error(`${name}: ${body}`));
    else await save(file, body);
    response.end();
  });
  const profile = await mkdtemp(join(tmpdir(), "hitlock-"));
  const browser = await launch(name, `${server.url}/match/?host=${name}&runs=${runs}`, profile);
  const exit = once(browser, "exit").then(() => settle(new Error(`${name} quit`)));
  setTimeout(() => settle(new Error(`${name} did not finish`)), TIMEOUT_MS).unref();

  const line = await outcome;
  browser.kill();
  await exit;
  server.close();
  await rm(profile, { recursive: true, force: true, maxRetries: 10 });
  if (line instanceof Error) throw line;
  return line;
}

for (const name of hosts) {
  console.log(await (name === "node" ? host(name, runs, load, save) : inBrowser(name)));
}
