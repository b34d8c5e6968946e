// The page's state. A change counts only once the engine has accepted it.

import { ask, coalesced } from "./api.js";
import { say } from "./dom.js";

/** @import { Edits, Frame, Table, View } from "./types.js" */

/** @returns {Edits} */
export const noEdits = () => ({ units: {}, queries: {}, top: {} });

/**
 * @param {number} document
 * @returns {View}
 */
export function freshView(document) {
  return { document, tick: 0, query: 0, task: null, selected: null, edits: noEdits(), copy: null };
}

export class Session {
  /** @type {(() => void)[]} Called after each new frame. */
  listeners = [];
  /** @type {{apply: (view: View) => void, accepted: boolean}[]} */
  #pending = [];
  #send = coalesced(() => this.#exchange());

  /**
   * @param {View} view
   * @param {Frame} frame
   */
  constructor(view, frame) {
    this.view = view;
    this.frame = frame;
  }

  /**
   * @param {(view: View) => void} apply
   * @returns {Promise<boolean>} Whether the engine accepted it.
   */
  async change(apply) {
    const change = { apply, accepted: false };
    this.#pending.push(change);
    document.body.ariaBusy = "true";
    await this.#send();
    document.body.ariaBusy = String(this.#pending.length > 0);
    return change.accepted;
  }

  /** Settles when every change so far has been answered. */
  settled() {
    return this.#send();
  }

  /**
   * Edits the scene. What was recorded or simulated cannot change, so there it edits a copy.
   * @param {(edits: Edits, query: number) => void} apply
   */
  edit(apply) {
    return this.change((view) => {
      if (this.frame.recorded) apply((view.copy ??= noEdits()), 0);
      else apply(view.edits, view.query);
    });
  }

  /**
   * @param {string} id
   * @param {Table} keys
   */
  editUnit(id, keys) {
    return this.edit((edits) => Object.assign((edits.units[id] ??= {}), keys));
  }

  /** @param {Table | ((query: Table) => Table)} keys Or how to get them from the edited query. */
  editQuery(keys) {
    return this.edit((edits, query) => {
      const edit = (edits.queries[query] ??= {});
      Object.assign(edit, keys instanceof Function ? keys({ ...this.frame.query, ...edit }) : keys);
    });
  }

  /** @param {string | null} selected */
  select(selected) {
    return this.change((view) => Object.assign(view, { selected }));
  }

  async #exchange() {
    const changes = this.#pending.splice(0);
    if (changes.length === 0) return;
    const view = structuredClone(this.view);
    for (const { apply } of changes) apply(view);
    this.frame = /** @type {Frame} */ (await ask("frame", view));
    this.view = view;
    for (const change of changes) change.accepted = true;
    say("error", null);
    for (const listener of this.listeners) listener();
  }
}
