// Starts the page.

import { addressed, attachAddress } from "./address.js";
import { ask, Refusal } from "./api.js";
import { Board } from "./board.js";
import { get } from "./dom.js";
import { attachEditor } from "./editor.js";
import { report, textOf } from "./errors.js";
import { attachFollow } from "./follow.js";
import { attachInspector } from "./inspector.js";
import { attachPointer } from "./pointer.js";
import { attachRim } from "./rim.js";
import { ANY_SUBJECT, requestOf, Session } from "./session.js";
import { Timeline } from "./timeline.js";
import { attachToolbar, selectExample } from "./toolbar.js";

/** @import { Catalog, Frame, View } from "./types.js" */

/**
 * @param {Catalog} catalog
 * @param {Partial<View>} place
 */
async function open({ edition }, place) {
  const view = {
    edition,
    document: 0,
    tick: 0,
    ...ANY_SUBJECT,
    selected: null,
    book: {},
    ...place,
  };
  return new Session(view, /** @type {Frame} */ (await ask("frame", requestOf(view))));
}

async function start() {
  const catalog = /** @type {Catalog} */ (await ask("catalog", {}));
  let complaint = "";
  const session = await open(catalog, addressed() ?? catalog.start).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    complaint = `The address does not fit this file: ${textOf(error)}`;
    return open(catalog, catalog.start);
  });
  const board = new Board(get("canvas", HTMLCanvasElement), session, catalog);
  const timeline = new Timeline(board);
  attachToolbar(board, catalog);
  attachEditor(session);
  attachInspector(board);
  attachFollow(board, catalog.peers);
  attachPointer(board);
  attachRim(board);
  attachAddress(session);
  // First, since the timeline takes room from the picture that is then framed.
  await timeline.refresh();
  await selectExample(session);
  if (complaint) report(complaint);
  document.body.dataset.ready = "true";
}

start().catch(report);
