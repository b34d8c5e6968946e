import assert from "node:assert/strict";
import { test } from "node:test";

import { Replay, Rng, World, bits, parseQuery, parseUnit } from "hitlock";

import { POINT, box, circle, ids, lane, refuses } from "./support.js";

const near = (actual, expected) => assert.ok(Math.abs(actual - expected) < 1e-4, `${actual}`);

test("overlaps, singly and in batches, agree with whole-number arithmetic", () => {
  const [rng, world] = [new Rng(7), new World()];
  const spot = () => [rng.int(-20, 20), rng.int(-20, 20)];
  const units = Array.from({ length: 300 }, (_, id) => ({ id, position: spot(), radius: id % 3 }));
  world.insert(units);
  const offsets = Array.from({ length: 50 }, spot);
  const query = { shape: circle(4), order: "id" };
  const queries = offsets.map((offset) => ({ ...query, offset }));
  const batch = world.queryBatch({ query, offsets: Float64Array.from(offsets.flat()) });
  assert.deepEqual(world.queryBatch(queries), batch);
  for (const [index, [x, y]] of offsets.entries()) {
    const touches = ({ position: [ux, uy], radius }) =>
      (ux - x) ** 2 + (uy - y) ** 2 <= (4 + radius) ** 2;
    const expected = ids(units.filter(touches));
    assert.deepEqual(ids(world.query(queries[index])), expected);
    assert.deepEqual(
      [...batch.ids.subarray(batch.starts[index], batch.starts[index + 1])],
      expected,
    );
  }
});

test("each shape and filter selects its units", () => {
  const world = lane();
  const all = { shape: circle(20), order: "id" };
  const cases = [
    [{ shape: { kind: "sector", radius: 9, arc: 30, inner_radius: 6 } }, [3]],
    [{ shape: { kind: "capsule", from: [3, 2], to: [8, 2], radius: 0, end_radius: 1.6 } }, [3]],
    [
      {
        shape: {
          kind: "polygon",
          points: [
            [3, -1],
            [5, -1],
            [4, 1],
          ],
        },
      },
      [2],
    ],
    [{ shape: box(0.1, 5), rotation: 90, offset: [6, 0] }, [2, 3]],
    [{ ...all, caster: 1 }, [2, 3]],
    [{ ...all, require_tags: "wall" }, [9]],
    [{ ...all, exclude_tags: ["wall"], exclude: new Uint8Array([2]) }, [1, 3]],
    [{ ...all, any_tags: 0b10, limit: 2 }, [1, 2]],
    [{ ...all, offset: [15, 0], require_tags: "body", occluded_by: "wall" }, []],
    [{ shape: circle(3.6), caster: 1, target_radius: "center" }, []],
    [{ shape: circle(3.6), caster: 1, target_radius: { fixed: 5 } }, [2, 3]],
    [{ shape: circle(8), caster: 1, min_depth: 1 }, [2]],
    [{ nearest: { range: 3 }, caster: 1 }, []],
    [{ nearest: { range: 3, from: "body" }, caster: 1 }, [2]],
    [{ nearest: { range: 9, min_range: 5 }, caster: 1 }, [3]],
  ];
  for (const [query, expected] of cases) {
    assert.deepEqual(ids(world.query(query)).sort(), expected, JSON.stringify(query));
  }
  world.setAllied(0, 1, true);
  assert.deepEqual([world.areAllied(1, 0), world.query({ ...all, caster: 1 })], [true, []]);
});

test("a sweep gives its contacts, and a batch the same in columns", () => {
  const [world, ray] = [lane(), { shape: POINT, sweep: [14, 0], caster: 1 }];
  const hits = world.query(ray);
  assert.deepEqual(
    [ids(hits), hits[0].normal],
    [
      [2, 3],
      [-1, 0],
    ],
  );
  near(hits[0].time, 0.25);
  const { times, points, distances } = world.queryBatch([ray], { contacts: true });
  assert.deepEqual(
    [...times],
    hits.map(({ time }) => time),
  );
  assert.deepEqual([[...points], distances.length], [hits.flatMap(({ point }) => point), 0]);
});

