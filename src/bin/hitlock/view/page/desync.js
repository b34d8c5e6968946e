// Where a replay parts from this machine or from its peer, with both sides' values.

import { element, fill, make, say } from "./dom.js";

/** @import { Overview } from "./types.js" */

/**
 * @param {string} text
 * @param {string} other
 * @returns {(Node | string)[]} The text, with a mark on the words that the other does not share.
 */
function marked(text, other) {
  const [own, others] = [text, other].map((it) => it.match(/[\w.-]+|[^]/g) ?? []);
  const most = Math.min(own.length, others.length);
  let [first, last] = [0, 0];
  while (first < most && own[first] === others[first]) first += 1;
  while (first + last < most && own.at(-1 - last) === others.at(-1 - last)) last += 1;
  const part = (/** @type {number} */ from, /** @type {number} */ to) =>
    own.slice(from, to).join("");
  const end = own.length - last;
  return [part(0, first), make("mark", {}, part(first, end)), part(end, own.length)];
}

/**
 * @param {Overview} overview
 * @param {number} tick
 */
export function showDesyncs({ desyncs, notes }, tick) {
  const next = desyncs.findIndex((desync) => desync.tick > tick);
  say("to-desync", desyncs.length === 0 ? null : next > 0 ? "Next desync" : "First desync");
  say("desync", desyncs.findLast((desync) => desync.tick <= tick)?.text);
  element("notes").hidden = notes.length === 0;
  fill(element("notes"), notes, (note) => make("li", {}, note));
  const here = desyncs.find((desync) => desync.tick === tick);
  element("sides-section").hidden = !here;
  const rows = here?.rows.map((row) => ({ row, sides: here.sides })) ?? [];
  fill(element("sides"), rows, ({ row: [title, ...values], sides }) => {
    const line = (/** @type {string} */ value, /** @type {number} */ side) =>
      make(
        "tr",
        {},
        make("th", { scope: "row" }, sides[side]),
        make("td", {}, ...marked(value, values[1 - side])),
      );
    const heading = make("tr", {}, make("th", { colSpan: 2, scope: "rowgroup" }, title));
    return make("tbody", {}, heading, ...values.map(line));
  });
}
