// The match of bindings/match/README.md, for Node and browsers alike.

import { Rng, Sim, Snapshot, World, angle, bits, fx, parseAbilities, vec2 } from "hitlock";

/** @import { BatchHits, Command, Decision, Query, SimEvent, Strike, Task } from "hitlock" */

const TAGS = ["soldier"];
const SOLDIERS = 1000;
const SQUADS = 20;
const TICKS = 600;
const CONTENT = 1;
const SPEED = 0.125;
/** @type {Query} */
const LOOK = { nearest: { range: 6 }, require_tags: "soldier" };

function arena() {
  const world = new World({ tags: TAGS });
  const soldier = { radius: 0.5, tags: "soldier", mass: 1, alive: false };
  world.insert(Array.from({ length: SOLDIERS }, (_, id) => ({ ...soldier, id, faction: id % 2 })));
  const cells = Uint8Array.from({ length: 32 * 32 }, (_, cell) => {
    const [x, y] = [cell % 32, cell >> 5];
    return Number(x % 31 === 0 || y % 31 === 0 || (x % 6 === 3 && y % 8 > 3));
  });
  world.insertGrid({ first_id: SOLDIERS, origin: [-64, -64], cell_size: 4, columns: 32, cells });
  return world;
}

class Game {
  // Sums and differences of fixed-point numbers this small are exact in JavaScript's own.
  health = new Float64Array(SOLDIERS);
  score = 0;
  rng = new Rng(16);
  sim = new Sim(arena());
  recorder = this.sim.record({ content: CONTENT, rollback: true });
  /** @type {SimEvent[]} */
  events = [];
  /** @type {BatchHits | undefined} */
  seen;

  /** @param {Task[]} abilities */
  constructor(abilities) {
    this.abilities = abilities;
  }

  /**
   * @param {Strike} strike
   * @returns {Decision}
   */
  onHit({ unit, task_user, burst }) {
    if (this.rng.chance(0.125)) return "dodge";
    const damage = fx.mul(task_user, this.rng.fx(0.5, 1.5));
    this.health[unit] -= burst ? fx.div(damage, 3) : damage;
    return this.health[unit] > 0 ? "accept" : "kill";
  }

  /**
   * @param {number} id
   * @param {number | undefined} target
   * @returns {Command[]}
   */
  think(id, target) {
    const { rng, health, sim } = this;
    if (health[id] <= 0) {
      health[id] = 100;
      const position = /** @type {const} */ ([rng.fx(-58, 58), rng.fx(-58, 58)]);
      return [{ set: { id, alive: true } }, { place: { id, position, range: 8 } }];
    }
    const position = sim.world.position(target ?? id) ?? [0, 0];
    if (target === undefined) {
      const way = vec2.mul(angle.direction(rng.fx(0, 360)), 2);
      return [{ walk_to: { id, position: vec2.add(position, way), speed: SPEED } }];
    }
    const ability = rng.int(0, 4);
    const [task, homing] = [sim.tick * SOLDIERS + id, ability === 0 ? target : null];
    return [
      { start: { id: task, caster: id, aim: position, homing, ...this.abilities[ability] } },
      ability === 0 ? { halt: id } : { walk_to: { id, position, speed: SPEED } },
    ];
  }

  tick() {
    const { sim } = this;
    const casters = [];
    for (let id = sim.tick % SQUADS; id < SOLDIERS; id += SQUADS) casters.push(id);
    const { starts, ids } = (this.seen = sim.world.queryEach(LOOK, casters, {}, this.seen));
    const commands = [];
    for (const [index, id] of casters.entries()) {
      const target = starts[index] < starts[index + 1] ? ids[starts[index]] : undefined;
      commands.push(...this.think(id, target));
    }
    for (const { kind, time } of sim.step(commands, this, this.events)) {
      if (kind === "hit" || kind === "arrived") this.score += time;
    }
    this.recorder.endTick({ checksum: this.rng.bits });
  }

  /** Plays five ticks on a wrong guess, and takes them back. */
  mispredict() {
    const snapshot = this.sim.snapshot();
    const [health, score, state] = [this.health.slice(), this.score, this.rng.bits];
    this.rng.nextU32();
    for (let tick = 0; tick < 5; tick++) this.tick();
    this.sim.restore(snapshot);
    [this.health, this.score, this.rng.bits] = [health, score, state];
    snapshot.free();
  }

  checksum() {
    return [...this.health, this.score].reduce(
      (sum, value) => BigInt.asUintN(64, sum * 31n + bits(() => fx.from(value))),
      this.sim.checksum() ^ this.rng.bits,
    );
  }
}

/** @param {Task[]} abilities */
function play(abilities) {
  const start = performance.now();
  const game = new Game(abilities);
  for (let tick = 0; tick < TICKS; tick++) {
    if (tick % 100 === 50) game.mispredict();
    game.tick();
    game.recorder.confirm(tick + 1);
  }
  const [checksum, replay, state] = [game.checksum(), game.recorder.finish(), game.sim.snapshot()];
  const time = performance.now() - start;
  game.sim.free();
  return { checksum, replay, snapshot: state.toBytes(CONTENT), time };
}

/**
 * Does all that a host does.
 * @param {string} host
 * @param {number} runs
 * @param {(name: string) => Promise<Uint8Array>} load
 * @param {(name: string, bytes: Uint8Array<ArrayBuffer>) => Promise<unknown>} save
 * @returns {Promise<string>} The line to print.
 */
export async function host(host, runs, load, save) {
  const abilities = Object.values(parseAbilities(await load("abilities.toml"), TAGS));
  const results = Array.from({ length: runs }, () => play(abilities));
  await save(`${host}.hlr`, results[0].replay);
  await save(`${host}.hls`, results[0].snapshot);

  const resumed = new Sim(Snapshot.fromBytes(await load("rust.hls"), { content: CONTENT }));
  for (let tick = 0; tick < 10; tick++) resumed.step();
  const sums = [results[0].checksum, resumed.checksum()];
  const [checksum, later] = sums.map((sum) => sum.toString(16).padStart(16, "0"));
  const best = Math.min(...results.map((result) => result.time));
  return `${host} ${checksum} ${later} ${Math.round(best * 1000)}`;
}
