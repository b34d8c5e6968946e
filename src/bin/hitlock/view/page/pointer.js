// Dragging, turning, panning and zooming, by pointer and by keyboard.

import { plus } from "./decimal.js";
import { Editor } from "./session.js";

/** @import { Board } from "./board.js" */
/** @import { Mark, Point, Table } from "./types.js" */
/** @typedef {(pixel: Point, event: PointerEvent) => void} Drag */

const GRAB_PIXELS = 10;
/** A click that slips less than this edits nothing. */
const SLIP_PIXELS = 3;
/** @type {Record<string, Point | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
/** Stands for one press of a key, with its repeats. */
let keystroke = {};

/**
 * @param {Point} a
 * @param {Point} b
 */
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/**
 * @param {MouseEvent} event
 * @returns {Point}
 */
const pixelOf = (event) => [event.offsetX, event.offsetY];

/**
 * The units under the pointer, from that with the nearest centre.
 * @param {Board} board
 * @param {Point} pixel
 */
function unitsAt({ camera, session: { frame }, painter: { context } }, pixel) {
  const point = camera.toWorld(pixel);
  context.resetTransform();
  const covers = (/** @type {Mark} */ { at, body }) => {
    const { path, reach } = frame.bodies[body];
    const distance = apart(at, point);
    if (distance * camera.scale < GRAB_PIXELS) return true;
    const local = [point[0] - at[0], point[1] - at[1]];
    return distance < reach && context.isPointInPath(new Path2D(path), local[0], local[1]);
  };
  return frame.units.filter(covers).sort((a, b) => apart(a.at, point) - apart(b.at, point));
}

/**
 * @param {Board} board
 * @param {Point} pivot
 * @returns {Drag}
 */
function turning({ camera, session }, pivot) {
  const { cast, query } = session.frame;
  const editor = new Editor(session, {});
  return (pixel, event) => {
    const [x, y] = camera.toWorld(pixel);
    const step = event.shiftKey ? 15 : 0.5;
    const degrees = (Math.atan2(y - pivot[1], x - pivot[0]) * 180) / Math.PI;
    const angle = Math.round(degrees / step) * step;
    if (query?.aim) editor.subject({ aim: aimed(query, pivot, angle) });
    else if (cast?.caster) editor.unit(cast.caster.id, { facing: String(angle) });
    else editor.subject({ rotation: String(angle) });
  };
}

/**
 * @param {Table} query
 * @param {Point} pivot
 * @param {number} degrees
 * @returns {string[]} Its aim, as far away as it was, such that the shape faces this way.
 */
function aimed({ aim, rotation }, pivot, degrees) {
  const [x, y] = Array.isArray(aim) ? aim.map(Number) : pivot;
  const distance = apart([x, y], pivot) || 1;
  const angle = ((degrees - Number(rotation ?? 0)) * Math.PI) / 180;
  const way = [Math.cos(angle), Math.sin(angle)];
  return way.map((along, axis) => String(Number((pivot[axis] + distance * along).toFixed(6))));
}

/**
 * @param {Board} board
 * @param {Point} from Where the thing is.
 * @param {Point} grabbed The pixel at which it was taken.
 * @param {(move: (exact: string[]) => string[]) => unknown} put
 * @returns {Drag}
 */
function moving({ camera }, from, grabbed, put) {
  const start = camera.toWorld(grabbed);
  /** @type {string[] | undefined} */
  let first;
  return (pixel) => {
    const [x, y] = camera.toWorld(pixel);
    const to = camera.spell([from[0] + x - start[0], from[1] + y - start[1]]);
    // A coordinate that the pointer has not changed keeps all its digits.
    const isStill = (/** @type {number} */ axis) => Math.abs(pixel[axis] - grabbed[axis]) < 1;
    put((exact) => (first ??= exact).map((old, axis) => (isStill(axis) ? old : to[axis])));
  };
}

/**
 * What a press at a pixel would take hold of.
 * @param {Board} board
 * @param {Point} pixel
 * @returns {{cursor: string, drag: Drag, unit?: string}}
 */
