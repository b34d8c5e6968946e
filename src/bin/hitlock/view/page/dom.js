// Small DOM helpers. Nothing in the page parses text as markup.

/** @import { Sign } from "./types.js" */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function get(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} id */
export const element = (id) => get(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/**
 * Shows a text, or hides the element if there is none.
 * @param {string} id
 * @param {string | null | undefined} text
 */
export function say(id, text) {
  Object.assign(element(id), { hidden: !text, textContent: text ?? "" });
}

/** @type {WeakMap<HTMLElement, string>} */
const built = new WeakMap();

/**
 * Rebuilds a list only when its data has changed, and keeps the focus at its place.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {(item: T, index: number) => Node} build
 */
export function fill(parent, items, build) {
  const key = JSON.stringify(items);
  if (built.get(parent) === key) return;
  built.set(parent, key);
  const focused = [...parent.children].findIndex((child) => child === document.activeElement);
  parent.replaceChildren(...items.map(build));
  const heir = parent.children[focused];
  if (heir instanceof HTMLElement) heir.focus();
}

/** @param {Pick<Sign, "icon" | "colour" | "fill">} sign */
export function icon({ icon, colour, fill = 0 }) {
  const space = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(space, "svg");
  const path = document.createElementNS(space, "path");
  svg.setAttribute("viewBox", "-8 -8 16 16");
  svg.setAttribute("class", "glyph");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", icon);
  path.setAttribute("stroke", colour);
  path.setAttribute("fill", colour);
  path.setAttribute("fill-opacity", String(fill));
  svg.append(path);
  return svg;
}

/** @param {HTMLCanvasElement} canvas */
export function contextOf(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser cannot draw on a canvas");
  return context;
}
