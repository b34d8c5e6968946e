// Paints the engine's drawing, and over it what depends on the camera or the pointer.

import { Camera } from "./camera.js";
import { circle, Painter } from "./painter.js";

/** @import { Session } from "./session.js" */
/** @import { Catalog, Mark, Point, Rim, Sprite } from "./types.js" */

const HANDLE_PIXELS = 64;
/** A selected body that reaches further is outlined, and not ringed. */
const MOST_RING_PIXELS = 40;
const MOST_LABELS = 40;
/** With more than this on screen, the units that were never proposed are drawn more simply. */
const CROWD = 400;
const [BROAD, NARROW] = [0, 2];

/**
 * @param {Point} point
 * @param {Point} by
 * @returns {Point}
 */
const moved = ([x, y], [dx, dy]) => [x + dx, y + dy];

/** @param {Mark} unit */
const nameOf = (unit) => unit.name ?? `#${unit.id}`;

export class Board {
  camera = new Camera();
  /** @type {Rim | null} */
  rim = null;
  /** @type {(() => void)[]} Called after a pan, a zoom or a resize. */
  listeners = [];
  #due = false;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Session} session
   * @param {Catalog} catalog
   */
  constructor(canvas, session, catalog) {
    this.canvas = canvas;
    this.session = session;
    this.stages = catalog.stages;
    this.undecided = catalog.undecided;
    this.palette = catalog.palette;
    this.painter = new Painter(canvas, this.camera);
    new ResizeObserver(() => this.look(() => {})).observe(canvas);
    session.listeners.push(() => this.redraw());
  }

  /** @param {(camera: Camera) => void} move */
  look(move) {
    const { camera, canvas } = this;
    // A narrower window still shows the same ground.
    if (camera.width > 1 && canvas.clientWidth) camera.zoom(canvas.clientWidth / camera.width);
    // And a legend that grows covers some of it, but moves none.
    if (camera.width === canvas.clientWidth) {
      camera.y -= (canvas.clientHeight - camera.height) / 2 / camera.scale;
    }
    Object.assign(camera, { width: canvas.clientWidth || 1, height: canvas.clientHeight || 1 });
    move(camera);
    Object.assign(canvas.dataset, { x: camera.x, y: camera.y, scale: camera.scale });
    this.redraw();
    for (const listener of this.listeners) listener();
  }

  redraw() {
    if (this.#due) return;
    this.#due = true;
    requestAnimationFrame(() => {
      this.#due = false;
      this.#draw();
    });
  }

  /** @returns {{pivot: Point, knob: Point} | null} Where the shape is turned. */
  handle() {
    const { cast, query } = this.session.frame;
    if (!cast || !query) return null;
    const { at, facing } = (!query.aim && cast.caster) || cast;
    const [angle, length] = [(facing * Math.PI) / 180, HANDLE_PIXELS / this.camera.scale];
    return { pivot: at, knob: moved(at, [length * Math.cos(angle), length * Math.sin(angle)]) };
  }

  /** @param {Mark} unit */
  #reach(unit) {
    return Math.max(this.session.frame.bodies[unit.body].reach, unit.circle ?? 0);
  }

