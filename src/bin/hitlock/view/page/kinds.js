// The kinds of shape, and the sizes that one takes over from another.

/** @import { Field } from "./fields.js" */
/** @import { Table, Value } from "./types.js" */
/** @typedef {[key: string, label: string, type: Field["type"], hint?: string]} Key */

/** @type {Record<string, Key[]>} */
export const KINDS = {
  point: [],
  circle: [["radius", "Radius", "text"]],
  sector: [
    ["radius", "Radius", "text"],
    ["arc", "Arc", "text"],
    ["inner_radius", "Inner radius", "text", "0"],
  ],
  box: [["half_extents", "Half extents", "list"]],
  capsule: [
    ["from", "From", "list"],
    ["to", "To", "list"],
    ["radius", "Radius", "text"],
    ["end_radius", "End radius", "text", "the radius"],
  ],
  polygon: [["points", "Points", "points"]],
  nearest: [
    ["range", "Range", "text"],
    ["min_range", "Least range", "text", "none"],
  ],
};

/**
 * @param {Value | undefined} value
 * @returns {Table}
 */
export const tableOf = (value) => (value instanceof Object && !Array.isArray(value) ? value : {});

/** @param {Table} query */
export const kindOf = (query) => (query.nearest ? "nearest" : String(tableOf(query.shape).kind));

/** @param {Table} query */
export const sizesOf = (query) => tableOf(query.nearest ?? query.shape);

/** @param {Table} sizes The largest length among them, as it is written. */
function reachOf({ radius, range, half_extents, from, to, points }) {
  const all = [radius, range, half_extents, from, to, points].flat(2).filter(Number);
  const lengths = all.map((length) => String(length).replace(/^-/, ""));
  return lengths.sort((a, b) => Number(b) - Number(a)).at(0);
}

/** The sizes that one query or task has had, so that a look at another kind loses none. */
export class Sizes {
  /** @type {Record<string, Table>} By kind. */
  #known = {};
  #reach = "4";

  /**
   * @param {Table} query
   * @param {string} kind
   * @returns {Table} The sizes for it as that kind: those that it had as such, or else like ones.
   */
  turn(query, kind) {
    const [was, now] = [kindOf(query), sizesOf(query)];
    this.#known[was] = now;
    this.#reach = reachOf(now) ?? this.#reach;
    const isRound = (/** @type {string} */ name) => name === "circle" || name === "sector";
    const shared = isRound(was) && isRound(kind) ? { radius: now.radius } : undefined;
    return { ...(this.#known[kind] ?? this.#fresh(kind)), ...shared };
  }

  /**
   * @param {string} kind
   * @returns {Table}
   */
  #fresh(kind) {
    const reach = this.#reach;
    const [half, quarter] = [2, 4].map((parts) => String(Number(reach) / parts));
    /** @type {Record<string, Table>} */
    const sizes = {
      circle: { radius: reach },
      sector: { radius: reach, arc: "90" },
      box: { half_extents: [reach, half] },
      capsule: { from: ["0", "0"], to: [reach, "0"], radius: quarter },
      polygon: {
        points: [
          ["0", "0"],
          [reach, `-${half}`],
          [reach, half],
        ],
      },
      nearest: { range: reach },
    };
    return sizes[kind] ?? {};
  }
}
