// One direction of a bad network.

/** @template Packet */
export class Link {
  delayMs = 0;
  /** The share of packets that never arrive. */
  loss = 0;
  /** @type {{ packet: Packet, sent: number, due: number, isLost: boolean }[]} */
  flying = [];

  /** @param {() => number} random From 0 up to 1. */
  constructor(random = Math.random) {
    this.random = random;
  }

  /**
   * Each takes up to a fifth more or less than the delay, so they may overtake each other.
   * @param {Packet} packet
   * @param {number} now
   */
  send(packet, now) {
    const due = now + this.delayMs * (0.8 + 0.4 * this.random());
    this.flying.push({ packet, sent: now, due, isLost: this.random() < this.loss });
  }

  /** @param {number} now */
  receive(now) {
    const arrived = this.flying.filter(({ due, isLost }) => due <= now && !isLost);
    this.flying = this.flying.filter(({ due }) => due > now);
    return arrived.map(({ packet }) => packet);
  }
}