  /** @param {Mark} unit Whether it is out of the running at the step on show. */
  #isOut(unit) {
    const step = this.session.frame.funnel[this.session.view.step ?? -1];
    return step !== undefined && (unit.stage ?? BROAD) < step.stage;
  }

  #draw() {
    const { frame, view } = this.session;
    this.painter.clear(this.palette.ground);
    this.#grid();
    if (this.rim) this.#rim(this.rim);
    this.#drawing();
    const selected = frame.units.find((unit) => unit.id === view.selected);
    if (selected) this.#selection(selected);
    this.#handle();
    const seen = frame.units.filter((unit) => this.camera.sees(unit.at, this.#reach(unit)));
    this.#labels(seen, selected);
    this.#scale();
  }

  #drawing() {
    const { pens, sprites, items } = this.session.frame.drawing;
    const seen = items.filter(([sprite, at]) =>
      this.camera.sees(at, sprites[sprite].reach ?? Infinity),
    );
    const isStamped = (/** @type {number} */ sprite) =>
      seen.length > CROWD && sprites[sprite].is_plain;
    /** @type {Point[][]} By sprite. */
    const crowd = [];
    for (const [sprite, at] of seen) if (isStamped(sprite)) (crowd[sprite] ??= []).push(at);
    crowd.forEach((places, sprite) => {
      const { strokes, reach } = sprites[sprite];
      const { colour, opacity } = pens[strokes[0].pen];
      const pen = { colour, opacity: 0.55 * (opacity ?? 1), fill: 0.25 };
      this.painter.stamp({ path: strokes[0].path ?? "", reach: reach ?? 0 }, places, pen);
    });
    for (const [sprite, at] of seen) if (!isStamped(sprite)) this.#sprite(sprites[sprite], at);
  }

  /**
   * @param {Sprite} sprite
   * @param {Point} at
   */
  #sprite({ strokes }, at) {
    const { pens } = this.session.frame.drawing;
    for (const { pen, path, glyph, offset } of strokes) {
      if (path) this.painter.shape(path, moved(at, offset), pens[pen]);
      if (glyph) this.painter.glyph(glyph, moved(at, offset), pens[pen]);
    }
  }

  #grid() {
    const { camera } = this;
    const step = camera.roundLength(40);
    const [left, , , top] = camera.window();
    const [x, y] = camera.toScreen([Math.floor(left / step) * step, Math.ceil(top / step) * step]);
    const lines = [];
    for (let at = 0; at < Math.max(camera.width, camera.height) + 100; at += step * camera.scale) {
      lines.push([Math.round(x + at), 0, 1, camera.height]);
      lines.push([0, Math.round(y + at), camera.width, 1]);
    }
    this.painter.pixels(lines, this.palette.grid, 1);
  }

  #scale() {
    const { camera, painter, palette } = this;
    const length = camera.roundLength(40);
    const [width, y] = [length * camera.scale, camera.height - 14];
    const x = camera.width - 28 - width;
    painter.pixels([[x - 16, y - 24, width + 32, 32]], palette.ground, 0.85);
    const ends = [x, x + width - 1].map((end) => [end, y - 4, 1, 5]);
    painter.pixels([[x, y, width, 1], ...ends], palette.soft, 1);
    const text = `${length} ${length === 1 ? "unit" : "units"}`;
    painter.text(text, [x + width / 2, y - 8], palette.soft, palette.ground);
  }

  /** @param {Rim} rim */
  #rim({ origin, cell, runs }) {
    const rectangles = runs.map(([row, column, length]) => {
      const corner = (/** @type {number} */ right, /** @type {number} */ up) =>
        this.camera
          .toScreen(moved(origin, [(column + right - 0.5) * cell, (row + up - 0.5) * cell]))
          .map(Math.round);
      const [[left, top], [right, bottom]] = [corner(0, 1), corner(length, 0)];
      return [left, top, right - left, bottom - top];
    });
    this.painter.pixels(rectangles, this.palette.rim, 0.22);
  }

  /** @param {Mark} unit */
  #selection(unit) {
    const { cast, whole } = this.session.frame;
    const colour = this.palette.text;
    if (cast && !whole)
      this.painter.line([cast.at, unit.at], { colour, dash: [2, 4], opacity: 0.6 });
    if (unit.bounds) this.painter.box(unit.bounds, { colour, opacity: 0.35, dash: [3, 3] });
    const { path, reach } = this.session.frame.bodies[unit.body];
    const isSmall = reach * this.camera.scale < MOST_RING_PIXELS;
    const radius = Math.max(this.#reach(unit), 5 / this.camera.scale) + 4 / this.camera.scale;
    this.painter.shape(isSmall ? circle(radius) : path, unit.at, {
      colour,
      width: isSmall ? 1.5 : 2.5,
    });
  }

  #handle() {
    const handle = this.handle();
    if (!handle) return;
    const colour = this.palette.shape;
    this.painter.line([handle.pivot, handle.knob], { colour, opacity: 0.7 });
    this.painter.glyph(circle(6), handle.knob, { colour, fill: 1 });
    this.painter.glyph(circle(2.5), handle.knob, { colour: this.palette.ground, fill: 1 });
  }

  /**
   * Names the units that matter most, and leaves out a label that would cover another.
   * @param {Mark[]} seen
   * @param {Mark | undefined} selected
   */
  #labels(seen, selected) {
    const { camera, painter, palette } = this;
    const isFew = seen.filter((unit) => !unit.is_scenery).length <= MOST_LABELS;
    const matters = (/** @type {Mark} */ { name, note, stage, is_scenery }) =>
      note ||
      (is_scenery ? name && seen.length <= MOST_LABELS : isFew || (name && (stage ?? 0) >= NARROW));
    const named = seen
      .filter((unit) => !this.#isOut(unit) && matters(unit))
      .sort((a, b) => (b.stage ?? 0) - (a.stage ?? 0));
    /** @type {number[][]} */
    const taken = [];
    for (const unit of [...(selected ? [selected] : []), ...named.slice(0, MOST_LABELS)]) {
      const name = nameOf(unit).replace(/^(.{27}).{2,}$/su, "$1…");
      const depth = Math.max(this.session.frame.bodies[unit.body].depth, unit.circle ?? 0);
      const [x, centre] = camera.toScreen(unit.at);
      const y = centre + Math.max(depth * camera.scale, 6) + 16;
      const half = painter.context.measureText(name).width / 2;
      if (taken.some(([tx, ty, th]) => Math.abs(tx - x) < th + half && Math.abs(ty - y) < 13))
        continue;
      taken.push([x, y, half]);
      painter.text(name, [x, y], unit === selected ? palette.text : palette.soft, palette.ground);
      if (!unit.note) continue;
      taken.push([x, y + 13, painter.context.measureText(unit.note).width / 2]);
      painter.text(
        unit.note,
        [x, y + 13],
        (this.stages[unit.stage || -1] ?? this.undecided).colour,
        palette.ground,
      );
    }
  }
}
