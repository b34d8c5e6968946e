// Starts the page, and runs its toolbar.

import { ask, report } from "./api.js";
import { Board } from "./board.js";
import { element, fill, get, make } from "./dom.js";
import { attachEditor } from "./editor.js";
import { attachInspector } from "./inspector.js";
import { attachPointer } from "./pointer.js";
import { attachRim } from "./rim.js";
import { freshView, noEdits, Session } from "./session.js";
import { Timeline } from "./timeline.js";

/** @import { Catalog, Frame, View } from "./types.js" */

/** @param {Session} session */
function showSubjects({ frame, view }) {
  const select = get("subject", HTMLSelectElement);
  const options = [
    ...frame.queries.map((name, index) => [`query ${index}`, `query: ${name}`]),
    ...frame.tasks.map(([id, name]) => [`task ${id}`, `task: ${name}`]),
  ];
  select.disabled = options.length === 0;
  if (select.disabled) options.push(["", "units only"]);
  fill(select, options, ([value, text]) => make("option", { value }, text));
  if (frame.task) select.value = `task ${frame.task}`;
  else select.selectedIndex = view.query < frame.queries.length ? view.query : 0;
}

/** @param {Session} session */
async function save(session) {
  await session.settled();
  const { name, text } = /** @type {{name: string, text: string}} */ (
    await ask("save", session.view)
  );
  const href = URL.createObjectURL(new Blob([text], { type: "application/toml" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/**
 * @param {Board} board
 * @param {Timeline} timeline
 * @param {View} view
 */
async function open(board, timeline, view) {
  const { session } = board;
  timeline.pause();
  board.step = null;
  await session.change((old) => Object.assign(old, view));
  await timeline.refresh();
  const { units, cast, focus } = session.frame;
  board.look((camera) => camera.fit(focus));
  const furthest = units.reduce((most, unit) => Math.max(most, unit.stage ?? 0), 0);
  const example = units.find(({ id, stage }) => stage === furthest && id !== cast?.caster?.id);
  await session.select(example?.id ?? null);
}

/**
 * @param {Board} board
 * @param {Timeline} timeline
 * @param {string[]} names
 */
function attachToolbar(board, timeline, names) {
  const { session } = board;
  const [documents, subject] = [
    get("document", HTMLSelectElement),
    get("subject", HTMLSelectElement),
  ];
  const fit = () => board.look((camera) => camera.fit(session.frame.focus));
  /** @type {Map<number, View>} So that a look at another scene loses no edits. */
  const views = new Map();
  fill(documents, names, (name) => make("option", {}, name));
  documents.onchange = () => {
    const index = documents.selectedIndex;
    views.set(session.view.document, session.view);
    open(board, timeline, views.get(index) ?? freshView(index));
  };
  subject.onchange = async () => {
    const [kind, id] = subject.value.split(" ");
    const chosen = kind === "task" ? { task: id } : { task: null, query: Number(id) };
    await session.change((view) => Object.assign(view, chosen, { copy: null }));
    fit();
  };
  element("fit").onclick = fit;
  element("fit-all").onclick = () => board.look((camera) => camera.fit(session.frame.extent));
  element("reset").onclick = () =>
    session.change((view) => Object.assign(view, { edits: noEdits(), copy: null }));
  element("save").onclick = () => save(session).catch(report);
  session.listeners.push(() => showSubjects(session));
}

async function start() {
  const catalog = /** @type {Catalog & {start: Partial<View>}} */ (await ask("catalog", {}));
  const view = { ...freshView(0), ...catalog.start };
  const session = new Session(view, /** @type {Frame} */ (await ask("frame", view)));
  const board = new Board(get("canvas", HTMLCanvasElement), session, catalog);
  const timeline = new Timeline(board);
  attachToolbar(board, timeline, catalog.documents);
  attachEditor(session);
  attachInspector(board);
  attachPointer(board);
  attachRim(board);
  await open(board, timeline, view);
  document.body.dataset.ready = "true";
}

start().catch(report);
