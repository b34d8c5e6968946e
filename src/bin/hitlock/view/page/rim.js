// Keeps the rim map up to date with the scene and the camera.

import { ask, coalesced } from "./api.js";
import { get, say } from "./dom.js";
import { showLegend } from "./inspector.js";

/** @import { Board } from "./board.js" */
/** @import { Rim } from "./types.js" */

/** @param {Board} board */
export function attachRim(board) {
  const [toggle, radius] = [get("rim", HTMLInputElement), get("rim-radius", HTMLInputElement)];
  const isWanted = () => toggle.checked && board.session.frame.cast !== null;
  const refresh = coalesced(async () => {
    try {
      board.rim = isWanted() ? await sample() : null;
      radius.ariaInvalid = "false";
    } catch (error) {
      board.rim = null;
      radius.ariaInvalid = "true";
      throw error;
    } finally {
      board.redraw();
      showLegend(board);
    }
  });
  async function sample() {
    const { view } = board.session;
    const request = { view, radius: radius.value, window: board.camera.window() };
    return /** @type {Rim} */ (await ask("rim", request));
  }
  const follow = () => (isWanted() || board.rim) && refresh();
  board.listeners.push(follow);
  board.session.listeners.push(follow);
  toggle.addEventListener("change", refresh);
  radius.addEventListener("change", () => {
    toggle.checked = true;
    say("error", null);
    refresh();
  });
}
