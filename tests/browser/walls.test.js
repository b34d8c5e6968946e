// Shots, walls and orders: whole paths, what is drawn of them, and what is saved of them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, describe, it } from "node:test";

import { hitlock, hitsOf, launch, scene, Viewer } from "./harness.js";

const browser = await launch();
after(() => browser.close());

const box = (x, y) => ({ kind: "box", half_extents: [x, y] });
const yard = scene("yard", {
  ticks: 6,
  unit: [
    { id: 1, name: "creep", position: [5, 0], radius: 0.5 },
    { id: 2, position: [2.5, 0], wall: true, tags: "stone", shape: box(0.5, 6) },
    { id: 3, name: "runner", position: [-1, -5], velocity: [1, 0.5], radius: 0.5 },
    { id: 4, position: [-4, 3], wall: ["units"], shape: box(1, 1) },
    { id: 5, position: [-4, -3], wall: ["sight"], shape: box(1, 1) },
    { id: 6, name: "walker", position: [6, 3], radius: 0.5, mass: 1 },
    { id: 7, name: "guard", position: [6, -3], radius: 0.5, mass: 1, holds: true },
  ],
  command: [{ tick: 1, walk_to: { id: 6, position: [9, 5], speed: 0.1, via: [[9, 3]] } }],
  query: [
    { name: "ray", shape: { kind: "circle", radius: 0.4 }, offset: [0, 1.5], sweep: [4.5, 0] },
  ],
  task: [
    {
      name: "bolt",
      start: 2,
      shape: { kind: "circle", radius: 0.25 },
      velocity: [4, 0],
      range: 16,
    },
    {
      name: "wave",
      start: 3,
      duration: 4,
      offset: [5, -7],
      shape: { kind: "circle", radius: 0.5 },
      growth: 2,
    },
  ],
});
const isGround = ([, , blue]) => blue < 46;

describe("a shot that a wall stopped", { timeout: 600_000 }, () => {
  it("ends at the wall, as does a sweep", () =>
    Viewer.with(browser, [yard], async (viewer) => {
      const shaded = async (y) =>
        Promise.all([1.1, 3.6].map(async (x) => !isGround(await viewer.colour([x, y]))));
      assert.deepEqual(await shaded(1.7), [true, false]);
      await viewer.set("Tick", "2");
      await viewer.show("task: bolt");
      await viewer.press("Fit all");
      assert.deepEqual(await shaded(0.12), [true, false]);
      await viewer.select("creep");
      assert.equal(await viewer.text("#verdict"), "missed: stopped 2.5 short by wall 2");
      assert.equal(await viewer.text("#units small"), "blocked");
      // Its bounds go on through the wall, so they are drawn only for their step of the funnel.
      assert.doesNotMatch(await viewer.text("#legend"), /Its bounds/);
      await viewer.press(/in the bounds/);
      assert.match(await viewer.text("#legend"), /Its bounds/);
    }));
});

describe("an ability", { timeout: 600_000 }, () => {
  it("is one click from tick 0, with its whole path and the cause of each miss", () =>
    Viewer.with(browser, [yard], async (viewer, page) => {
      assert.deepEqual(await page.locator("#abilities span").allInnerTexts(), ["bolt", "wave"]);
      await viewer.press(/^bolt/);
      assert.match(await viewer.text("#legend"), /Its path/);
      assert.ok(await viewer.sees([5, 0]));
      await viewer.select("creep");
      assert.equal(
        await viewer.text("#verdict"),
        "missed: wall 2 stopped it 2.5 short; it would have hit in tick 3",
      );
      await page.waitForURL(/task=1&whole=true&unit=1$/);
      await page.reload();
      await viewer.ready();
      assert.equal(await viewer.fact("Cause"), "blocked");
      await page.getByLabel("Whole path").uncheck();
      await viewer.settle();
      assert.equal(await page.inputValue("#tick"), "2");
    }));

  it("is edited for the whole scene, and saved so", () =>
    Viewer.with(browser, [yard, "--task", "bolt", "--unit", "1"], async (viewer, page) => {
      await viewer.set("Through walls", "all");
      assert.equal(await viewer.text("#verdict"), "hit: in tick 3");
      await viewer.set("Start", "4");
      await viewer.set("Shot range", "3");
      assert.match(await viewer.text("#verdict"), /its range ran out 1.25 short; .* tick 5$/);
      await viewer.drag([5, 0], [3.6, 0]);
      assert.equal(await viewer.text("#verdict"), "hit: in tick 4");
      assert.equal(await page.isVisible("#copy"), false);
      const saved = await viewer.save();
      assert.match(readFileSync(saved, "utf8"), /through_walls = true[^]*expect = \[\[4, 1\]\]/);
      hitlock("run", saved);
    }));
});

