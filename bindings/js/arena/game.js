// The game's rules. All that is here must give the same bits on both peers.

import { Rng, Sim, angle, fx, vec2 } from "hitlock";

import { decode } from "./input.js";
import {
  BODIES,
  HEIGHT,
  HEROES,
  IDS,
  WIDTH,
  fullHealth,
  homeOf,
  isHero,
  makeWorld,
} from "./map.js";

/** @import { Command, Decision, Inquest, SimEvent, Snapshot } from "hitlock" */
/** @import { Strike, Task, TaskState, Vector } from "hitlock" */
/** @import { Input } from "./input.js" */

/** @typedef {{ task: number, player: number, ability: number, target: number | null }} Cast */
/** @typedef {{ snapshot: Snapshot, state: Game["state"], rng: bigint }} Save */
/**
 * @typedef {object} Frame What a tick left behind, to draw and to look back at.
 * @property {number} tick
 * @property {Float64Array} positions
 * @property {Game["state"]} state
 * @property {[number, number][]} aims
 * @property {Cast[]} casts
 * @property {SimEvent[]} events
 * @property {TaskState[]} tasks
 */

export const [BOLT, CLEAVE, GRENADE, GLAIVE, SPARK] = [0, 1, 2, 3, 4];
export const COOLDOWN_TICKS = [7, 22, 50, 60, 70];
const [HERO_SPEED, CREEP_SPEED] = [0.17, 0.075];
const THINK_TICKS = 5;

/** @param {number} task */
export const abilityOf = (task) => task % 10;

export class Game {
  rng = new Rng(2026);
  /** What hitlock does not hold, and so the game rolls back itself. */
  state = {
    health: Array.from(IDS, () => 0),
    /** The tick at which each dead body comes back. */
    returns: Array.from(IDS, () => 0),
    /** For each hero and ability, the tick from which it can be cast. */
    ready: HEROES.map(() => COOLDOWN_TICKS.map(() => 0)),
    scores: HEROES.map(() => 0),
    /** @type {[victim: number, caster: number][]} */
    knocks: [],
  };
  /** The tick in which this copy alone miscounts, to show a desync. */
  faultTick = -1;

  /** @param {Task[]} abilities */
  constructor(abilities) {
    this.abilities = abilities;
    const world = makeWorld();
    this.sim = new Sim(world);
    world.free();
  }

  /**
   * @param {Save} [spare] One whose memory can be used again.
   * @returns {Save}
   */
  save(spare) {
    const snapshot = this.sim.snapshot(spare?.snapshot);
    return { snapshot, state: this.state, rng: this.rng.bits };
  }

  /** @param {Save} save */
  load({ snapshot, state, rng }) {
    this.sim.restore(snapshot);
    [this.state, this.rng.bits] = [state, rng];
  }

  /** Of hitlock's state and the game's. */
  checksum() {
    const { health, returns, ready, scores } = this.state;
    const fold = (/** @type {number} */ sum, /** @type {number} */ value) =>
      (Math.imul(sum, 31) + value) >>> 0;
    const own = [health, returns, ...ready, scores].flat().reduce(fold, 0);
    return this.sim.checksum() ^ this.rng.bits ^ BigInt(own);
  }

