// The C header.

import { inside, layout, optionName, pointee, rawParameters, read } from "./source.js";

/** @import { Api, Item } from "./source.js" */

/** @type {Record<string, string>} */
const TYPES = { usize: "size_t", f64: "double", c_char: "char", c_void: "void", "": "hl_Status" };
/** @type {Record<string, string>} Some compilers read a file in the code page of the machine. */
const ASCII = { "±": "+/-", "…": "...", "×": "x", "°": " degrees" };

const comment = (/** @type {string} */ doc, indent = "") =>
  doc.replace(/(.{1,92})( |$)/g, `${indent}/// $1\n`);

/** @type {(name: string, kind: string) => string} A variable of a Rust type. */
function declaration(name, kind) {
  const [item, optional] = [pointee(kind), inside(kind, "Opt<")];
  if (item && kind.startsWith("*mut")) return declaration(`*${name}`, item);
  if (item)
    return pointee(item)
      ? declaration(`const *${name}`, item)
      : `const ${declaration(`*${name}`, item)}`;
  const array = kind.replace(/^Text$/, "[c_char;256]").match(/^\[(\w+);(\d+)\]/);
  if (array) return declaration(`${name}[${array[2]}]`, array[1]);
  if (/^[ui]\d/.test(kind)) return `${kind.replace(/^u/, "ui").replace("i", "int")}_t ${name}`;
  return `${TYPES[kind] ?? `hl_${optional ? optionName(optional) : kind}`} ${name}`;
}

function enumeration(/** @type {Item} */ { name, doc, members }) {
  const constants = members.map((it) => `${comment(it.doc, "    ")}    ${it.name} = ${it.kind},\n`);
  return `${comment(doc)}typedef uint32_t hl_${name};\nenum {\n${constants.join("")}};\n`;
}

/** The declarations of the optional types among these members. */
function options(/** @type {Item[]} */ members) {
  const items = members.flatMap(({ kind }) => kind.match(/Opt<(\w+)/)?.[1] ?? []);
  return items.map(
    (item) => `/// A value that may be left out. \`HL_SET\` and \`HL_SOME\` give it.
typedef struct hl_${optionName(item)} {
    struct hl_use_HL_SOME_or_HL_SET *slip;
    hl_Bool is_set;
    ${declaration("value", item)};
} hl_${optionName(item)};
`,
  );
}

function structure(/** @type {Item} */ { name, doc, members }, zero = "") {
  const fields = members.map(
    (it) => `${comment(it.doc, "    ")}    ${declaration(it.name, it.kind)}${zero};\n`,
  );
  return [
    ...options(members),
    `${comment(doc)}typedef struct hl_${name} {\n${fields.join("")}} hl_${name};\n`,
  ];
}

function prototype(/** @type {Item} */ own) {
  const list = rawParameters(own).map(([name, kind]) => declaration(name, kind));
  const line = `${declaration(own.name, own.kind)}(${list.join(", ") || "void"});`;
  return `${comment(own.doc)}${line.replace(/(.{1,95}(,|;$)) ?/g, "$1\n    ").trimEnd()}\n`;
}

export function header(/** @type {Api} */ api) {
  const types = new Set([
    ...api.objects.map(({ name, doc }) => `${comment(doc)}typedef struct hl_${name} hl_${name};\n`),
    ...api.enums.map(enumeration),
    ...api.inputs.flatMap((own) => structure(own, " HL_ZERO")),
    // A contact is part of other results, so it comes first.
    ...[...api.results.filter((own) => own.name === "Contact"), ...api.results].flatMap((own) =>
      structure(own),
    ),
    ...options(api.functions.flatMap((own) => own.members)),
  ]);
  return read("bindings/js/tools/generate/header.h")
    .replace("@LAYOUT@", `${layout(api)}`)
    .replace("@TYPES@", () => [...types].join("\n"))
    .replace("@FUNCTIONS@", () => api.functions.map(prototype).join("\n"))
    .replace(/[±…×°]/g, (sign) => ASCII[sign]);
}
