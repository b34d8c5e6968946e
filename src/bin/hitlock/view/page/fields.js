// Labelled controls for the keys of a scene. They only split text; the engine reads the numbers.

import { Refusal } from "./api.js";
import { make } from "./dom.js";
import { complain, PASSING } from "./errors.js";

/** @import { Outcome } from "./session.js" */
/** @import { Value } from "./types.js" */

/**
 * @typedef {object} Field
 * @property {string} label
 * @property {"text" | "list" | "points" | "flag" | string[]} type A list of words is a menu.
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
  return type === "list" ? split(",") : text.trim();
}

/** A control. It lasts while its label is on show, and so keeps the focus. */
class Row {
  /** @type {Field | null} As it was when the typing began, for that is what the text is meant for. */
  #typedFor = null;
  #unanswered = 0;
  #isRefused = false;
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
    control.addEventListener("blur", () => this.#commit());
    control.addEventListener("keydown", ({ key }) => {
      if (key === "Enter") this.#commit();
      if (key === "Escape") this.revert();
    });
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
    if (this.#isRefused) complain(this.control, null);
    this.#isRefused = false;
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
      this.#isRefused = true;
      complain(PASSING, null);
      complain(this.control, `${field.label} is unchanged: ${error.message}`);
    }
    this.#show();
  }

  #show() {
    const { control } = this;
    const { type, value, hint, initial } = this.field;
    if (this.#typedFor || this.#unanswered > 0 || this.#isRefused) return;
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
