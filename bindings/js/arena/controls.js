// The mouse and keys, as an input for the hero of the view that was last clicked.

import { HEIGHT, WIDTH } from "./map.js";

/** @import { Input } from "./input.js" */

/** By position, so that they suit any layout. */
const CASTS = [
  ["Mouse0", "Digit1"],
  ["Mouse2", "Digit2"],
  ["KeyQ", "Digit3"],
  ["KeyE", "Digit4"],
  ["KeyR", "Digit5"],
];
const [LEFT, RIGHT] = [
  ["KeyA", "ArrowLeft"],
  ["KeyD", "ArrowRight"],
];
const [UP, DOWN] = [
  ["KeyW", "ArrowUp"],
  ["KeyS", "ArrowDown"],
];
const USED = [...CASTS, LEFT, RIGHT, UP, DOWN].flat();

export class Controls {
  /** @type {number | undefined} Until someone takes one, bots play both heroes. */
  player;
  /** @type {[number, number]} */
  #aim = [WIDTH / 2, HEIGHT / 2];
  /** @type {Set<string>} */
  #held = new Set();
  /** @type {Set<string>} Since the last input, so that a tap between two ticks counts. */
  #pressed = new Set();

  /** @param {HTMLCanvasElement[]} views */
  constructor(views) {
    for (const [player, view] of views.entries()) {
      view.addEventListener("pointermove", (event) => this.#point(view, event));
      view.addEventListener("contextmenu", (event) => event.preventDefault());
      view.addEventListener("mousedown", (event) => {
        this.player = player;
        this.#point(view, event);
        this.#press(`Mouse${event.button}`);
      });
    }
    addEventListener("keydown", (event) => this.#type(event));
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    addEventListener("mouseup", (event) => this.#held.delete(`Mouse${event.button}`));
    addEventListener("blur", () => this.#held.clear());
  }

  /**
   * @param {(ability: number) => boolean} isReady
   * @returns {Input}
   */
  take(isReady) {
    const isDown = (/** @type {string[]} */ codes) =>
      Number(codes.some((code) => this.#held.has(code) || this.#pressed.has(code)));
    const ability = CASTS.findLastIndex((codes, ability) => isDown(codes) && isReady(ability));
    /** @type {[number, number]} */
    const move = [isDown(RIGHT) - isDown(LEFT), isDown(DOWN) - isDown(UP)];
    this.#pressed.clear();
    return { move, ability: ability < 0 ? null : ability, aim: this.#aim };
  }

  /** @param {KeyboardEvent} event */
  #type(event) {
    const isForSlider = event.target instanceof HTMLInputElement && event.code.startsWith("Arrow");
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (isForSlider || isShortcut || !USED.includes(event.code)) return;
    event.preventDefault();
    this.player ??= 0;
    this.#press(event.code);
  }

  /** @param {string} code */
  #press(code) {
    this.#held.add(code);
    this.#pressed.add(code);
  }

  /**
   * @param {HTMLCanvasElement} view
   * @param {MouseEvent} event
   */
  #point(view, { offsetX, offsetY }) {
    this.#aim = [(offsetX / view.clientWidth) * WIDTH, (offsetY / view.clientHeight) * HEIGHT];
  }
}
