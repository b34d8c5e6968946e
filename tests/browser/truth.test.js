// The page shows what it says that it shows.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, describe, it } from "node:test";

import { example, file, hitlock, hitsOf, launch, scene, serve, Viewer } from "./harness.js";

const browser = await launch();
const [moba, rts] = ["moba", "rts"].map(example);
const at = (replay, tick, task) => [replay, "--tick", String(tick), "--task", task];
const nova = (radius) => ({
  ticks: 3,
  unit: [{ id: 1, position: [3, 0] }],
  query: [{ name: "nova", shape: { kind: "circle", radius } }],
});

describe("an edited tick", { timeout: 600_000 }, () => {
  it("keeps the task's walls", () =>
    Viewer.with(browser, at(rts, 3, "low-bolt"), async (viewer) => {
      await viewer.select("fusilier 32");
      await viewer.set("Passes walls", "all");
      await viewer.set("Position", "3.3, 40");
      assert.match(await viewer.text("#verdict"), /^missed: .*blocked/);
      assert.doesNotMatch(await viewer.text("#events"), /low-bolt: hit/);
      assert.deepEqual(hitsOf(await viewer.save()), []);
      await viewer.set("Through walls", "all");
      assert.match(await viewer.text("#verdict"), /^hit/);
      assert.match(await viewer.text("#events"), /low-bolt: hit fusilier 32/);
    }));

  it("keeps its most hits, and lists and saves its own events", () =>
    Viewer.with(browser, at(moba, 12, "grapple"), async (viewer) => {
      await viewer.select("creep #12");
      await viewer.set("Position", "705, 10");
      assert.equal((await viewer.funnel()).at(-1), 1);
      assert.equal(await viewer.fact("Reason"), "max_hits");
      assert.deepEqual(hitsOf(await viewer.save()), [11]);
      await viewer.set("Position", "690, 10");
      assert.match(await viewer.text("#events"), /grapple: hit creep 12/);
      assert.doesNotMatch(await viewer.text("#events"), /grapple: hit creep 11/);
      const saved = await viewer.save();
      assert.match(readFileSync(saved, "utf8"), /max_hits = 1\n[^]*expect = \[\[1, 12\]\]/);
    }));
});

describe("the subject", { timeout: 600_000 }, () => {
  it("is that of the event, and stays past its end", () =>
    Viewer.with(browser, at(moba, 99, "spark-orb"), async (viewer) => {
      await viewer.press("Next event");
      assert.equal(await viewer.text("#judge"), "Against task war-drum");
      assert.equal(await viewer.text("#verdict"), "war-drum ended in tick 100 (stopped).");
      await viewer.show("task: spark-orb");
      await viewer.set("Tick", "125");
      assert.equal(await viewer.text("#idle"), "spark-orb ended in tick 120 (chain_end).");
      assert.deepEqual(await viewer.funnel(), []);
      await viewer.set("Tick", "119");
      assert.equal(await viewer.text("#judge"), "Against task spark-orb");
      assert.match(await viewer.text("#verdict"), /^(hit|missed)/);
    }));

  it("says that its target was lost, and the unit that it was despawned", () => {
    const shot = { shape: { kind: "point" }, velocity: [1, 0], range: 20 };
    const path = scene("lost", {
      ticks: 6,
      unit: [{ id: 1, name: "imp", position: [9, 0] }],
      command: [{ tick: 3, despawn: 1 }],
      task: [
        { name: "seeker", ...shot, homing: 1, target_only: true },
        { name: "other", ...shot },
      ],
    });
    return Viewer.with(browser, [path, "--tick", "2"], async (viewer) => {
      for (const tick of ["3", "5"]) {
        await viewer.set("Tick", tick);
        assert.match(
          await viewer.text("#no-query-text"),
          /^seeker ended in tick 3 \(target_lost\)/,
        );
        assert.equal(await viewer.text("#verdict"), "imp 1 was despawned in tick 3.");
      }
    });
  });
});

describe("the numbers", { timeout: 600_000 }, () => {
  it("tell a unit's own velocity in a shot's last, partial tick", () =>
    Viewer.with(browser, at(moba, 22, "ember-breath"), async (viewer) => {
      await viewer.select("82");
      assert.equal(await viewer.value("Velocity"), "10, 0");
      assert.equal(await viewer.fact("Motion"), "10, 0");
    }));

  it("do not give a depth that was not measured, and say how the hits differ", () => {
    const box = { kind: "box", half_extents: [0.5, 0.5] };
    const path = scene("deep", {
      unit: [1, 2].map((id) => ({ id, position: [3 + id, 0], shape: box })),
      query: [{ shape: { kind: "sector", radius: 9, arc: 90 }, expect: [2, 1] }],
    });
    return Viewer.with(browser, [path], async (viewer) => {
      assert.match(await viewer.text("#facts"), /0 or less: they overlap/);
      assert.match(await viewer.text("#expectation"), /order: hit 1 is unit 1, not unit 2/);
      await viewer.set("Kind", "circle");
      assert.equal(await viewer.fact("Gap"), "-5.5");
    });
  });
});

describe("the file", { timeout: 600_000 }, () => {
  it("is read again on a reload, and until then is said to have changed", () =>
    Viewer.with(browser, [scene("changing", nova(2))], async (viewer, page) => {
      scene("changing", nova(4.5));
      await viewer.select("1");
      assert.match(await viewer.text("#stale"), /changed on disk/);
      await page.reload();
      await viewer.ready();
      assert.equal(await viewer.value("Radius"), "4.5");
      assert.equal(await page.isVisible("#stale"), false);
      file("changing.json", "{ broken");
      await page.reload();
      await page.getByText(/changing\.json:1/).waitFor();
    }));

  it("is said to be out of reach if the server stops in the middle of an answer", () =>
    Viewer.with(browser, [scene("halved", nova(2))], async (viewer, page) => {
      await page.evaluate(() => {
        const body = new ReadableStream({
          start: (stream) => stream.error(new TypeError("network error")),
        });
        window.fetch = async () => new Response(body);
      });
      await viewer.set("Radius", "3");
      assert.equal(
        await viewer.text("#error"),
        "hitlock does not answer. Is `hitlock view` still running?",
      );
    }));

  it("of another server is never shown, and no control keeps a change that failed", () => {
    hitlock("run", scene("old", nova(2)));
    return Viewer.with(browser, [file("old.json")], async (viewer, page) => {
      const unchanged = async (cause) => {
        const changes = { Kind: "box", Radius: "7", Tick: "2", Scrub: "3", Showing: "bare" };
        for (const [label, value] of Object.entries(changes)) {
          const before = await viewer.value(label);
          await viewer.set(label, value);
          assert.equal(await viewer.value(label), before, label);
          assert.match(await viewer.text("#error"), cause, label);
        }
        await page.getByLabel("Dead too").click();
        await viewer.settle();
        assert.equal(await page.getByLabel("Dead too").isChecked(), false);
      };
      await viewer.server.stop();
      await unchanged(/does not answer/);
      const heir = await serve([scene("new", nova(9)), "--port", new URL(viewer.server.url).port]);
      await unchanged(/reload/).finally(heir.stop);
    });
  });
});

after(() => browser.close());
