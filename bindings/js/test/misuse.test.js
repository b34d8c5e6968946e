import assert from "node:assert/strict";
import { test } from "node:test";

import * as hitlock from "hitlock";

import { POINT, circle, lane, laneSim, refuses, shot, story } from "./support.js";

const { ErrorCode, Replay, Rng, Sim, Snapshot, World, fx, parseAbilities, verify } = hitlock;

test("a bad edit names its cause, and changes nothing", () => {
  const world = lane();
  const before = world.checksum();
  const cyclic = { id: 5 };
  cyclic.shape = cyclic;
  const grid = { first_id: 7, cell_size: 1, columns: 1 };
  const cases = [
    [
      "BadArgument",
      /^units\.position\[1\]: .* NaN$/,
      () => world.insert({ id: 5, position: [0, NaN] }),
    ],
    ["BadArgument", /^units\.id: .* 1\.5$/, () => world.insert({ id: 1.5 })],
    ["BadArgument", /^units\.id: .* nothing$/, () => world.insert({})],
    ["BadArgument", /unknown key "blockedBy": .* scene/, () => world.update(1, { blockedBy: 1 })],
    ["BadArgument", /unknown tag "wal"/, () => world.update(1, { tags: "wal" })],
    ["BadArgument", /contains itself/, () => world.insert(cyclic)],
    ["BadArgument", /not \[object Set\]/, () => world.positions(new Set([1]))],
    ["BadArgument", /not both/, () => world.update(1, { radius: 1, shape: POINT })],
    ["BadArgument", /^query\.order: .*"id"/, () => world.query({ shape: POINT, order: "far" })],
    ["BadArgument", /^query\.limit/, () => world.query({ shape: POINT, limit: 2 ** 32 })],
    ["BadArgument", /^query\.shape: .*"arc"/, () => world.query({ shape: { ...POINT, arc: 1 } })],
    ["Negative", /^query\.shape: radius/, () => world.query({ shape: circle(-1) })],
    ["Negative", /radius/, () => world.update(1, { radius: -1 })],
    ["OutOfRange", /position/, () => world.setPositions([1, 2], [1, 1, 2 ** 25, 0])],
    ["UnknownUnit", /404/, () => world.setPositions([1, 404], [1, 1, 2, 2])],
    ["ShortBuffer", /^positions: there are 1, and 2/, () => world.setPositions([1, 2], [1, 1])],
    ["ShortBuffer", /no y/, () => world.setPositions([1], new Float64Array(3))],
    ["ShortBuffer", /cells/, () => world.insertGrid({ ...grid, columns: 2, cells: [1, 1, 1] })],
    ["DuplicateUnit", /^units\[1\]/, () => world.insert([{ id: 5 }, { id: 2 }])],
    ["DuplicateUnit", /9/, () => world.insertGrid({ ...grid, cells: [1, 0, 1, 0, 1] })],
    [
      "MissingCaster",
      /^queries\[1\]/,
      () => world.queryBatch({ query: { shape: POINT }, casters: [1, 404] }),
    ],
    ["UnknownRules", /99/, () => new World({ rules: 99 })],
    ["BadArgument", /^settings/, () => new World(null)],
    ["BadText", /3.*speed|speed.*3/s, () => parseAbilities('[[task]]\nname = "a"\nspeed = 1')],
  ];
  for (const [code, pattern, call] of cases) {
    refuses(code, pattern, call);
    assert.equal(world.checksum(), before, String(call));
  }
  assert.throws(() => world.update(1, { facing: NaN }), { name: "HitlockError", key: "facing" });
});

test("a malformed command takes no step", () => {
  const sim = laneSim();
  const before = sim.checksum();
  refuses("BadArgument", /^commands\[1\]\.start\.range/, () =>
    sim.step([{ despawn: 2 }, shot(1, { range: NaN })]),
  );
  refuses("BadArgument", /one key/, () => sim.step([{ despawn: 2, stop: 1 }]));
  refuses("BadArgument", /list of commands/, () => sim.step(shot(1)));
  for (const handlers of [{ onhit() {} }, () => {}, null, { onHit: "kill" }]) {
    refuses("BadArgument", /onHit/, () => sim.step([], handlers));
  }
  assert.deepEqual([sim.tick, sim.checksum()], [0, before]);
});

