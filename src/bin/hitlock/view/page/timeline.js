// Playing, scrubbing and jumping through ticks.

import { ask, coalesced } from "./api.js";
import { showDesyncs } from "./desync.js";
import { contextOf, element, fill, get, make, say } from "./dom.js";
import { report } from "./errors.js";
import { frameSpot } from "./follow.js";
import { ANY_SUBJECT, copyKey, requestOf } from "./session.js";

/** @import { Board } from "./board.js" */
/** @import { Happening, Mark, Overview, View } from "./types.js" */

const TICK_MILLISECONDS = 100;
/** Edits change the events, but simulating again can wait for a pause in a drag. */
const REST_MILLISECONDS = 250;
const LEAST_PIXELS = 8;

export class Timeline {
  /** @type {Overview} */
  overview = {
    about: "",
    first: 0,
    last: 0,
    event_ticks: [],
    desyncs: [],
    notes: [],
    damage: null,
  };
  /** @type {object | null} Stands for one run of `#play`. */
  #playing = null;
  #surveyed = { document: -1, edits: "" };
  #timer = 0;
  #scrubbing = 0;
  #isTyping = false;
  #scrub = get("scrub", HTMLInputElement);
  #tick = get("tick", HTMLInputElement);

  refresh = coalesced(async () => {
    this.#surveyed = this.#source();
    this.overview = /** @type {Overview} */ (await ask("overview", requestOf(this.session.view)));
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
      this.#show();
    });
    this.#tick.addEventListener("input", () => (this.#isTyping = true));
    this.#tick.addEventListener("blur", () => {
      this.#isTyping = false;
      if (document.body.ariaBusy !== "true") this.#show();
    });
    this.#tick.addEventListener("change", () => {
      this.#isTyping = false;
      if (/^\s*\d+\s*$/.test(this.#tick.value)) return this.jump(Number(this.#tick.value));
      report("A tick is a whole number.");
      this.#show();
    });
    // An edit belongs to the tick that it was begun in.
    for (const id of ["editor", "unit-editor", "tick"]) {
      element(id).addEventListener("focusin", () => this.pause());
    }
    element("play").onclick = () => (this.#playing ? this.pause() : this.#play());
    element("previous-event").onclick = () => this.#toEvent(this.#previous());
    element("next-event").onclick = () => this.#toEvent(this.#next());
    element("to-desync").onclick = () => {
      const { desyncs } = this.overview;
      const desync = desyncs.find(({ tick }) => tick > this.session.view.tick) ?? desyncs[0];
      this.#open(desync, { tick: desync.tick, selected: desync.unit });
    };
    element("leave-copy").onclick = () => {
      const key = copyKey(this.session.view);
      this.session.change((view) => delete view.book[key]);
    };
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
    return this.session.go({ tick, whole: false });
  }

  async #play() {
    const run = (this.#playing = {});
    const { session } = this;
    const { past } = session.state;
    say("play", "Pause");
    let tick = session.view.tick < this.overview.last ? session.view.tick + 1 : this.overview.first;
    for (; this.#playing === run; tick += 1) {
      const rest = new Promise((resolve) => setTimeout(resolve, TICK_MILLISECONDS));
      const error = await this.#go(tick);
      await rest;
      await session.settled();
      const isOver = error || tick >= this.overview.last || session.state.past !== past;
      if (isOver && this.#playing === run) this.pause();
    }
  }

  #previous() {
    return this.overview.event_ticks.findLast((tick) => tick < this.session.view.tick);
  }

  #next() {
    return this.overview.event_ticks.find((tick) => tick > this.session.view.tick);
  }

  /** @param {number | undefined} tick Opens the subject's own event there, or else the first. */
  async #toEvent(tick) {
    if (tick === undefined || (await this.jump(tick))) return;
    const { events, subject } = this.session.frame;
    const isOwn = (/** @type {Happening} */ { task, query }) =>
      task === subject?.task && query === subject?.place;
    const event = events.find(isOwn) ?? events.at(0);
    if (event) await this.#open(event);
  }

  /**
   * @param {Happening} event
   * @param {Partial<View>} [place]
   */
  async #open({ task, query, unit }, place) {
    this.pause();
    const subject = { ...ANY_SUBJECT, task, query: query ?? 0, bare: !task && query === null };
    const error = await this.session.go({
      ...subject,
      ...(unit ? { selected: unit } : {}),
      ...place,
    });
    const { frame } = this.session;
    const shown = frame.units.find(({ id }) => id === unit);
    // A unit of a few pixels is on screen, but not in view.
    const isSeen = (/** @type {Mark} */ { at, body }) =>
      this.board.camera.sees(at) &&
      frame.bodies[body].reach * this.board.camera.scale > LEAST_PIXELS;
    const isLost =
      (frame.cast && !this.board.camera.sees(frame.cast.at)) || (shown && !isSeen(shown));
    if (!error && (place || isLost)) frameSpot(this.board);
  }

  #source() {
    const { document, book } = this.session.view;
    return { document, edits: JSON.stringify(book[document] ?? null) };
  }

  #follow() {
    const { document, edits } = this.#source();
    clearTimeout(this.#timer);
    if (document !== this.#surveyed.document) {
      this.pause();
      this.refresh();
    } else if (edits !== this.#surveyed.edits && this.overview.last > 0) {
      this.#timer = setTimeout(this.refresh, REST_MILLISECONDS);
    }
    this.#show();
  }

  #show() {
    const { view, frame } = this.session;
    const { first, last, about, damage, notes } = this.overview;
    say("about", about);
    say("damage", notes.length === 0 ? damage : null);
    element("timeline").hidden = first === last;
    Object.assign(this.#scrub, { min: first, max: last });
    // An answer to an earlier position must not pull the thumb from under the pointer.
    if (this.#scrubbing === 0) this.#scrub.value = String(view.tick);
    if (!this.#isTyping) this.#tick.value = String(view.tick);
    say("last-tick", `of ${last}`);
    get("previous-event", HTMLButtonElement).disabled = this.#previous() === undefined;
    get("next-event", HTMLButtonElement).disabled = this.#next() === undefined;
    showDesyncs(this.overview, view.tick);
    element("copy").hidden = !view.book[copyKey(view)] || frame.whole !== null;
    const hint =
      frame.abilities.length > 0 && view.task ? " Whole path edits the task for the scene." : "";
    say(
      "copy-text",
      `You are editing a copy of tick ${view.tick}. Later ticks do not change.${hint}`,
    );
    element("events-section").hidden = frame.events.length === 0 || frame.whole !== null;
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
    const { first, last, event_ticks, desyncs } = this.overview;
    const context = contextOf(get("marks", HTMLCanvasElement));
    const { width, height } = context.canvas;
    const place = (/** @type {number} */ tick) => ((tick - first) / (last - first)) * (width - 5);
    context.clearRect(0, 0, width, height);
    context.fillStyle = this.board.palette.rim;
    for (const tick of event_ticks) context.fillRect(place(tick), 2, 5, height);
    context.fillStyle = "#ff8585";
    for (const { tick } of desyncs) context.fillRect(place(tick) - 4, 0, 13, height);
  }
}
