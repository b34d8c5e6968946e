// Keeps the subject in the picture as the ticks go by.

/** @import { Board } from "./board.js" */
/** @import { Box, Frame } from "./types.js" */

/**
 * @param {Frame} frame
 * @returns {Box | undefined} Around the subject, or without one the selected unit.
 */
function watched({ subject, cast, units, detail }) {
  const at = subject ? cast?.at : units.find(({ id }) => id === detail?.id)?.at;
  return cast?.bounds ?? (at && [...at, ...at]);
}

/**
 * @param {Board} board
 * @param {boolean} arePeers Whether the documents are of one match, and so share a camera.
 */
export function attachFollow(board, arePeers) {
  let shown = { scene: -1, subject: "", tick: -1 };
  board.session.listeners.push(() => {
    const { view, frame } = board.session;
    const scene = arePeers ? 0 : view.document;
    // A subject is framed when it is first seen to act.
    const subject = frame.cast ? `${view.task} ${view.query_name}` : shown.subject;
    const box = watched(frame);
    if (scene !== shown.scene || subject !== shown.subject) {
      board.look((camera) => camera.fit(frame.focus));
    } else if (box && view.tick !== shown.tick) {
      board.look((camera) => camera.keep(box));
    }
    shown = { scene, subject, tick: view.tick };
  });
}
