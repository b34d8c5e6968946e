// Which keys of a query and of a unit can be edited.

import { element } from "./dom.js";
import { showFields } from "./fields.js";

/** @import { Field } from "./fields.js" */
/** @import { Session } from "./session.js" */
/** @import { Table, Value } from "./types.js" */
/** @typedef {[key: string, label: string, type: Field["type"], hint?: string]} Key */

/** @type {Record<string, {start: Table, keys: Key[]}>} */
const KINDS = {
  point: { start: {}, keys: [] },
  circle: { start: { radius: "4" }, keys: [["radius", "Radius", "text"]] },
  sector: {
    start: { radius: "6", arc: "90" },
    keys: [
      ["radius", "Radius", "text"],
      ["arc", "Arc", "text"],
      ["inner_radius", "Inner radius", "text", "0"],
    ],
  },
  box: { start: { half_extents: ["4", "2"] }, keys: [["half_extents", "Half extents", "list"]] },
  capsule: {
    start: { from: ["0", "0"], to: ["6", "0"], radius: "1" },
    keys: [
      ["from", "From", "list"],
      ["to", "To", "list"],
      ["radius", "Radius", "text"],
      ["end_radius", "End radius", "text", "the radius"],
    ],
  },
  polygon: {
    start: {
      points: [
        ["0", "0"],
        ["6", "-3"],
        ["6", "3"],
      ],
    },
    keys: [["points", "Points", "points", "x, y; x, y; x, y"]],
  },
  nearest: {
    start: { range: "6" },
    keys: [
      ["range", "Range", "text"],
      ["min_range", "Least range", "text", "none"],
    ],
  },
};

/** @type {Key[]} */
const POSE = [
  ["offset", "Offset", "list", "0, 0"],
  ["rotation", "Rotation", "text", "0"],
];

/** @type {Key[]} */
const SWEEP = [
  ["moving_targets", "Targets move", "flag"],
  ["skip_separating", "Skip separating", "flag"],
];

/** @type {Key[]} */
const FILTER = [
  ["targets", "Targets", ["", "enemies", "allies", "self", "others", "all"]],
  ["faction", "As faction", "text", "the caster's"],
  ["require_tags", "Require tags", "list", "none"],
  ["exclude_tags", "Exclude tags", "list", "none"],
  ["exclude", "Exclude ids", "list", "none"],
  ["height", "Height", "list", "any"],
  ["limit", "Limit", "text", "default"],
  ["include_dead", "Dead too", "flag"],
  ["include_invulnerable", "Invulnerable too", "flag"],
];

/** @type {Key[]} */
const UNIT = [
  ["position", "Position", "list"],
  ["facing", "Facing", "text", "0"],
  ["velocity", "Velocity", "list", "0, 0"],
  ["faction", "Faction", "text", "0"],
  ["tags", "Tags", "list", "none"],
  ["height", "Unit height", "list", "any"],
  ["invulnerable", "Invulnerable", "flag"],
];

const NO_SWEEP = { sweep: null, moving_targets: null, skip_separating: null };

/**
 * @param {Value | undefined} value
 * @returns {Table}
 */
const tableOf = (value) => (value instanceof Object && !Array.isArray(value) ? value : {});

/**
 * @param {Key[]} keys
 * @param {Table} table
 * @param {(keys: Table) => Promise<boolean>} edit
 * @returns {Field[]}
 */
function fieldsOf(keys, table, edit) {
  return keys.map(([key, label, type, hint]) => {
    return { label, type, hint, value: table[key], set: (value) => edit({ [key]: value }) };
  });
}

/**
 * @param {Session} session
 * @param {Table} query
 * @returns {Field[]}
 */
function shapeFields(session, query) {
  const kind = query.nearest ? "nearest" : String(tableOf(query.shape).kind);
  const setKind = (/** @type {Value} */ chosen) => {
    const { start } = KINDS[String(chosen)];
    if (chosen === "nearest")
      return session.editQuery({ nearest: start, shape: null, ...NO_SWEEP });
    return session.editQuery({ nearest: null, shape: { kind: chosen, ...start } });
  };
  const holder = query.nearest ? "nearest" : "shape";
  const editSizes = (/** @type {Table} */ keys) =>
    session.editQuery((now) => ({ [holder]: { ...tableOf(now[holder]), ...keys } }));
  const edit = (/** @type {Table} */ keys) =>
    session.editQuery(keys.sweep === null ? NO_SWEEP : keys);
  return [
    { label: "Kind", type: Object.keys(KINDS), value: kind, set: setKind },
    ...fieldsOf(KINDS[kind].keys, tableOf(query[holder]), editSizes),
    ...fieldsOf(POSE, query, edit),
    ...fieldsOf(query.nearest ? [] : [["sweep", "Sweep", "list", "none"]], query, edit),
    ...fieldsOf(query.sweep ? SWEEP : [], query, edit),
  ];
}

/**
 * @param {Session} session
 * @param {Table} query
 * @returns {Field[]}
 */
function touchFields(session, query) {
  const [rule, size] = Object.entries(tableOf(query.target_radius))[0] ?? [
    query.target_radius ?? "body",
  ];
  const setRule = (/** @type {Value} */ chosen) => {
    const isWord = chosen === "body" || chosen === "center";
    return session.editQuery({ target_radius: isWord ? chosen : { [String(chosen)]: "1" } });
  };
  const setSize = (/** @type {Table} */ { size }) =>
    session.editQuery((now) => ({
      target_radius: { [Object.keys(tableOf(now.target_radius))[0]]: size },
    }));
  const setTop = (/** @type {Table} */ keys) => session.edit(({ top }) => Object.assign(top, keys));
  return [
    {
      label: "Target radius",
      type: ["body", "center", "fixed", "at_least"],
      value: rule,
      set: setRule,
    },
    ...fieldsOf(size === undefined ? [] : [["size", "Rule's radius", "text"]], { size }, setSize),
    ...fieldsOf(
      [["tolerance", "Tolerance", "text", "2^-20"]],
      { tolerance: session.frame.tolerance },
      setTop,
    ),
  ];
}

/**
 * @param {Session} session
 * @param {Table} unit
 * @returns {Field[]}
 */
function unitFields(session, unit) {
  const edit = (/** @type {Table} */ keys) => session.editUnit(session.view.selected ?? "", keys);
  return [
    ...fieldsOf([["radius", "Body radius", "text", "as drawn"]], unit, (keys) =>
      edit({ ...keys, shape: null }),
    ),
    ...fieldsOf(UNIT, unit, edit),
    { ...fieldsOf([["alive", "Alive", "flag"]], unit, edit)[0], initial: true },
  ];
}

/** @param {Session} session */
export function attachEditor(session) {
  element("add-query").addEventListener("click", () => {
    const shape = { kind: "circle", ...KINDS.circle.start };
    session.editQuery({ name: "query", shape, caster: session.frame.detail?.id ?? null });
  });
  session.listeners.push(() => {
    const { query, detail } = session.frame;
    element("no-query").hidden = query !== null;
    element("query-fields").hidden = query === null;
    if (detail) showFields(element("unit-fields"), unitFields(session, detail.table));
    if (!query) return;
    showFields(element("shape-fields"), shapeFields(session, query));
    showFields(element("touch-fields"), touchFields(session, query));
    showFields(
      element("filter-fields"),
      fieldsOf(FILTER, query, (keys) => session.editQuery(keys)),
    );
  });
}
