// The figures and sentences around the two views.

import { COOLDOWN_TICKS } from "./game.js";
import { MISS, TEAMS } from "./look.js";
import { HEROES } from "./map.js";
import { Pen } from "./pen.js";

/** @import { Session } from "./session.js" */

/** @param {string} selector */
export const all = (selector) => [
  .../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector)),
];

/**
 * @param {string} selector
 * @param {(string | number)[]} texts One for each element.
 */
export function say(selector, ...texts) {
  for (const [index, element] of all(selector).entries()) {
    const text = String(texts[index]);
    if (element.textContent !== text) element.textContent = text;
  }
}

/** @param {bigint} checksum */
const hex = (checksum) => checksum.toString(16).padStart(16, "0");

/**
 * @param {Session} session
 * @param {number | undefined} player The one that a person plays.
 * @param {string} [desync] Where the peers parted.
 */
export function showSession(session, player, desync) {
  const { peers } = session;
  document.body.dataset.own = HEROES[player ?? 0];
  say(".download", ...HEROES.map((name) => (desync ? `Download ${name}’s` : "Download")));
  all(".download")[1].hidden = !desync;
  say(".who", ...peers.map((_, id) => (id === player ? "you" : "bot · click to play")));
  say(".score", ...peers.map(({ game }, id) => game.state.scores[id]));
  say(".tick", ...peers.map(({ tick }) => tick));
  say(".ahead", ...peers.map((peer) => (peer.isWaiting ? "waits" : peer.tick - peer.confirmed)));
  say(".rollbacks", ...peers.map(({ rollbacks }) => rollbacks));
  say(".deepest", ...peers.map(({ deepestRollback }) => deepestRollback));
  showChecksums(session, desync);
  showMiss(session, player ?? 0);

  const { game, tick } = peers[player ?? 0];
  for (const [ability, element] of all(".ability").entries()) {
    const left = Math.max(0, game.state.ready[player ?? 0][ability] - tick);
    element.style.setProperty("--ready", String(1 - left / COOLDOWN_TICKS[ability]));
  }
}

/**
 * @param {Session} session
 * @param {string} [desync]
 */
function showChecksums({ peers, isOver }, desync) {
  const peer = peers.find(({ compared }) => compared.own !== compared.other) ?? peers[0];
  const { tick, own, other, count } = peer.compared;
  say(".checksum", ...(peer.player === 0 ? [own, other] : [other, own]).map(hex));
  all("#sync")[0].dataset.state = desync ? "desync" : count > 0 ? "agreed" : "waiting";
  const agreed = isOver ? "The match is over, in sync" : "In sync";
  say("#sync-title", desync ? "Desync" : count > 0 ? agreed : "Connecting");
  say("#sync-detail", desync ?? `at tick ${tick}, and in all ${count} comparisons`);
}

/**
 * @param {Session} session
 * @param {number} player
 */
function showMiss({ misses, abilityNames }, player) {
  const miss = misses[player].last;
  if (!miss) {
    say("#miss-title", "No miss yet");
    say("#miss-why", "A shot that hits no one is explained here.");
    return say("#miss-detail", "");
  }
  const { cause, tick, gap } = miss.verdict;
  say("#miss-title", `${HEROES[player]}’s ${abilityNames[miss.ability]} missed ${miss.target}`);
  say("#miss-why", miss.why);
  say(
    "#miss-detail",
    `${cause} · nearest in tick ${tick}, with a gap of ${gap?.toFixed(4) ?? "none"}`,
  );
}

/**
 * Each packet is a dot on its way. A lost one fades halfway.
 * @param {HTMLCanvasElement} canvas
 * @param {Session} session
 * @param {number} now
 */
export function drawLinks(canvas, { links }, now) {
  const [pen, { width, height }] = [new Pen(canvas), canvas];
  pen.context.clearRect(0, 0, width, height);
  for (const [from, { flying }] of links.entries()) {
    const y = (height * (1 + 2 * from)) / 4;
    pen.box([0, y - 1], width, 2).fill("#2b3555");
    for (const { sent, due, isLost } of flying) {
      const done = (now - sent) / (due - sent || 1);
      pen.circle([width * (from === 0 ? done : 1 - done), y], height / 7);
      pen.fill(isLost ? MISS : TEAMS[from], isLost ? 1 - 1.6 * done : 1);
    }
  }
}
