// What travels between the page and the server. Ids, and all numbers that the engine is to read,
// are text: a JavaScript number holds neither a u64 nor an I32F32.

/** @typedef {[number, number]} Point */
/** @typedef {[number, number, number, number]} Box Least x and y, then greatest. */
/** @typedef {string | boolean | null | undefined | unknown[] | Table} Value Part of a scene. */
/** @typedef {{[key: string]: Value}} Table A table of a scene. In an edit, null removes a key. */

/**
 * @typedef {object} Edits
 * @property {Record<string, Table>} units By id.
 * @property {Record<number, Table>} queries By place in the file.
 * @property {Record<string, Table>} tasks By id.
 * @property {Table} top
 */

/**
 * @typedef {object} Choice What to show: a task, no subject at all, or else a query.
 * @property {string | null} task
 * @property {boolean} bare
 * @property {number} query Its place, which counts only while the name there is `query_name`.
 * @property {string | null} query_name
 * @property {boolean} whole Whether a task is shown for its whole life, in place of one tick.
 */

/**
 * @typedef {object} Place
 * @property {string} edition Of the files that this page was opened on.
 * @property {number} document
 * @property {number} tick
 * @property {string | null} selected
 * @property {number | null} step Of the funnel, or null for all at once.
 * @property {Record<string, Edits>} book All edits: of scene 0 as `0`, of its tick 5 as `0@5`.
 */

/** @typedef {Choice & Place} View All that the server needs to make a frame. */

/** @typedef {{colour: string, width?: number, dash?: number[], fill?: number, opacity?: number}} Pen */
/** @typedef {{pen: number, path?: string, glyph?: string, offset: Point}} Stroke A glyph is in pixels. */
/** @typedef {{strokes: Stroke[], reach: number | null, is_plain: boolean}} Sprite How a thing looks. */

/**
 * @typedef {object} Drawing All that the engine has to show.
 * @property {Pen[]} pens
 * @property {Sprite[]} sprites
 * @property {[number, Point][]} items A sprite and its place, from the bottom up.
 * @property {Sign[]} legend
 */

/**
 * @typedef {object} Subject
 * @property {"query" | "task"} kind
 * @property {string} name
 * @property {string | null} task
 * @property {number | null} place Of a query that this tick has.
 * @property {string | null} note Why it does nothing in this tick.
 */

/** @typedef {{name: string, label: string, colour: string, icon: string, fill?: number}} Sign The icon is a path. */

/**
 * @typedef {object} Catalog
 * @property {string} edition
 * @property {string[]} documents
 * @property {boolean} peers Whether they are two replays of one match.
 * @property {Partial<View>} start
 * @property {Sign[]} stages
 * @property {Sign} undecided For a unit without a verdict.
 * @property {Record<"ground" | "grid" | "text" | "soft" | "shape" | "rim", string>} palette
 */

/**
 * @typedef {object} Mark A unit.
 * @property {string} id
 * @property {string} [name]
 * @property {Point} at
 * @property {number} body Its place in `Frame.bodies`.
 * @property {number} [circle] The radius that the target-radius rule gives it.
 * @property {number} [stage] Its place in `Catalog.stages`.
 * @property {string} [reason]
 * @property {Box} [bounds]
 * @property {string} [note] For its label.
 * @property {boolean} [is_scenery] Whether it is a wall that is no target.
 */

/**
 * @typedef {object} Cast The shape of a query or task.
 * @property {Point} at
 * @property {number} facing
 * @property {Point} [motion]
 * @property {Box} [bounds]
 * @property {{id: string, at: Point, facing: number}} [caster] The unit that it follows.
 */

/**
 * @typedef {object} Detail The selected unit.
 * @property {string} id
 * @property {string | null} name
 * @property {string} sentence
 * @property {string | null} course What its move met.
 * @property {string | null} order
 * @property {[string, string, string][]} facts Label, short value, exact value.
 * @property {Table | null} table Null if it is not there.
 */

/** @typedef {{label: string, count: number, stage: number}} Step Keeps `stage` and later ones. */
/** @typedef {{text: string, task: string | null, query: number | null, unit: string | null}} Happening */
/** @typedef {Happening & {tick: number, sides: string[], rows: string[][]}} Desync */

/**
 * @typedef {object} Frame
 * @property {{path: string, reach: number, depth: number}[]} bodies
 * @property {Mark[]} units
 * @property {Cast | null} cast
 * @property {Drawing} drawing
 * @property {Step[]} funnel
 * @property {Box} focus Around the subject.
 * @property {Box} opening The same, but with all the units if they are few.
 * @property {Box | null} spot Around the subject and the selected unit.
 * @property {Box} extent
 * @property {Detail | null} detail
 * @property {Subject | null} subject
 * @property {Table | null} query The keys of the subject, be it a query or a task.
 * @property {"position" | "end_position"} position_key Where in the tick the units are shown.
 * @property {boolean} stale Whether the file has changed since it was read.
 * @property {string} tolerance
 * @property {string | null} expectation
 * @property {boolean} recorded Whether an edit has to go to a copy.
 * @property {{ticks: string | null, homes: Record<string, string[]>} | null} whole With where the units begin.
 * @property {string[]} warnings
 * @property {[string, string, number][]} abilities A scene's tasks: id, name and first tick.
 * @property {string[]} queries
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
 * @property {Desync[]} desyncs By tick.
 * @property {string[]} notes What else there is to know of two replays.
 * @property {string | null} damage Why a replay ends early.
 */

/** @typedef {{origin: Point, cell: number, runs: [number, number, number][]}} Rim Row, column, length. */

export {};
