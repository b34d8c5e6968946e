// Playing, scrubbing and jumping through ticks.

import { ask, coalesced } from "./api.js";
import { contextOf, element, fill, get, make, say } from "./dom.js";
import { reveal } from "./inspector.js";

/** @import { Board } from "./board.js" */
/** @import { Happening, Overview } from "./types.js" */

const TICK_MILLISECONDS = 100;
/** Edits change the events, but simulating again can wait for a pause in a drag. */
const REST_MILLISECONDS = 250;

export class Timeline {
  /** @type {Overview} */
  overview = { about: "", first: 0, last: 0, event_ticks: [], desync: null, damage: null };
  /** @type {object | null} Stands for one run of `#play`. */
  #playing = null;
  #edits = "";
  #timer = 0;
  #scrubbing = 0;
  #scrub = get("scrub", HTMLInputElement);
  #tick = get("tick", HTMLInputElement);

  refresh = coalesced(async () => {
    this.overview = /** @type {Overview} */ (await ask("overview", this.session.view));
    this.#drawMarks();
    this.#show();
  });

  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    this.session = board.session;
    this.session.listeners.push(() => this.#follow());
    this.#scrub.addEventListener("input", async () => {
      this.#scrubbing += 1;
      await this.jump(this.#scrub.valueAsNumber);
      this.#scrubbing -= 1;
    });
    this.#tick.addEventListener("change", () => {
      if (/^\s*\d+\s*$/.test(this.#tick.value)) this.jump(Number(this.#tick.value));
      else say("error", "A tick is a whole number.");
    });
    element("play").onclick = () => (this.#playing ? this.pause() : this.#play());
    element("previous-event").onclick = () => this.#toEvent(this.#previous());
    element("next-event").onclick = () => this.#toEvent(this.#next());
    element("to-desync").onclick = async () => {
      const { desync } = this.overview;
      if (desync && (await this.jump(desync.tick))) await this.#open(desync);
    };
    element("leave-copy").onclick = () => this.jump(this.session.view.tick);
  }

  /** @param {number} tick */
  jump(tick) {
    this.pause();
    return this.#go(tick);
  }

  pause() {
    this.#playing = null;
    say("play", "Play");
  }

  /** @param {number} wanted */
  #go(wanted) {
    const tick = Math.min(Math.max(wanted, this.overview.first), this.overview.last);
    return this.session.change((view) => Object.assign(view, { tick, copy: null }));
  }

  async #play() {
    const run = (this.#playing = {});
    const { session } = this;
    say("play", "Pause");
    let tick = session.view.tick < this.overview.last ? session.view.tick + 1 : this.overview.first;
    for (; this.#playing === run; tick += 1) {
      const rest = new Promise((resolve) => setTimeout(resolve, TICK_MILLISECONDS));
      const accepted = await this.#go(tick);
      await rest;
      await session.settled();
      const isOver = !accepted || tick >= this.overview.last || session.view.copy;
      if (isOver && this.#playing === run) this.pause();
    }
  }

  #previous() {
    return this.overview.event_ticks.findLast((tick) => tick < this.session.view.tick);
  }

  #next() {
    return this.overview.event_ticks.find((tick) => tick > this.session.view.tick);
  }

  /** @param {number | undefined} tick */
  async #toEvent(tick) {
    if (tick === undefined || !(await this.jump(tick))) return;
    const [event] = this.session.frame.events;
    if (event) await this.#open(event);
  }

  /** @param {Happening} event */
  async #open({ task, unit }) {
    this.pause();
    const chosen = this.session.change((view) =>
      Object.assign(view, { task: task ?? view.task, copy: null }),
    );
    await (unit ? reveal(this.board, unit) : chosen);
  }

  #follow() {
    const edits = JSON.stringify(this.session.view.edits);
    if (edits !== this.#edits && this.overview.last > 0) {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(this.refresh, REST_MILLISECONDS);
    }
    this.#edits = edits;
    this.#show();
  }

  #show() {
    const { view, frame } = this.session;
    const { first, last, desync, about, damage } = this.overview;
    say("about", about);
    say("damage", damage);
    element("timeline").hidden = first === last;
    Object.assign(this.#scrub, { min: first, max: last });
    // An answer to an earlier position must not pull the thumb from under the pointer.
    if (this.#scrubbing <= 1) this.#scrub.value = String(view.tick);
    this.#tick.value = String(view.tick);
    say("last-tick", `of ${last}`);
    get("previous-event", HTMLButtonElement).disabled = this.#previous() === undefined;
    get("next-event", HTMLButtonElement).disabled = this.#next() === undefined;
    element("to-desync").hidden = !desync;
    say("desync", desync && view.tick >= desync.tick ? desync.text : null);
    element("copy").hidden = !view.copy;
    say("copy-text", `You are editing a copy of tick ${view.tick}.`);
    element("events-section").hidden = frame.events.length === 0;
    const shown = frame.events.length < frame.event_count ? `${frame.events.length} of ` : "";
    say("events-title", `Events in this tick: ${shown}${frame.event_count}`);
    fill(element("events"), frame.events, (event) =>
      make(
        "button",
        { onclick: () => this.#open(event), title: event.text },
        make("span", {}, event.text),
      ),
    );
  }

  #drawMarks() {
    const { first, last, event_ticks, desync } = this.overview;
    const context = contextOf(get("marks", HTMLCanvasElement));
    const { width, height } = context.canvas;
    const place = (/** @type {number} */ tick) => ((tick - first) / (last - first)) * (width - 5);
    context.clearRect(0, 0, width, height);
    context.fillStyle = this.board.palette.rim;
    for (const tick of event_ticks) context.fillRect(place(tick), 2, 5, height);
    context.fillStyle = "#ff8585";
    if (desync) context.fillRect(place(desync.tick) - 4, 0, 13, height);
  }
}
