// Labelled controls for the keys of a scene. They only split text; the engine reads the numbers.

import { fill, make } from "./dom.js";

/** @import { Value } from "./types.js" */

/**
 * @typedef {object} Field
 * @property {string} label
 * @property {"text" | "list" | "points" | "flag" | string[]} type A list of words is a menu.
 * @property {Value | undefined} value
 * @property {(value: Value) => Promise<boolean>} set
 * @property {string} [hint] What an empty field means.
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

/** @param {Field} field */
function control({ type, hint, set }) {
  if (Array.isArray(type)) {
    const options = type.map((word) => make("option", { value: word }, word || "default"));
    const select = make("select", {}, ...options);
    select.addEventListener("change", async () => {
      if (!(await set(select.value || null))) select.value = select.dataset.accepted ?? "";
    });
    return select;
  }
  const input = make("input", { placeholder: hint ?? "", spellcheck: false });
  if (type === "flag") input.type = "checkbox";
  input.addEventListener("input", () => (input.dataset.typing = "true"));
  input.addEventListener("blur", () => delete input.dataset.typing);
  input.addEventListener("change", async () => {
    delete input.dataset.typing;
    const accepted = await set(type === "flag" ? input.checked : read(type, input.value));
    input.ariaInvalid = String(!accepted);
  });
  return input;
}

/**
 * Shows fields. The controls stay while their labels do, so `set` must not hold on to a frame.
 * @param {HTMLElement} parent
 * @param {Field[]} fields
 */
export function showFields(parent, fields) {
  const labels = fields.map((field) => field.label);
  fill(parent, labels, (label, index) => {
    const made = Object.assign(control(fields[index]), { ariaLabel: label });
    return make("label", { className: "field" }, label, made);
  });
  parent.querySelectorAll("input, select").forEach((input, index) => {
    const { type, value, initial } = fields[index];
    if (input instanceof HTMLSelectElement) {
      input.value = input.dataset.accepted = spell(value);
    } else if (input instanceof HTMLInputElement) {
      if (type === "flag") input.checked = Boolean(value ?? initial);
      else if (!input.dataset.typing) input.value = spell(value);
      input.ariaInvalid = "false";
    }
  });
}