test("a miss is explained", () => {
  const [world, query] = [lane(), { shape: circle(3), caster: 1 }];
  const { stage, gap, text } = world.explain(query, 2);
  assert.deepEqual([stage === "hit", gap], [false, 0.5]);
  assert.match(text, /^missed: 0\.5/);
  const { verdicts, funnel } = world.explainAll(query);
  assert.deepEqual([verdicts.length, funnel.scene, funnel.hit], [4, 4, 0]);
});

test("a grid's rows are those of a scene, and make walls", () => {
  const [drawn, listed] = [new World(), new World()];
  drawn.insertGrid({ first_id: 1, rows: "\n  ..#\n  #.#\n" });
  listed.insertGrid({ first_id: 1, columns: 3, cells: [1, 0, 1, 0, 0, 1] });
  assert.deepEqual(drawn.units(), listed.units());
  drawn.insertGrid({ first_id: 3, rows: ["#~#"], blocked: "~", wall: "units" });
  const { hits, blocker } = drawn.sweep({ shape: POINT, offset: [1.2, 0.5], sweep: [5, 0] });
  assert.deepEqual([hits, blocker.id, blocker.point], [[], 2, [2, 0.5]]);
  assert.deepEqual([drawn.unit(3).wall, drawn.unit(3).faction], [["units"], "none"]);
  refuses("BadArgument", /'X' is no cell/, () => drawn.insertGrid({ first_id: 9, rows: ["#X"] }));
});

test("an outline makes walls that a building can stand flush with", () => {
  const world = new World();
  const points = JSON.parse("[[0, 0], [6, 0], [6, 1], [1, 1], [1, 6], [0, 6]]");
  assert.equal(world.insertOutline({ first_id: 1, points }), 2);
  assert.deepEqual(
    [2, 1.9].map((x) => world.canStand({ shape: box(1, 1), position: [x, 2] })),
    [true, false],
  );
});

test("hot calls write into the caller's arrays", () => {
  const world = lane();
  const positions = new Float64Array(4);
  assert.equal(world.positions([2, 3], positions), positions);
  assert.deepEqual([...positions], [4, 0, 8, 0]);
  refuses("ShortBuffer", /holds 4, and 6/, () => world.positions([1, 2, 3], positions));

  const ask = (limit, into) => world.queryEach({ shape: circle(20), limit }, [1, 2], {}, into);
  const batch = ask(1);
  const { buffer } = ask(9, batch).ids;
  for (const limit of [1, 9]) {
    assert.deepEqual(ask(limit, batch), ask(limit));
    assert.equal(batch.ids.buffer, buffer);
  }
  assert.deepEqual(batch, world.queryBatch({ query: { shape: circle(20) }, casters: [1, 2] }));
});

test("a query for each caster gives the wall that ended each sweep", () => {
  const world = lane();
  world.insert({ id: 20, position: [6, 0], radius: 0.5, wall: true });
  const ray = { shape: { kind: "point" }, sweep: [3, 0] };
  const { blockers } = world.queryEach(ray, [1, 2], { blockers: true });
  assert.deepEqual(blockers, [null, world.sweep({ ...ray, caster: 2 }).blocker]);
  assert.deepEqual([blockers[1].id, blockers[1].point], [20, [5.5, 0]]);
  const batch = world.queryBatch({ query: ray, casters: [1, 2] }, { blockers: true });
  assert.deepEqual(batch.blockers, blockers);
});

