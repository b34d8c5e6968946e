// Why a shot missed: once its ticks are final, they are played again for hitlock's inquest.

import { Inquest } from "hitlock";

import { Game } from "./game.js";
import { nameOf } from "./map.js";

/** @import { Outline, TaskVerdict } from "hitlock" */
/** @import { Cast } from "./game.js" */
/** @import { Point } from "./look.js" */
/** @import { Peer } from "./peer.js" */

/** @typedef {Cast & { tick: number }} Shot */
/**
 * @typedef {object} Miss
 * @property {number} tick The one in which the verdict came.
 * @property {number} ability
 * @property {string} target The unit that was nearest to the cursor.
 * @property {string} why
 * @property {TaskVerdict} verdict
 * @property {Point[]} path
 * @property {Outline} [outline] The shot's, when it came nearest.
 */

/** So many ticks are played again in each one, so that no frame takes long. */
const PACE = 2;

/** Follows the shots of one peer's own player. */
export class Misses {
  /** @type {Map<number, Shot>} Those that have hit nothing so far. */
  #flying = new Map();
  #seen = 0;
  /** @type {Shot | undefined} The latest miss, if it waits for its inquest. */
  #next;
  /** @type {{ shot: Shot, inquest: Inquest } | undefined} */
  #open;
  /** @type {Miss | undefined} */
  last;

  /** @param {Peer} peer */
  constructor(peer) {
    this.peer = peer;
    this.scratch = new Game(peer.game.abilities);
  }

  /** @param {boolean} isShown An inquest takes time, so a miss that no one would read gets none. */
  update(isShown) {
    while (this.#seen < this.peer.confirmed) this.#watch(++this.#seen);
    if (!isShown) return this.#close();
    for (let step = 0; step < PACE; step++) this.#inquire();
  }

  free() {
    this.#close();
    this.scratch.sim.free();
  }

  #close() {
    this.#open?.inquest.free();
    this.#open = undefined;
  }

  /** @param {number} tick */
  #watch(tick) {
    const { casts = [], events = [] } = this.peer.at(tick).frame ?? {};
    for (const cast of casts.filter(({ player }) => player === this.peer.player)) {
      this.#flying.set(cast.task, { ...cast, tick });
    }
    for (const { kind, task_id } of events) {
      if (kind === "end") this.#next = this.#flying.get(task_id) ?? this.#next;
      if (kind === "end" || kind === "hit") this.#flying.delete(task_id);
    }
  }

  /** Plays one more tick for the inquest, which goes on for as long as the shot could have. */
  #inquire() {
    const { peer, scratch } = this;
    if (!this.#open && this.#next && peer.has(this.#next.tick - 1)) {
      this.#open = { shot: this.#next, inquest: new Inquest(this.#next.task) };
      scratch.load(peer.at(this.#next.tick - 1).save);
      this.#next = undefined;
    }
    if (!this.#open || scratch.sim.tick >= peer.confirmed) return;
    const { shot, inquest } = this.#open;
    scratch.advance(peer.at(scratch.sim.tick + 1).inputs, inquest);
    if (!inquest.isSettled()) return;
    this.last = this.#report(shot, inquest) ?? this.last;
    this.#close();
  }

  /**
   * @param {Shot} shot
   * @param {Inquest} inquest
   * @returns {Miss | undefined}
   */
  #report({ task, ability, target }, inquest) {
    const { peer } = this;
    const verdict = target === null ? null : inquest.verdict(target);
    if (!verdict) return undefined;
    const frames = [verdict.tick, verdict.tick - 1].filter((tick) => peer.has(tick));
    const states = frames.flatMap((tick) => peer.at(tick).frame?.tasks ?? []);
    const why = verdict.text
      .replace("missed: ", "")
      .replace(/unit (\d+)/, (_, id) => nameOf(Number(id)));
    return {
      tick: peer.tick,
      ability,
      target: nameOf(verdict.unit),
      why: `${why[0].toUpperCase()}${why.slice(1)}.`,
      verdict,
      path: inquest.path(),
      outline: states.find(({ id }) => id === task)?.outline ?? undefined,
    };
  }
}
