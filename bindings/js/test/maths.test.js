import assert from "node:assert/strict";
import { test } from "node:test";

import { ErrorCode, Rng, angle, bits, fx, pair, pose, vec2 } from "hitlock";

import { box, circle, golden, refuses } from "./support.js";

/** The rows under each such heading of a golden file. */
function rows(file, heading) {
  const tables = String(golden(file)).split("\n\n");
  const lines = tables.filter((it) => it.startsWith(`# ${heading}\n`)).join("\n");
  const found = lines.split("\n").filter((line) => line && !line.startsWith("#"));
  assert.ok(found.length >= 40, heading);
  return found.map((line) => line.split(" "));
}

function exactly(call) {
  try {
    return [bits(call)].flat().map((part) => fx.format(part));
  } catch (error) {
    assert.equal(error.code, ErrorCode.Arithmetic);
    return ["none"];
  }
}

test("the maths has the golden bits", () => {
  for (const [a, b, ...results] of rows("arithmetic.txt", "a, b, a * b, a / b, sqrt a")) {
    const calls = [() => fx.mul(a, b), () => fx.div(a, b), () => fx.sqrt(a)];
    assert.deepEqual(calls.flatMap(exactly), results, `${a} ${b}`);
  }
  for (const [degrees, ...results] of rows("trig.txt", "degrees, sin, cos")) {
    assert.deepEqual(
      exactly(() => [angle.sin(degrees), angle.cos(degrees)]),
      results,
    );
  }
  for (const [y, x, result] of rows("trig.txt", "y, x, atan2")) {
    assert.deepEqual(
      exactly(() => angle.atan2(y, x)),
      [result],
    );
  }
  for (const [x, y, degrees, ...results] of rows("trig.txt", "x, y, degrees, rotated")) {
    assert.deepEqual(
      exactly(() => vec2.rotate([x, y], degrees)),
      results,
    );
  }
});

test("products of every size are those of big integers", () => {
  const rng = new Rng(5);
  const draw = () => BigInt.asIntN(64, rng.nextU64()) >> BigInt(rng.int(0, 63));
  const rounded = (wide) => (wide + (1n << 31n) - BigInt(wide < 0n)) >> 32n;
  const fits = (...all) => all.every((it) => BigInt.asIntN(62, it) === it);
  let checked = 0;
  for (let round = 0; round < 20_000; round++) {
    const [a, b, t] = [draw(), draw(), draw()];
    const expected = [rounded(a * t), a + rounded((b - a) * t)];
    if (!fits(a, b, ...expected)) continue;
    assert.deepEqual(
      bits(() => [fx.mul(a, t), fx.lerp(a, b, t)]),
      expected,
    );
    checked++;
  }
  assert.ok(checked > 10_000);
});

test("the generator has the golden draws, and rolls back by its bits", () => {
  for (const [seed, ...results] of rows("rng.txt", "seed, next_u32, next_u64, state")) {
    const rng = new Rng(BigInt(seed));
    assert.deepEqual([rng.nextU32(), rng.nextU64(), rng.bits].map(String), results);
  }
  const rng = new Rng(1);
  const draw = () => [rng.int(1, 6), rng.shuffled([..."abcdef"]), rng.weighted([0, 1, 0])];
  const [state, first] = [rng.bits, draw()];
  rng.bits = state;
  assert.deepEqual(draw(), first);
  assert.deepEqual([first[1].toSorted().join(""), first[2]], ["abcdef", 1]);
  assert.ok(vec2.isWithin(rng.pointIn({ shape: circle(2), position: [9, 9] }), [9, 9], 2));
});

test("a number is rounded to the nearest, with ties to even, as its exact decimal is", () => {
  const ulp = 2 ** -32;
  const given = [0.1, -0.1, 0.5 * ulp, 1.5 * ulp, -2.5 * ulp, -0, -(2 ** 31), 2 ** 21 - ulp];
  const expected = [429496730n, -429496730n, 0n, 2n, -2n, 0n, -(2n ** 63n), 2n ** 53n - 1n];
  assert.deepEqual(
    bits(() => given.map((x) => fx.from(x))),
    expected,
  );
  assert.deepEqual(
    bits(() => given.map((x) => fx.from(x.toFixed(60)))),
    expected,
  );
  assert.equal(fx.from(2 ** 21 - ulp), 2 ** 21 - ulp);
  assert.equal(
    bits(() => fx.add(2 ** 30, 1n)),
    2n ** 62n + 1n,
  );
});

test("what has no value is refused", () => {
  for (const x of [NaN, Infinity, 2 ** 31, 2n ** 63n, "1.2.3", null, [1]]) {
    refuses("BadArgument", /^x: expected a number between/, () => fx.from(x));
  }
  refuses("Arithmetic", /undefined/, () => fx.div(1, 0));
  refuses("Arithmetic", /undefined/, () => angle.acos(1.5));
  refuses("Arithmetic", /2\^31/, () => vec2.dot([1e5, 0], [1e5, 0]));
  refuses("BadArgument", /low/, () => new Rng(1).int(2, 1));
});

test("vectors, poses and pairs", () => {
  assert.deepEqual([vec2.length([3, 4]), vec2.cross([2, 0], [0, 3])], [5, 6]);
  assert.deepEqual([vec2.normalize([0, 0]), vec2.withLength([3, 4], 10)], [null, [6, 8]]);
  assert.deepEqual(vec2.reflect([1, -1], [0, 7]), [1, 1]);
  assert.deepEqual(vec2.intercept([0, 0], 5, [4, 0], [0, 3]).point, [4, 3]);
  assert.deepEqual(pose.toWorld([10, 0], 90, [2, 1]), [9, 2]);
  assert.deepEqual(pose.toLocal([10, 0], 90, [9, 2]), [2, 1]);
  const [ball, crate] = [{ shape: circle(1) }, { shape: box(1, 1), position: [6, 0] }];
  assert.deepEqual([pair.overlaps(ball, crate), pair.separation(ball, crate).gap], [false, 4]);
  assert.equal(pair.sweep(ball, crate, { motion: [8, 0] }, 0).time, 0.5);
});
