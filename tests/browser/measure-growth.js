// On Linux, measures `repro` of a miss by a limit, and the viewer's memory on ever longer replays.
// HITLOCK=target/release/hitlock node tests/browser/measure-growth.js [TICKS...]

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";

import { BINARY, file, hitlock, scene, serve } from "./harness.js";

/** @param {number} count */
const marchers = (count) =>
  Array.from({ length: count }, (_, id) => {
    return { id, position: [id % 100, Math.floor(id / 100)], velocity: [0.01, 0], radius: 0.4 };
  });

/** @param {object} content */
function record(content) {
  const path = file("long.hlr");
  hitlock("run", scene("long", content), "--record", path, "--record-level", "changes");
  return path;
}

const nova = { name: "nova", shape: { kind: "circle", radius: 200 }, limit: 5000 };
const crowd = record({ ticks: 1, unit: marchers(10000), task: [nova] });
const script = '"$0" repro "$1" --task nova --tick 1 --unit 9999 | head -n 1; times';
const [heading, , cpu] = String(execFileSync("sh", ["-c", script, BINARY, crowd])).split("\n");
console.log(`${heading}\nuser and system time: ${cpu}`);

const lengths = process.argv.slice(2).map(Number);
for (const ticks of lengths.length ? lengths : [300, 1200, 12000]) {
  const replay = record({ ticks, unit: marchers(5000) });
  const server = await serve([replay]);
  for (const part of [0.5, 0.1, 0.9, 0.3, 1]) {
    const answer = await fetch(`${server.url}api/frame`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ tick: Math.round(part * ticks) }),
    });
    assert.equal((await answer.json()).units.length, 5000);
  }
  const [, peak] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"));
  await server.stop();
  const size = (statSync(replay).size / 1e6).toFixed(1);
  console.log(`${ticks} ticks, ${size} MB: a peak of ${Math.round(peak / 1024)} MiB`);
}
