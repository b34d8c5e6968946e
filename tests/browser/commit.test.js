// What browsers do differently: when a field sends its text, and downloads. Puppeteer drives
// these, since Playwright cannot drive the Firefox that users have.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import puppeteer from "puppeteer-core";

import { CHROMIUM_FLAGS, file, hitsOf, programOf, scene, serve } from "./harness.js";

const duel = scene("duel", {
  unit: [
    { id: 1, position: [2, 0], radius: 0.5 },
    { id: 2, position: [5, 2], radius: 0.5 },
  ],
  query: [{ name: "nova", shape: { kind: "circle", radius: 3 } }],
});

for (const name of ["chromium", "firefox"]) {
  describe(name, { timeout: 600_000 }, () => {
    const downloadPath = file(name);
    let browser, server, page;

    before(async () => {
      mkdirSync(downloadPath);
      server = await serve([duel]);
      const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
      const options = {
        chromium: {
          args: [...CHROMIUM_FLAGS, ...sandbox],
          downloadBehavior: { policy: "allow", downloadPath },
        },
        firefox: {
          browser: "firefox",
          extraPrefsFirefox: {
            "browser.download.folderList": 2,
            "browser.download.dir": downloadPath,
          },
        },
      }[name];
      const defaultViewport = { width: 1366, height: 768 };
      browser = await puppeteer.launch({
        executablePath: programOf(name),
        defaultViewport,
        timeout: 120_000,
        ...options,
      });
    });
    after(() => Promise.all([browser?.close(), server?.stop()]));

    async function open() {
      await page?.close();
      page = await browser.newPage();
      await page.goto(server.url);
      await page.waitForSelector("body[data-ready]");
      await page.click("#unit-editor summary");
    }

    const control = (label) => `[aria-label="${label}"]`;
    const valueOf = (label) => page.$eval(control(label), (input) => input.value);

    async function settle() {
      await page.evaluate(() => new Promise(requestAnimationFrame));
      await page.waitForSelector('body[aria-busy="false"]');
    }

    /** Leaves the text uncommitted. */
    async function type(label, text) {
      await page.focus(control(label));
      await page.$eval(control(label), (input) => input.select());
      await page.keyboard.type(text);
    }

    function pixel(point) {
      const project = (canvas, [x, y]) => {
        const { left, top, width, height } = canvas.getBoundingClientRect();
        const { x: cx, y: cy, scale } = canvas.dataset;
        return [left + width / 2 + (x - cx) * scale, top + height / 2 - (y - cy) * scale];
      };
      return page.$eval("#canvas", project, point);
    }

    it("sends a field on Enter and on Tab, as one step each", async () => {
      await open();
      for (const [text, key] of [
        ["6", "Enter"],
        ["1", "Tab"],
      ]) {
        await type("Radius", text);
        await page.keyboard.press(key);
        await settle();
      }
      await page.click("#undo");
      await settle();
      assert.equal(await valueOf("Radius"), "6");
      assert.equal(
        await page.$eval("#funnel button:last-child b", (count) => count.innerText.trim()),
        "2",
      );
    });

    for (const [how, press] of [
      ["clicked", (at) => page.mouse.click(...at)],
      ["tapped", (at) => page.touchscreen.tap(...at)],
    ]) {
      it(`gives a typed radius to its own unit when another is ${how}`, async () => {
        await open();
        await type("Body radius", "1.25");
        for (const [point, radius] of [
          [[5, 2], "0.5"],
          [[2, 0], "1.25"],
        ]) {
          await press(await pixel(point));
          await settle();
          assert.deepEqual(
            [await valueOf("Position"), await valueOf("Body radius")],
            [point.join(", "), radius],
          );
        }
      });
    }

    it("downloads a scene that has the text which was still being typed", async () => {
      await open();
      await type("Radius", "5.5");
      await page.click("#save");
      const path = join(downloadPath, "duel-saved.toml");
      for (
        let tries = 0;
        tries < 300 && !statSync(path, { throwIfNoEntry: false })?.size;
        tries += 1
      )
        await sleep(100);
      assert.match(readFileSync(path, "utf8"), /radius = 5\.5/);
      assert.deepEqual(hitsOf(path), [1, 2]);
    });
  });
}
