// Which keys of a query, a task and a unit can be edited.

import { element } from "./dom.js";
import { showFields } from "./fields.js";
import { kindOf, KINDS, Sizes, sizesOf, tableOf } from "./kinds.js";
import { ANY_SUBJECT, Editor } from "./session.js";

/** @import { Field } from "./fields.js" */
/** @import { Key } from "./kinds.js" */
/** @import { Outcome, Session } from "./session.js" */
/** @import { Table, Value } from "./types.js" */

/**
 * @typedef {object} Memory What a subject had before a menu took it away.
 * @property {Sizes} sizes
 * @property {Table} sweep
 * @property {Value} ruleRadius
 */

/** @type {Key[]} */
const POSE = [
  ["offset", "Offset", "list", "0, 0"],
  ["rotation", "Rotation", "text", "0"],
  ["aim", "Aim at", "list", "none"],
];

/** @type {Key[]} */
const SWEEP = [
  ["sweep", "Sweep", "list", "none"],
  ["moving_targets", "Targets move", "flag"],
  ["skip_separating", "Skip separating", "flag"],
];

/** @type {Key[]} */
const TASK = [
  ["max_hits", "Most hits", "text", "none"],
  ["interval", "Interval", "text", "never"],
  ["spin", "Spin", "text", "0"],
];

/** @type {Key[]} Those that only a task's whole life can have changed. */
const LIFE = [
  ["start", "Start", "text", "1"],
  ["duration", "Duration", "text", "default"],
  ["velocity", "Shot velocity", "list", "none"],
  ["range", "Shot range", "text", "none"],
  ["growth", "Growth", "text", "0"],
];

/** @type {Key[]} */
const FLIGHT = [
  ["blocked_by", "Blocked by", "list", "none"],
  ["bounces", "Bounces", "text", "0"],
];

/** @type {Key[]} */
const DEPTH = [["min_depth", "Least depth", "text", "none"]];

/** @type {Key[]} */
const FILTER = [
  ["targets", "Targets", ["", "enemies", "allies", "self", "others", "all"]],
  ["faction", "As faction", "text", "the caster's"],
  ["require_tags", "Require tags", "list", "none"],
  ["any_tags", "Any of tags", "list", "none"],
  ["exclude_tags", "Exclude tags", "list", "none"],
  ["exclude", "Exclude ids", "list", "none"],
  ["through_walls", "Through walls", "set", "none"],
  ["occluded_by", "Hidden by", "list", "none"],
  ["height", "Height", "list", "any"],
  ["limit", "Limit", "text", "none"],
  ["include_dead", "Dead too", "flag"],
  ["include_invulnerable", "Invulnerable too", "flag"],
  ["include_walls", "Walls too", "flag"],
];

/** @type {Key[]} */
const UNIT = [
  ["position", "Position", "list"],
  ["facing", "Facing", "text", "0"],
  ["velocity", "Velocity", "list", "0, 0"],
  ["faction", "Faction", "text", "0"],
  ["tags", "Tags", "list", "none"],
  ["wall", "A wall that stops", "set", "none"],
  ["through_walls", "Passes walls", "set", "none"],
  ["blocked_by", "Stopped by", "list", "none"],
  ["mass", "Mass", "text", "0"],
  ["height", "Unit height", "list", "any"],
  ["holds", "Holds ground", "flag"],
  ["invulnerable", "Invulnerable", "flag"],
];

const NO_SWEEP = { sweep: null, moving_targets: null, skip_separating: null };

/**
 * @param {Key[]} keys
 * @param {Table} table
 * @param {(keys: Table) => Outcome} edit
 * @returns {Field[]}
 */
function fieldsOf(keys, table, edit) {
  return keys.map(([key, label, type, hint]) => {
    return { label, type, hint, value: table[key], set: (value) => edit({ [key]: value }) };
  });
}

/**
 * @param {Table} query
 * @param {string} kind
 * @param {Memory} memory
 * @returns {Table} The keys that give a query another kind of shape.
 */
function turned(query, kind, memory) {
  const sizes = memory.sizes.turn(query, kind);
  if (kind !== "nearest") {
    return { ...(query.nearest ? memory.sweep : {}), nearest: null, shape: { ...sizes, kind } };
  }
  memory.sweep = Object.fromEntries(SWEEP.map(([key]) => [key, query[key] ?? null]));
  return { nearest: sizes, shape: null, ...NO_SWEEP };
}

/**
 * @param {Editor} editor
 * @param {Table} query
 * @param {Memory} memory
 * @returns {Field[]}
 */
