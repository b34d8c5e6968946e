// Drawing primitives. Positions are projected in doubles before the canvas, which has only floats,
// sees them.

import { Camera } from "./camera.js";
import { contextOf } from "./dom.js";

/** @import { Box, Pen, Point } from "./types.js" */

const MOST_CACHED_PATHS = 20000;
const MOST_STAMP_PIXELS = 64;
const LEAST_STAMPS = 20;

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
   * @param {number} opacity
   */
  pixels(rectangles, colour, opacity) {
    this.#place([0, 0], 1, 1);
    Object.assign(this.context, { fillStyle: colour, globalAlpha: opacity });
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
   * One body at many places. Copying a small image to the nearest pixel is far quicker than
   * stroking a path.
   * @param {{path: string, reach: number}} body
   * @param {Point[]} places
   * @param {Pen} pen
   */
  stamp({ path, reach }, places, pen) {
    const { context, camera } = this;
    const [ratio, pixels] = [this.#ratio, reach * camera.scale];
    const side = 2 * Math.ceil((pixels + 1.5) * ratio);
    if (pixels < 2) {
      const size = Math.max(2, 1.7 * pixels);
      const corners = places.map((at) => camera.toScreen(at).map((along) => along - size / 2));
      return this.pixels(
        corners.map(([x, y]) => [x, y, size, size]),
        pen.colour,
        pen.opacity ?? 1,
      );
    }
    if (side > MOST_STAMP_PIXELS || places.length < LEAST_STAMPS) {
      return places.forEach((at) => this.shape(path, at, pen));
    }
    const stamp = document.createElement("canvas");
    const lens = Object.assign(new Camera(), {
      width: side / ratio,
      height: side / ratio,
      scale: camera.scale,
    });
    const small = new Painter(stamp, lens);
    small.clear("transparent");
    small.shape(path, [0, 0], pen);
    context.resetTransform();
    context.globalAlpha = 1;
    for (const at of places) {
      const [x, y] = camera.toScreen(at);
      context.drawImage(stamp, Math.round(x * ratio - side / 2), Math.round(y * ratio - side / 2));
    }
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
  #paint(path, { colour, width = 1, dash = [], fill = 0, opacity = 1 }, scale) {
    const { context } = this;
    if (fill > 0) {
      context.globalAlpha = fill * opacity;
      context.fillStyle = colour;
      context.fill(path);
    }
    if (width === 0) return;
    context.globalAlpha = opacity;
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
