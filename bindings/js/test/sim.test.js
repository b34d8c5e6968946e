import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";

import {
  Inquest,
  Replay,
  Sim,
  SyncTest,
  bits,
  parseAbilities,
  parseCommand,
  parseTask,
} from "hitlock";

import { GOLDEN, circle, golden, ids, laneSim, refuses, shot, story } from "./support.js";

test("a shot pierces in order of time, and ends on the wall", () => {
  for (const rules of [1, 2]) {
    const sim = laneSim(rules);
    const events = sim.step([shot(7, { user: 5 })]);
    assert.deepEqual(story(events), ["hit 2", "hit 3", "end blocked"]);
    const { task_id, task_user, caster, unit_user } = events[0];
    assert.deepEqual([task_id, task_user, caster, unit_user, sim.tick], [7, 5, 1, 20, 1]);
  }
});

// Their commands use the options of units and tasks, so this sends those through both tables.
test("golden replays come out the same when their commands pass through JavaScript", () => {
  const names = readdirSync(GOLDEN, { recursive: true }).filter((name) => name.endsWith(".hlr"));
  let played = 0;
  for (const name of names) {
    const replay = new Replay(golden(name));
    if (replay.header().world_only) continue;
    const sim = new Sim(replay.start());
    const ticks = bits(() => [...replay]).slice(1);
    if (ticks.some(({ decisions }) => decisions.length > 0)) continue;
    for (const { tick, commands, checksum } of ticks) {
      sim.step(commands);
      assert.equal(sim.checksum(), checksum, `${name}, tick ${tick}`);
    }
    played++;
  }
  assert.ok(played >= 15, `${played}`);
});

test("a handler kills, declines and dodges", () => {
  const run = (decision) => {
    const sim = laneSim();
    const onHit = ({ unit }) => (unit === 2 ? decision : undefined);
    const events = sim.step([shot(1, { max_hits: 1 }), shot(2, { max_hits: 1 })], { onHit });
    return [
      events.filter(({ kind }) => kind === "hit").map(({ unit }) => unit),
      sim.world.unit(2).alive,
    ];
  };
  assert.deepEqual(run("accept"), [[2, 2], true]);
  assert.deepEqual(run("kill"), [[2, 3], false]);
  assert.deepEqual(run("decline"), [[3, 3], true]);
  assert.deepEqual(run("dodge"), [[3, 3], true]);
});

test("a handler's context sees the time of the strike, and acts in it", () => {
  const sim = laneSim();
  const seen = [];
  const onHit = ({ task_id, time, point }, context) => {
    const splash = context.query({ shape: circle(5), offset: point, faction: 0 });
    seen.push(ids(splash), context.position(1)[1] / time, context.world.position(1));
    context.kill(3);
    context.endTask(task_id);
  };
  const events = sim.step([shot(1), { set: { id: 1, velocity: [0, 1] } }], { onHit });
  assert.deepEqual(seen, [[2, 3], 1, [0, 1]]);
  assert.deepEqual(
    [events.map(({ kind }) => kind), sim.world.unit(3).alive],
    [["hit", "end"], false],
  );
});

test("a shot breaks through a blocker that the handler kills", () => {
  const onBlocker = ({ unit }, context) => (context.kill(unit), "decline");
  assert.deepEqual(story(laneSim().step([shot(1)], { onBlocker })), [
    "hit 2",
    "hit 3",
    "end range",
  ]);
});

test("bulk commands move units, and a refusal names the place of its own command", () => {
  const sim = laneSim();
  const events = sim.step([
    { set_many: { ids: new Uint32Array([2, 3]), velocities: [0, 1, 0, 2] } },
    { despawn: 404 },
    { move_many: { ids: [1], positions: [20, 0], slide: false } },
  ]);
  const [refused, bump] = events;
  assert.deepEqual(
    [refused.kind, refused.command, bump.kind, bump.blocker],
    ["refused", 1, "bump", 9],
  );
  assert.deepEqual([...sim.world.positions([2, 3])], [4, 1, 8, 2]);
  assert.equal(sim.course(1, [{ set: { id: 1, velocity: [1, 0] } }]).meetings[0].unit, 9);
});

