// Saving a scene, with a question first if that would leave out some edits.

import { ask } from "./api.js";
import { element, fill, get, make, say } from "./dom.js";
import { report } from "./errors.js";
import { copyKey, requestOf } from "./session.js";

/** @import { Session } from "./session.js" */

/** @param {Session} session */
async function download(session) {
  const { name, text, warning } = /** @type {{name: string, text: string, warning?: string}} */ (
    await ask("save", requestOf(session.view))
  );
  const href = URL.createObjectURL(new Blob([text], { type: "application/toml" }));
  make("a", { href, download: name }).click();
  if (warning) report(warning);
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/**
 * @param {Session} session
 * @returns {number[]} The edited ticks of this file that a save would not have.
 */
function ticksLeftOut({ view, frame }) {
  const isLeftOut = (/** @type {string} */ key) =>
    key.startsWith(`${view.document}@`) && (key !== copyKey(view) || frame.whole !== null);
  const keys = Object.keys(view.book).filter(isLeftOut);
  return keys.map((key) => Number(key.split("@")[1])).sort((a, b) => a - b);
}

/** @param {Session} session */
async function save(session) {
  await session.settled();
  const ticks = ticksLeftOut(session);
  if (ticks.length === 0) return download(session);
  const named = `${ticks.length === 1 ? "tick" : "ticks"} ${ticks.join(", ")}`;
  say(
    "unsaved-text",
    `Your edits of ${named} are not part of this view, so they would not be saved.`,
  );
  const saveTick = async (/** @type {number} */ tick) => {
    const tasks = Object.keys(session.view.book[`${session.view.document}@${tick}`].tasks);
    // The edited task, or else the subject as it is.
    const error = await session.go({ tick, whole: false, task: tasks.at(0) ?? session.view.task });
    if (!error) await download(session);
  };
  fill(element("unsaved-ticks"), ticks, (tick) =>
    make("button", { onclick: () => saveTick(tick).catch(report) }, `Save tick ${tick}`),
  );
  get("unsaved", HTMLDialogElement).showModal();
}

/** @param {Session} session */
export function attachSave(session) {
  element("save").onclick = () => save(session).catch(report);
  element("save-anyway").onclick = () => download(session).catch(report);
}
