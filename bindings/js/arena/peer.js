// One machine of a match with rollback. It learns of the other only through packets.

import { Game, abilityOf } from "./game.js";
import { IDLE, predict } from "./input.js";
import { HEROES, IDS, nameOf } from "./map.js";

/** @import { Recorder, Task } from "hitlock" */
/** @import { Frame, Save } from "./game.js" */

/**
 * @typedef {object} Packet
 * @property {number} first The tick of its first input.
 * @property {Uint8Array[]} inputs All of the sender's that the other has not acknowledged.
 * @property {number} received How many of the other's inputs the sender has.
 * @property {[tick: number, checksum: bigint]} final The sender's last confirmed state.
 */
/**
 * @typedef {object} Played The state at a tick, and the step that led to it.
 * @property {Save} save
 * @property {bigint} checksum
 * @property {Uint8Array[]} inputs
 * @property {Frame} [frame]
 */

/** It waits for the other peer rather than guess more ticks than this. */
export const MAX_GUESSES = 24;
/** Enough for those guesses, and for the whole flight of a shot before them. */
const KEPT_TICKS = 128;

export class Peer {
  /** @type {Uint8Array[][]} For each player, the input of the step after each tick. */
  #inputs = HEROES.map(() => []);
  /** @type {Played[]} */
  #ring = [];
  #acknowledged = 0;
  /** @type {Map<number, bigint>} The other's checksums that it has yet to compare. */
  #claims = new Map();
  /** @type {Recorder} */
  #recorder;
  /** The last tick that no input can change any more. */
  confirmed = 0;
  rollbacks = 0;
  deepestRollback = 0;
  /** The last comparison, or the first that failed. */
  compared = { tick: 0, own: 0n, other: 0n, count: 0 };

  /**
   * @param {number} player
   * @param {Task[]} abilities
   * @param {string[]} abilityNames
   */
  constructor(player, abilities, abilityNames) {
    this.player = player;
    this.abilityNames = abilityNames;
    this.game = new Game(abilities);
    this.#recorder = this.#record();
    this.#keep([]);
  }

  get tick() {
    return this.game.sim.tick;
  }

  /** @param {number} tick Whether it is still kept. */
  has(tick) {
    return this.tick - tick < KEPT_TICKS;
  }

  /** @param {number} tick One that it has. */
  at(tick) {
    return this.#ring[tick % KEPT_TICKS];
  }

  get isWaiting() {
    return this.tick - this.confirmed >= MAX_GUESSES;
  }

  /** @param {Uint8Array} input This peer's own player's. */
  step(input) {
    this.#inputs[this.player].push(input);
    this.#play();
  }

  /** @returns {Packet} */
  packet() {
    return {
      first: this.#acknowledged,
      inputs: this.#inputs[this.player].slice(this.#acknowledged),
      received: this.#inputs[1 - this.player].length,
      final: [this.confirmed, this.at(this.confirmed).checksum],
    };
  }

  /** @param {Packet[]} packets */
  receive(packets) {
    const theirs = this.#inputs[1 - this.player];
    for (const { first, inputs, received, final } of packets) {
      theirs.push(...inputs.slice(theirs.length - first));
      this.#acknowledged = Math.max(this.#acknowledged, received);
      this.#claims.set(...final);
    }
    const known = Math.min(theirs.length, this.tick);
    for (let tick = this.confirmed; tick < known; tick++) {
      const guess = this.at(tick + 1).inputs[1 - this.player];
      if (guess.every((byte, index) => byte === theirs[tick][index])) continue;
      this.rollbacks++;
      this.deepestRollback = Math.max(this.deepestRollback, this.tick - tick);
      this.#playAgainFrom(tick);
      break;
    }
    this.#recorder.confirm((this.confirmed = known));
    this.#compare();
  }

  /** The whole match, as far as it is confirmed. */
  replay() {
    return this.confirmed > 0 ? this.#recorder.replaySoFar() : undefined;
  }

  free() {
    this.game.sim.free();
    for (const { save } of this.#ring) save.snapshot.free();
  }

  #record() {
    const units = Object.fromEntries(Array.from(IDS, (id) => [id, nameOf(id)]));
    const recorder = this.game.sim.record({ rollback: true, labels: { units } });
    recorder.endTick();
    return recorder;
  }

  /** @param {number} tick */
  #playAgainFrom(tick) {
    const present = this.tick;
    this.game.load(this.at(tick).save);
    while (this.tick < present) this.#play();
  }

  #play() {
    const inputs = this.#inputs.map((all) => all[this.tick] ?? predict(all.at(-1) ?? IDLE));
    inputs.forEach((bytes, player) => this.#recorder.input(player, bytes));
    const frame = this.game.advance(inputs);
    const { health, returns } = frame.state;
    const names = frame.casts.map(({ task }) => [task, this.abilityNames[abilityOf(task)]]);
    this.#recorder.addLabels({ tasks: Object.fromEntries(names) });
    // With the game's own state in the replay, `diff` can name the unit and field of a desync.
    const units = health.map((hp, id) => [id, { hp, returns_at: returns[id] }]);
    this.#recorder.endTick({ checksum: this.game.rng.bits, units: Object.fromEntries(units) });
    this.#keep(inputs, frame);
  }

  /**
   * @param {Uint8Array[]} inputs
   * @param {Frame} [frame]
   */
  #keep(inputs, frame) {
    const save = this.game.save(this.at(this.tick)?.save);
    this.#ring[this.tick % KEPT_TICKS] = { save, checksum: this.game.checksum(), inputs, frame };
  }

  #compare() {
    for (const [tick, other] of this.#claims) {
      if (tick > this.confirmed) continue;
      this.#claims.delete(tick);
      const { compared } = this;
      if (tick <= compared.tick || compared.own !== compared.other) continue;
      this.compared = { tick, own: this.at(tick).checksum, other, count: compared.count + 1 };
    }
  }
}
