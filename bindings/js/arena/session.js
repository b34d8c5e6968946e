// Two peers, and the link between them.

import { diff, parseAbilities } from "hitlock";

import { Bot } from "./bot.js";
import { encode } from "./input.js";
import { Inquest } from "./inquest.js";
import { Link } from "./link.js";
import { HEROES, TAGS } from "./map.js";
import { Peer } from "./peer.js";

/** @import { Input } from "./input.js" */
/** @import { Packet } from "./peer.js" */

export const TICK_MS = 1000 / 30;
/** A page that is left open starts a new replay after ten minutes, so that its memory is bounded. */
const REPLAY_TICKS = 18_000;

export class Session {
  now = 0;
  /** @type {string | undefined} What the replays say, once the checksums have differed. */
  desync;
  #replayStart = 0;
  /** @type {Uint8Array<ArrayBuffer>[]} */
  #replays = [];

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
    this.inquests = this.peers.map((peer) => new Inquest(peer));
  }

  /** @param {(player: number) => Input | undefined} person Gives nothing for a bot's hero. */
  advance(person) {
    this.now += TICK_MS;
    for (const [player, peer] of this.peers.entries()) {
      peer.receive(this.links[1 - player].receive(this.now));
      this.inquests[player].update();
      if (!peer.isWaiting) {
        peer.step(encode(person(player) ?? this.bots[player].play(peer.game, player)));
      }
      this.links[player].send(peer.packet(), this.now);
    }
    if (this.peers.some(({ compared }) => compared.own !== compared.other)) {
      const [left, right] = this.takeReplays();
      this.desync = diff(left, right).differences[0]?.text ?? "the replays do not say where";
    } else if (this.peers[0].tick >= this.#replayStart + REPLAY_TICKS) this.takeReplays();
  }

  /** Each peer's replay of the ticks since the last ones. After a desync, those that show it. */
  takeReplays() {
    if (this.desync) return this.#replays;
    this.#replayStart = this.peers[0].tick;
    return (this.#replays = this.peers.map((peer) => peer.takeReplay()));
  }

  /** Makes the second peer miscount once. */
  plantFault() {
    this.peers[1].game.faultTick = this.peers[1].tick;
  }

  free() {
    for (const peer of this.peers) peer.free();
    for (const { scratch } of this.inquests) scratch.sim.free();
  }
}
