// Downloading a machine's replay, and what hitlock finds in the replays.

import { HEROES } from "./map.js";
import { say } from "./panel.js";

/** @import { diff, verify } from "hitlock" */
/** @import { Session } from "./session.js" */

/** @param {number} player */
const fileOf = (player) => `arena-${HEROES[player].toLowerCase()}.hlr`;

/**
 * @param {Uint8Array[]} replays One to verify, or two to compare.
 * @returns {Promise<unknown>}
 */
function examine(replays) {
  const worker = new Worker(new URL("examiner.js", import.meta.url), { type: "module" });
  worker.postMessage(replays);
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = () => reject(new Error("The replay could not be checked here."));
  }).finally(() => worker.terminate());
}

/**
 * @param {Session} session
 * @param {number} player
 */
export async function download(session, player) {
  const [replay, name] = [session.peers[player].replay(), fileOf(player)];
  if (!replay) return say("#replay", "No tick is confirmed yet.");
  const href = URL.createObjectURL(new Blob([replay]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  const size = `${Math.ceil(replay.length / 1024)} KB`;
  const command = session.isDesynced ? `view ${fileOf(0)} ${fileOf(1)}` : `verify ${name}`;
  say("#replay", `${size}. Verifying…`);
  const { ok, first_tick, last_tick } = /** @type {ReturnType<verify>} */ (await examine([replay]));
  const verdict = ok ? "verified" : "NOT verified";
  say(
    "#replay",
    `Ticks ${first_tick} to ${last_tick}, ${size}, ${verdict} here. Try: hitlock ${command}`,
  );
}

/** @param {Session} session One that has desynced. */
export async function findDesync({ peers }) {
  const replays = peers.map((peer) => peer.replay() ?? new Uint8Array());
  const { differences } = /** @type {ReturnType<diff>} */ (await examine(replays));
  return differences[0]?.text ?? "The replays do not say where.";
}
