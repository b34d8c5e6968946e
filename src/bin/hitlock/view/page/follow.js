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

/** @param {Board} board Frames the subject and the selected unit, which a link or an event names. */
export function frameSpot(board) {
  const { spot, opening, cast, units } = board.session.frame;
  // A few units are all part of the story.
  const isSmall = !cast && units.length <= 16;
  const [a, b] = [opening, spot ?? opening];
  /** @type {Box} */
  const both = [
    Math.min(a[0], b[0]),
    Math.min(a[1], b[1]),
    Math.max(a[2], b[2]),
    Math.max(a[3], b[3]),
  ];
  board.look((camera) => camera.fit(cast || isSmall ? both : b));
}

/**
 * @param {Board} board
 * @param {boolean} arePeers Whether the documents are of one match, and so share a camera.
 */
export function attachFollow(board, arePeers) {
  let shown = { document: -1, subject: "", tick: -1 };
  board.session.listeners.push(() => {
    const { view, frame } = board.session;
    const isOtherSide = arePeers && shown.document === 1 - view.document;
    // A subject is framed when it is first seen to act.
    const subject = frame.cast ? `${view.task} ${view.query_name} ${view.whole}` : shown.subject;
    const box = watched(frame);
    if (!isOtherSide && (view.document !== shown.document || subject !== shown.subject)) {
      board.look((camera) => camera.fit(frame.opening));
    } else if (box && view.tick !== shown.tick && !frame.whole) {
      board.look((camera) => camera.keep(box));
    }
    shown = { document: view.document, subject, tick: view.tick };
  });
}
