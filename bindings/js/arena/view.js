// Draws what one peer believes.

import { drawAftermath, drawShots } from "./effects.js";
import { CREEP, INK, MISS, TEAMS, WOUNDED, heading, mix, polar, spot } from "./look.js";
import { HEIGHT, IDS, WIDTH, fullHealth, isHero, radiusOf } from "./map.js";
import { Pen } from "./pen.js";
import { paintScenery, shine } from "./scenery.js";

/** @import { Frame } from "./game.js" */
/** @import { Miss } from "./misses.js" */
/** @import { Point } from "./look.js" */
/** @import { Peer } from "./peer.js" */

const EFFECT_TICKS = 16;
const MISS_TICKS = 120;

export class View {
  #scenery = document.createElement("canvas");

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = new Pen(canvas);
  }

  /**
   * @param {Peer} peer
   * @param {number} share How much of the latest tick has passed.
   * @param {Miss} [miss]
   */
  draw(peer, share, miss) {
    const { pen } = this;
    this.#clear();
    const ticks = Array.from({ length: EFFECT_TICKS }, (_, age) => peer.tick - age);
    const frames = ticks.flatMap((tick) => (tick > 0 && peer.at(tick).frame) || []);
    if (frames.length < 2) return;

    const [now, before] = frames;
    for (const id of IDS.filter((id) => now.state.health[id] > 0)) {
      const isNew = before.state.health[id] <= 0;
      const centre = mix(spot(before, id), spot(now, id), isNew ? 1 : share);
      if (isHero(id)) this.#hero(now, id, centre, id === peer.player);
      else this.#creep(frames, id, centre);
    }
    pen.context.globalCompositeOperation = "lighter";
    drawShots(pen, frames, share);
    frames.forEach((frame, age) => drawAftermath(pen, frame, (age + share) / EFFECT_TICKS));
    pen.context.globalCompositeOperation = "source-over";
    if (miss)
      this.#miss(miss, Math.min(1, (3 * (miss.tick + MISS_TICKS - peer.tick)) / MISS_TICKS));
  }

  #clear() {
    const { canvas, pen } = this;
    const width = Math.max(1, Math.round(canvas.clientWidth * devicePixelRatio));
    if (canvas.width !== width || this.#scenery.width !== width) {
      for (const each of [canvas, this.#scenery]) {
        Object.assign(each, { width, height: Math.ceil((width * HEIGHT) / WIDTH) });
        each.getContext("2d")?.scale(width / WIDTH, width / WIDTH);
      }
      paintScenery(new Pen(this.#scenery));
    }
    pen.context.globalAlpha = 1;
    const scale = WIDTH / width;
    pen.context.drawImage(this.#scenery, 0, 0, WIDTH, canvas.height * scale);
  }

  /**
   * @param {Frame} frame
   * @param {number} id
   * @param {Point} centre
   * @param {boolean} isOwn
   */
  #hero({ aims, state }, id, centre, isOwn) {
    const { pen } = this;
    const [colour, radius, facing] = [TEAMS[id], radiusOf(id), heading(centre, aims[id])];
    shine(pen, centre, 8, colour, 0.3);
    pen.circle(centre, radius + 0.2).stroke(colour, 0.09, 0.2);
    pen.circle(centre, radius + 0.2, state.health[id] / fullHealth(id)).stroke(colour, 0.09);
    pen.circle(centre, radius).fill(colour);
    const dart = [
      [0, 0.38],
      [2.4, 0.3],
      [Math.PI, 0.08],
      [-2.4, 0.3],
    ];
    pen.line(dart.map(([turn, reach]) => polar(centre, facing + turn, reach))).fill(INK);
    if (isOwn) pen.circle(aims[id], 0.22).stroke(colour, 0.05, 0.7);
  }

  /**
   * @param {Frame[]} frames The latest first.
   * @param {number} id
   * @param {Point} centre
   */
  #creep(frames, id, centre) {
    const { pen } = this;
    const lived = frames.slice(0, 8).filter(({ state }) => state.health[id] > 0);
    // It grows as it comes back, and looks the way that it has walked.
    const radius = (radiusOf(id) * lived.length) / 8;
    const facing = heading(spot(lived[lived.length - 1], id), centre);
    pen.circle(centre, radius).fill(frames[0].state.health[id] < fullHealth(id) ? WOUNDED : CREEP);
    for (const side of [-0.65, 0.65]) {
      pen.circle(polar(centre, facing + side, 0.55 * radius), 0.22 * radius).fill(INK);
    }
  }

  /**
   * The shot's path, its shape where it came closest, and where its target then stood.
   * @param {Miss} miss
   * @param {number} alpha
   */
  #miss({ path, outline, verdict }, alpha) {
    const { pen } = this;
    pen.line(path).stroke(MISS, 0.06, 0.8 * alpha, [0.12, 0.2]);
    if (outline) pen.outline(outline, verdict.origin).stroke(MISS, 0.05, alpha);
    pen.circle(verdict.position, radiusOf(verdict.unit) + 0.1).stroke(MISS, 0.07, alpha);
    pen.fill(MISS, 0.2 * alpha);
  }
}
