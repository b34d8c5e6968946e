// The page, as a designer uses it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, describe, it } from "node:test";
import { pathToFileURL } from "node:url";

import { file, hitlock, hitsOf, launch, scene, Viewer } from "./harness.js";

const browser = await launch();

const cleave = scene("cleave", {
  unit: [
    { id: 1, position: [0, 0], radius: 0.5 },
    { id: 2, faction: 1, position: [4, 2], radius: 0.5 },
    { id: 3, faction: 1, position: [-2, 5], radius: 0.5 },
  ],
  query: [
    { name: "cleave", caster: 1, shape: { kind: "sector", radius: 7, arc: 90 }, expect: [2] },
  ],
});

describe("the page", { timeout: 600_000 }, () => {
  after(() => browser.close());

  it("a target dragged over a sector's edge is missed, and the saved scene passes", () =>
    Viewer.with(browser, [cleave], async (viewer) => {
      assert.match(await viewer.text("#verdict"), /^hit/);
      await viewer.drag([4, 2], [2, 4], async () => {
        assert.match(await viewer.text("#verdict"), /^missed: 0\.9\d* outside the arc/);
        const [x, y] = (await viewer.fact("World")).split(",").map(Number);
        assert.ok(Math.hypot(x - 2, y - 4) < 0.05);
        assert.ok(Math.abs((await viewer.fact("Gap")) - ((y - x) / Math.SQRT2 - 0.5)) < 1e-6);
      });
      assert.deepEqual(await viewer.funnel(), [3, 2, 1, 0]);
      assert.match(
        await viewer.text("#expectation"),
        /differ from those expected\. No longer hit: unit 2\.$/,
      );
      await viewer.drag([-2, 5], [5, -1]);
      const saved = await viewer.save();
      assert.match(readFileSync(saved, "utf8"), /expect = \[3\]/);
      assert.deepEqual(hitsOf(saved), [3]);
      await viewer.press("Undo all edits");
      assert.deepEqual(hitsOf(await viewer.save()), [2]);
    }));

  it("the shape follows its caster's drag and turn, after a zoom and a pan", () =>
    Viewer.with(browser, [cleave], async (viewer, page) => {
      const before = await viewer.pixel([1, 1]);
      await page.mouse.move(...(await viewer.pixel([0, 0])));
      await page.mouse.wheel(0, 200);
      await viewer.drag([-3, -3], [-2.5, -3]);
      assert.notDeepEqual(await viewer.pixel([1, 1]), before);
      await viewer.drag([0, 0], [-2, 1]);
      const [x, y] = await viewer.pixel([-2, 1]);
      await page.mouse.move(x + 64, y);
      await page.mouse.down();
      await page.mouse.move(x, y - 90, { steps: 4 });
      await page.mouse.up();
      await viewer.settle();
      assert.deepEqual(hitsOf(await viewer.save()), [3]);
    }));

  it("edits apply, and a bad one shows its error and keeps the scene", () =>
    Viewer.with(browser, [cleave], async (viewer, page) => {
      const hit = async () => (await viewer.funnel()).at(-1);
      await viewer.set("Arc", "270");
      assert.equal(await hit(), 2);
      await viewer.set("Radius", "-1");
      assert.match(await viewer.text("#error"), /radius/);
      assert.equal(await hit(), 2);
      await viewer.set("Radius", "4");
      assert.equal(await page.isVisible("#error"), false);
      assert.equal(await hit(), 1);
      await viewer.set("Target radius", "center");
      assert.equal(await hit(), 0);
      await viewer.set("Tolerance", "0.5");
      assert.equal(await hit(), 1);
      await viewer.set("Targets", "all");
      assert.equal(await hit(), 2);
      for (const kind of ["nearest", "point", "circle", "box", "capsule", "polygon"]) {
        await viewer.set("Kind", kind);
        assert.equal(await page.isVisible("#error"), false, kind);
      }
      await viewer.set("Points", "-3, 4; -1, 4; -2, 7");
      assert.deepEqual(hitsOf(await viewer.save()), [3]);
    }));

  it("the funnel steps through a built-in scene", () =>
    Viewer.with(browser, [], async (viewer, page) => {
      await page.selectOption("#document", "failure");
      await page.getByRole("button", { name: "victim" }).waitFor();
      for (const [step, left] of Object.entries({ scene: 10, bounds: 7, filter: 4, hit: 1 })) {
        await viewer.press(new RegExp(`^\\d+ .*${step}$`));
        assert.equal(await page.locator("#units button").count(), left);
      }
    }));

  it("the rim map reaches a target's radius beyond the shape", () =>
    Viewer.with(browser, [cleave], async (viewer, page) => {
      const [near, far] = [
        [7.6, 0.4],
        [8.3, 0.4],
      ];
      const before = [await viewer.colour(near), await viewer.colour(far)];
      await Promise.all([page.waitForResponse(/rim$/), viewer.set("Rim radius", "1")]);
      await viewer.settle();
      assert.notDeepEqual(await viewer.colour(near), before[0]);
      assert.deepEqual(await viewer.colour(far), before[1]);
    }));

  it("every outline covers what the engine hits, and no more", async () => {
    const shapes = [
      { kind: "sector", radius: 4, inner_radius: 1.5, arc: 250 },
      { kind: "sector", radius: 4, inner_radius: 2.5, arc: 360 },
      { kind: "sector", radius: 5, arc: 50 },
      { kind: "box", half_extents: [4, 2] },
      { kind: "capsule", from: [-3, 0], to: [2, 1], radius: 0, end_radius: 2.5 },
      {
        kind: "polygon",
        points: [
          [0, 0],
          [5, -2],
          [3, 4],
        ],
      },
    ];
    const unit = Array.from({ length: 900 }, (_, id) => {
      return { id, position: [(id % 30) * 0.413 - 6, Math.floor(id / 30) * 0.397 - 6] };
    });
    const query = shapes
      .flatMap((shape) => [{ shape }, { shape, sweep: [1.3, -1.1] }])
      .map((keys, name) => ({ name: `q${name}`, rotation: 37, offset: [0.3, -0.2], ...keys }));
    await Viewer.with(browser, [scene("outlines", { unit, query })], async (_, page) => {
      const compare = async (query) => {
        const { cast, units, drawing } = await (await import("/api.js")).ask("frame", { query });
        const [context, path] = [new OffscreenCanvas(1, 1).getContext("2d"), new Path2D()];
        const filled = drawing.sprites[0].strokes.filter(
          ({ pen, path }) => path && drawing.pens[pen].fill,
        );
        path.addPath(new Path2D(filled.at(-1).path), new DOMMatrix().translate(...cast.at));
        context.lineWidth = 0.01;
        const isHit = ({ reason }) => reason === undefined;
        const wrong = units.filter(
          (unit) => context.isPointInPath(path, ...unit.at) !== isHit(unit),
        );
        const clearly = wrong.filter(({ at }) => !context.isPointInStroke(path, ...at));
        return { wrong: clearly.length, hasHits: units.filter(isHit).length > 40 };
      };
      for (const place of query.keys()) {
        assert.deepEqual(
          await page.evaluate(compare, place),
          { wrong: 0, hasHits: true },
          `q${place}`,
        );
      }
    });
  });

  it("hostile names stay text, and large ids stay whole", async () => {
    const [name, id] = ['<img src=x onerror="x()"></title>&\u0001', "18446744073709551615"];
    const path = scene("hostile", {
      unit: [{ id, name, position: [1, 0], radius: 0.5 }],
      query: [{ name, shape: { kind: "circle", radius: 3 } }],
    });
    await Viewer.with(browser, [path], async (viewer, page) => {
      assert.equal(await page.textContent("#unit-name"), `${name} (#${id})`);
      assert.equal(await page.locator("img").count(), 0);
      await viewer.drag([1, 0], [0, -2]);
      assert.match(readFileSync(await viewer.save(), "utf8"), new RegExp(`expect = \\["${id}"\\]`));
    });
    hitlock("view", path, "--svg", file("hostile.svg"));
    const page = await browser.newPage();
    await page.goto(pathToFileURL(file("hostile.svg")).href);
    assert.equal(await page.locator("img, parsererror").count(), 0);
    assert.ok((await page.textContent("g title")).startsWith(name.slice(0, -1)));
  });

  it("an animated picture has each unit and shot where the engine had it", async () => {
    const path = scene("film", {
      ticks: 19,
      unit: [
        { id: 1, position: [0, 0], velocity: [1, 0], radius: 0.5 },
        { id: 2, position: [11, 0], wall: true, shape: { kind: "box", half_extents: [0.5, 3] } },
      ],
      task: [{ shape: { kind: "point" }, start: 5, offset: [0, 2], velocity: [2, 0], range: 30 }],
    });
    hitlock("view", path, "--svg", file("film.svg"), "--animate", "1");
    const page = await browser.newPage();
    await page.goto(pathToFileURL(file("film.svg")).href);
    const placesAt = (seconds) => {
      document.documentElement.pauseAnimations();
      document.documentElement.setCurrentTime(seconds);
      const [wall, ...others] = [...document.querySelectorAll("use")].filter(
        (it) => getComputedStyle(it).opacity === "1",
      );
      const { x, width } = wall.getBoundingClientRect();
      const place = (box) => 10.5 + (box.x + box.width / 2 - x) / width;
      return others.map((it) => Math.round(place(it.getBoundingClientRect())));
    };
    // Tick 0 takes the first second.
    for (const [seconds, places] of [
      [3, [2]],
      [8, [7, 6]],
      [16, [10]],
    ]) {
      assert.deepEqual(await page.evaluate(placesAt, seconds), places);
    }
  });

  it("a replay scrubs, plays, jumps to events, and saves an edited tick", async () => {
    const path = scene("bolt", {
      ticks: 30,
      unit: [
        { id: 1, position: [0, 0], radius: 0.5 },
        { id: 2, name: "runner", faction: 1, position: [10, 5], velocity: [0, -0.5], radius: 0.5 },
      ],
      task: [{ name: "bolt", caster: 1, shape: { kind: "point" }, velocity: [1, 0], range: 20 }],
    });
    hitlock("run", path, "--record", file("bolt.hlr"));
    await Viewer.with(browser, [file("bolt.hlr")], async (viewer, page) => {
      await viewer.press(/^runner/);
      for (const tick of [26, 22, 30]) {
        await viewer.set("Scrub", String(tick));
        assert.equal(await viewer.fact("World"), `10, ${5 - tick / 2}`);
      }
      await viewer.set("Tick", "3");
      assert.match(await viewer.text("#verdict"), /^missed/);
      await viewer.press("Next event");
      assert.equal(await page.inputValue("#tick"), "10");
      assert.match(await viewer.text("#verdict"), /^hit/);
      assert.deepEqual(hitsOf(await viewer.save()), [2]);

      await viewer.press("Fit all");
      await viewer.drag([10, 0.5], [8, 2]);
      assert.match(await viewer.text("#copy"), /copy of tick 10/);
      assert.deepEqual(hitsOf(await viewer.save()), []);
      await viewer.press("Drop the edits");
      assert.match(await viewer.text("#verdict"), /^hit/);

      await viewer.set("Tick", "26");
      await viewer.press("Play");
      await page.waitForFunction(() => document.querySelector("#tick").value === "30");
      assert.equal(await page.isVisible("#to-desync"), false);
    });
  });
});
