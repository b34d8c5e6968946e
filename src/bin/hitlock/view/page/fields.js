// Labelled controls for the keys of a scene. They only split text; the engine reads the numbers.

import { Refusal } from "./api.js";
import { make } from "./dom.js";
import { complain, PASSING, report } from "./errors.js";

/** @import { Outcome } from "./session.js" */
/** @import { Value } from "./types.js" */

/**
 * @typedef {object} Field
 * @property {string} label
 * @property {"text" | "list" | "set" | "points" | "flag" | string[]} type A list of words is a
 *   menu. A set is a list, or `all` for true.
 * @property {Value | undefined} value
 * @property {(value: Value) => Outcome} set
 * @property {string} [hint] What an empty field means. It may be typed too.
 * @property {boolean} [initial] The default of a flag.
 */

/**
 * @param {unknown} value
 * @returns {string}
 */
function spell(value) {
  if (value === true) return "all";
  if (!Array.isArray(value)) return String(value ?? "");
  return value.map(spell).join(value.some(Array.isArray) ? "; " : ", ");
}

/**
 * @param {Field["type"]} type
 * @param {string} text
 * @returns {Value}
 */
function read(type, text) {
  const split = (/** @type {string} */ separator) =>
    text
      .split(separator)
      .map((part) => part.trim())
      .filter(Boolean);
  if (text.trim() === "") return null;
  if (type === "points") return split(";").map((point) => read("list", point));
  if (type === "set" && /^(all|true)$/i.test(text.trim())) return true;
  return type === "list" || type === "set" ? split(",") : text.trim();
}

/** A control. It lasts while its label is on show, and so keeps the focus. */
class Row {
  /** @type {Field | null} As it was when the typing began, for that is what the text is meant for. */
  #typedFor = null;
  #unanswered = 0;
  /** @type {string | null} Why the text on show is not in force. */
  #refusal = null;
  #owner = "";

  /** @param {Field} field */
  constructor(field) {
    this.field = field;
    this.control = make(Array.isArray(field.type) ? "select" : "input", { ariaLabel: field.label });
    this.element = make("label", { className: "field" }, field.label, this.control);
    /** @type {HTMLElement} */
    const control = this.control;
    control.spellcheck = false;
    if (field.type === "flag") control.setAttribute("type", "checkbox");
    control.addEventListener("input", () => (this.#typedFor ??= this.field));
    control.addEventListener("change", () => this.#commit());
    control.addEventListener("blur", () => (this.#typedFor ? this.#commit() : this.#giveUp()));
    control.addEventListener("keydown", (event) => this.#press(event));
  }

  /** @param {KeyboardEvent} event Undo first drops text that is not in force, and then edits. */
  #press(event) {
    const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z";
    if (event.key === "Enter") this.#commit();
    if (isUndo && (this.#typedFor || this.#refusal)) event.preventDefault();
    if (event.key === "Escape" || (isUndo && event.defaultPrevented)) this.revert();
  }

  /** Refused text stays only while it can be mended. Why it was refused stays a little longer. */
  #giveUp() {
    const refusal = this.#refusal;
    if (refusal === null) return;
    this.revert();
    report(refusal);
  }

  /**
   * @param {Field} field
   * @param {string} owner
   */
  update(field, owner) {
    if (owner !== this.#owner) this.leave();
    else if (spell(field.value) !== spell(this.field.value)) this.#forgive();
    [this.field, this.#owner] = [field, owner];
    this.#show();
  }

  /** Sends what is being typed to the thing that it was typed for, which is going out of view. */
  leave() {
    this.#commit();
    this.#forgive();
    this.#owner = "";
  }

  /** Drops text that is not in force. */
  revert() {
    this.#typedFor = null;
    this.#forgive();
    this.#show();
  }

  #forgive() {
    if (this.#refusal) complain(this.control, null);
    this.#refusal = null;
  }

  /** @param {Field} field */
  #value({ type, hint, value }) {
    const { control } = this;
    if (type === "flag" && control instanceof HTMLInputElement) return control.checked;
    const text = control.value.trim();
    // A tag may be called "none".
    const isHint = text.toLowerCase() === hint?.toLowerCase() && text !== spell(value);
    return isHint ? null : read(type, text);
  }

  async #commit() {
    const [field, owner] = [this.#typedFor, this.#owner];
    if (!field) return;
    this.#typedFor = null;
    this.#unanswered += 1;
    const error = await field.set(this.#value(field));
    this.#unanswered -= 1;
    this.#forgive();
    const isText = !Array.isArray(field.type) && field.type !== "flag";
    if (error instanceof Refusal && isText && owner === this.#owner) {
      this.#refusal = `${field.label} is unchanged: ${error.message}`;
      complain(PASSING, null);
      complain(this.control, this.#refusal);
      if (document.activeElement !== this.control) this.#giveUp();
    }
    this.#show();
  }

  #show() {
    const { control } = this;
    const { type, value, hint, initial } = this.field;
    if (this.#typedFor || this.#unanswered > 0 || this.#refusal) return;
    if (Array.isArray(type) && type.length !== control.childElementCount) {
      control.replaceChildren(
        ...type.map((word) => make("option", { value: word }, word || "default")),
      );
    }
    if (type === "flag") Object.assign(control, { checked: Boolean(value ?? initial) });
    else if (control.value !== spell(value)) control.value = spell(value);
    control.setAttribute("placeholder", hint ?? "");
  }
}

/** @type {Map<HTMLElement, Map<string, Row>>} By parent and label. */
const groups = new Map();

/**
 * @param {HTMLElement} parent
 * @param {string} owner Tells the thing that the fields are of from any other.
 * @param {Field[]} fields
 */
export function showFields(parent, owner, fields) {
  const old = groups.get(parent) ?? new Map();
  const hadFocus = parent.contains(document.activeElement);
  const rows = new Map(
    fields.map((field) => [field.label, old.get(field.label) ?? new Row(field)]),
  );
  groups.set(parent, rows);
  for (const [label, row] of old) {
    if (rows.has(label)) continue;
    row.leave();
    row.element.remove();
  }
  fields.forEach((field, place) => {
    const row = rows.get(field.label);
    row.update(field, owner);
    const there = parent.children[place] ?? null;
    if (there !== row.element) parent.insertBefore(row.element, there);
  });
  if (hadFocus && !parent.contains(document.activeElement)) [...rows.values()][0]?.control.focus();
}

export function revertFields() {
  for (const rows of groups.values()) rows.forEach((row) => row.revert());
}
