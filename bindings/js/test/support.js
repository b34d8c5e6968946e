import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { ErrorCode, HitlockError, Sim, World } from "hitlock";

export const GOLDEN = new URL("../../../golden/", import.meta.url);
export const golden = (name) => readFileSync(new URL(name, GOLDEN));

export const POINT = { kind: "point" };
export const circle = (radius) => ({ kind: "circle", radius });
export const box = (x, y) => ({ kind: "box", half_extents: [x, y] });
export const ids = (hits) => hits.map(({ id }) => id);

/** A hero at the origin, enemies at x = 4 and 8, and a wall whose face is at x = 12. */
export function lane(rules) {
  const world = new World({ rules, tags: ["wall", "body"] });
  world.insert([
    { id: 1, radius: 0.5, tags: "body", blocked_by: "wall" },
    { id: 2, radius: 0.5, tags: "body", position: [4, 0], faction: 1, user: 20 },
    { id: 3, radius: 0.5, tags: "body", position: [8, 0], faction: 1 },
    { id: 9, shape: box(1, 5), tags: "wall", position: [13, 0] },
  ]);
  return world;
}

export const laneSim = (rules) => new Sim(lane(rules));

/** Flies the whole lane in one tick. */
export function shot(id, keys = {}) {
  const flight = { velocity: [16, 0], range: 16, blocked_by: "wall" };
  return { start: { id, caster: 1, shape: POINT, require_tags: "body", ...flight, ...keys } };
}

export const story = (events) => events.map((it) => `${it.kind} ${it.reason ?? it.unit}`);

export function refuses(name, pattern, call) {
  assert.throws(call, (error) => {
    assert.ok(error instanceof HitlockError, error);
    assert.match(error.message, pattern);
    assert.equal(error.code, ErrorCode[name], error.message);
    return true;
  });
}

export function temporaryFolder(test) {
  const folder = mkdtempSync(join(tmpdir(), "hitlock-"));
  test.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Throws unless the command, which is $HITLOCK or on PATH, accepts the replay. */
export function verifyByCommand(test, replay) {
  const file = join(temporaryFolder(test), "match.hlr");
  writeFileSync(file, replay);
  execFileSync(process.env.HITLOCK ?? "hitlock", ["verify", file]);
}
