// Drawing primitives. Positions are projected in doubles before the canvas, which has only floats,
// sees them.

import { contextOf } from "./dom.js";

/** @import { Camera } from "./camera.js" */
/** @import { Box, Point } from "./types.js" */
/** @typedef {{colour: string, width?: number, dash?: number[], fill?: number, alpha?: number}} Pen */

const MOST_CACHED_PATHS = 20000;

export class Painter {
  /** @type {Map<string, Path2D>} */
  #paths = new Map();
  #ratio = 1;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   */
  constructor(canvas, camera) {
    this.context = contextOf(canvas);
    this.camera = camera;
  }

  /** @param {string} colour */
  clear(colour) {
    const { context, camera } = this;
    this.#ratio = window.devicePixelRatio;
    const width = Math.round(camera.width * this.#ratio);
    const height = Math.round(camera.height * this.#ratio);
    if (context.canvas.width !== width || context.canvas.height !== height) {
      Object.assign(context.canvas, { width, height });
    }
    Object.assign(context, { lineJoin: "round", font: "11.5px system-ui, sans-serif" });
    this.pixels([[0, 0, camera.width, camera.height]], colour, 1);
  }

  /**
   * Fills rectangles of the screen.
   * @param {number[][]} rectangles Left, top, width and height.
   * @param {string} colour
   * @param {number} alpha
   */
  pixels(rectangles, colour, alpha) {
    this.#place([0, 0], 1, 1);
    Object.assign(this.context, { fillStyle: colour, globalAlpha: alpha });
    for (const [x, y, width, height] of rectangles) this.context.fillRect(x, y, width, height);
  }

  /**
   * A path in the world's units.
   * @param {string} path
   * @param {Point} at
   * @param {Pen} pen
   */
  shape(path, at, pen) {
    const { scale } = this.camera;
    this.#place(this.camera.toScreen(at), scale, -scale);
    this.#paint(this.#path(path), pen, scale);
  }

  /**
   * A path in pixels.
   * @param {string} path
   * @param {Point} at
   * @param {Pen} pen
   */
  glyph(path, at, pen) {
    this.#place(this.camera.toScreen(at), 1, 1);
    this.#paint(this.#path(path), pen, 1);
  }

  /**
   * @param {Point[]} points
   * @param {Pen} pen
   */
  line(points, pen) {
    const path = new Path2D();
    for (const point of points) path.lineTo(...this.camera.toScreen(point));
    this.#place([0, 0], 1, 1);
    this.#paint(path, pen, 1);
  }

  /**
   * @param {Box} box
   * @param {Pen} pen
   */
  box([left, bottom, right, top], pen) {
    const path = `M0 0H${right - left}V${top - bottom}H0Z`;
    this.shape(path, [left, bottom], pen);
  }

  /**
   * Centred text, with a halo that keeps it legible over lines.
   * @param {string} text
   * @param {Point} pixel
   * @param {string} colour
   * @param {string} halo
   */
  text(text, pixel, colour, halo) {
    const { context } = this;
    this.#place(pixel, 1, 1);
    Object.assign(context, { fillStyle: colour, strokeStyle: halo, lineWidth: 3 });
    Object.assign(context, { globalAlpha: 1, textAlign: "center" });
    context.setLineDash([]);
    context.strokeText(text, 0, 0);
    context.fillText(text, 0, 0);
  }

  /**
   * @param {Point} pixel
   * @param {number} across
   * @param {number} down
   */
  #place([x, y], across, down) {
    const ratio = this.#ratio;
    this.context.setTransform(across * ratio, 0, 0, down * ratio, x * ratio, y * ratio);
  }

  /** @param {string} text */
  #path(text) {
    if (this.#paths.size > MOST_CACHED_PATHS) this.#paths.clear();
    const path = this.#paths.get(text) ?? new Path2D(text);
    this.#paths.set(text, path);
    return path;
  }

  /**
   * @param {Path2D} path
   * @param {Pen} pen
   * @param {number} scale
   */
  #paint(path, { colour, width = 1, dash = [], fill = 0, alpha = 1 }, scale) {
    const { context } = this;
    if (fill > 0) {
      context.globalAlpha = fill * alpha;
      context.fillStyle = colour;
      context.fill(path);
    }
    if (width === 0) return;
    context.globalAlpha = alpha;
    context.strokeStyle = colour;
    context.lineWidth = width / scale;
    context.setLineDash(dash.map((length) => length / scale));
    context.stroke(path);
  }
}

/** @param {number} radius */
export function circle(radius) {
  const half = `A${radius} ${radius} 0 0 1`;
  return `M${radius} 0${half} ${-radius} 0${half} ${radius} 0Z`;
}
