// The menus and buttons above the picture, and the keys that work anywhere.

import { element, fill, get, make } from "./dom.js";
import { revertFields } from "./fields.js";
import { ANY_SUBJECT } from "./session.js";
import { progress } from "./units.js";

/** @import { Board } from "./board.js" */
/** @import { Session } from "./session.js" */
/** @import { Catalog, View } from "./types.js" */

/** @param {Session} session */
function showSubjects({ frame: { queries, tasks, abilities, subject, whole } }) {
  const select = get("subject", HTMLSelectElement);
  const options = [
    ...queries.map((name, index) => [`query ${index}`, `query: ${name}`]),
    ...tasks.map(([id, name]) => [`task ${id}`, `task: ${name}`]),
    ...abilities
      .filter(([id]) => !tasks.some(([own]) => own === id) && id !== subject?.task)
      .map(([id, name]) => [`path ${id}`, `whole path: ${name}`]),
    ["bare", "units only"],
  ];
  const value = subject ? `${subject.kind} ${subject.task ?? subject.place}` : "bare";
  if (subject && !options.some(([own]) => own === value)) {
    options.unshift([
      value,
      `${subject.kind}: ${subject.name}${whole ? "" : " (not in this tick)"}`,
    ]);
  }
  fill(select, options, ([value, text]) => make("option", { value }, text));
  select.value = value;
}

/** @param {Session} session Selects a unit that got furthest, so that there is a verdict to read. */
export function selectExample(session) {
  const { units, cast } = session.frame;
  const furthest = units.reduce((most, unit) => Math.max(most, progress(unit)), 0);
  const example = units.find(
    (unit) => unit.stage === furthest && !unit.is_scenery && unit.id !== cast?.caster?.id,
  );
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
    const { document, tick, task, whole, query, query_name, bare, selected } = session.view;
    places.set(document, { tick, task, whole, query, query_name, bare, selected });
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

/** @param {KeyboardEvent} event Text that is being typed keeps its own keys. */
function shortcut(event) {
  const { target, ctrlKey, metaKey, shiftKey } = event;
  const key = (ctrlKey || metaKey ? "^" : "") + event.key.toLowerCase();
  const isText = target instanceof HTMLInputElement && target.type === "text";
  if (event.defaultPrevented || (isText && (key === "/" || target.id === "find"))) return;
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
    const chosen = {
      task: { task: id, whole: session.view.whole },
      path: { task: id, whole: true },
      query: { query: Number(id) },
      bare: { bare: true },
    }[kind];
    session.go({ ...ANY_SUBJECT, ...chosen });
  };
  element("fit").onclick = () => board.look((camera) => camera.fit(session.frame.focus));
  element("fit-all").onclick = () => board.look((camera) => camera.fit(session.frame.extent));
  addEventListener("keydown", shortcut);
  attachDocuments(session, catalog);
  attachUndo(session);
  session.listeners.push(() => showSubjects(session));
}
