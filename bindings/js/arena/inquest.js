// Why a shot missed: once its ticks are final, they are played again with its task explained.

import { Game } from "./game.js";
import { nameOf } from "./map.js";

/** @import { Explanation, SimEvent, Verdict } from "hitlock" */
/** @import { Cast } from "./game.js" */
/** @import { Peer } from "./peer.js" */

/**
 * @typedef {object} Miss
 * @property {number} tick The one in which it came closest.
 * @property {number} ability
 * @property {string} target The unit that was nearest to the cursor.
 * @property {string} why
 * @property {Verdict} verdict
 * @property {Explanation} explanation
 * @property {[number, number]} position Of the target in that tick.
 * @property {[number, number][]} path
 */

/** @type {Record<string, string>} */
const CAUSES = { dead: "It had died", blocked: "A wall stood in the way" };
/** @type {Record<string, string>} */
const ENDINGS = {
  blocked: "The shot ended on a wall.",
  range: "The shot flew its whole range.",
  arrived: "The shot came back.",
  target_lost: "The shot lost its target.",
};

/** Follows the shots of one peer's own player. */
export class Inquest {
  /** @type {Map<number, Cast & { tick: number }>} Those that have hit nothing so far. */
  #open = new Map();
  #seen = 0;
  /** @type {Miss | undefined} */
  last;

  /** @param {Peer} peer */
  constructor(peer) {
    this.peer = peer;
    this.scratch = new Game(peer.game.abilities);
  }

  /** Looks at the ticks that were confirmed since the last call. */
  update() {
    const { peer } = this;
    while (this.#seen < peer.confirmed) {
      const tick = ++this.#seen;
      const { casts = [], events = [] } = peer.at(tick).frame ?? {};
      for (const cast of casts.filter(({ player }) => player === peer.player)) {
        this.#open.set(cast.task, { ...cast, tick });
      }
      // A burst's hits may follow its shot's end.
      for (const event of events) if (event.kind === "hit") this.#open.delete(event.task_id);
      for (const event of events) if (event.kind === "end") this.#close(event, tick);
    }
  }

  /**
   * @param {SimEvent & { kind: "end" }} end
   * @param {number} lastTick
   */
  #close(end, lastTick) {
    const shot = this.#open.get(end.task_id);
    this.#open.delete(end.task_id);
    if (!shot || shot.target === null) return;
    const steps = this.#playAgain(shot.task, shot.target, shot.tick, lastTick);
    if (steps.length === 0) return;
    const gap = (/** @type {{ verdict: Verdict }} */ step) => step.verdict.gap ?? Infinity;
    const closest = steps.reduce((best, step) => (gap(step) < gap(best) ? step : best));
    const { reason, text } = closest.verdict;
    const cause =
      CAUSES[reason ?? ""] ??
      text.replace("missed: ", "").replace(/unit (\d+)/, (_, id) => nameOf(Number(id)));
    const path = steps.flatMap(({ explanation, bounces }) => [
      explanation.pose.position,
      ...bounces,
    ]);
    this.last = {
      ...closest,
      ability: shot.ability,
      target: nameOf(shot.target),
      why: `${cause}. ${ENDINGS[end.reason] ?? ""}`.trim(),
      path: end.position ? [...path, end.position] : [],
    };
  }

  /**
   * @param {number} task
   * @param {number} target
   * @param {number} first
   * @param {number} last
   */
  #playAgain(task, target, first, last) {
    const { peer, scratch } = this;
    scratch.load(peer.at(first - 1).save);
    const steps = [];
    for (let tick = first; tick <= last; tick++) {
      const { explanation, positions, events } = scratch.advance(peer.at(tick).inputs, task);
      const verdict = explanation?.verdicts.find(({ unit }) => unit === target);
      /** @type {[number, number]} */
      const position = [positions[2 * target], positions[2 * target + 1]];
      const bounces = events.flatMap((it) =>
        it.kind === "bounce" && it.task_id === task ? [it.point] : [],
      );
      if (explanation && verdict) steps.push({ tick, explanation, verdict, position, bounces });
    }
    return steps;
  }
}
