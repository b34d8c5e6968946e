// No edit is lost, and none lands in the wrong place.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, describe, it } from "node:test";

import { example, launch, scene, Viewer } from "./harness.js";

const browser = await launch();
const field = scene("field", {
  ticks: 4,
  unit: [
    { id: 1, position: [0, 0] },
    { id: 2, faction: 1, position: [100, 30], shape: { kind: "box", half_extents: [20, 10] } },
    {
      id: 3,
      faction: 1,
      position: ["200.123456789", "-40.000000001"],
      velocity: [8, 0],
      radius: 9,
    },
  ],
  query: [
    { name: "cone", caster: 1, shape: { kind: "sector", radius: 500, arc: 140 }, sweep: [5, 0] },
  ],
  task: [{ name: "glow", shape: { kind: "circle", radius: 300 }, duration: 4 }],
});

describe("an edit", { timeout: 600_000 }, () => {
  after(() => browser.close());

  it("of a body's radius is taken back by emptying it", () =>
    Viewer.with(browser, [field], async (viewer) => {
      await viewer.select("2");
      const gap = await viewer.fact("Gap");
      for (const typo of ["1x", "3"]) {
        await viewer.set("Body radius", typo);
        await viewer.set("Body radius", "");
        assert.equal(await viewer.fact("Gap"), gap);
      }
      assert.match(readFileSync(await viewer.save(), "utf8"), /half_extents = \[20, 10\]/);
    }));

  it("of a menu drops no size", () =>
    Viewer.with(browser, [field], async (viewer) => {
      await viewer.set("Kind", "circle");
      assert.equal(await viewer.value("Radius"), "500");
      await viewer.set("Kind", "nearest");
      assert.equal(await viewer.value("Range"), "500");
      for (const kind of ["point", "box", "sector"]) await viewer.set("Kind", kind);
      const values = ["Radius", "Arc", "Sweep"].map((label) => viewer.value(label));
      assert.deepEqual(await Promise.all(values), ["500", "140", "5, 0"]);
      await viewer.set("Target radius", "fixed");
      await viewer.set("Rule's radius", "33");
      for (const rule of ["body", "at_least"]) await viewer.set("Target radius", rule);
      assert.equal(await viewer.value("Rule's radius"), "33");
    }));

  it("along one axis keeps the digits of the other", () =>
    Viewer.with(browser, [field], async (viewer, page) => {
      await viewer.select("3");
      await page.focus("#canvas");
      for (const key of ["ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
      await viewer.settle();
      assert.match(await viewer.fact("World"), /^19\d\.123456789, -40\.000000001$/);
      for (const key of ["ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
      await viewer.settle();
      assert.equal(await viewer.fact("World"), "200.123456789, -40.000000001");
      await viewer.drag([200, -40], [300, -40]);
      assert.match(await viewer.fact("World"), /^(29|30)[\d.]+, -40\.000000001$/);
    }));

  it("of a tick outlasts its events, other subjects and other ticks", () =>
    Viewer.with(browser, [example("moba"), "--tick", "12", "--task", "grapple"], async (viewer) => {
      await viewer.select("creep 12");
      await viewer.set("Position", "690, 10");
      await viewer.press("grapple: hit creep 12");
      await viewer.show("task: whirl");
      assert.equal(await viewer.fact("World"), "690, 10");
      await viewer.set("Tick", "13");
      assert.equal(await viewer.fact("World"), "900, 0");
      await viewer.set("Tick", "12");
      assert.equal(await viewer.fact("World"), "690, 10");
    }));

  it("puts a moving unit where the picture shows it", () =>
    Viewer.with(browser, [field, "--tick", "2"], async (viewer) => {
      await viewer.select("3");
      await viewer.set("Position", "50, 50");
      await viewer.set("Velocity", "0, 7");
      assert.deepEqual(
        [await viewer.fact("World"), await viewer.fact("Motion")],
        ["50, 50", "0, 7"],
      );
    }));

  it("that is refused takes no other with it, and its error lasts just as long as it does", () =>
    Viewer.with(browser, [field], async (viewer, page) => {
      // While one answer is held back, the next two edits go out together.
      const held = {};
      held.promise = new Promise((resolve) => (held.resolve = resolve));
      await page.route("**/frame", (route) => held.promise.then(() => route.continue()), {
        times: 1,
      });
      for (const [label, value] of Object.entries({ Rotation: "5", Radius: "-1", Arc: "100" })) {
        await page.getByLabel(label, { exact: true }).fill(value);
        await page.keyboard.press("Enter");
      }
      held.resolve();
      await viewer.settle();
      assert.match(await viewer.text("#error"), /^Radius is unchanged/);
      assert.deepEqual([await viewer.value("Radius"), await viewer.value("Arc")], ["500", "100"]);
      await viewer.select("3");
      await viewer.set("Radius", "-1");
      assert.match(await viewer.text("#error"), /^Radius is unchanged/);
      assert.equal(await viewer.value("Radius"), "-1");
      await page.getByLabel("Radius", { exact: true }).press("Escape");
      assert.deepEqual(
        [await viewer.value("Radius"), await page.isVisible("#error")],
        ["500", false],
      );
      await viewer.set("Facing", "north");
      await viewer.select("2");
      assert.deepEqual([await viewer.value("Facing"), await page.isVisible("#error")], ["", false]);
    }));

  it("leaves no stale text: not after an undo in its field, nor after a refusal", () =>
    Viewer.with(browser, [field], async (viewer, page) => {
      const keys = async (...all) => {
        for (const key of all) await page.keyboard.press(key);
        await viewer.settle();
        return [await viewer.value("Radius"), (await viewer.funnel()).at(-1)];
      };
      await viewer.set("Radius", "150");
      assert.deepEqual(await keys("7", "Control+z"), ["150", 1]);
      assert.deepEqual(await keys("Control+z"), ["500", 2]);
      assert.deepEqual(await keys("Control+Shift+Z"), ["150", 1]);
      await viewer.set("Radius", "wide");
      assert.deepEqual(await keys("Tab"), ["150", 1]);
      assert.match(await viewer.text("#error"), /^Radius is unchanged/);
    }));

  it("by the knob turns a shape that is aimed", () => {
    const unit = [0, 1].map((id) => ({ id, faction: id, position: [0, 4 * id] }));
    const query = [{ caster: 0, aim: [5, 0], shape: { kind: "sector", radius: 6, arc: 40 } }];
    return Viewer.with(browser, [scene("aimed", { unit, query })], async (viewer) => {
      await viewer.drag([64 / (await viewer.scale()), 0], [0, 3]);
      assert.deepEqual([await viewer.value("Aim at"), (await viewer.funnel()).at(-1)], ["0, 5", 1]);
    });
  });

  it("of a running task's interval is played, or refused in a plain sentence", () => {
    const task = [{ shape: { kind: "circle", radius: 2 }, duration: 6, interval: 4 }];
    const path = scene("burn", { ticks: 6, unit: [{ id: 1, position: [1, 0] }], task });
    return Viewer.with(browser, [path, "--tick", "3"], async (viewer, page) => {
      assert.equal(await viewer.fact("Reason"), "interval");
      await viewer.set("Interval", "2");
      assert.equal(await page.isVisible("#error"), false);
      assert.match(await viewer.text("#verdict"), /^hit/);
      await viewer.set("Interval", "1.5");
      assert.match(await viewer.text("#error"), /expected a whole number, found "1.5"$/);
    });
  });

  it("is undone step by step, a drag as one, and can be done again", () =>
    Viewer.with(browser, [field], async (viewer, page) => {
      await viewer.set("Arc", "10");
      await viewer.drag([100, 30], [150, 200]);
      await viewer.set("Tick", "2");
      await viewer.press("Undo");
      assert.equal(await page.inputValue("#tick"), "0");
      assert.deepEqual([await viewer.fact("World"), await viewer.value("Arc")], ["100, 30", "10"]);
      await page.keyboard.press("Control+z");
      await viewer.settle();
      assert.deepEqual([await viewer.value("Arc"), await page.isDisabled("#undo")], ["140", true]);
      await viewer.press("Redo");
      await viewer.press("Undo all edits");
      await viewer.press("Undo");
      assert.equal(await viewer.value("Arc"), "10");
    }));
});
