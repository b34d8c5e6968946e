// The page's state. A change counts only once the engine has accepted it.

import { ask, coalesced, Refusal } from "./api.js";
import { complain, PASSING, report } from "./errors.js";

/** @import { Choice, Edits, Frame, Table, View } from "./types.js" */

/**
 * @typedef {object} State It is never changed, so a refusal has nothing to take back.
 * @property {View} view
 * @property {View[]} past The view before each edit.
 * @property {View[]} future What has been undone.
 * @property {object} [gesture] That of the last edit.
 */

/** @typedef {{step: (state: State) => State, error: unknown}} Change */
/** @typedef {Promise<unknown>} Outcome Why a change failed, or null. */
/** @typedef {Table | ((now: Table) => Table)} Keys Or how to get them from the edited table. */

const MOST_UNDOS = 1000;

/** @type {Choice} The engine picks the first query or task, and the page then keeps that. */
export const ANY_SUBJECT = { task: null, query: 0, query_name: null, bare: false, whole: false };

/** @returns {Edits} */
const noEdits = () => ({ units: {}, queries: {}, tasks: {}, top: {} });

/** @param {View} view The key of its tick's copy in the book of edits. */
export const copyKey = (view) => `${view.document}@${view.tick}`;

/** @param {View} view As the server takes it: with only those edits that bear on it. */
export function requestOf(view) {
  const { book, ...place } = view;
  return { ...place, edits: book[view.document] ?? noEdits(), copy: book[copyKey(view)] ?? null };
}

/**
 * @param {View} view
 * @param {Frame} frame
 * @returns {View} The view, held to the subject that is on show.
 */
function pinned(view, { subject }) {
  if (subject?.kind !== "query") return { ...view, task: subject?.task ?? view.task };
  return { ...view, query: subject.place ?? view.query, query_name: subject.name };
}

export class Session {
  /** @type {(() => void)[]} Called after each answer, so that a failure sets the controls back. */
  listeners = [];
  /** @type {Change[]} */
  #pending = [];
  #send = coalesced(() => this.#exchange(this.#pending.splice(0)));

  /**
   * @param {View} view
   * @param {Frame} frame
   */
  constructor(view, frame) {
    /** @type {State} */
    this.state = { view: pinned(view, frame), past: [], future: [] };
    this.frame = frame;
  }

  get view() {
    return this.state.view;
  }

  /**
   * @param {(view: View) => void} apply
   * @param {object} [gesture] Edits in a row with the same one are undone together.
   */
  change(apply, gesture) {
    return this.#submit((state) => {
      const view = structuredClone(state.view);
      apply(view);
      if (JSON.stringify(view.book) === JSON.stringify(state.view.book)) return { ...state, view };
      const goesOn = gesture !== undefined && gesture === state.gesture;
      const past = goesOn ? state.past : [...state.past.slice(-MOST_UNDOS), state.view];
      return { view, past, future: [], gesture };
    });
  }

  /** @param {Partial<View>} keys */
  go(keys) {
    return this.change((view) => Object.assign(view, keys));
  }

  /** Takes back the last edit, and shows the place where it was made. */
  undo() {
    return this.#submit((state) => {
      const [view, past] = [state.past.at(-1), state.past.slice(0, -1)];
      return view ? { view, past, future: [...state.future, state.view] } : state;
    });
  }

  redo() {
    return this.#submit((state) => {
      const [view, future] = [state.future.at(-1), state.future.slice(0, -1)];
      return view ? { view, past: [...state.past, state.view], future } : state;
    });
  }

  /** Settles when every change so far has been answered. */
  settled() {
    return this.#send();
  }

  /** @param {(state: State) => State} step */
  async #submit(step) {
    /** @type {Change} */
    const change = { step, error: null };
    complain(PASSING, null);
    this.#pending.push(change);
    document.body.ariaBusy = "true";
    await this.#send();
    document.body.ariaBusy = String(this.#pending.length > 0);
    return change.error;
  }

  /** @param {Change[]} changes */
  async #exchange(changes) {
    if (changes.length === 0) return;
    const state = changes.reduce((now, { step }) => step(now), this.state);
    try {
      this.frame = /** @type {Frame} */ (await ask("frame", requestOf(state.view)));
      this.state = { ...state, view: pinned(state.view, this.frame) };
    } catch (error) {
      if (error instanceof Refusal && changes.length > 1) {
        // One by one, so that a bad value takes no good one with it.
        for (const change of changes) await this.#exchange([change]);
        return;
      }
      for (const change of changes) change.error = error;
      report(error);
    }
    for (const listener of this.listeners) listener();
  }
}

/** Edits what was on show when it was made, whatever is on show by the time of the edit. */
export class Editor {
  /**
   * @param {Session} session
   * @param {object} [gesture]
   */
  constructor(session, gesture) {
    const { view, frame } = session;
    this.session = session;
    this.frame = frame;
    this.gesture = gesture;
    /** What was recorded or simulated cannot change, so there it edits a copy. */
    this.key = frame.recorded ? copyKey(view) : String(view.document);
  }

  /** @param {(edits: Edits, view: View) => void} apply */
  edit(apply) {
    const change = (/** @type {View} */ view) => {
      const edits = view.book[this.key] ?? noEdits();
      apply(edits, view);
      if (JSON.stringify(edits) !== JSON.stringify(noEdits())) view.book[this.key] = edits;
    };
    return this.session.change(change, this.gesture);
  }

  /**
   * @param {string} id
   * @param {Table} keys A position is where the picture shows it. `undefined` takes an edit back.
   */
  unit(id, keys) {
    return this.edit((edits) => this.#patchUnit(edits, id, keys));
  }

  /**
   * @param {string} id
   * @param {(position: string[]) => string[]} move From its exact position.
   */
  move(id, move) {
    return this.edit((edits) => {
      // From the edit if there is one: key repeats can outrun the answers.
      const { detail, units, whole } = this.session.frame;
      const edited = edits.units[id]?.[this.frame.position_key];
      if (whole && !whole.homes[id]) return;
      const exact =
        edited ?? whole?.homes[id] ?? (detail?.id === id ? detail.table?.position : undefined);
      const from = Array.isArray(exact) ? exact : units.find((unit) => unit.id === id)?.at;
      if (from) this.#patchUnit(edits, id, { position: move(from.map(String)) });
    });
  }

  /** @param {Keys} keys */
  subject(keys) {
    const { subject, query } = this.frame;
    return this.edit(({ tasks, queries }) => {
      const edit = subject?.task
        ? (tasks[subject.task] ??= {})
        : (queries[subject?.place ?? 0] ??= {});
      Object.assign(edit, keys instanceof Function ? keys({ ...query, ...edit }) : keys);
    });
  }

  /**
   * @param {Edits} edits
   * @param {string} id
   * @param {Table} keys
   */
  #patchUnit(edits, id, { position, ...keys }) {
    const edit = Object.assign((edits.units[id] ??= {}), keys);
    if (position === undefined) return;
    delete edit.position;
    delete edit.end_position;
    edit[this.frame.position_key] = position;
  }
}
