// Keeps the tick, the subject and the unit in the address, for reloads and links.

import { Refusal } from "./api.js";
import { report } from "./errors.js";
import { frameSpot } from "./follow.js";
import { ANY_SUBJECT } from "./session.js";

/** @import { Board } from "./board.js" */
/** @import { View } from "./types.js" */

/** Browsers refuse an address that changes at every frame. */
const REST_MILLISECONDS = 100;
/** Each key that is a whole number, and the least that it cannot be. */
const LIMITS = {
  tick: 2n ** 53n,
  scene: 2n ** 32n,
  place: 2n ** 32n,
  task: 2n ** 64n,
  unit: 2n ** 64n,
};

/**
 * @param {Partial<View>} start For what the address leaves out.
 * @param {string} address
 * @returns {Partial<View>}
 * @throws {Refusal} If one of its numbers is none.
 */
export function addressed(start, address = location.href) {
  const keys = new URLSearchParams(new URL(address).hash.slice(1));
  if (![...Object.keys(LIMITS), "query"].some((key) => keys.has(key))) return start;
  for (const [key, limit] of Object.entries(LIMITS)) {
    const text = keys.get(key) ?? "0";
    if (!/^\d+$/.test(text)) throw new Refusal(`its ${key} is “${text}”, which is no whole number`);
    if (BigInt(text) >= limit) throw new Refusal(`there is no ${key} ${text}`);
  }
  return {
    ...ANY_SUBJECT,
    document: Number(keys.get("scene")),
    tick: keys.has("tick") ? Number(keys.get("tick")) : start.tick,
    task: keys.get("task"),
    whole: keys.has("whole"),
    query: Number(keys.get("place")),
    query_name: keys.get("query"),
    bare: keys.has("bare"),
    selected: keys.get("unit"),
  };
}

/** @param {Refusal} refusal */
export const misfit = (refusal) => `The address does not fit this file: ${refusal.message}.`;

/** @param {View} view */
function addressOf({ document, tick, task, whole, query, query_name, bare, selected }) {
  const subject = task
    ? { task, whole: whole || null }
    : { query: query_name, place: query || null, bare: bare || null };
  const keys = Object.entries({ scene: document || null, tick, ...subject, unit: selected });
  const given = keys.filter(([, value]) => value !== null);
  return `#${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
}

/** @param {Board} board */
export function attachAddress(board) {
  const { session } = board;
  let timer = 0;
  session.listeners.push(() => {
    clearTimeout(timer);
    const write = () => history.replaceState(null, "", addressOf(session.view));
    timer = setTimeout(write, REST_MILLISECONDS);
  });
  /** @param {string} address The one in the bar may have been written over by now. */
  async function follow(address) {
    const error = await session.go(addressed({ tick: session.view.tick }, address));
    if (error) throw error;
    frameSpot(board);
  }
  addEventListener("hashchange", ({ newURL }) =>
    follow(newURL).catch((error) => report(error instanceof Refusal ? misfit(error) : error)),
  );
}
