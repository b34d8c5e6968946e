// Two peers, and the link between them.

import { parseAbilities } from "hitlock";

import { Bot } from "./bot.js";
import { encode } from "./input.js";
import { Link } from "./link.js";
import { HEROES, TAGS } from "./map.js";
import { Misses } from "./misses.js";
import { Peer } from "./peer.js";

/** @import { Input } from "./input.js" */
/** @import { Packet } from "./peer.js" */

export const TICK_MS = 1000 / 30;
/** A match ends after an hour, when each replay has about 40 MB. */
const MATCH_TICKS = 108_000;

export class Session {
  now = 0;
  /** The player whose misses are explained. */
  shown = 0;

  /**
   * @param {string} abilitiesText
   * @param {() => number} [random] For the links and the bots.
   */
  constructor(abilitiesText, random) {
    const abilities = parseAbilities(abilitiesText, TAGS);
    this.abilityNames = Object.keys(abilities);
    this.peers = HEROES.map((_, id) => new Peer(id, Object.values(abilities), this.abilityNames));
    /** @type {Link<Packet>[]} From each peer to the other. */
    this.links = HEROES.map(() => new Link(random));
    this.bots = HEROES.map(() => new Bot(random));
    this.misses = this.peers.map((peer) => new Misses(peer));
  }

  /** @param {(player: number) => Input | undefined} person Gives nothing for a bot's hero. */
  advance(person) {
    this.now += TICK_MS;
    for (const [player, peer] of this.peers.entries()) {
      peer.receive(this.links[1 - player].receive(this.now));
      this.misses[player].update(player === this.shown);
      if (!peer.isWaiting) {
        peer.step(encode(person(player) ?? this.bots[player].play(peer.game, player)));
      }
      this.links[player].send(peer.packet(), this.now);
    }
  }

  get isOver() {
    return this.isDesynced || this.peers[0].tick >= MATCH_TICKS;
  }

  get isDesynced() {
    return this.peers.some(({ compared }) => compared.own !== compared.other);
  }

  /** Makes the second peer miscount once. */
  plantFault() {
    this.peers[1].game.faultTick = this.peers[1].tick;
  }

  free() {
    for (const each of [...this.peers, ...this.misses]) each.free();
  }
}
