// The menus and buttons above the picture, and the keys that work anywhere.

import { ask } from "./api.js";
import { element, fill, get, make } from "./dom.js";
import { report } from "./errors.js";
import { revertFields } from "./fields.js";
import { ANY_SUBJECT, requestOf } from "./session.js";

/** @import { Board } from "./board.js" */
/** @import { Session } from "./session.js" */
/** @import { Catalog, View } from "./types.js" */

/** @param {Session} session */
function showSubjects({ frame: { queries, tasks, subject } }) {
  const select = get("subject", HTMLSelectElement);
  const options = [
    ...queries.map((name, index) => [`query ${index}`, `query: ${name}`]),
    ...tasks.map(([id, name]) => [`task ${id}`, `task: ${name}`]),
    ["bare", "units only"],
  ];
  const value = subject ? `${subject.kind} ${subject.task ?? subject.place}` : "bare";
  if (subject && !options.some(([own]) => own === value)) {
    options.unshift([value, `${subject.kind}: ${subject.name} (not in this tick)`]);
  }
  fill(select, options, ([value, text]) => make("option", { value }, text));
  select.value = value;
}

/** @param {Session} session */
async function save(session) {
  await session.settled();
  const { name, text } = /** @type {{name: string, text: string}} */ (
    await ask("save", requestOf(session.view))
  );
  const href = URL.createObjectURL(new Blob([text], { type: "application/toml" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** @param {Session} session Selects a unit that got furthest, so that there is a verdict to read. */
export function selectExample(session) {
  const { units, cast } = session.frame;
  const furthest = units.reduce((most, unit) => Math.max(most, unit.stage ?? 0), 0);
  const example = units.find(({ id, stage }) => stage === furthest && id !== cast?.caster?.id);
  return session.go({ selected: session.view.selected ?? example?.id ?? null });
}

/**
 * @param {Session} session
 * @param {Catalog} catalog
 */
function attachDocuments(session, { documents, peers }) {
  const select = get("document", HTMLSelectElement);
  /** @type {Map<number, Partial<View>>} Where each scene was left. */
  const places = new Map();
  fill(select, documents, (name) => make("option", {}, name));
  select.onchange = async () => {
    const { document, tick, task, query, query_name, bare, selected } = session.view;
    places.set(document, { tick, task, query, query_name, bare, selected });
    const place = places.get(select.selectedIndex) ?? { ...ANY_SUBJECT, tick: 0, selected: null };
    const error = await session.go({ ...(peers ? {} : place), document: select.selectedIndex });
    if (!error && !peers) await selectExample(session);
  };
  session.listeners.push(() => (select.selectedIndex = session.view.document));
}

/** @param {Session} session */
function attachUndo(session) {
  const isOwn = (/** @type {string} */ key) => parseInt(key) === session.view.document;
  const reset = (/** @type {View} */ view) => {
    view.book = Object.fromEntries(Object.entries(view.book).filter(([key]) => !isOwn(key)));
  };
  const actions = {
    undo: () => session.undo(),
    redo: () => session.redo(),
    reset: () => session.change(reset),
  };
  for (const [id, act] of Object.entries(actions)) {
    element(id).onclick = () => act().then(revertFields);
  }
  session.listeners.push(() => {
    get("undo", HTMLButtonElement).disabled = session.state.past.length === 0;
    get("redo", HTMLButtonElement).disabled = session.state.future.length === 0;
  });
}

/** @param {KeyboardEvent} event A text field keeps its own keys. */
function shortcut(event) {
  const { target, ctrlKey, metaKey, shiftKey } = event;
  if (target instanceof HTMLInputElement && target.type === "text") return;
  const key = (ctrlKey || metaKey ? "^" : "") + event.key.toLowerCase();
  if (key === "/") get("find", HTMLInputElement).select();
  else if (key === "^z") element(shiftKey ? "redo" : "undo").click();
  else if (key === "^y") element("redo").click();
  else return;
  if (key === "/") element("find").focus();
  event.preventDefault();
}

/**
 * @param {Board} board
 * @param {Catalog} catalog
 */
export function attachToolbar(board, catalog) {
  const { session } = board;
  const subject = get("subject", HTMLSelectElement);
  subject.onchange = () => {
    const [kind, id] = subject.value.split(" ");
    const chosen = { task: { task: id }, query: { query: Number(id) }, bare: { bare: true } }[kind];
    session.go({ ...ANY_SUBJECT, ...chosen });
  };
  element("fit").onclick = () => board.look((camera) => camera.fit(session.frame.focus));
  element("fit-all").onclick = () => board.look((camera) => camera.fit(session.frame.extent));
  element("save").onclick = () => save(session).catch(report);
  addEventListener("keydown", shortcut);
  attachDocuments(session, catalog);
  attachUndo(session);
  session.listeners.push(() => showSubjects(session));
}