test("what is freed, finished or of another class is refused", () => {
  const [world, sim] = [lane(), laneSim()];
  const [snapshot, finished] = [sim.snapshot(), sim.record()];
  const replay = new Replay(finished.finish());
  const orphan = sim.record();
  refuses("Freed", /finished/, () => finished.endTick());
  for (const other of [null, {}, world])
    refuses("BadArgument", /Snapshot/, () => sim.restore(other));
  refuses("BadArgument", /World or Snapshot/, () => new Sim());
  refuses("BadArgument", /snapshot/, () => new Snapshot());

  for (const object of [world, snapshot, replay]) object.free();
  refuses("Freed", /Snapshot/, () => sim.restore(snapshot));
  refuses("Freed", /World/, () => new Sim(world));
  refuses("Freed", /Replay/, () => replay.read());
  sim[Symbol.dispose]();
  sim.free();
  for (const call of [() => sim.step(), () => sim.world.count(), () => orphan.finish()]) {
    refuses("Freed", /Sim has been freed/, call);
  }
});

test("the getters of a class and of its base are keys", () => {
  class Thing {
    id = 5;
    get position() {
      return [3, 4];
    }
  }
  class Creep extends Thing {
    get radius() {
      return 2;
    }
  }
  const world = lane();
  world.insert(new Creep());
  assert.deepEqual([world.unit(5).position, world.unit(5).shape], [[3, 4], circle(2)]);
});

test("tags keep their meaning whatever their order", () => {
  const text =
    '[[task]]\nname = "nova"\nshape = { kind = "circle", radius = 20 }\nrequire_tags = "wall"';
  const { nova } = parseAbilities(text, ["body", "wall"]);
  assert.deepEqual(story(laneSim().step([{ start: { ...nova, id: 1 } }])), [
    "hit 9",
    "end duration",
  ]);
  const other = new Sim(new World({ tags: ["body", "wall"] }));
  refuses("BadArgument", /another order/, () => other.restore(laneSim().snapshot()));
});

test("a getter that calls in, or frees the object, does no harm", () => {
  const world = lane();
  world.insert({
    id: 5,
    get radius() {
      return fx.sqrt(world.count());
    },
    user: 8,
  });
  assert.deepEqual([world.unit(5).shape, world.unit(5).user], [circle(2), 8]);
  refuses("Freed", /World/, () =>
    world.insert({
      get id() {
        return (world.free(), 6);
      },
    }),
  );
});

for (const rules of [1, 2]) {
  for (const options of [undefined, { rollback: false }, { rollback: true }]) {
    test(`a failed handler leaves no trace: rules ${rules}, recorder ${JSON.stringify(options)}`, () => {
      const [sim, twin] = [laneSim(rules), laneSim(rules)];
      const recorders = options ? [sim.record(options), twin.record(options)] : [];
      const cause = new RangeError("mine");
      const onHit = ({ unit }) => {
        if (unit === 3) throw cause;
        return "kill";
      };
      for (const each of [sim, twin]) each.step();
      for (const recorder of recorders) recorder.endTick({ checksum: 1 });
      for (const recorder of recorders) recorder.input(0, new Uint8Array([1]));
      assert.throws(() => sim.step([shot(1)], { onHit }), { code: ErrorCode.HandlerFailed, cause });
      assert.throws(() => sim.stepExplained(1, [shot(1)], { onHit }), { cause });
      refuses("HandlerFailed", /must return/, () => sim.step([shot(1)], { onHit: async () => {} }));
      assert.deepEqual([sim.tick, sim.checksum()], [1, twin.checksum()]);

      assert.deepEqual(sim.step([shot(1)]), twin.step([shot(1)]));
      const replays = recorders.map((it) => (it.endTick(), it.confirm(2), it.finish()));
      assert.deepEqual(replays[0], replays[1]);
      for (const replay of replays) assert.equal(verify(replay).last_tick, 2);
    });
  }
}

test("a step that is recorded and explained asks its handler once", () => {
  const sim = laneSim();
  const [recorder, asked] = [sim.record(), []];
  const onHit = ({ unit }, context) => void (asked.push(unit), context.kill(3));
  const { events } = sim.stepExplained(1, [shot(1)], { onHit });
  assert.deepEqual([asked, story(events)], [[2], ["hit 2", "end blocked"]]);
  assert.equal(verify(recorder.finish()).checksum, sim.checksum());
});

test("a recorded step is explained under rules 1 too", () => {
  const [sim, twin] = [laneSim(1), laneSim(1)];
  const recorder = sim.record();
  const step = (it) =>
    it.stepExplained(1, [shot(1)], { onHit: ({ unit }) => (unit === 2 ? "decline" : "kill") });
  assert.deepEqual(step(sim), step(twin));
  assert.equal(verify(recorder.finish()).checksum, twin.checksum());
});

