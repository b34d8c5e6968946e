// C#'s methods, one for each function of the C library, by the table in its export.rs.

import assert from "node:assert/strict";

import { block, camel, file, summary, typeOf } from "./csharp.js";
import { inside, pascal, pointee, sources } from "./source.js";

/** @import { Api, Item } from "./source.js" */

const words = (/** @type {string} */ text) => text.trim().split(/\s+/);

/** What C# does by itself, or through another function. */
const OWN =
  words(`abilities_find fx_abs fx_add fx_div fx_floor fx_mul fx_rem fx_sub recorder_finish rng_shuffle
  sim_step sim_world sync_test_create sync_test_destroy sync_test_step vec2_add vec2_div vec2_mul vec2_sub`);
/** The functions that have another name or type in C#, or a method besides those written by hand. */
const NAMES = new Map(
  words(`world_query:Query world_insert:AddRange world_units:GetUnits sim_events:GetEvents
  sim_event_text:DescribeEvent sim_verdicts:GetVerdicts sim_tasks:GetTasks snapshot_from_bytes:FromBytes
  recorder_report_ints:Report recorder_report_fxs:Report recorder_finish_counted:Finish recorder_bytes:ToBytes
  walls_from_outline:UnitDef.WallsFromOutline fx_ceil:Ceiling fx_powi:Pow fx_ln:Log angle_wrap:FromDegrees
  vec2_normalize:Normalized rng_next_u32:NextUInt32 rng_next_u64:NextUInt64 rng_int:Between rng_fx:NextFx
`).map((pair) => /** @type {[string, string]} */ (pair.split(":"))),
);
const STATIC = /^(fx_|vec2_(dot|cross|distance|lerp|move_towards)$)/;
const PROPERTY = /_(count|direction|normalize)$|(sim|snapshot)_tick|^vec2_(length|angle)$/;
/** Results that no tick needs, which come in a new array. */
const RARE = /^(bytes|text|verdicts|differences|walls)$/;
/** @type {Record<string, string>} */
const DEFAULTS = { allied: " = true", via: " = default", facing: " = default" };

/**
 * What one parameter adds to a method. A result is a type and a value.
 * @typedef {{ declared?: string, before?: string, pin?: string, passed: string, result?: string[] }} Part
 * @type {(api: Api, name: string, kind: string, span?: string) => Part} `span` is an earlier one, as long as this.
 */
function part(api, name, kind, span) {
  const [raw, given] = [`${name}Raw`, `Errors.NotNull(${name}, nameof(${name}))`];
  const item = kind
    .replace(/^(Out<|Buffer<|Option<|&|\[|\*const|\*mut)+|\]$/g, "")
    .replace(/^(\w+|\w+<\w+>)>$/, "$1");
  const { stored, shown, show, store } = typeOf(item === "str" ? "c_char" : item);
  const pinned = (/** @type {string} */ place) => ({
    pin: `fixed (${stored}* ${raw} = ${place})\n`,
    passed: raw,
  });
  if (kind.startsWith("Out<*"))
    return { before: `IntPtr ${raw};\n`, passed: `&${raw}`, result: [item, `new ${item}(${raw})`] };
  if (kind.startsWith("Out<"))
    return { before: `${stored} ${raw};\n`, passed: `&${raw}`, result: [shown, show(raw)] };
  if (api.objects.some((own) => own.name === item)) {
    return {
      declared: `${item.replace("World", "ReadOnlyWorld")} ${name}`,
      passed: `${given}.Handle.Live`,
    };
  }
  if (kind.startsWith("Buffer<")) {
    const call = { ...pinned(`${given}.Items`), passed: `${raw}, ${name}.Capacity, &count` };
    if (!RARE.test(name))
      return {
        ...call,
        declared: `Results<${stored}> ${name}`,
        result: [`Span<${stored}>`, `${name}.Span`],
      };
    const result =
      item === "c_char"
        ? ["string", `Utf8.Decode(${name}.Items)`]
        : [`${stored}[]`, `${name}.ToArray()`];
    return { ...call, before: `var ${name} = new Results<${stored}>();\n`, result };
  }
  if (kind.startsWith("&[") || pointee(kind)) {
    return {
      ...pinned(`&Spans.Start<${stored}>(${name})`),
      declared: `${kind.startsWith("*mut") ? "" : "ReadOnly"}Span<${shown}> ${name}${DEFAULTS[name] ?? ""}`,
      before: span && `Spans.SameLength(${span}.Length, ${name}.Length, nameof(${name}));\n`,
      passed: pointee(kind) ? raw : `${raw}, (nuint)${name}.Length`,
    };
  }
  if (kind === "&str") return { ...pinned(`Utf8.Borrow(${given})`), declared: `string ${name}` };
  if (kind === "Option<&str>")
    return { ...pinned(`Utf8.BorrowOptional(${name})`), declared: `string? ${name} = null` };
  if (kind.startsWith("Option<")) {
    const before = `var ${raw} = ${name}.GetValueOrDefault();\n`;
    return {
      declared: `${shown}? ${name} = null`,
      before,
      passed: `${name}.HasValue ? &${raw} : null`,
    };
  }
  if (kind.startsWith("&")) return { ...pinned(`&${name}`), declared: `in ${item} ${name}` };
  if (span && name === "count") return { passed: `(nuint)${span}.Length` };
  return { declared: `${shown} ${name}${DEFAULTS[name] ?? ""}`, passed: store(name) };
}

