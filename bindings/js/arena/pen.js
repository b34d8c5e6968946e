// Strokes and fills, in the arena's units.

/** @import { Outline } from "hitlock" */
/** @import { Point } from "./look.js" */

const TURN = 2 * Math.PI;

export class Pen {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /**
   * @param {Point} corner
   * @param {number} width
   * @param {number} height
   */
  box([x, y], width, height) {
    this.context.beginPath();
    this.context.rect(x, y, width, height);
    return this;
  }

  /**
   * @param {Point} centre
   * @param {number} radius
   * @param {number} [share] Of the rim, clockwise from the top.
   */
  circle([x, y], radius, share = 1) {
    this.context.beginPath();
    this.context.arc(x, y, radius, -TURN / 4, (share - 1 / 4) * TURN);
    return this;
  }

  /** @param {Point[]} points */
  line(points) {
    this.context.beginPath();
    for (const [x, y] of points) this.context.lineTo(x, y);
    return this;
  }

  /**
   * The rim of a shape, exactly as hitlock tests it.
   * @param {Outline} outline
   * @param {Point} [position]
   */
  outline({ position: own, points, radius, sides }, position = own) {
    const { context } = this;
    const [x, y] = position;
    const heading = (/** @type {Point} */ way) => Math.atan2(way[1], way[0]);
    if (points.length < 2 && !sides) return this.circle(position, radius);
    context.beginPath();
    if (sides) {
      context.moveTo(x, y);
      context.arc(x, y, radius, heading(sides[0]), heading(sides[1]));
    }
    for (const [index, [cornerX, cornerY]] of points.entries()) {
      const [before, after] = [
        points[(index || points.length) - 1],
        points[index + 1] ?? points[0],
      ];
      const from = heading([cornerY - before[1], before[0] - cornerX]);
      const to = heading([after[1] - cornerY, cornerX - after[0]]);
      context.arc(x + cornerX, y + cornerY, radius, from, to);
    }
    context.closePath();
    return this;
  }

  /**
   * @param {string | CanvasGradient} colour
   * @param {number} [alpha]
   */
  fill(colour, alpha = 1) {
    Object.assign(this.context, { fillStyle: colour, globalAlpha: Math.max(alpha, 0) }).fill();
    return this;
  }

  /**
   * @param {string} colour
   * @param {number} lineWidth
   * @param {number} [alpha]
   * @param {number[]} [dashes]
   */
  stroke(colour, lineWidth, alpha = 1, dashes = []) {
    const style = { strokeStyle: colour, lineWidth, lineCap: "round", lineJoin: "round" };
    this.context.setLineDash(dashes);
    Object.assign(this.context, style, { globalAlpha: Math.max(alpha, 0) }).stroke();
    return this;
  }

  /**
   * @param {Point} centre
   * @param {number} radius
   * @param {string} colour As `#rrggbb`.
   */
  fading([x, y], radius, colour) {
    const gradient = this.context.createRadialGradient(x, y, 0, x, y, radius);
    gradient.addColorStop(0, colour);
    gradient.addColorStop(0.4, `${colour}66`);
    gradient.addColorStop(1, `${colour}00`);
    return gradient;
  }

  /**
   * @param {Point} centre
   * @param {number} radius
   * @param {string} colour As `#rrggbb`.
   * @param {number} alpha
   */
  glow(centre, radius, colour, alpha) {
    return this.circle(centre, radius).fill(this.fading(centre, radius, colour), alpha);
  }
}
