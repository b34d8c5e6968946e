// Starts `hitlock view` on a free port, and opens it in headless Chromium. Files for the tests.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

/** @import { Browser, Page } from "playwright-core" */

export const BINARY =
  process.env.HITLOCK ?? fileURLToPath(new URL("../../target/debug/hitlock", import.meta.url));
/** @param {string} name Of a replay that `cargo test --test view` leaves, as no command can make it. */
export const planted = (name) => join(BINARY, `../../tmp/${name}.hlr`);
const folder = mkdtempSync(join(tmpdir(), "hitlock-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

/**
 * A path in a temporary folder, with a file at it if there is content.
 * @param {string} name
 * @param {string | Buffer} [content]
 */
export function file(name, content) {
  const path = join(folder, name);
  if (content !== undefined) writeFileSync(path, content);
  return path;
}

/**
 * Runs a command that must succeed.
 * @param {string[]} args
 */
export function hitlock(...args) {
  const { status, stdout, stderr } = spawnSync(BINARY, args, {
    encoding: "utf8",
    maxBuffer: 1 << 30,
  });
  assert.equal(status, 0, `hitlock ${args.join(" ")}\n${stdout}${stderr}`);
  return stdout;
}

/**
 * @param {string} name
 * @param {object} content
 */
export const scene = (name, content) => file(`${name}.json`, JSON.stringify(content));

/** @param {string} name A recording of this example scene. */
export function example(name) {
  const source = fileURLToPath(new URL(`../../examples/scenes/${name}.toml`, import.meta.url));
  hitlock("run", source, "--record", file(`${name}.hlr`));
  return file(`${name}.hlr`);
}

/**
 * @param {string} name
 * @param {object} content Of a scene, which is recorded.
 */
export function replay(name, content) {
  hitlock("run", scene(name, content), "--record", file(`${name}.hlr`));
  return file(`${name}.hlr`);
}

/** @param {string} path The ids that the first query, or else the tasks, hit in a scene that passes. */
export function hitsOf(path) {
  const { queries, events } = JSON.parse(hitlock("run", path, "--json"));
  const hits = events.filter(({ kind }) => kind === "hit").map(({ unit }) => unit);
  return queries[0]?.hits.map(({ id }) => id) ?? hits;
}

/** @param {"chromium" | "firefox"} browser */
export function programOf(browser) {
  const names = {
    chromium: ["chromium", "chromium-browser", "google-chrome"],
    firefox: ["firefox-esr", "firefox"],
  }[browser];
  const places = (process.env.PATH ?? "").split(delimiter);
  const candidates = names.flatMap((name) => places.map((place) => join(place, name)));
  const path = process.env[browser.toUpperCase()] ?? candidates.find(existsSync);
  assert.ok(path, `put ${browser} on PATH, or its path in ${browser.toUpperCase()}`);
  return path;
}

export const CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic"];

export const launch = () =>
  chromium.launch({ executablePath: programOf("chromium"), args: CHROMIUM_FLAGS });

/**
 * @param {string[]} args Of `hitlock view`.
 * @returns {Promise<{url: string, pid: number, stop: () => Promise<unknown>}>}
 */
export async function serve(args) {
  const server = spawn(BINARY, ["view", "--no-open", ...args], {
    stdio: ["ignore", "pipe", "pipe"],
  });
  const closed = once(server, "close");
  let messages = "";
  server.stderr.on("data", (text) => (messages += text));
  const [url] = await Promise.race([
    once(createInterface({ input: server.stdout }), "line"),
    closed,
  ]);
  assert.match(String(url), /^http:\/\/127\.0\.0\.1:\d+\/$/, messages);
  return { url, pid: server.pid, stop: () => (server.kill(), closed) };
}

/** A page of the viewer, and what a user can do with it. */
export class Viewer {
  /** @type {string[]} Uncaught errors, and requests to anywhere but the viewer. */
  faults = [];

  /**
   * @param {Browser} browser
   * @param {string[]} args Of `hitlock view`.
   * @param {(viewer: Viewer, page: Page) => Promise<void>} use
   */
  static async with(browser, args, use) {
    const server = await serve(args);
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    try {
      const viewer = Object.assign(new Viewer(page, server.url), { server });
      await page.goto(server.url);
      await viewer.ready();
      await use(viewer, page);
      assert.deepEqual(viewer.faults, []);
    } finally {
      await server.stop();
      await page.close();
    }
  }

  /**
   * @param {Page} page
   * @param {string} url
   */
  constructor(page, url) {
    this.page = page;
    page.on("pageerror", (error) => this.faults.push(String(error)));
    page.on(
      "request",
      (request) => request.url().startsWith(url) || this.faults.push(request.url()),
    );
  }

  async ready() {
    await this.page.waitForSelector("body[data-ready]");
    await this.settle();
  }

  /** @param {string} label */
  value(label) {
    return this.page.getByLabel(label, { exact: true }).inputValue();
  }

  /** @param {string} sought Finds a unit, and opens its fields. */
  async select(sought) {
    await this.set("Find", sought);
    await this.page.locator("#unit-editor").evaluate((details) => (details.open = true));
  }

  /** @param {string} label Of a query or a task, as the menu has it. */
  async show(label) {
    await this.page.selectOption("#subject", { label });
    await this.settle();
  }

  /** Waits until the engine has answered, and the answer is drawn. */
  async settle() {
    const paint = () => this.page.evaluate(() => new Promise(requestAnimationFrame));
    await paint();
    await this.page.waitForSelector('body[aria-busy="false"]');
    await paint();
  }

  /**
   * Where a point of the world is on the page.
   * @param {number[]} point
   * @returns {Promise<[number, number]>}
   */
  pixel(point) {
    return this.page.locator("#canvas").evaluate((canvas, [x, y]) => {
      const { left, top, width, height } = canvas.getBoundingClientRect();
      const { x: cx, y: cy, scale } = canvas.dataset;
      return [left + width / 2 + (x - cx) * scale, top + height / 2 - (y - cy) * scale];
    }, point);
  }

  /**
   * @param {number[]} from
   * @param {number[]} to
   * @param {() => Promise<void>} [check] Runs before the button is released.
   */
  async drag(from, to, check) {
    const { mouse } = this.page;
    await mouse.move(...(await this.pixel(from)));
    await mouse.down();
    await mouse.move(...(await this.pixel(to)), { steps: 6 });
    await this.settle();
    await check?.();
    await mouse.up();
  }

  /**
   * Types into a field, or chooses from a menu.
   * @param {string} label
   * @param {string} value
   */
  async set(label, value) {
    const control = this.page.getByLabel(label, { exact: true });
    if (await control.evaluate((it) => it instanceof HTMLSelectElement)) {
      await control.selectOption(value);
    } else {
      await control.fill(value);
      if ((await control.getAttribute("type")) !== "range") await control.press("Enter");
    }
    await this.settle();
  }

  /** @param {string | RegExp} name */
  async press(name) {
    await this.page.getByRole("button", { name, exact: true }).click();
    await this.settle();
    await this.settle();
  }

  /** @param {string} selector */
  text(selector) {
    return this.page.locator(selector).innerText();
  }

  async funnel() {
    return (await this.page.locator("#funnel b").allInnerTexts()).map(Number);
  }

  /** @param {string} label Of a fact about the selected unit, whose exact value is returned. */
  fact(label) {
    return this.page.locator(`#facts dt:text-is("${label}") + dd`).getAttribute("title");
  }

  /**
   * The red, green and blue of the canvas at a point of the world.
   * @param {number[]} point
   */
  async colour(point) {
    const read = (canvas, [x, y]) => {
      const { left, top } = canvas.getBoundingClientRect();
      return [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data].slice(0, 3);
    };
    return this.page.locator("#canvas").evaluate(read, await this.pixel(point));
  }

  /** @param {number[]} point Whether it is on the canvas. */
  async sees(point) {
    const [[x, y], box] = [
      await this.pixel(point),
      await this.page.locator("#canvas").boundingBox(),
    ];
    return x > box.x && x < box.x + box.width && y > box.y && y < box.y + box.height;
  }

  /** How many pixels a unit of the world takes. */
  async scale() {
    return Number(await this.page.locator("#canvas").getAttribute("data-scale"));
  }

  /** Each difference of a desync: what, and then each side with its value. */
  differences() {
    const cells = (groups) =>
      groups.map((group) => [...group.querySelectorAll("th, td")].map((it) => it.textContent));
    return this.page.locator("#sides tbody").evaluateAll(cells);
  }

  /** Saves the scene, and returns the file's path. */
  async save(button = "Save as scene") {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    const path = file(download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }
}
