// Replays that part from this machine or from each other, and replays that are not whole.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, describe, it } from "node:test";

import { file, launch, planted, replay, Viewer } from "./harness.js";

const browser = await launch();
after(() => browser.close());

const army = Array.from({ length: 1000 }, (_, id) => {
  return { id, position: [(id % 40) * 5, Math.floor(id / 40) * 5], radius: 0.5 };
});
const duel = { ticks: 40, unit: army.slice(0, 2).map((it) => ({ ...it, velocity: [0.1, 0] })) };
const nova = { shape: { kind: "circle", radius: 2 }, start: 3 };

describe("a desync", { timeout: 600_000 }, () => {
  it("opens on the query that differs, with both results", () =>
    Viewer.with(browser, [planted("query")], async (viewer, page) => {
      assert.equal(await page.isVisible("#desync"), false);
      await viewer.press("First desync");
      assert.equal(await page.inputValue("#tick"), "2");
      assert.equal(await viewer.text("#judge"), "Against query far");
      assert.match(await viewer.text("#expectation"), /differ from those recorded/);
      assert.deepEqual((await viewer.differences()).at(-1), [
        "Its hits",
        "Recorded",
        "1",
        "Computed",
        "1; 2",
      ]);
    }));

  it("opens on the task that differs, with both sides' events", () =>
    Viewer.with(browser, [planted("task")], async (viewer) => {
      await viewer.press("First desync");
      assert.equal(await viewer.value("Showing"), "task 2");
      const [, , recorded, , computed] = (await viewer.differences()).find(
        ([it]) => it === "Its events",
      );
      assert.deepEqual(
        [recorded, computed].map((side) => side.includes("hit unit 2")),
        [false, true],
      );
    }));

  it("of a unit alone opens on no task, and marks the digits that differ", () =>
    Viewer.with(browser, [planted("state")], async (viewer, page) => {
      await viewer.press("First desync");
      assert.equal(await viewer.value("Showing"), "bare");
      assert.equal(await viewer.text("#unit-name"), "Unit #6");
      assert.deepEqual(await viewer.differences(), [
        ["unit 6, position", "Recorded", "[14, 2.5]", "Computed", "[14, 2.4]"],
      ]);
      assert.deepEqual(await page.locator("#sides mark").allInnerTexts(), ["2.5", "2.4"]);
      assert.ok((await page.locator("#sides td").first().boundingBox()).width > 150);
      assert.match(await viewer.text("#legend"), /As the other side has it/);
    }));

  it("in a field of the game opens where the peers part", () =>
    Viewer.with(browser, [planted("peer-a"), planted("peer-b")], async (viewer, page) => {
      assert.equal(await page.inputValue("#tick"), "3");
      assert.deepEqual(await viewer.differences(), [
        ["unit 2, hp", "peer-a.hlr", "61", "peer-b.hlr", "60"],
      ]);
      await viewer.set("Scene", "peer-b.hlr");
      assert.equal(await page.inputValue("#tick"), "3");
      assert.equal(await viewer.text("#unit-name"), "Unit #2");
    }));

  it("in an input names the player, and has both inputs", () =>
    Viewer.with(browser, [planted("input-a"), planted("input-b")], async (viewer, page) => {
      assert.equal(await page.inputValue("#tick"), "4");
      const [[what, , a, , b], ...others] = await viewer.differences();
      assert.match(what, /input.*1/);
      assert.deepEqual([a.includes("7"), b.includes("9"), others], [true, true, []]);
    }));

  it("among 1,000 units has its unit in view, as have a link and an event", () => {
    const task = [{ ...nova, offset: [0, 0], start: 5 }];
    const command = [{ tick: 3, set: { id: 998, facing: 9 } }];
    const [a, b] = [[], command].map((command, side) =>
      replay(`army-${side}`, { ticks: 5, unit: army, task, command }),
    );
    return Viewer.with(browser, [a, b], async (viewer, page) => {
      const isInView = async (point) => (await viewer.sees(point)) && (await viewer.scale()) > 15;
      assert.ok(await isInView([190, 120]));
      await viewer.press("Next event");
      assert.ok(await isInView([0, 0]));
      await viewer.press("First desync");
      assert.ok(await isInView([190, 120]));
      await page.goto(`${viewer.server.url}#tick=2&unit=420`);
      await page.getByText("Unit #420").waitFor();
      await viewer.settle();
      assert.ok(await isInView([100, 50]));
      await page.goto("about:blank");
      await page.goto(`${viewer.server.url}#tick=5&task=1&unit=44`);
      await viewer.ready();
      assert.ok((await isInView([0, 0])) && (await isInView([20, 5])));
    });
  });
});