function shapeFields(editor, query, memory) {
  const isTask = editor.frame.subject?.kind === "task";
  const kinds = Object.keys(KINDS).filter((kind) => !(isTask && kind === "nearest"));
  const setKind = (/** @type {Value} */ kind) =>
    editor.subject((now) => turned(now, String(kind), memory));
  const editSizes = (/** @type {Table} */ keys) =>
    editor.subject((now) => ({
      [now.nearest ? "nearest" : "shape"]: { ...sizesOf(now), ...keys },
    }));
  const edit = (/** @type {Table} */ keys) => editor.subject(keys.sweep === null ? NO_SWEEP : keys);
  const ofQuery = query.nearest ? [] : SWEEP.slice(0, query.sweep ? undefined : 1);
  const ofTask = [
    ...(editor.frame.whole ? LIFE : []),
    ...(query.aura ? [] : TASK),
    ...(query.velocity ? FLIGHT : []),
  ];
  return [
    { label: "Kind", type: kinds, value: kindOf(query), set: setKind },
    ...fieldsOf(KINDS[kindOf(query)], sizesOf(query), editSizes),
    ...fieldsOf([...POSE, ...(isTask ? ofTask : ofQuery)], query, edit),
  ];
}

/**
 * @param {Editor} editor
 * @param {Table} query
 * @param {Memory} memory
 * @returns {Field[]}
 */
function touchFields(editor, query, memory) {
  const [rule, size] = Object.entries(tableOf(query.target_radius))[0] ?? [
    query.target_radius ?? "body",
  ];
  memory.ruleRadius = size ?? memory.ruleRadius;
  const setRule = (/** @type {Value} */ chosen) => {
    const isWord = chosen === "body" || chosen === "center";
    return editor.subject((now) => {
      const radius = Object.values(tableOf(now.target_radius))[0] ?? memory.ruleRadius;
      return { target_radius: isWord ? chosen : { [String(chosen)]: radius } };
    });
  };
  const setSize = (/** @type {Table} */ { size }) =>
    editor.subject({ target_radius: { [String(rule)]: size } });
  const setTop = (/** @type {Table} */ keys) => editor.edit(({ top }) => Object.assign(top, keys));
  const { tolerance, cast } = editor.frame;
  const isOverlap = !query.nearest && !cast?.motion;
  return [
    {
      label: "Target radius",
      type: ["body", "center", "fixed", "at_least"],
      value: rule,
      set: setRule,
    },
    ...fieldsOf(size === undefined ? [] : [["size", "Rule's radius", "text"]], { size }, setSize),
    ...fieldsOf(isOverlap ? DEPTH : [], query, (keys) => editor.subject(keys)),
    ...fieldsOf([["tolerance", "Tolerance", "text", "2^-20"]], { tolerance }, setTop),
  ];
}

/**
 * @param {Editor} editor
 * @param {Table} query
 */
function filterFields(editor, query) {
  const fields = fieldsOf(FILTER, query, (keys) => editor.subject(keys));
  return fields.map((it) => (it.label === "Limit" && query.nearest ? { ...it, hint: "1" } : it));
}

/**
 * @param {Editor} editor
 * @param {string} id
 * @param {Table} unit
 * @returns {Field[]}
 */
function unitFields(editor, id, unit) {
  const edit = (/** @type {Table} */ keys) => editor.unit(id, keys);
  const setRadius = (/** @type {Table} */ { radius }) =>
    edit(radius === null ? { radius: undefined, shape: undefined } : { radius, shape: null });
  return [
    ...fieldsOf([["radius", "Body radius", "text", "as in the file"]], unit, setRadius),
    ...fieldsOf(UNIT, unit, edit),
    { ...fieldsOf([["alive", "Alive", "flag"]], unit, edit)[0], initial: true },
  ];
}

/** @param {Session} session */
function addQuery(session) {
  const { queries, detail } = session.frame;
  let name = "query";
  while (queries.includes(name)) name += "+";
  const shape = { kind: "circle", radius: "4" };
  new Editor(session).edit((edits, view) => {
    edits.queries[queries.length] = { name, shape, caster: detail?.table ? detail.id : null };
    Object.assign(view, ANY_SUBJECT, { query: queries.length });
  });
}

/** @param {Session} session */
export function attachEditor(session) {
  /** @type {Record<string, Memory>} By owner. */
  const memories = {};
  element("add-query").addEventListener("click", () => addQuery(session));
  session.listeners.push(() => {
    const editor = new Editor(session);
    const { query, detail, subject, whole } = session.frame;
    /** @type {(id: string, owner: string, fields: Field[]) => void} */
    const show = (id, owner, fields) => showFields(element(id), owner, fields);
    const ofUnit = detail?.table ? unitFields(editor, detail.id, detail.table) : [];
    show("unit-fields", `${editor.key} ${detail?.id}`, ofUnit);
    const owner = `${editor.key} ${subject?.task} ${subject?.place}`;
    const memory = (memories[owner] ??= { sizes: new Sizes(), sweep: {}, ruleRadius: "1" });
    show("shape-fields", owner, query ? shapeFields(editor, query, memory) : []);
    show("touch-fields", owner, query ? touchFields(editor, query, memory) : []);
    show("filter-fields", owner, query ? filterFields(editor, query) : []);
    element("no-query").hidden = query !== null;
    element("no-query-text").textContent =
      subject?.note ?? (whole ? "Go to a tick to edit a copy of it." : "Nothing is cast here.");
    element("add-query").hidden = whole !== null;
    element("query-fields").hidden = query === null;
    element("unit-editor").hidden = ofUnit.length === 0;
  });
}
