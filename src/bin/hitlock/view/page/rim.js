// Keeps the rim map up to date with the scene and the camera.

import { ask, coalesced, Refusal } from "./api.js";
import { get } from "./dom.js";
import { complain, textOf } from "./errors.js";
import { showLegend } from "./inspector.js";
import { requestOf } from "./session.js";

/** @import { Board } from "./board.js" */
/** @import { Rim } from "./types.js" */

/** @param {Board} board */
export function attachRim(board) {
  const [toggle, radius] = [get("rim", HTMLInputElement), get("rim-radius", HTMLInputElement)];
  const isWanted = () => toggle.checked && board.session.frame.cast !== null;
  const refresh = coalesced(async () => {
    try {
      board.rim = isWanted() ? await sample() : null;
      complain(radius, null);
    } catch (error) {
      board.rim = null;
      if (!(error instanceof Refusal)) {
        toggle.checked = false;
        throw error;
      }
      complain(radius, textOf(error));
    } finally {
      board.redraw();
      showLegend(board);
    }
  });
  async function sample() {
    const view = requestOf(board.session.view);
    const request = { view, radius: radius.value, window: board.camera.window() };
    return /** @type {Rim} */ (await ask("rim", request));
  }
  const follow = () => (toggle.checked || board.rim) && refresh();
  board.listeners.push(follow);
  board.session.listeners.push(follow);
  toggle.addEventListener("change", refresh);
  radius.addEventListener("change", () => {
    toggle.checked = true;
    refresh();
  });
}
