// The floor, the walls, and the light that the walls cut off.

import { pair } from "hitlock";

import { TEAMS, polar } from "./look.js";
import { HEIGHT, WIDTH, homeOf, makeWorld } from "./map.js";

/** @import { Point } from "./look.js" */
/** @import { Pen } from "./pen.js" */

const WORLD = makeWorld();
const WALLS = WORLD.units()
  .filter(({ faction }) => faction === "none")
  .map(({ shape, position }) => pair.outline({ shape, position }));
const RAYS = Array.from({ length: 180 }, (_, index) => 2 * index);

/** @param {Pen} pen */
export function paintScenery(pen) {
  pen
    .box([0, 0], WIDTH, HEIGHT)
    .fill("#0a0e1b")
    .glow([WIDTH / 2, HEIGHT / 2], WIDTH / 1.7, "#222c58", 0.6);
  for (let x = 1; x < WIDTH - 1; x++) {
    for (let y = 1; y < HEIGHT - 1; y++) {
      pen.box([x + 0.03, y + 0.03], 0.94, 0.94).fill("#8fa3e0", (x + y) % 2 ? 0.03 : 0.05);
    }
  }
  for (const [id, colour] of TEAMS.entries()) {
    pen.circle(homeOf(id), 1.2).fill(colour, 0.07).stroke(colour, 0.05, 0.4, [0.2, 0.25]);
  }
  for (const wall of WALLS) {
    pen.outline(wall, [wall.position[0] + 0.12, wall.position[1] + 0.2]).fill("#04060c", 0.55);
  }
  // All rims first, so that the fills cover those between flush boxes.
  for (const wall of WALLS) pen.outline(wall).stroke("#5f7bd8", 0.34, 0.1).stroke("#6f86cf", 0.12);
  for (const wall of WALLS) pen.outline(wall).fill("#1c2442").stroke("#1c2442", 0.04);
}

/**
 * A glow that ends at the walls, from one batch of rays.
 * @param {Pen} pen
 * @param {Point} centre
 * @param {number} reach
 * @param {string} colour
 * @param {number} alpha
 */
export function shine(pen, centre, reach, colour, alpha) {
  const shape = /** @type {const} */ ({ kind: "point" });
  const ray = { shape, offset: centre, include_walls: true, limit: 1 };
  const { starts, times } = WORLD.queryBatch(
    { query: { ...ray, sweep: [reach, 0] }, rotations: RAYS },
    { contacts: true },
  );
  const rim = RAYS.map((degrees, index) => {
    const time = starts[index] < starts[index + 1] ? times[starts[index]] : 1;
    return polar(centre, (degrees * Math.PI) / 180, reach * time);
  });
  pen.line(rim).fill(pen.fading(centre, reach, colour), alpha);
}
