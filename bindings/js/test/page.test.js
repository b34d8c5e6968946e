// The arena in Chromium, played with the mouse and keys.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Replay, diff } from "hitlock";
import { chromium } from "playwright-core";

import { decode } from "../arena/input.js";
import { CHROMIUM_FLAGS, find } from "../tools/browsers.js";
import { serve } from "../tools/serve.js";
import { verifyByCommand } from "./support.js";

test("the arena", async (t) => {
  const server = await serve(0);
  t.after(server.close);
  const browser = await chromium.launch({ executablePath: find("chromium"), args: CHROMIUM_FLAGS });
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1100, height: 800 } });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.setDefaultTimeout(120_000);
  await page.goto(server.url);

  const shows = (selector, hasText) => page.locator(selector).filter({ hasText }).first().waitFor();
  const numberIn = async (selector) => Number(await page.locator(selector).first().textContent());
  const reaches = (selector, least) => {
    const isReached = (it) => Number(document.querySelector(it.selector).textContent) >= it.least;
    return page.waitForFunction(isReached, { selector, least });
  };
  const ticks = async (count) => reaches(".tick", (await numberIn(".tick")) + count);

  const download = async (name) => {
    const button = page.getByRole("button", { name, exact: true });
    const [file] = await Promise.all([page.waitForEvent("download"), button.click()]);
    return [file.suggestedFilename(), readFileSync(await file.path())];
  };

  await t.test("starts by itself, in sync", async () => {
    await shows("#sync-title", "In sync");
    const [left, right] = await page.locator(".checksum").allTextContents();
    assert.match(left, /^[0-9a-f]{16}$/);
    assert.equal(left, right);
  });

  await t.test("takes the mouse and keys, which are in the replay that it downloads", async (t) => {
    const view = page.locator(".peer canvas").first();
    const { width, height } = await view.boundingBox();
    const position = { x: width / 2, y: height / 4 };
    await page.keyboard.press("KeyD");
    await shows(".who", "you");
    // A cast that the bot has just used must cool down first.
    await ticks(75);
    for (const button of ["left", "right"])
      await view.click({ position, button }).then(() => ticks(2));
    for (const key of ["KeyQ", "KeyE", "KeyR"]) await page.keyboard.press(key).then(() => ticks(2));
    await ticks(25);
    await download("Download");
    const [, replay] = await download("Download");
    verifyByCommand(t, replay);
    await shows("#replay", /^Ticks 0 to \d+, \d+ KB, verified here/);

    const inputs = [...new Replay(replay)].slice(1).map(({ inputs }) => decode(inputs[0].bytes));
    // A press may last for more than one tick.
    const isNew = ({ ability }, index, all) => ability !== all[index - 1]?.ability;
    const casts = inputs
      .filter(({ ability }) => ability !== null)
      .filter(isNew)
      .slice(-5);
    assert.deepEqual(
      casts.map(({ ability }) => ability),
      [0, 1, 2, 3, 4],
    );
    assert.deepEqual(casts[1].aim.map(Math.round), [15, 5]);
    assert.deepEqual(inputs.findLast(({ move }) => move.some(Boolean)).move, [1, 0]);
  });

  await t.test("says why a shot missed", async () => {
    const view = page.locator(".peer canvas").first();
    await view.hover({ position: { x: 5, y: 5 } });
    await page.mouse.down();
    await shows("#miss-title", /^Teal’s Bolt missed/);
    await page.mouse.up();
    assert.match(await page.textContent("#miss-why"), /\w+/);
  });

  await t.test("rolls back further on a worse link, and stays in sync", async () => {
    await page.fill("#delay", "400");
    await page.fill("#loss", "50");
    await shows("output", "400 ms");
    await reaches(".deepest", 12);
    await ticks(30);
    assert.equal(await page.textContent("#sync-title"), "In sync");
  });

  await t.test("names a planted desync, offers both replays, and restarts", async () => {
    await page.click("#fault");
    await shows("#sync-detail", /creep 111.*returns_at/);
    const [[teal, left], [amber, right]] = [
      await download("Download Teal’s"),
      await download("Download Amber’s"),
    ];
    assert.deepEqual([teal, amber], ["arena-teal.hlr", "arena-amber.hlr"]);
    assert.match(diff(left, right).differences[0].text, /creep 111.*returns_at/);
    await page.click("#restart");
    await shows("#sync-title", "In sync");
  });

  await t.test("keeps the keys and the last miss by the own view in a narrow window", async () => {
    await page.setViewportSize({ width: 600, height: 800 });
    for (const team of ["amber", "teal"]) {
      await page.click(`.${team} canvas`);
      await shows(`.${team} .who`, "you");
      const boxes = [`.peer.${team}`, ".abilities", "#miss"].map((it) =>
        page.locator(it).boundingBox(),
      );
      const [view, keys, miss] = await Promise.all(boxes);
      assert.ok(view.y < keys.y && keys.y < miss.y && miss.y + miss.height - view.y < 800, team);
    }
  });

  assert.deepEqual(errors, []);

  await t.test("says so if the module does not load", async () => {
    await page.route("**/wasm/*", (route) => route.abort());
    await page.reload();
    await shows("#failure", /could not load.*npm run arena/);
    assert.equal(await page.isVisible("#sync"), false);
  });
});
