// Times dragging among 1,000 units, and opening and scrubbing a replay of 10,000.
// HITLOCK=target/release/hitlock node tests/browser/measure.js

import { file, hitlock, launch, Viewer } from "./harness.js";

/** @import { Page } from "playwright-core" */

const TICKS = 600;

/**
 * A square of marching units of two factions. Unit 0 stands in the middle.
 * @param {number} count
 */
function army(count) {
  const side = Math.ceil(Math.sqrt(count));
  return Array.from({ length: count }, (_, id) => {
    const place = [id % side, Math.floor(id / side)];
    const position = place.map((at) => 2 * (((at + side / 2) % side) - side / 2));
    const velocity = [Math.cos(id), Math.sin(id)].map((part) => (part / 50).toFixed(3));
    return { id, position, velocity, faction: id % 2, radius: 0.5 };
  });
}

/**
 * The milliseconds from each input until its answer has been drawn.
 * @param {Page} page
 * @param {(step: number) => Promise<unknown>} act
 */
async function latencies(page, act) {
  const times = [];
  for (let step = 1; step <= 60; step += 1) {
    await page.evaluate(() => {
      window.timed = new Promise((resolve) => {
        let start = 0;
        const note = () => (start ||= performance.now());
        for (const type of ["pointermove", "input"])
          addEventListener(type, note, { capture: true, once: true });
        new MutationObserver((_, observer) => {
          if (document.body.ariaBusy === "true") return;
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
        }).observe(document.body, { attributeFilter: ["aria-busy"] });
      });
    });
    await act(step);
    times.push(await page.evaluate(() => window.timed));
  }
  times.sort((a, b) => a - b);
  return `median ${times[30].toFixed(0)} ms, 95th percentile ${times[56].toFixed(0)} ms`;
}

const browser = await launch();
const shape = { kind: "sector", radius: 9, arc: 120 };

const crowd = { unit: army(1000), query: [{ name: "cleave", caster: 0, shape }] };
await Viewer.with(browser, [file("crowd.json", JSON.stringify(crowd))], async (viewer, page) => {
  await viewer.press("Fit all");
  const [x, y] = await viewer.pixel([0, 0]);
  await page.mouse.move(x, y);
  await page.mouse.down();
  console.log("drag:", await latencies(page, (step) => page.mouse.move(x + 4 * step, y + step)));
});

const task = Array.from({ length: 100 }, (_, id) => {
  return { name: `cleave ${id}`, caster: id * 97, shape, duration: TICKS, interval: 30 };
});
const battle = file("battle.json", JSON.stringify({ ticks: TICKS, unit: army(10000), task }));
hitlock("run", battle, "--record", file("battle.hlr"));
const start = performance.now();
await Viewer.with(browser, [file("battle.hlr")], async (viewer, page) => {
  await viewer.settle();
  console.log(`open: ${(performance.now() - start).toFixed(0)} ms`);
  await viewer.press("Fit all");
  const scrub = (step) => page.fill("#scrub", String(1 + ((step * 233) % TICKS)));
  console.log("scrub:", await latencies(page, scrub));
});
await browser.close();
