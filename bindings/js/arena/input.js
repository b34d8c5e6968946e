// What a player does in one tick, as the six bytes that peers exchange.

/**
 * @typedef {object} Input
 * @property {[number, number]} move Each part is -1, 0 or 1.
 * @property {number | null} ability
 * @property {[number, number]} aim A point of the arena.
 */

/** The cursor is a float, so it is rounded before anyone plays it, its own peer included. */
const STEPS = 64;

/** @param {Input} input */
export function encode({ move, ability, aim }) {
  const view = new DataView(new ArrayBuffer(6));
  view.setUint8(0, (move[0] + 1) * 3 + move[1] + 1);
  view.setUint8(1, ability === null ? 0 : ability + 1);
  view.setInt16(2, Math.round(aim[0] * STEPS));
  view.setInt16(4, Math.round(aim[1] * STEPS));
  return new Uint8Array(view.buffer);
}

/**
 * @param {Uint8Array} bytes
 * @returns {Input}
 */
export function decode(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  return {
    move: [Math.floor(bytes[0] / 3) - 1, (bytes[0] % 3) - 1],
    ability: bytes[1] === 0 ? null : bytes[1] - 1,
    aim: [view.getInt16(2) / STEPS, view.getInt16(4) / STEPS],
  };
}

export const IDLE = encode({ move: [0, 0], ability: null, aim: [15, 10] });

/**
 * The guess for an input that has not come: the same walk and aim as before, and no cast.
 * @param {Uint8Array} last
 */
export const predict = (last) => encode({ ...decode(last), ability: null });