test("bodies slide, stop and find room among the walls of a grid", () => {
  const world = new World({ tags: ["wall"] });
  const cells = [0, 0, 1, 0, 0, 1, 0, 0, 1];
  assert.ok(world.insertGrid({ first_id: 100, cell_size: 2, columns: 3, cells, tags: "wall" }) > 0);
  const walker = { radius: 0.5, position: [1.5, 1], blocked_by: "wall" };
  world.insert({ id: 1, ...walker });
  const slid = world.slide(walker, [4, 4]);
  assert.deepEqual(world.slide(1, [4, 4]), slid);
  assert.deepEqual(slid.meetings[0].contact.normal, [-1, 0]);
  const ends = [slid.position, world.knockBack(1, [4, 4]).position, world.findRoom(1, [4.2, 3], 2)];
  const rounded = ends.map((end) => end.map((part) => Math.round(part * 100) / 100));
  assert.deepEqual(rounded, [
    [3.5, 5],
    [3.5, 3],
    [3.5, 3],
  ]);
  assert.deepEqual(
    [3, 9].map((x) => world.isClear([1, 1], [x, 1], "wall")),
    [true, false],
  );
  world.update(1, { position: [4, 3], tags: "#1" });
  assert.equal(world.overlappingPairs("#1", "wall")[0].separation.gap, -0.5);
});

test("a unit that is read can be inserted again, with all of its bits", () => {
  const [world, copy] = [lane(), new World({ tags: ["wall", "body"] })];
  const id = 2n ** 64n - 1n;
  const keys = {
    position: [2n ** 55n + 1n, 0.1],
    facing: 33,
    height: [1, 2],
    tags: ["body", "#63"],
  };
  world.insert({ id, radius: "0.3", user: 2n ** 60n, mass: 2, invulnerable: true, ...keys });
  assert.deepEqual([world.unit(id).id, world.unit(id).tags], [id, ["body", "#63"]]);
  copy.insert(bits(() => world.units()));
  assert.equal(copy.checksum(), world.checksum());
  world.remove(id);
  assert.deepEqual([world.has(id), world.unit(id), world.count()], [false, null, 4]);
});

test("all units move in one call, also as memory grows", () => {
  const [world, count] = [new World(), 100_000];
  world.insert(Array.from({ length: count }, (_, id) => ({ id, position: [id, 0] })));
  const positions = Float64Array.from({ length: 2 * count }, (_, index) => index / 4);
  world.setPositions(world.ids(), positions);
  assert.deepEqual(world.positions(world.ids()), positions);
  assert.deepEqual(
    bits(() => world.positions([2])),
    new BigInt64Array([2n ** 32n, 5n << 30n]),
  );
});

test("definitions load from text", () => {
  const [world, tags] = [lane(), ["wall", "body"]];
  world.insert({ id: 5, ...parseUnit('radius = 1\nposition = [0, 9]\ntags = "wall"', tags) });
  const query = parseQuery('{ "nearest": { "range": 8 }, "require_tags": "wall" }', tags);
  assert.deepEqual(ids(world.query(query)), [5]);
});

test("a world that names no rules gets the newest", () => {
  const rulesOf = (world) => new Replay(world.record().finish()).header().rules;
  assert.deepEqual([new World(), new World({ rules: 1 })].map(rulesOf), [3, 1]);
});

test("spaces around a tag's name do not count", () => {
  const world = new World({ tags: ["air", "ground"] });
  world.insert({ id: 1, tags: "Ground " });
  assert.deepEqual(world.unit(1).tags, ["ground"]);
  assert.throws(() => new World({ tags: ["air", " air"] }), /twice/);
});

test("a batch's offsets take the place of the query's own", () => {
  const query = { shape: { kind: "point" }, space: "world", offset: [50, 50] };
  const world = lane();
  const { ids } = world.queryBatch({ query, offsets: world.position(2) });
  assert.deepEqual(Array.from(ids), [2]);
  const others = { ...query, offset: world.position(2), exclude: new Uint8Array([1, 2]) };
  assert.deepEqual(world.query(others), []);
});