describe("two replays", { timeout: 600_000 }, () => {
  it("say that one is cut short", () => {
    const whole = replay("whole", duel);
    const cut = file("cut.hlr", readFileSync(whole).subarray(0, -300));
    return Viewer.with(browser, [whole, cut], async (viewer) => {
      const notes = await viewer.text("#notes");
      assert.match(notes, /cut\.hlr can be read only as far as tick \d+/);
      assert.match(notes, /whole\.hlr has ticks 0 to 40, and cut\.hlr has[^]*differ in no tick/);
    });
  });

  it("say that their headers differ", () =>
    Viewer.with(
      browser,
      [replay("one", duel), replay("two", { ...duel, content: 2 })],
      async (viewer) => {
        assert.match(
          await viewer.text("#notes"),
          /headers differ in content: one\.hlr has 0, and two\.hlr has 2/,
        );
      },
    ));

  it("say that one has a later desync of its own, and go there", () =>
    Viewer.with(browser, [planted("state"), planted("state-peer")], async (viewer, page) => {
      assert.equal(await page.inputValue("#tick"), "4");
      assert.match(await viewer.text("#notes"), /state\.hlr desyncs in tick 7, unit 6, position/);
      await viewer.press("Next desync");
      assert.equal(await page.inputValue("#tick"), "7");
      assert.equal((await viewer.differences())[0][1], "Recorded");
    }));

  it("keep the camera where a task acts on one side only", () => {
    const [a, b] = [
      replay("calm", duel),
      replay("storm", { ...duel, task: [{ ...nova, offset: [60, 0] }] }),
    ];
    return Viewer.with(browser, [a, b], async (viewer) => {
      const before = await viewer.pixel([3, 1]);
      for (const side of ["storm.hlr", "calm.hlr", "storm.hlr"]) {
        await viewer.set("Scene", side);
        assert.equal((await viewer.funnel()).length > 0, side === "storm.hlr");
        const now = await viewer.pixel([3, 1]);
        assert.ok(Math.hypot(now[0] - before[0], now[1] - before[1]) < 1, `${now} for ${before}`);
      }
    });
  });
});

describe("a replay that starts late", { timeout: 600_000 }, () => {
  it("opens, scrubs and follows a shot in its own ticks", () =>
    Viewer.with(browser, [planted("late")], async (viewer, page) => {
      assert.equal(await page.inputValue("#tick"), "395");
      await viewer.press("Next event");
      assert.deepEqual(
        [await page.inputValue("#tick"), await viewer.text("#unit-name")],
        ["400", "Unit #2"],
      );
      await page.getByLabel("Whole path").check();
      await viewer.settle();
      assert.equal(await viewer.text("#judge"), "Against task task-1, in ticks 396 to 405");
      assert.equal(await viewer.text("#verdict"), "hit: in tick 400");
      await viewer.set("Tick", "3");
      assert.equal(await page.inputValue("#tick"), "395");
      await page.goto(`${viewer.server.url}#tick=3`);
      await page.getByText("there is no tick 3: the replay starts at tick 395").waitFor();
    }));
});