test("a handler cannot call its Sim, but may step another", () => {
  const [sim, other] = [laneSim(), laneSim()];
  const [snapshot, recorder] = [sim.snapshot(), sim.record()];
  const calls = [
    () => sim.step(),
    () => sim.restore(snapshot),
    () => sim.snapshot(),
    () => sim.world.count(),
    () => recorder.finish(),
    () => sim.free(),
  ];
  let kept;
  const onHit = (_, context) => {
    for (const call of calls) refuses("Busy", /in a step/, call);
    refuses("UnknownUnit", /404/, () => context.kill(404));
    other.step([shot(1)], { onHit: () => void context.position(1) });
    kept = context;
  };
  assert.deepEqual(story(sim.step([shot(1)], { onHit })), ["hit 2", "hit 3", "end blocked"]);
  assert.equal(other.tick, 2);
  refuses("Freed", /only while/, () => kept.kill(2));
  assert.ok(verify(recorder.finish()).ok);
});

test("older rules have a context too", () => {
  const step = (handlers) => story(laneSim(1).step([shot(1)], handlers));
  assert.deepEqual(step({ onHit: () => "dodge" }), ["end blocked"]);
  assert.deepEqual(step({ onHit: (_, context) => context.kill(3) }), ["hit 2", "end blocked"]);
});

test("a recording that is never confirmed stops, and says so", () => {
  const sim = laneSim();
  const recorder = sim.record({ rollback: true, backlog_ticks: 3 });
  sim.step();
  recorder.endTick();
  assert.equal(recorder.unconfirmedTicks(), 1);
  refuses("Usage", /confirm.*finish it/, () => {
    for (let tick = 0; tick < 9; tick++) sim.step();
  });
  assert.equal(sim.snapshot().tick, sim.tick);
  refuses("Usage", /confirm/, () => recorder.finish());
  refuses("Freed", /finished/, () => recorder.finish());
  assert.deepEqual(story(sim.step([shot(1)])), ["hit 2", "hit 3", "end blocked"]);
});

test("a recorder refuses what would spoil its replay, and goes on", () => {
  const [sim, stranger] = [laneSim(), laneSim()];
  const [start, recorder] = [sim.snapshot(), sim.record({ rollback: true })];
  const play = () => (sim.step([shot(1)]), recorder.endTick());
  play();
  recorder.confirm(1);
  play();
  stranger.step([{ despawn: 3 }]);
  refuses("Usage", /tick 1 is written/, () => sim.restore(start));
  refuses("Usage", /not as it was recorded/, () => sim.restore(stranger.snapshot()));
  refuses("Usage", /already/, () => sim.record());
  refuses("Usage", /without a step/, () => recorder.endTick());
  play();
  recorder.confirm(3);
  assert.equal(verify(recorder.finish()).checksum, sim.checksum());
});

test("no mix of extreme arguments gets a panic, or any error but the package's", () => {
  const rng = new Rng(3);
  const pick = (list) => list[rng.int(0, list.length - 1)];
  const ends = [2n ** 63n - 1n, -(2n ** 63n), 2 ** 29, -(2 ** 29), 2 ** 24, -(2 ** 24), 46341];
  const number = () => pick([0, 1, 2, -1, 1n, -1n, 0.5, 180, ...ends]);
  const vector = () => [number(), number()];
  const shape = () => pick([POINT, circle(number()), { kind: "box", half_extents: vector() }]);
  const placed = () => ({ shape: shape(), position: vector(), facing: number() });
  const query = () => ({ shape: shape(), offset: vector(), sweep: pick([null, vector()]) });
  const others = [placed, query, () => ({ motion: vector() }), () => pick([NaN, "wall", {}, []])];
  const makers = [number, number, vector, vector, ...others];
  const attempt = (object, name, signature) => {
    const given = signature.map((make) => make());
    try {
      object[name](...given);
      return true;
    } catch (error) {
      assert.ok(error.code < ErrorCode.Panic, `${name}(${given.join("; ")}): ${error}`);
      return false;
    }
  };
  const { angle, pair, pose, vec2 } = hitlock;
  const answering = new Set();
  const [draws, world] = [new Rng(1), laneSim().world];
  const classes = [
    [draws, Object.getPrototypeOf(Rng.prototype)],
    [world, Object.getPrototypeOf(world)],
  ];
  for (const [object, methods] of [
    ...[fx, vec2, angle, pose, pair].map((it) => [it, it]),
    ...classes,
  ]) {
    for (const name of Object.getOwnPropertyNames(methods)) {
      if (name === "constructor" || name === "permutation") continue;
      const length = object[name].length - Number(String(object[name]).includes("into)"));
      // It guesses at the kinds of the arguments, and then tries many of those.
      for (let guess = 0; guess < 1000; guess++) {
        const signature = Array.from({ length }, () => pick(makers));
        if (!attempt(object, name, signature)) continue;
        for (let round = 0; round < 600; round++) attempt(object, name, signature);
        answering.add(object[name]);
        break;
      }
    }
  }
  assert.ok(answering.size >= 60, `${answering.size}`);
});