function grip(board, pixel) {
  const { camera, session } = board;
  const isNear = (/** @type {Point} */ point) => apart(camera.toScreen(point), pixel) < GRAB_PIXELS;
  const handle = board.handle();
  if (handle && isNear(handle.knob)) {
    return { cursor: "crosshair", drag: turning(board, handle.pivot) };
  }
  const { cast, query, whole } = session.frame;
  const editor = new Editor(session, {});
  // Of units on one spot, the selected one is taken.
  const units = unitsAt(board, pixel);
  const selected = units.find(({ id, at }) => id === session.view.selected && isNear(at));
  if (cast && query && !cast.caster && isNear(cast.at) && !selected) {
    const exact = Array.isArray(query?.offset) ? query.offset.map(String) : ["0", "0"];
    const drag = moving(board, cast.at, pixel, (move) => editor.subject({ offset: move(exact) }));
    return { cursor: "move", drag };
  }
  const unit = selected ?? units.at(0);
  if (!unit) return { cursor: "grab", drag: panning(board, pixel) };
  // A whole path shows a unit where it met the task, and a drag moves where it begins.
  const home = whole?.homes[unit.id];
  if (whole && !home) return { cursor: "pointer", drag: panning(board, pixel), unit: unit.id };
  /** @type {Point} */
  const from = home ? [Number(home[0]), Number(home[1])] : unit.at;
  const drag = moving(board, from, pixel, (move) => editor.move(unit.id, move));
  return { cursor: "move", drag, unit: unit.id };
}

/**
 * @param {Board} board
 * @param {Point} grabbed
 * @returns {Drag}
 */
function panning(board, grabbed) {
  const point = board.camera.toWorld(grabbed);
  return (pixel) => board.look((camera) => camera.pin(point, pixel));
}

/**
 * @param {Board} board
 * @param {KeyboardEvent} event
 */
function press(board, event) {
  const { session, camera } = board;
  const arrow = ARROWS[event.key];
  const unit = session.frame.units.find(({ id }) => id === session.view.selected);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (arrow && unit) {
    const step = camera.roundLength(event.shiftKey ? 20 : 2);
    if (!event.repeat) keystroke = {};
    const nudge = (/** @type {string[]} */ at) =>
      at.map((old, axis) => plus(old, arrow[axis] * step));
    new Editor(session, keystroke).move(unit.id, nudge);
  } else if (arrow) {
    const step = 40 / camera.scale;
    board.look(() =>
      Object.assign(camera, { x: camera.x + arrow[0] * step, y: camera.y + arrow[1] * step }),
    );
  } else if (["+", "=", "-"].includes(event.key)) {
    board.look(() => camera.zoom(event.key === "-" ? 0.8 : 1.25));
  } else if (event.key === "Escape") {
    session.go({ selected: null });
  } else {
    return;
  }
  event.preventDefault();
}

/** @param {Board} board */
export function attachPointer(board) {
  const { canvas, session } = board;
  /** @type {{drag: Drag, from: Point, moved: boolean, selected: string | null} | null} */
  let held = null;
  /** @type {Point} */
  let clicked = [NaN, NaN];
  canvas.addEventListener("pointerdown", (event) => {
    // A touch does not take the focus by itself, and a field must send its text first.
    canvas.focus({ preventScroll: true });
    const from = pixelOf(event);
    const taken = event.button === 0 ? grip(board, from) : { drag: panning(board, from) };
    held = { drag: taken.drag, from, moved: false, selected: session.view.selected };
    if ("unit" in taken && taken.unit) session.go({ selected: taken.unit });
    canvas.setPointerCapture(event.pointerId);
  });
  // A click selects, even under the knob, and each further one goes on to the next unit there.
  canvas.addEventListener("pointerup", (event) => {
    if (!held || held.moved || event.button !== 0) return;
    const ids = unitsAt(board, held.from).map(({ id }) => id);
    const last = apart(clicked, held.from) < GRAB_PIXELS ? ids.indexOf(held.selected ?? "") : -1;
    clicked = held.from;
    if (ids.length > 0) session.go({ selected: ids[(last + 1) % ids.length] });
  });
  canvas.addEventListener("pointermove", (event) => {
    const pixel = pixelOf(event);
    if (!held) {
      canvas.style.cursor = grip(board, pixel).cursor;
      return;
    }
    held.moved ||= apart(held.from, pixel) >= SLIP_PIXELS;
    if (held.moved) held.drag(pixel, event);
  });
  canvas.addEventListener("lostpointercapture", () => (held = null));
  canvas.addEventListener("keydown", (event) => press(board, event));
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      board.look((camera) => camera.zoom(Math.exp(-pixels / 500), pixelOf(event)));
    },
    { passive: false },
  );
}
