// The structs of units, queries and tasks, from the engine's tables of fields, and its enums.

import assert from "node:assert/strict";

import { blocks, bodies, inside, layout, named, read, rows, shouty, sources } from "./source.js";

/** @import { Api, Item } from "./source.js" */

const CORE = sources("src");
const WORDS = blocks(bodies("words", CORE), /(?<name>\w+) = (?<kind>\d+ "\w+")/);

/** The variants of one of the engine's other enums. */
const variants = (/** @type {string} */ name) =>
  rows(CORE.split(new RegExp(`^pub enum ${name}\\b`, "m"))[1].split("\n}")[0], /(?<name>[A-Z]\w*)/);

/** Each struct's tables, what it is, and the fields that are no row, which defs/records.rs converts. */
const STRUCTS = {
  "UnitDef(unit: UnitChange)": `A unit: by default a living point at the origin.
    id u64 The game chooses it, the same on every peer. Ties go to the lower id.
    dead Bool A dead unit is not hit and stops nothing.
    building Bool Whether a wall has its faction, and so is a target like any unit.`,
  "UnitChange(unit: UnitChange)": `New values for some of a unit's fields. A position is a teleport.
    dead Opt<Bool> Kills or revives it.`,
  "QueryDef(query: Query, filter: Filter)": `A question for a world: by default, whom does its shape overlap?
    shape Shape What hits. A nearest query has none.
    sweep Opt<Vec2> Moves the shape by this, in its own frame, which turns with a caster.
    nearest Opt<Fx> Looks for the nearest units within this range, in place of a shape.
    exclude_count u32 How many units are left out by id.
    exclude [u64;32] Up to 32 units to leave out.
    target_radius TargetRadius What a unit counts as.
    target_size Fx The radius that a fixed or least target radius gives.
    edge_distances Bool Whether each hit gets its edge distance, for falloff.`,
  "TaskDef(task: Task)": `A query that lives for some ticks and remembers whom it has hit: a swing, an aura, a shot.
    query QueryDef An overlap, which gives it its shape, pose, caster and filter.`,
};

/** @type {Record<string, string>} The keys that the manual of scenes lacks, or spells otherwise. */
const MEANINGS = {
  wall: "What it stops. A wall has no faction, and is no one's target, unless it is a building.",
  through_walls: "It passes the walls that have one of these tags, or with all bits set any wall.",
  min_range: "A nearest query leaves out what is nearer than this.",
  from: "Where a nearest query measures from.",
  duration: "The ticks that it acts for, or for ever with the largest number.",
  burst_resets: "The parsers' own note on the burst: leave it as it is.",
};

/** @type {Record<string, string>} The engine's kinds of value that C has by another name. */
const TYPES = {
  Flag: "Bool",
  Count: "u32",
  Faction: "u32",
  Number: "u64",
  Unit: "u64",
  Tags: "u64",
  Body: "Shape",
  Query: "QueryDef",
};

/** @type {(name: string, kind: string, doc: string, members?: Item[]) => Item} */
const item = (name, kind, doc, members = []) => ({ name, kind, doc, members });

/** Adds one of the engine's enums, perhaps with a name for 0, and gives its name. */
function addWords(/** @type {Api} */ api, /** @type {Item | undefined} */ words, zero = "") {
  assert.ok(words, "the engine has no such words");
  // Unity has a `Space` of its own.
  const name = words.name.replace("Space", "QuerySpace");
  const first = zero ? [item(zero, "-1", zero === "None" ? "There is none." : "The default.")] : [];
  const constant = (/** @type {Item} */ it) =>
    item(`HL_${shouty(name)}_${shouty(it.name)}`, `${parseInt(it.kind) + first.length}`, it.doc);
  api.enums.push(item(name, "", words.doc, [...first, ...words.members].map(constant)));
  return name;
}

