// The colours and small helpers that the drawing shares.

/** @import { Frame } from "./game.js" */
/** @typedef {readonly [number, number]} Point */

export const TEAMS = ["#3fe0c5", "#ffb347"];
export const ABILITIES = ["#fff3b0", "#ff8fa3", "#ff8a4c", "#8be28b", "#7cc4ff"];
export const [CREEP, WOUNDED, MISS, INK] = ["#8f7fe0", "#e070a8", "#ff5d73", "#0b0f1a"];

/**
 * @param {Frame} frame
 * @param {number} id
 * @returns {Point}
 */
export const spot = ({ positions }, id) => [positions[2 * id], positions[2 * id + 1]];

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} share
 * @returns {Point}
 */
export const mix = ([x, y], [toX, toY], share) => [x + (toX - x) * share, y + (toY - y) * share];

/**
 * @param {Point} from
 * @param {number} radians
 * @param {number} distance
 * @returns {Point}
 */
export const polar = ([x, y], radians, distance) => [
  x + Math.cos(radians) * distance,
  y + Math.sin(radians) * distance,
];

/**
 * @param {Point} from
 * @param {Point} to
 */
export const heading = ([x, y], [toX, toY]) => Math.atan2(toY - y, toX - x);

/**
 * From 0 up to 1, and the same for a seed in every frame.
 * @param {number} seed
 */
export const scatter = (seed) => (Math.abs(Math.sin(seed * 12.9898)) * 43758.5453) % 1;
