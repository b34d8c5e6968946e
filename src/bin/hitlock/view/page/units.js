// The list of units, and finding one in it.

import { element, fill, get, icon, make, say } from "./dom.js";

/** @import { Board } from "./board.js" */
/** @import { Mark } from "./types.js" */

const FIRST_ROWS = 40;

/**
 * @param {Board} board
 * @param {string} id
 */
async function reveal(board, id) {
  await board.session.go({ selected: id });
  const unit = board.session.frame.units.find((other) => other.id === id);
  if (unit && !board.camera.sees(unit.at)) board.look((camera) => ([camera.x, camera.y] = unit.at));
}

/**
 * How well a unit answers to `creep`, `53`, `#53`, `creep 53` or `creep #53`: 0 is not at all.
 * @param {string} sought
 * @returns {(unit: Mark) => number}
 */
function matcher(sought) {
  const [, words = "", number] = /^(.*?)[\s(]*#?\s*(\d+)\)?$/.exec(sought) ?? [];
  return ({ id, name }) => {
    const own = (name ?? "").toLowerCase();
    if (id === number && (own.includes(words) || words === "unit")) return 3;
    return own === sought ? 2 : Number(own.includes(sought));
  };
}

/** @param {Mark} unit How far it got with the subject. A plain wall comes after all others. */
export const progress = ({ stage, is_scenery }) => (is_scenery ? -1 : (stage ?? 0));

export class UnitList {
  #find = get("find", HTMLInputElement);
  #rows = FIRST_ROWS;

  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    this.#find.addEventListener("input", () => {
      this.#rows = FIRST_ROWS;
      this.show();
    });
    this.#find.addEventListener("keydown", ({ key }) => {
      const [best] = key === "Enter" ? this.#found() : [];
      if (best) reveal(board, best.id);
      if (key === "Escape") board.canvas.focus();
    });
    element("more").onclick = () => {
      const place = this.#rows;
      this.#rows *= 5;
      this.show();
      element("units").querySelectorAll("button")[place]?.focus();
    };
  }

  /** The best matches first, then those that got furthest. A search looks past the funnel. */
  #found() {
    const { frame, view } = this.board.session;
    const sought = this.#find.value.trim().toLowerCase();
    const least = frame.funnel[view.step ?? 0]?.stage ?? 0;
    const score = sought
      ? matcher(sought)
      : (/** @type {Mark} */ { stage = 0 }) => Number(stage >= least);
    return frame.units
      .map((unit) => ({ unit, rank: score(unit) }))
      .filter(({ rank }) => rank > 0)
      .sort((a, b) => b.rank - a.rank || progress(b.unit) - progress(a.unit))
      .map(({ unit }) => unit);
  }

  show() {
    const { board } = this;
    const [found, sought] = [this.#found(), this.#find.value.trim()];
    const rows = found.slice(0, this.#rows).map(({ id, name, stage = -1, reason, is_scenery }) => {
      const word = reason?.replaceAll("_", " ") ?? board.stages[stage]?.name ?? "";
      const note = is_scenery ? "wall" : word;
      const ariaPressed = String(id === board.session.view.selected);
      return { id, stage, note, name: `${name ?? ""} #${id}`, ariaPressed };
    });
    fill(element("units"), rows, ({ id, stage, note, name, ariaPressed }) => {
      const sign = icon(board.stages[stage] ?? board.undecided);
      const parts = [sign, make("span", {}, name), make("small", {}, note)];
      return make("button", { ariaPressed, onclick: () => reveal(board, id) }, ...parts);
    });
    const rest = found.length - rows.length;
    say("more", rest > 0 ? `Show more (${rest} left)` : null);
    say("no-match", sought && found.length === 0 ? `No unit here matches “${sought}”.` : null);
  }
}
