import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";

import { Replay, Sim, Snapshot, diff, verify } from "hitlock";

import {
  GOLDEN,
  circle,
  golden,
  lane,
  laneSim,
  refuses,
  shot,
  verifyByCommand,
} from "./support.js";

const slow = (id) => shot(id, { velocity: [1, 0] });

test("every golden replay verifies", () => {
  const names = readdirSync(GOLDEN, { recursive: true }).filter((name) => name.endsWith(".hlr"));
  assert.ok(names.length > 20);
  for (const name of names) assert.ok(verify(golden(name)).ok, name);
});

test("a snapshot goes back, and so do its bytes", () => {
  const sim = laneSim();
  const spare = sim.snapshot();
  sim.step([slow(1)]);
  const snapshot = sim.snapshot(spare);
  const play = (it) => [Array.from({ length: 9 }, () => it.step()), it.checksum(), it.tick];
  const first = play(sim);
  sim.restore(snapshot);
  assert.deepEqual([sim.tick, sim.checksum()], [1, snapshot.checksum()]);
  assert.deepEqual(play(sim), first);
  const loaded = Snapshot.fromBytes(snapshot.toBytes(3), { content: 3, tags: ["wall"] });
  assert.deepEqual(play(new Sim(loaded)), first);
  assert.deepEqual(new Sim(loaded).world.unit(9).tags, ["wall"]);
});

test("a snapshot of other content loads only with a migration", () => {
  const bytes = laneSim().snapshot().toBytes(1);
  refuses("Content", /migration/, () => Snapshot.fromBytes(bytes, { content: 2 }));
  const grow = ({ user, shape }) => (user === 20 ? circle(2 * shape.radius) : undefined);
  const { world } = new Sim(Snapshot.fromBytes(bytes, { content: 2 }, grow));
  assert.deepEqual(
    [2, 3].map((id) => world.unit(id).shape.radius),
    [1, 0.5],
  );
  const sector = () => ({ kind: "sector", radius: 1, arc: 90 });
  refuses("Content", /unit/, () => Snapshot.fromBytes(bytes, { content: 2 }, sector));
});

/** Records ten ticks, with a wrong guess that is rolled back. */
function record(healthAt = () => 5) {
  const sim = laneSim();
  const recorder = sim.record({ rollback: true, content: 4, game_header: new Uint8Array([7]) });
  const play = (commands) => {
    recorder.input(0, new Uint8Array([sim.tick]));
    sim.step(commands, { onHit: ({ unit }) => (unit === 2 ? "kill" : "dodge") });
    recorder.query({ nearest: { range: 9 }, caster: 1 }, "look");
    recorder.endTick({ units: { 3: { health: healthAt(sim.tick) } } });
  };
  play([slow(1)]);
  const snapshot = sim.snapshot();
  play([{ despawn: 2 }]);
  sim.restore(snapshot);
  while (sim.tick < 10) play([]);
  recorder.confirm(10);
  return { replay: recorder.finish(), checksum: sim.checksum() };
}

test("a recording has what was confirmed, and the command accepts it", (t) => {
  const { replay, checksum } = record();
  verifyByCommand(t, replay);
  assert.deepEqual([verify(replay).last_tick, verify(replay).checksum], [10, checksum]);
  const reader = new Replay(replay);
  const { content, tags, game_header } = reader.header();
  assert.deepEqual([content, tags, [...game_header]], [4, ["wall", "body"], [7]]);
  assert.equal(reader.seek(4).tick, 3);
  const { tick, inputs, decisions, queries } = reader.read();
  assert.deepEqual([tick, inputs], [4, [{ player: 0, bytes: new Uint8Array([3]) }]]);
  assert.deepEqual(decisions, [{ task_id: 1, unit: 2, decision: "kill" }]);
  assert.deepEqual([queries[0].name, queries[0].ids], ["look", [3]]);
});

test("a diff names the game's own field", () => {
  assert.ok(diff(record().replay, record().replay).same);
  const { differences } = diff(record().replay, record((tick) => (tick < 6 ? 5 : 4)).replay);
  const { tick, unit, field, left, right } = differences[0];
  assert.deepEqual([tick, unit, field, left, right], [6, 3, "health", "5", "4"]);
});

test("a world is recorded too", (t) => {
  const world = lane();
  const recorder = world.record();
  for (let x = 1; x <= 3; x++) {
    world.update(1, { position: [x, 0] });
    assert.equal(recorder.query({ shape: circle(1), caster: 1 }).length, Number(x === 3));
    recorder.endTick();
  }
  const replay = recorder.finish();
  verifyByCommand(t, replay);
  assert.equal(verify(replay).checksum, world.checksum());
});

test("broken bytes are named as such", () => {
  const { replay } = record();
  const { ok, error } = verify(replay.subarray(0, -5));
  assert.deepEqual([ok, error.kind], [false, "truncated"]);
  const bytes = laneSim().snapshot().toBytes();
  refuses("Truncated", /./, () => Snapshot.fromBytes(bytes.subarray(0, -1)));
  refuses("WrongFile", /./, () => new Replay(bytes));
  bytes[bytes.length >> 1] ^= 1;
  refuses("Damaged", /./, () => Snapshot.fromBytes(bytes));
});
