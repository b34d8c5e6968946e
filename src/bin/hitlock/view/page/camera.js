// Between the world, where y is up, and the canvas's CSS pixels.

/** @import { Box, Point } from "./types.js" */

/** Pixels a unit: from the whole valid world on screen to well inside the default tolerance. */
const [LEAST_SCALE, MOST_SCALE] = [1e-6, 1e8];

/** @param {number} scale */
const limited = (scale) => Math.min(Math.max(scale, LEAST_SCALE), MOST_SCALE);

export class Camera {
  x = 0;
  y = 0;
  scale = 40;
  width = 1;
  height = 1;

  /**
   * @param {Point} point
   * @returns {Point}
   */
  toScreen([x, y]) {
    return [
      this.width / 2 + (x - this.x) * this.scale,
      this.height / 2 - (y - this.y) * this.scale,
    ];
  }

  /**
   * @param {Point} point
   * @returns {Point}
   */
  toWorld([x, y]) {
    return [
      this.x + (x - this.width / 2) / this.scale,
      this.y - (y - this.height / 2) / this.scale,
    ];
  }

  /** @returns {Box} */
  window() {
    return [...this.toWorld([0, this.height]), ...this.toWorld([this.width, 0])];
  }

  /**
   * @param {Point} point
   * @param {number} reach
   */
  sees([x, y], reach = 0) {
    return (
      (Math.abs(x - this.x) - reach) * this.scale < this.width / 2 &&
      (Math.abs(y - this.y) - reach) * this.scale < this.height / 2
    );
  }

  /** @param {Box} box */
  fit([left, bottom, right, top]) {
    [this.x, this.y] = [(left + right) / 2, (bottom + top) / 2];
    this.scale = limited(Math.min(this.width / (right - left), this.height / (top - bottom)));
  }

  /** @param {Box} box Pans, if need be, so that it is well inside, or if too large at least seen. */
  keep([left, bottom, right, top]) {
    /** @type {(centre: number, pixels: number, low: number, high: number) => number} */
    const along = (centre, pixels, low, high) => {
      const half = pixels / this.scale / 2;
      const isLost = high < centre - half || low > centre + half;
      if (isLost) return (low + high) / 2;
      const room = 0.8 * half;
      return high - low > 2 * room ? centre : Math.min(Math.max(centre, high - room), low + room);
    };
    [this.x, this.y] = [
      along(this.x, this.width, left, right),
      along(this.y, this.height, bottom, top),
    ];
  }

  /**
   * Moves so that a point of the world is at a pixel.
   * @param {Point} point
   * @param {Point} pixel
   */
  pin([x, y], pixel) {
    const [nowX, nowY] = this.toWorld(pixel);
    this.x += x - nowX;
    this.y += y - nowY;
  }

  /**
   * @param {number} factor
   * @param {Point} pixel What stays in place.
   */
  zoom(factor, pixel = [this.width / 2, this.height / 2]) {
    const point = this.toWorld(pixel);
    this.scale = limited(this.scale * factor);
    this.pin(point, pixel);
  }

  /**
   * The least length of 1, 2 or 5 times a power of ten that covers so many pixels.
   * @param {number} pixels
   */
  roundLength(pixels) {
    const least = pixels / this.scale;
    const power = 10 ** Math.floor(Math.log10(least));
    return Number((power * ([1, 2, 5].find((step) => step * power >= least) ?? 10)).toPrecision(1));
  }

  /**
   * A point as scene text, with no more decimals than a pixel is worth.
   * @param {Point} point
   */
  spell(point) {
    const decimals = Math.max(0, Math.ceil(Math.log10(this.scale)));
    return point.map((value) => String(Number(value.toFixed(decimals))));
  }
}