test("running tasks can be read, steered and stopped", () => {
  const sim = laneSim();
  sim.step([shot(4, { velocity: [1, 0] })]);
  sim.step([{ steer: { task: 4, velocity: [0, 2] } }]);
  assert.deepEqual([sim.tasks().map(({ position }) => position), sim.task(5)], [[[1, 2]], null]);
  assert.equal(sim.taskDefinition(4).range, 16);
  assert.deepEqual(story(sim.step([parseCommand("stop = 4")])), ["end stopped"]);
});

test("an explained step is the same step", () => {
  const [sim, twin] = [laneSim(), laneSim()];
  const commands = [shot(1, { offset: [0, 0.75] })];
  const { events, explanation } = sim.stepExplained(1, commands);
  assert.deepEqual([events, sim.checksum()], [twin.step(commands), twin.checksum()]);
  assert.equal(explanation.verdicts.find(({ unit }) => unit === 2).gap, 0.25);
});

test("abilities from text are the objects that one would write", () => {
  const keys =
    'shape = { kind = "point" }\nvelocity = [16, 0]\nrange = 16\nrequire_tags = "body"\nblocked_by = "wall"\nuser = "18446744073709551615"';
  const tags = ["wall", "body"];
  const { arrow } = parseAbilities(`[[task]]\nname = "arrow"\n${keys}`, tags);
  assert.deepEqual(parseTask(keys, tags), arrow);
  const events = laneSim().step([{ start: { ...arrow, id: 1, caster: 1 } }]);
  assert.deepEqual(events, laneSim().step([shot(1, { user: 2n ** 64n - 1n })]));
});

test("a step writes over the caller's events", () => {
  const events = laneSim().step([shot(1)]);
  const [first] = events;
  const commands = [shot(2, { max_hits: 1 })];
  assert.equal(laneSim().step(commands, undefined, events)[0], first);
  assert.deepEqual(events, laneSim().step(commands));
});

test("a unit walks until it arrives or halts", () => {
  const sim = laneSim();
  const walk = (id) => ({ walk_to: { id, position: [0, 2], speed: 1, via: [[0, 1]] } });
  sim.step([walk(1), walk(2), { halt: 2 }]);
  assert.deepEqual(story(sim.step()), ["arrived 1"]);
  assert.deepEqual([sim.walkOrder(1).arrived, sim.walkOrder(2)], [true, null]);
});

test("an inquest blames the wall, and takes a failed step back", () => {
  const [sim, inquest] = [laneSim(), new Inquest(1)];
  const commands = [{ set: { id: 3, position: [15, 0] } }, shot(1)];
  refuses("HandlerFailed", /bug/, () =>
    inquest.step(sim, commands, { onHit: () => assert.fail("bug") }),
  );
  assert.deepEqual(story(inquest.step(sim, commands)), ["hit 2", "end blocked"]);
  inquest.settle(sim);
  const { cause, blockers } = inquest.verdict(3);
  assert.deepEqual([cause, blockers, inquest.end(), sim.tick], ["blocked", [9], "blocked", 1]);
  sim.record();
  refuses("Usage", /follow a copy/, () => inquest.step(sim));
});

test("a sync test finds what the game does not save", () => {
  const sim = laneSim();
  let [sum, unsaved] = [0, 0];
  const test = new SyncTest(3, {
    save: () => sum,
    restore: (it) => (sum = it),
    checksum: () => sum,
  });
  const play = (input) => test.step(sim, () => (sum += input + (unsaved *= 2) + sim.step().length));
  [1, 2, 3, 4, 5].forEach(play);
  assert.deepEqual([sum, sim.tick], [15, 5]);
  unsaved = 1;
  refuses("Desync", /the game's state changed/, () => play(6));
});
