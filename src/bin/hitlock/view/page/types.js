// What travels between the page and the server. Ids, and all numbers that the engine is to read,
// are text: a JavaScript number holds neither a u64 nor an I32F32.

/** @typedef {[number, number]} Point */
/** @typedef {[number, number, number, number]} Box Least x and y, then greatest. */
/** @typedef {string | boolean | null | unknown[] | Table} Value Part of a scene. */
/** @typedef {{[key: string]: Value}} Table A table of a scene. In an edit, null removes a key. */

/**
 * @typedef {object} Edits
 * @property {Record<string, Table>} units By id.
 * @property {Record<number, Table>} queries By place in the file.
 * @property {Table} top
 */

/**
 * @typedef {object} View All that the server needs to make a frame.
 * @property {number} document
 * @property {number} tick
 * @property {number} query
 * @property {string | null} task
 * @property {string | null} selected
 * @property {Edits} edits Of the scene file.
 * @property {Edits | null} copy Of a copy of this tick.
 */

/**
 * @typedef {object} StageStyle
 * @property {string} name
 * @property {string} label
 * @property {string} colour
 * @property {string} glyph A path, in pixels.
 * @property {number[]} dash
 * @property {number} fill Opacity of the body.
 */

/**
 * @typedef {object} Catalog
 * @property {string[]} documents
 * @property {StageStyle[]} stages
 * @property {Record<"ground" | "grid" | "text" | "soft" | "shape" | "rim", string>} palette
 */

/**
 * @typedef {object} Mark A unit.
 * @property {string} id
 * @property {string} [name]
 * @property {Point} at
 * @property {number} body Its place in `Frame.bodies`.
 * @property {number} [circle] The radius that the target-radius rule gives it.
 * @property {Point} [motion]
 * @property {number} [stage] Its place in `Catalog.stages`.
 * @property {string} [reason]
 * @property {Box} [bounds]
 * @property {Point} [contact]
 */

/**
 * @typedef {object} Cast The shape of a query or task. Paths are relative to `at`.
 * @property {Point} at
 * @property {number} facing
 * @property {string} path
 * @property {Point} [motion]
 * @property {string} [swept]
 * @property {Box} [bounds]
 * @property {{id: string, at: Point, facing: number}} [caster] The unit that it follows.
 */

/**
 * @typedef {object} Detail The selected unit.
 * @property {string} id
 * @property {string} sentence
 * @property {[string, string, string][]} facts Label, short value, exact value.
 * @property {Table} table
 */

/** @typedef {{label: string, count: number, stage: number}} Step Keeps `stage` and later ones. */
/** @typedef {{text: string, task: string | null, unit: string | null}} Happening */

/**
 * @typedef {object} Frame
 * @property {{path: string, reach: number}[]} bodies
 * @property {Mark[]} units
 * @property {Cast | null} cast
 * @property {Cast[]} others The other tasks of this tick.
 * @property {Step[]} funnel
 * @property {Box} focus
 * @property {Box} extent
 * @property {Detail | null} detail
 * @property {Table | null} query
 * @property {string} tolerance
 * @property {string | null} expectation
 * @property {boolean} recorded Whether an edit has to go to a copy.
 * @property {string[]} queries
 * @property {string | null} task
 * @property {[string, string][]} tasks Id and name.
 * @property {Happening[]} events
 * @property {number} event_count
 */

/**
 * @typedef {object} Overview
 * @property {string} about
 * @property {number} first
 * @property {number} last
 * @property {number[]} event_ticks
 * @property {Happening & {tick: number} | null} desync
 * @property {string | null} damage Why a replay ends early.
 */

/** @typedef {{origin: Point, cell: number, runs: [number, number, number][]}} Rim Row, column, length. */

export {};
