// Keeps the tick, the subject and the unit in the address, for reloads and links.

import { ANY_SUBJECT } from "./session.js";

/** @import { Session } from "./session.js" */
/** @import { View } from "./types.js" */

/** Browsers refuse an address that changes at every frame. */
const REST_MILLISECONDS = 100;

/** @returns {Partial<View> | null} */
export function addressed() {
  const keys = new URLSearchParams(location.hash.slice(1));
  if (!keys.has("tick")) return null;
  return {
    ...ANY_SUBJECT,
    document: Number(keys.get("scene")),
    tick: Number(keys.get("tick")),
    task: keys.get("task"),
    query: Number(keys.get("place")),
    query_name: keys.get("query"),
    bare: keys.has("bare"),
    selected: keys.get("unit"),
  };
}

/** @param {View} view */
function addressOf({ document, tick, task, query, query_name, bare, selected }) {
  const subject = task ? { task } : { query: query_name, place: query || null, bare: bare || null };
  const keys = Object.entries({ scene: document || null, tick, ...subject, unit: selected });
  const given = keys.filter(([, value]) => value !== null);
  return `#${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
}

/** @param {Session} session */
export function attachAddress(session) {
  let timer = 0;
  session.listeners.push(() => {
    clearTimeout(timer);
    const write = () => history.replaceState(null, "", addressOf(session.view));
    timer = setTimeout(write, REST_MILLISECONDS);
  });
  addEventListener("hashchange", () => session.go(addressed() ?? {}));
}
