// The objects, enums, structs and functions that the C library's macros declare.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { ROOT } from "../cargo.js";

/**
 * A declaration, or one of its constants, fields or parameters.
 * @typedef {object} Item
 * @property {string} name
 * @property {string} doc
 * @property {string} kind Its type in Rust, without spaces. For a constant, its number.
 * @property {Item[]} members
 * @property {string} [row] For a definition's field, the row of the engine's that it stands for.
 *
 * @typedef {Record<"objects" | "enums" | "inputs" | "results" | "functions", Item[]>} Api
 */

export const REPOSITORY = join(ROOT, "../..");
export const read = (/** @type {string} */ path) => readFileSync(join(REPOSITORY, path), "utf8");

/** The text of the hand-written files of one kind under a folder. */
export function sources(/** @type {string} */ folder, extension = ".rs") {
  const names = readdirSync(join(REPOSITORY, folder), { recursive: true, encoding: "utf8" }).sort();
  const own = names.filter((name) => name.endsWith(extension) && !/generated/i.test(name));
  return own.map((name) => read(join(folder, name))).join("\n");
}

/** The bodies of all uses of a macro. */
export const bodies = (/** @type {string} */ macro, /** @type {string} */ text) =>
  Array.from(
    text.matchAll(new RegExp(`^(?:${macro})! \\{\\n(.*?)^\\}`, "gms")),
    (it) => it[1],
  ).join("");

/**
 * Each row that has a doc comment. The pattern's groups are its name, its kind, and the text of its members.
 * @param {string} text
 * @param {RegExp} pattern
 * @param {(text: string) => Item[]} [membersOf]
 * @returns {Item[]}
 */
export function rows(text, pattern, membersOf = () => []) {
  const whole = new RegExp(`((?:^ *///[^\\n]*\\n)+)(?: *#[^\\n]*\\n)* *${pattern.source}`, "gms");
  return Array.from(
    text.matchAll(whole),
    ({ 1: doc, groups: { name, kind = "", inner } = {} }) => ({
      name,
      doc: doc
        .replace(/\s*\/\/\/\s*/g, " ")
        .replace(/\[(`[^\]]*`|[^\]]*(?=\]\())\](?:\([\w:]+\))?/g, "$1")
        .trim(),
      kind: kind.replace(/\s/g, ""),
      members: membersOf(inner),
    }),
  );
}

/** Rows with braces, and the rows inside those. */
export const blocks = (/** @type {string} */ text, /** @type {RegExp} */ member) =>
  rows(text, /(?<name>\w+)[^\n]*\{\n(?<inner>.*?)^ {4}\}/, (inner) => rows(inner, member));

/** @returns {Api} */
export function readLibrary() {
  const library = sources("bindings/c/src");
  const structs = (/** @type {string} */ folder) =>
    blocks(
      bodies("structs", sources(`bindings/c/src/${folder}`)),
      /(?<name>\w+): (?<kind>\[.*?\]|[\w<>]+)/,
    );
  const parameters = (/** @type {string} */ list) =>
    Array.from(list.replace(/\s/g, "").matchAll(/(\w+):([^,]+)/g), ([, name, kind]) => {
      const handle = kind.replace(/^Ref<(\w+)>/, "*const$1").replace(/^Mut<(\w+)>/, "*mut$1");
      return { name, doc: "", kind: handle, members: [] };
    });
  const signature = /fn (?<name>\w+)\((?<inner>[^)]*)\)(?: -> (?<kind>[^={]+))?/;
  return {
    objects: rows(bodies("objects", library), /(?<name>\w+) in (?<kind>\w+)/),
    enums: blocks(bodies("enums", library), /(?<name>\w+) = (?<kind>\d+)/),
    inputs: structs("defs"),
    results: structs("results"),
    functions: rows(bodies("export|maths", library), signature, parameters),
  };
}

export const named = (/** @type {Item[]} */ items, /** @type {string} */ name) =>
  items.find((it) => it.name === name) ?? assert.fail(`there is no ${name}`);

/** The `T` of `Name<T>` or `&[T]`, given all that comes before it. */
export const inside = (/** @type {string} */ kind, /** @type {string} */ start) =>
  kind.startsWith(start) ? kind.slice(start.length, -1) : undefined;

export const pointee = (/** @type {string} */ kind) => kind.match(/^\*(?:const|mut)(.*)/)?.[1];

/** `max_hits` and `MAX_HITS` as `MaxHits`. */
export const pascal = (/** @type {string} */ name) =>
  name.toLowerCase().replace(/(?:^|_)(.)/g, (_, first) => first.toUpperCase());

/** `EndReason` as `END_REASON`. */
export const shouty = (/** @type {string} */ name) =>
  name.replace(/\B(?=[A-Z])/g, "_").toUpperCase();

export const optionName = (/** @type {string} */ item) =>
  `Opt${item[0].toUpperCase()}${item.slice(1)}`;

/** A digest of every struct's fields, and of the kinds of event. */
export function layout(/** @type {Api} */ { inputs, results, enums }) {
  const fields = [...inputs, ...results, named(enums, "EventKind")].flatMap((own) =>
    own.members.map((it) => it.name + it.kind),
  );
  return Buffer.from(fields.join()).reduce((sum, byte) => (sum * 31 + byte) >>> 0, 0);
}

/** A function's parameters as C has them, by the table in the library's export.rs. */
export function rawParameters(/** @type {Item} */ { members }) {
  return members.flatMap(({ name, kind: declared }) => {
    const kind = inside(declared, "Option<") ?? declared;
    const [listed, filled, given] = ["&[", "Buffer<", "Out<"].map((start) => inside(kind, start));
    const length = `${name}_${listed === "u8" || listed === "c_char" ? "size" : "count"}`;
    if (listed) return Object.entries({ [name]: `*const${listed}`, [length]: "usize" });
    if (filled)
      return Object.entries({ [name]: `*mut${filled}`, capacity: "usize", count: "*mutusize" });
    return [
      [name, given ? `*mut${given}` : kind.replace("&str", "&c_char").replace("&", "*const")],
    ];
  });
}
