// The arena, and who stands in it.

import { World } from "hitlock";

const ROWS = [
  "##############################",
  "#............................#",
  "#............................#",
  "#....####..........##........#",
  "#....#.............##........#",
  "#....#.......................#",
  "#.........................##.#",
  "#............####............#",
  "#............................#",
  "#.......##..........##.......#",
  "#.......##..........##.......#",
  "#............................#",
  "#............####............#",
  "#.##.........................#",
  "#.......................#....#",
  "#........##.............#....#",
  "#........##..........####....#",
  "#............................#",
  "#............................#",
  "##############################",
];

export const [WIDTH, HEIGHT] = [ROWS[0].length, ROWS.length];
export const TAGS = ["hero"];
export const HEROES = ["Teal", "Amber"];
/** The heroes have the first ids, then come the creeps, and then the walls. */
export const BODIES = HEROES.length + 110;
export const IDS = Uint32Array.from({ length: BODIES }, (_, id) => id);

/** @param {number} id */
export const isHero = (id) => id < HEROES.length;

/** @param {number} id */
export const radiusOf = (id) => (isHero(id) ? 0.48 : 0.28);

/** @param {number} id */
export const fullHealth = (id) => (isHero(id) ? 200 : 24);

/** @param {number} id */
export const nameOf = (id) => HEROES[id] ?? (id < BODIES ? `creep ${id}` : "a wall");

/**
 * Where a hero comes back.
 * @param {number} id
 * @returns {[number, number]}
 */
export const homeOf = (id) => [id === 0 ? 3 : WIDTH - 3, HEIGHT / 2];

/** Every body starts dead, and so is placed in the first tick. */
export function makeWorld() {
  const world = new World({ tags: TAGS });
  for (const id of IDS) {
    const kind = isHero(id) ? { tags: "hero", mass: 12 } : { mass: 1 };
    const faction = Math.min(id, HEROES.length);
    world.insert({
      id,
      position: homeOf(id),
      radius: radiusOf(id),
      faction,
      alive: false,
      ...kind,
    });
  }
  const cells = [...ROWS.join("")].map((cell) => Number(cell === "#"));
  world.insertGrid({ first_id: BODIES, columns: WIDTH, cells });
  return world;
}
