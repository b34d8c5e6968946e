// Draws a frame. Every outline and every verdict in it is the engine's.

import { Camera } from "./camera.js";
import { circle, Painter } from "./painter.js";

/** @import { Session } from "./session.js" */
/** @import { Cast, Catalog, Mark, Point, Rim, StageStyle, Trace } from "./types.js" */

const HANDLE_PIXELS = 64;
/** A selected body that reaches further is outlined, and not ringed. */
const MOST_RING_PIXELS = 40;
const MOST_LABELS = 40;
/** With more units than this on screen, those that were never proposed are drawn more simply. */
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
  /** @type {number | null} The step of the funnel on show, or null for all at once. */
  step = null;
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
    this.traces = catalog.traces;
    this.palette = catalog.palette;
    this.painter = new Painter(canvas, this.camera);
    /** @type {Omit<StageStyle, "name" | "label">} For a unit with no verdict yet. */
    this.undecided = { colour: catalog.palette.text, glyph: circle(1), dash: [], fill: 0.12 };
    new ResizeObserver(() => this.look(() => {})).observe(canvas);
    session.listeners.push(() => this.redraw());
  }

  /** @param {(camera: Camera) => void} move */
  look(move) {
    const { camera, canvas } = this;
    // A narrower window still shows the same ground.
    if (camera.width > 1 && canvas.clientWidth) camera.zoom(canvas.clientWidth / camera.width);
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
    const { cast } = this.session.frame;
    if (!cast) return null;
    const { at, facing } = cast.caster ?? cast;
    const [angle, length] = [(facing * Math.PI) / 180, HANDLE_PIXELS / this.camera.scale];
    return { pivot: at, knob: moved(at, [length * Math.cos(angle), length * Math.sin(angle)]) };
  }

  /** @param {Mark} unit */
  #reach(unit) {
    return Math.max(this.session.frame.bodies[unit.body].reach, unit.circle ?? 0);
  }

  /** @param {Mark} unit Whether it is out of the running at the step on show. */
  #isOut(unit) {
    const step = this.session.frame.funnel[this.step ?? -1];
    return step !== undefined && (unit.stage ?? BROAD) < step.stage;
  }

  /** @param {Mark} unit */
  #styleOf(unit) {
    const steps = this.session.frame.funnel.length;
    const isOpen = this.step !== null && this.step < steps - 1 && !this.#isOut(unit);
    return unit.stage === undefined || isOpen ? this.undecided : this.stages[unit.stage];
  }

  #draw() {
    const { frame, view } = this.session;
    const seen = frame.units.filter((unit) =>
      this.camera.sees(unit.at, this.#reach(unit) + Math.hypot(...(unit.motion ?? [0]))),
    );
    const isPlain = (/** @type {Mark} */ unit) =>
      seen.length > CROWD && (unit.stage ?? BROAD) === BROAD;
    this.painter.clear(this.palette.ground);
    this.#grid();
    if (this.rim) this.#rim(this.rim);
    this.#crowd(seen.filter(isPlain));
    for (const other of frame.others) this.#cast(other, 0.45);
    if (frame.cast) this.#subject(frame.cast);
    for (const unit of seen) if (!isPlain(unit)) this.#unit(unit);
    for (const trace of frame.traces) this.#trace(trace);
    const selected = frame.units.find((unit) => unit.id === view.selected);
    if (selected) this.#selection(selected);
    this.#handle();
    this.#labels(seen, selected);
    this.#scale();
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

  /**
   * @param {Cast} cast
   * @param {number} alpha
   */
  #cast({ at, path, motion, swept }, alpha) {
    const { painter } = this;
    const pen = { colour: this.palette.shape, alpha };
    if (motion) {
      painter.shape(swept ?? "", at, { ...pen, width: 0, fill: 0.12 });
      painter.shape(path, moved(at, motion), { ...pen, dash: [4, 3] });
      painter.line([at, moved(at, motion)], pen);
    }
    painter.shape(path, at, { ...pen, width: 1.6, fill: 0.14 });
    painter.glyph(circle(2), at, { ...pen, fill: 1 });
  }

  /** @param {Trace} trace */
  #trace({ style, at, path }) {
    const { colour, dash, width, fill, glyph } = this.traces[style];
    if (path) this.painter.shape(path, at, { colour, dash, width, fill });
    if (glyph) this.painter.glyph(glyph, at, { colour, width: 1.7 });
  }

  /** @param {Cast} cast */
  #subject(cast) {
    const pen = { colour: this.palette.soft, dash: [7, 5], fill: this.step === 1 ? 0.07 : 0 };
    if (cast.bounds) this.painter.box(cast.bounds, pen);
    this.#cast(cast, 1);
  }

  /** @param {Mark[]} units Units that all look the same, drawn without glyphs. */
  #crowd(units) {
    if (units.length === 0) return;
    const { colour } = this.#styleOf(units[0]);
    const alpha = this.#isOut(units[0]) ? 0.2 : 0.55;
    /** @type {Point[][]} By body. */
    const places = [];
    for (const { body, at } of units) (places[body] ??= []).push(at);
    const pen = { colour, alpha, fill: 0.25 };
    places.forEach((all, body) => this.painter.stamp(this.session.frame.bodies[body], all, pen));
  }

  /** @param {Mark} unit */
  #unit(unit) {
    const { painter } = this;
    const { colour, glyph, dash, fill } = this.#styleOf(unit);
    const pen = { colour, alpha: this.#isOut(unit) ? 0.3 : 1 };
    const { path } = this.session.frame.bodies[unit.body];
    if (unit.bounds && this.step === 1) painter.box(unit.bounds, { ...pen, alpha: 0.4 });
    if (unit.motion) {
      const end = moved(unit.at, unit.motion);
      painter.line([unit.at, end], { colour, alpha: pen.alpha * 0.5 });
      painter.shape(path, end, { colour, alpha: pen.alpha * 0.3 });
    }
    painter.shape(path, unit.at, { ...pen, dash, fill, width: 1.4 });
    if (unit.circle) painter.shape(circle(unit.circle), unit.at, { ...pen, dash: [1, 3] });
    painter.glyph(glyph, unit.at, { ...pen, width: 1.7 });
    if (unit.contact) painter.glyph(circle(2.5), unit.contact, { colour: "#fff", fill: 1 });
  }

  /** @param {Mark} unit */
  #selection(unit) {
    const { cast } = this.session.frame;
    const colour = this.palette.text;
    if (cast) this.painter.line([cast.at, unit.at], { colour, dash: [2, 4], alpha: 0.6 });
    if (unit.bounds) this.painter.box(unit.bounds, { colour, alpha: 0.35, dash: [3, 3] });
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
    this.painter.line([handle.pivot, handle.knob], { colour, alpha: 0.7 });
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
    const isFew = seen.length <= MOST_LABELS;
    const named = seen
      .filter((unit) => !this.#isOut(unit) && (isFew || (unit.name && (unit.stage ?? 0) >= NARROW)))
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
    }
  }
}