describe("the picture", { timeout: 600_000 }, () => {
  it("has each wall as what it stops, and each unit's order", () =>
    Viewer.with(browser, [yard, "--tick", "1"], async (viewer) => {
      await viewer.press("Fit all");
      assert.match(
        await viewer.text("#legend"),
        /Wall[^]*Stops sight[^]*Stops units[^]*Its order[^]*Its goal[^]*Holds its ground/,
      );
      const colours = await Promise.all(
        [
          [2.7, 4.3],
          [-4.3, 3.3],
          [-4.3, -3.3],
        ].map((at) => viewer.colour(at)),
      );
      assert.equal(new Set(colours.map(String)).size, 3);
      assert.ok(!colours.some(isGround));
      await viewer.select("walker");
      assert.match(await viewer.text("#order"), /^It walks to \(9, 5\) at a speed of 0.1/);
      await viewer.select("guard");
      assert.equal(await viewer.text("#order"), "It holds its ground.");
    }));

  it("opens a door when a wall's field is emptied", () =>
    Viewer.with(browser, [yard, "--task", "bolt"], async (viewer) => {
      await viewer.select("2");
      assert.equal(await viewer.value("A wall that stops"), "all");
      await viewer.set("A wall that stops", "units, sight");
      await viewer.select("creep");
      assert.equal(await viewer.text("#verdict"), "hit: in tick 3");
    }));
});

describe("a later tick", { timeout: 600_000 }, () => {
  const atTheWall = [yard, "--tick", "4", "--unit", "3"];

  it("keeps the wall in the way of a unit that is nudged, and is saved with its slide", () =>
    Viewer.with(browser, atTheWall, async (viewer, page) => {
      await viewer.show("units only");
      assert.match(await viewer.text("#course"), /it met wall 2/);
      const [, before] = (await viewer.fact("World")).split(", ").map(Number);
      await page.focus("#canvas");
      await page.keyboard.press("Shift+ArrowUp");
      await viewer.settle();
      assert.match(await viewer.text("#course"), /it met wall 2/);
      const [x, y] = (await viewer.fact("World")).split(", ").map(Number);
      assert.ok(Math.abs(x - 1.5) < 0.001 && y > before, `${x}, ${y}`);
      const text = readFileSync(await viewer.save(), "utf8");
      const [, ...expected] = /name = "runner"[^]*?expect = \["?([-\d.]+)"?, "?([-\d.]+)/.exec(
        text,
      );
      assert.deepEqual([/ticks = 1\n/.test(text), ...expected.map(Number)], [true, x, y]);
    }));

  it("is not dropped in silence by a save at another tick", () =>
    Viewer.with(browser, atTheWall, async (viewer, page) => {
      await viewer.select("creep");
      await viewer.set("Body radius", "0.875");
      await viewer.set("Tick", "0");
      await viewer.press("Save as scene");
      assert.match(await viewer.text("#unsaved"), /Your edits of tick 4 are not part of this view/);
      assert.doesNotMatch(readFileSync(await viewer.save("Save without them"), "utf8"), /0\.875/);
      await viewer.press("Save as scene");
      const saved = await viewer.save("Save tick 4");
      assert.match(readFileSync(saved, "utf8"), /radius = 0\.875/);
      assert.equal(await page.isVisible("#unsaved"), false);
      hitlock("run", saved);
    }));

  it("of a growing, swept task is saved with the page's time and point", () =>
    Viewer.with(browser, [yard, "--tick", "5", "--task", "wave"], async (viewer) => {
      await viewer.select("guard");
      await viewer.set("Position", "6.25, -3");
      const shown = [await viewer.fact("Time"), await viewer.fact("Contact")];
      const saved = await viewer.save();
      const hit = JSON.parse(hitlock("run", saved, "--json")).events.findLast(
        ({ unit }) => unit === 7,
      );
      assert.ok(Number(shown[0]) > 0.1 && hitsOf(saved).includes(7));
      assert.deepEqual([hit.time, hit.point.join(", ")], shown);
    }));

  it("warns of a tag that no unit has, as does the scene", () =>
    Viewer.with(browser, [yard], async (viewer, page) => {
      for (const tick of ["0", "2"]) {
        await viewer.set("Tick", tick);
        if (tick === "2") await viewer.show("task: bolt");
        await viewer.set("Through walls", "stoen");
        assert.match(await viewer.text("#warnings"), /has the tag "stoen".*stone/);
        await viewer.set("Through walls", "stone");
        assert.equal(await page.isVisible("#warnings"), false);
      }
    }));
});