/** @type {Record<string, Part>} How a method passes its own object, unless that is a handle. */
const SELVES = {
  Context: { passed: "_handle" },
  Rng: { pin: "fixed (Rng* self = &this)\n", passed: "self" },
  Vec2: { passed: "this" },
  Angle: { passed: "this" },
};

/** @type {(api: Api, own: Item, type: string, method: string) => string} */
function member(api, own, type, method) {
  const [name, first] = [own.name.slice("hl_".length), own.members[0].kind];
  const isStatic = STATIC.test(name) || (pointee(first) ?? first) !== type;
  const given = own.members.slice(isStatic ? 0 : 1);
  const parts = given.map((it, index) => {
    const span = given.slice(0, index).find(({ kind }) => kind === "*constu64")?.name;
    return { name: camel(it.name), ...part(api, camel(it.name), it.kind, span) };
  });
  const all = isStatic ? parts : [SELVES[type] ?? { passed: "Handle.Live" }, ...parts];
  const [before, pins] = [
    all.map((it) => it.before ?? "").join(""),
    all.map((it) => it.pin ?? "").join(""),
  ];
  const call = `Native.${own.name}(${all.map((it) => it.passed).join(", ")})`;
  const buffer = given.find((it) => inside(it.kind, "Buffer<"))?.name;
  const results = parts.flatMap((it) => (it.result ? [[it.name, ...it.result]] : []));
  const [out, returned = typeOf(own.kind || "c_void").shown, value] = results.pop() ?? [];
  let body = `${before}${pins}Errors.Check(${call});\n`;
  if (own.kind) body = `${pins}return ${typeOf(own.kind).show(`Errors.Checked(${call})`)};\n`;
  const loop = `${block("do", `${pins}status = ${call};\n`)}while (${buffer}.Grows(status, count));\n`;
  if (buffer) body = `${before}Status status;\nnuint count;\n${loop}`;
  body += results.map(([name, , value]) => `${name} = ${value};\n`).join("");

  const declared = parts
    .flatMap((it) => it.declared ?? [])
    .sort((a, b) => +a.includes("=") - +b.includes("="));
  const list = [...declared, ...results.map(([name, kind]) => `out ${kind} ${name}`)].join(", ");
  const isPure = !isStatic && SELVES[type]?.passed === "this";
  const head = `${summary(own.doc)}${PROPERTY.test(name) ? "[JsonIgnore]\n" : ""}public ${isPure ? "readonly " : ""}`;
  if (out && returned === type && !NAMES.has(name))
    return block(`${head}${type}(${list})`, `${body}Handle = Own(${out}Raw);\n`);
  if (value) body += `return ${value};\n`;
  if (PROPERTY.test(name)) return block(`${head}${returned} ${method}`, block("get", body));
  return block(`${head}${isStatic ? "static " : ""}${returned} ${method}(${list})`, body);
}

const disposal = (
  /** @type {Item} */ { name },
  /** @type {string} */ type,
) => `internal ${type}(IntPtr handle) => Handle = Own(handle);

internal Handle Handle { get; }

${summary("Frees its native memory.")}public void Dispose() => Handle.Dispose();

private static Handle Own(IntPtr handle) => new Handle(handle, nameof(${type}), Native.${name});
`;

/** A function that the rest of C# calls gets no method, unless it is among the `NAMES`. */
export function methods(/** @type {Api} */ api) {
  const byHand = new Set(
    sources("bindings/dotnet/package/Runtime", ".cs").match(/(?<=Native\.hl_)\w+/g),
  );
  /** @type {Record<string, string[]>} */
  const types = {};
  for (const own of api.functions) {
    const name = own.name.slice("hl_".length);
    if (OWN.includes(name) || (byHand.has(name) && !NAMES.has(name))) continue;
    const [, prefix, verb] = name.match(/^([^_]+)_(.*)/) ?? assert.fail(`C# lacks ${own.name}`);
    const [method, type = pascal(prefix)] = (NAMES.get(name) ?? pascal(verb)).split(".").reverse();
    const object = api.objects.find((it) => it.name === type);
    let head = `public unsafe partial struct ${type}`;
    if (object)
      head = `${summary(object.doc)}public sealed unsafe partial class ${type} : IDisposable`;
    if (type === "Context") head = "public readonly unsafe ref partial struct Context";
    if (type === "World")
      head = `public unsafe partial class ${own.members[0].kind === "*mutWorld" ? "" : "ReadOnly"}World`;
    (types[head] ??= []).push(
      verb === "destroy" ? disposal(own, type) : member(api, own, type, method),
    );
  }
  return file(Object.entries(types).map(([head, members]) => block(head, ...members)));
}
