// Plays a hero that no person does. It only makes inputs, so it need not be deterministic.

import { BOLT, CLEAVE, GLAIVE, GRENADE, SPARK } from "./game.js";
import { HEIGHT, WIDTH } from "./map.js";

/** @import { Game } from "./game.js" */
/** @import { Input } from "./input.js" */

export class Bot {
  /** @type {[number, number]} */
  #goal = [WIDTH / 2, HEIGHT / 2];
  /** @type {[number, number]} */
  #aim = [WIDTH / 2, HEIGHT / 2];

  /** @param {() => number} random From 0 up to 1. */
  constructor(random = Math.random) {
    this.random = random;
  }

  /**
   * @param {Game} game
   * @param {number} hero
   * @returns {Input}
   */
  play({ sim, state }, hero) {
    const { random } = this;
    if (random() < 0.025) this.#goal = [2 + random() * (WIDTH - 4), 2 + random() * (HEIGHT - 4)];
    const [x, y] = sim.world.position(hero) ?? this.#goal;
    const towards = (/** @type {number} */ way) => (Math.abs(way) < 0.5 ? 0 : Math.sign(way));
    /** @type {[number, number]} */
    const move = [towards(this.#goal[0] - x), towards(this.#goal[1] - y)];

    const look = { nearest: { range: 9 }, caster: hero };
    const [prey] = random() < 0.2 ? sim.world.query(look) : [];
    if (!prey) return { move, ability: null, aim: this.#aim };
    const [preyX, preyY] = sim.world.position(prey.id) ?? this.#aim;
    this.#aim = [preyX + random() - 0.5, preyY + random() - 0.5];
    const choices = [...(prey.distance < 2 ? [CLEAVE] : []), SPARK, GLAIVE, GRENADE, BOLT];
    const ability = choices.find((choice) => state.ready[hero][choice] <= sim.tick) ?? null;
    return { move, ability, aim: this.#aim };
  }
}