  /**
   * @param {Uint8Array[]} bytes Each player's input.
   * @param {Inquest} [inquest] One that follows this game.
   * @returns {Frame}
   */
  advance(bytes, inquest) {
    const { sim } = this;
    // Saves and frames share the old one.
    this.state = structuredClone(this.state);
    if (sim.tick === this.faultTick) this.state.returns[BODIES - 1] += 1;
    const inputs = bytes.map(decode);
    /** @type {Cast[]} */
    const casts = [];
    const commands = [
      ...inputs.flatMap((input, player) => this.#control(player, input, casts)),
      ...this.#herd(),
      ...this.#knockBack(),
      ...this.#revive(),
    ];
    const events = inquest ? inquest.step(sim, commands, this) : sim.step(commands, this);
    const [positions, aims] = [sim.world.positions(IDS), inputs.map((input) => input.aim)];
    const [tick, state, tasks] = [sim.tick, this.state, sim.tasks()];
    return { tick, positions, state, aims, casts, events, tasks };
  }

  /**
   * Killing here, and not after the step, lets later shots of the same tick fly through the fallen.
   * @param {Strike} strike
   * @returns {Decision}
   */
  onHit({ task_id, task_user, caster, unit, edge_distance }) {
    const { health, returns, scores, knocks } = this.state;
    const falloff = Math.max(edge_distance ?? 0, 0);
    health[unit] -= Math.round(task_user - fx.mul(falloff, 8));
    if (caster !== null && abilityOf(task_id) === CLEAVE) knocks.push([unit, caster]);
    if (health[unit] > 0) return "accept";
    if (caster !== null && isHero(caster)) scores[caster] += isHero(unit) ? 25 : 1;
    returns[unit] = this.sim.tick + (isHero(unit) ? 45 : 75);
    return "kill";
  }

  /**
   * @param {number} id
   * @param {Input} input
   * @param {Cast[]} casts
   * @returns {Command[]}
   */
  #control(id, { move, ability, aim }, casts) {
    const { sim, state } = this;
    /** @type {Command} */
    const walk = { set: { id, velocity: vec2.withLength(move, HERO_SPEED) ?? [0, 0] } };
    if (state.health[id] <= 0) return [];
    if (ability === null || sim.tick < state.ready[id][ability]) return [walk];

    state.ready[id][ability] = sim.tick + COOLDOWN_TICKS[ability];
    const near = { nearest: { range: WIDTH }, offset: aim, faction: id, through_walls: true };
    const target = sim.world.query(near)[0]?.id ?? null;
    const start = { ...this.abilities[ability], id: this.#taskId(id, ability), caster: id, aim };
    if (ability === SPARK) start.homing = target;
    if (ability === GRENADE) {
      const reach = vec2.distance(this.#position(id), aim);
      start.range = Math.min(Math.max(reach, 1), Number(start.range));
    }
    casts.push({ task: start.id, player: id, ability, target });
    return [walk, { start }];
  }

  /**
   * A fifth of the crowd thinks in each tick: it walks at a hero that it sees, and bites one in reach.
   * The others stroll.
   * @returns {Command[]}
   */
  #herd() {
    const { sim, rng, state } = this;
    const thinks = (/** @type {number} */ id) => id % THINK_TICKS === sim.tick % THINK_TICKS;
    const casters = IDS.filter((id) => !isHero(id) && state.health[id] > 0 && thinks(id));
    const query = { nearest: { range: 6 }, require_tags: "hero" };
    const { starts, ids, distances } = sim.world.queryEach(query, casters, { distances: true });
    /** @type {Command[]} */
    const commands = [];
    for (const [index, id] of casters.entries()) {
      const hit = starts[index];
      if (hit < starts[index + 1]) {
        commands.push({ walk_to: { id, position: this.#position(ids[hit]), speed: CREEP_SPEED } });
        if (distances[hit] < 0.5 && rng.chance(0.4)) commands.push(this.#bite(id));
      } else if (rng.chance(0.12)) {
        const position = vec2.add(this.#position(id), vec2.mul(angle.direction(rng.fx(0, 360)), 2));
        commands.push({ walk_to: { id, position, speed: CREEP_SPEED / 2 } });
      }
    }
    return commands;
  }

  /**
   * @param {number} caster
   * @returns {Command}
   */
  #bite(caster) {
    const shape = /** @type {const} */ ({ kind: "circle", radius: 0.5 });
    return { start: { id: this.#taskId(caster, 9), caster, shape, require_tags: "hero", user: 3 } };
  }

  /** @returns {Command[]} */
  #knockBack() {
    return this.state.knocks.splice(0).map(([id, caster]) => {
      const from = this.#position(id);
      const push = vec2.withLength(vec2.sub(from, this.#position(caster)), 1.8) ?? [0, 0];
      return { move_to: { id, position: vec2.add(from, push), slide: false } };
    });
  }

  /** @returns {Command[]} */
  #revive() {
    const { sim, rng, state } = this;
    const due = [...IDS].filter((id) => state.health[id] <= 0 && state.returns[id] <= sim.tick);
    return due.flatMap((id) => {
      state.health[id] = fullHealth(id);
      /** @type {Vector} */
      const position = isHero(id) ? homeOf(id) : [rng.fx(7, WIDTH - 7), rng.fx(2, HEIGHT - 2)];
      return [{ set: { id, alive: true } }, { place: { id, position, range: 3 } }];
    });
  }

  /**
   * Both peers get the same id, whichever of them plays the tick first.
   * @param {number} caster
   * @param {number} ability
   */
  #taskId(caster, ability) {
    return (this.sim.tick * 1000 + caster) * 10 + ability;
  }

  /** @param {number} id */
  #position(id) {
    return this.sim.world.position(id) ?? /** @type {Vector} */ ([0, 0]);
  }
}