/** The fields for one table, whose rows are its name, a key, a kind, whether that is optional, and its meaning. */
function fields(/** @type {Api} */ api, /** @type {string[][]} */ lines, hasOptions = true) {
  return lines.flatMap(([table, key, kind, optional, doc], index) => {
    if (key === "alive" || ["Filter", "Units", "TargetRadius"].includes(kind)) return [];
    const isIts = (/** @type {Item} */ own) =>
      kind.replace(/^Word|[^\w"]/g, "") === own.members.map((it) => it.kind).join("");
    if (kind.startsWith("Word"))
      kind = addWords(api, WORDS.find(isIts), optional === "true" ? "Default" : "");
    else if (hasOptions && optional === "true") kind = `Opt<${TYPES[kind] ?? kind}>`;
    const field = item(
      key === "from" ? "range_from" : key,
      TYPES[kind] ?? kind,
      MEANINGS[key] ?? doc,
    );
    return [{ ...field, row: `${table}[${index}]` }];
  });
}

/** The engine's errors as statuses. The library has one of its own for a failed handler. */
function statuses() {
  const code = (/** @type {string} */ name) =>
    CORE.match(`Self::${name} [{. }]*=> (\\d+),`)?.[1] ?? "";
  const ofFiles = named(WORDS, "ErrorKind").members.map(({ name, kind, doc }) =>
    item(
      name.replace("Invalid", "InvalidFile"),
      `${100 + parseInt(kind)}`,
      `About a replay or snapshot. ${doc}`,
    ),
  );
  return [...variants("Error").map((it) => ({ ...it, kind: code(it.name) })), ...ofFiles]
    .filter((it) => it.name !== "HandlerFailed")
    .map((it) => ({ ...it, name: `HL_STATUS_${shouty(it.name)}` }));
}

/** Adds the definitions, and the engine's enums. */
export function withTables(/** @type {Api} */ api, /** @type {string[][]} */ tables) {
  named(api.enums, "Status").members.splice(1, 0, ...statuses());
  const events = variants("Event").map((it, index) => ({ ...it, kind: `${index}` }));
  addWords(api, item("EventKind", "", "What happened. Later versions may add kinds.", events));
  for (const [, name, zero] of read("bindings/c/src/words.rs").matchAll(
    /(\w+) of rs::\S+(?: or (\w+))?,/g,
  )) {
    addWords(api, named(WORDS, name), zero);
  }
  for (const [head, text] of Object.entries(STRUCTS)) {
    const [[name, ...records], [doc, ...own]] = [head.split(/\W+/), text.split(/\n */)];
    const all = [
      ...own
        .map((row) => row.split(" "))
        .map(([key, kind, ...words]) => item(key, kind, words.join(" "))),
      ...records.flatMap((table) =>
        fields(
          api,
          tables.filter((row) => row[0] === table),
          name !== "UnitDef",
        ),
      ),
    ];
    // New fields go last, since C++ wants initialisers in their order.
    const old = read("bindings/c/src/defs/generated.rs").split(` ${name}(`)[1].split("}")[0];
    const place = (/** @type {Item} */ field) => old.indexOf(`  ${field.name}:`) >>> 0;
    const sorted = all.sort((a, b) => place(a) - place(b));
    api.inputs.push({ ...item(name, "", doc, sorted), row: head.replace(/: /g, ": rs::") });
  }
  return api;
}

export function rust(/** @type {Api} */ api) {
  const field = (/** @type {Item} */ { name, kind, row }) => {
    const isEnum = api.enums.some((own) => own.name === (inside(kind, "Opt<") ?? kind));
    return `        ${name}: ${isEnum ? kind.replace(/\w+(?=>?$)/, "u32") : kind}${row ? ` = ${row}` : ""},\n`;
  };
  const structs = api.inputs.filter((own) => own.row);
  const codes = statuses().map((it) => `    pub const ${it.name}: u32 = ${it.kind};\n`);
  const kinds = variants("Event").map(
    (it, index) => `        rs::Event::${it.name} { .. } => ${index},\n`,
  );
  return `//! Generated from the core's tables by \`.ci/bindings --write\`: do not edit.

use hitlock as rs;

use super::slots::{Slot, row};
use super::*;
use crate::status::Result;
use crate::values::*;

pub(crate) const LAYOUT: u32 = ${layout(api)};

pub mod status {
${codes.join("")}}

pub type EventKind = u32;

pub(crate) const fn event_kind(event: &rs::Event) -> EventKind {
    match event {
${kinds.join("")}        _ => EventKind::MAX,
    }
}

definitions! {
${structs.map((own) => `    ${own.row} {\n${own.members.map(field).join("")}    }\n`).join("")}}
`;
}

/** Fails unless C has each command, shape and setting of the engine's, which do not come by themselves. */
export function checkCoverage(/** @type {Api} */ api, /** @type {string[][]} */ tables) {
  for (const key of tables.at(-1)?.slice(1) ?? []) {
    named(api.functions, `hl_commands_${key.replace("alliance", "set_allied")}`);
  }
  for (const name of ["ShapeKind", "TargetRadius"]) {
    assert.equal(named(api.enums, name).members.length, variants(name).length, name);
  }
  // Macros make some setters, so they come from the listing that `.ci/api` keeps current.
  const structs = { Settings: "WorldDef", Options: "RecorderDef", Walker: "WalkerDef" };
  for (const [theirs, ours] of Object.entries(structs)) {
    const setters = new RegExp(`(?<=::${theirs}::with_)(?!rules|labels|game_header)\\w+`, "g");
    read(".ci/public-api.txt")
      .match(setters)
      ?.forEach((key) => named(named(api.inputs, ours).members, key));
  }
}
