// Finding things, small windows, the camera, the address, and the marks of walls.

import assert from "node:assert/strict";
import { after, describe, it } from "node:test";

import { example, launch, planted, scene, Viewer } from "./harness.js";

const browser = await launch();
const moba = example("moba");
const crowd = scene("crowd", {
  unit: [
    ...Array.from({ length: 100 }, (_, id) => ({ id, name: "creep", position: [id, 9] })),
    ...[200, 201, 202].map((id) => ({ id, position: [0, 0], radius: 0.5 })),
  ],
  query: [{ shape: { kind: "circle", radius: 3 }, height: [0, 1], limit: 2, exclude: [7] }],
});

describe("the page", { timeout: 600_000 }, () => {
  after(() => browser.close());

  it("finds a unit however it is written, and says when there is none", () =>
    Viewer.with(browser, [crowd], async (viewer, page) => {
      await page.keyboard.press("/");
      await page.keyboard.type("creep 53\n");
      await viewer.settle();
      assert.equal(await viewer.text("#unit-name"), "creep (#53)");
      for (const [sought, id] of [
        ["Creep #5", 5],
        ["#61", 61],
        ["unit 201", 201],
        ["8", 8],
      ]) {
        await viewer.set("Find", sought);
        assert.match(await viewer.text("#unit-name"), new RegExp(`#${id}\\b`));
      }
      await viewer.set("Find", "creep 200");
      assert.match(await viewer.text("#no-match"), /No unit here matches “creep 200”/);
    }));

  it("lists every unit, and reaches each of a stack by clicks", () =>
    Viewer.with(browser, [crowd], async (viewer, page) => {
      await viewer.press(/^Show more/);
      assert.equal(await page.locator("#units button").count(), 103);
      const seen = [];
      for (let click = 0; click < 3; click += 1) {
        await page.mouse.click(...(await viewer.pixel([0, 0])));
        await viewer.settle();
        seen.push(await viewer.text("#unit-name"));
      }
      assert.deepEqual(seen, ["Unit #200", "Unit #201", "Unit #202"]);
    }));

  it("keeps the focus as fields come and go, and takes its own hints", () =>
    Viewer.with(browser, [crowd], async (viewer, page) => {
      const focused = () => page.evaluate(() => document.activeElement.ariaLabel);
      await page.getByLabel("Kind").focus();
      await viewer.set("Kind", "sector");
      assert.equal(await focused(), "Kind");
      await viewer.set("Sweep", "1, 0");
      assert.equal(await focused(), "Sweep");
      const hints = {
        Sweep: "none",
        Height: "Any",
        Limit: "none",
        "Exclude ids": "none",
        "Require tags": "none",
        Tolerance: "2^-20",
      };
      for (const [label, hint] of Object.entries(hints)) {
        await viewer.set(label, hint);
        assert.equal(await page.isVisible("#error"), false, label);
      }
      assert.equal((await viewer.funnel()).at(-1), 3);
    }));

  it("fits from 700 pixels", () =>
    Viewer.with(browser, [moba, "--tick", "34", "--task", "tower-shot"], async (viewer, page) => {
      for (const width of [700, 960, 1150]) {
        await page.setViewportSize({ width, height: 700 });
        await viewer.settle();
        assert.ok((await page.locator("#scrub").boundingBox()).width >= 200, String(width));
        const spills = (all) => all.filter((it) => it.scrollWidth > it.clientWidth).length;
        assert.equal(
          await page.locator("html, header, #funnel button, #timeline").evaluateAll(spills),
          0,
        );
      }
    }));

  it("keeps Find and what it finds on screen in a narrow window", () =>
    Viewer.with(browser, [moba, "--tick", "12", "--task", "grapple"], async (viewer, page) => {
      await page.setViewportSize({ width: 700, height: 600 });
      const isOnScreen = async (selector) => {
        const [own, panel] = await Promise.all(
          [selector, "#inspector"].map((it) => page.locator(it).first().boundingBox()),
        );
        return own.y >= panel.y && own.y + own.height <= panel.y + panel.height;
      };
      assert.ok(await isOnScreen("#find"));
      await viewer.set("Find", "creep 12");
      assert.deepEqual(await Promise.all(["#find", "#units button", "#verdict"].map(isOnScreen)), [
        true,
        true,
        true,
      ]);
    }));

  it("says in a sentence what is wrong with an address", () =>
    Viewer.with(browser, [crowd], async (viewer, page) => {
      for (const [hash, why] of Object.entries({
        "tick=abc": "its tick is “abc”, which is no whole number",
        "tick=-1": "its tick is “-1”, which is no whole number",
        "tick=99999999999999999999": "there is no tick 99999999999999999999",
        "tick=7": "there is no tick 7: the scene ends with tick 0",
        "tick=0&unit=x": "its unit is “x”, which is no whole number",
      })) {
        for (const isFresh of [false, true]) {
          if (isFresh) await page.goto("about:blank");
          await page.goto(`${viewer.server.url}#${hash}`);
          await page
            .getByText(`The address does not fit this file: ${why}.`, { exact: true })
            .waitFor();
        }
      }
    }));

  it("follows the subject, and keeps its place in the address", () =>
    Viewer.with(browser, [moba, "--tick", "2", "--task", "grapple"], async (viewer, page) => {
      const isSeen = async (point) => {
        const [[x], box] = [await viewer.pixel(point), await page.locator("#canvas").boundingBox()];
        return x > box.x && x < box.x + box.width;
      };
      assert.equal(await isSeen([600, 0]), false);
      await viewer.set("Tick", "12");
      assert.ok(await isSeen([600, 0]));
      await viewer.set("Tick", "1");
      assert.equal(await isSeen([600, 0]), false);
      await page.click("#play");
      await page.waitForFunction(() => Number(document.querySelector("#tick").value) >= 14);
      await page.click("#play");
      assert.ok(await isSeen([600, 0]));
      await viewer.set("Tick", "12");
      await viewer.select("creep 12");
      await page.waitForURL(/#tick=12&task=1&unit=12$/);
      await page.reload();
      await viewer.ready();
      assert.equal(await viewer.text("#unit-name"), "creep (#12)");
      assert.deepEqual(
        [await page.inputValue("#tick"), await viewer.value("Showing")],
        ["12", "task 1"],
      );
    }));

  it("jumps to the hits of a replay of a world alone", () =>
    Viewer.with(browser, [planted("world")], async (viewer, page) => {
      await viewer.press("Next event");
      assert.equal(await page.inputValue("#tick"), "4");
      assert.equal(await viewer.text("#judge"), "Against query near");
      assert.match(await viewer.text("#verdict"), /^hit/);
    }));

  it("teaches walls: sight, slides, bumps, bounces, bursts and spins", () =>
    Viewer.with(browser, [], async (viewer, page) => {
      await page.selectOption("#document", "walls");
      await page.getByRole("button", { name: "sapper" }).waitFor();
      await viewer.select("sapper");
      assert.equal(await viewer.text("#verdict"), "missed: hidden by wall 2");
      const [red, green] = await viewer.colour([4.1, 3.4]);
      assert.ok(red > 1.3 * green, "the wall that hides it is red");
      await viewer.press("Next event");
      assert.match(await viewer.text("#course"), /it met wall 2/);
      assert.match(await viewer.text("#legend"), /The way it went[^]*Stopped here/);
      await viewer.press("Next event");
      assert.match(await viewer.text("#legend"), /Bounce[^]*Burst/);
      assert.equal(await viewer.text("#course"), "The shot bounced off it.");
      await viewer.select("grunt");
      assert.match(await viewer.text("#verdict"), /^hit.*\(the burst\)$/);
      await viewer.set("Bounces", "0");
      assert.match(await viewer.text("#events"), /grenade: end wall 2 \(blocked\)/);
      await viewer.press("Next event");
      assert.match(await viewer.text("#legend"), /Its turn/);
      await viewer.set("Spin", "10");
      assert.doesNotMatch(await viewer.text("#events"), /hit thief/);
    }));
});
