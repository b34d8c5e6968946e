// Starts the page.

import { attachAbilities } from "./abilities.js";
import { addressed, attachAddress, misfit } from "./address.js";
import { ask, Refusal } from "./api.js";
import { Board } from "./board.js";
import { get } from "./dom.js";
import { attachEditor } from "./editor.js";
import { report } from "./errors.js";
import { attachFollow, frameSpot } from "./follow.js";
import { attachInspector } from "./inspector.js";
import { attachPointer } from "./pointer.js";
import { attachRim } from "./rim.js";
import { attachSave } from "./save.js";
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
    step: null,
    book: {},
    ...place,
  };
  return new Session(view, /** @type {Frame} */ (await ask("frame", requestOf(view))));
}

async function start() {
  const catalog = /** @type {Catalog} */ (await ask("catalog", {}));
  let complaint = "";
  const openAddress = async () => open(catalog, addressed(catalog.start));
  const session = await openAddress().catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    complaint = misfit(error);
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
  attachAbilities(session);
  attachSave(session);
  attachAddress(board);
  // First, since the timeline takes room from the picture that is then framed.
  await timeline.refresh();
  const isNamed = session.view.selected !== null;
  await selectExample(session);
  if (isNamed) frameSpot(board);
  if (complaint) report(complaint);
  document.body.dataset.ready = "true";
}

start().catch(report);
