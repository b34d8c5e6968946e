// What is wrong now. Each error stays for as long as its cause does, and no longer.

import { say } from "./dom.js";

/** The source of an error that belongs to no control. The user's next action clears it. */
export const PASSING = {};

/** @type {Map<object, string>} By source. */
const errors = new Map();

/** @param {unknown} error */
export const textOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {object} source
 * @param {string | null} text Null if it is in order again.
 */
export function complain(source, text) {
  if (text === null) errors.delete(source);
  else errors.set(source, text);
  if (source instanceof HTMLElement) source.ariaInvalid = String(text !== null);
  say("error", [...new Set(errors.values())].join("\n"));
}

/** @param {unknown} error */
export const report = (error) => complain(PASSING, textOf(error));
