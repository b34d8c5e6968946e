// The page: its clock, and its sliders and buttons.

import { Controls } from "./controls.js";
import { all, drawLinks, say, showSession } from "./panel.js";
import { download, findDesync } from "./replays.js";
import { Session, TICK_MS } from "./session.js";
import { View } from "./view.js";

const abilities = await fetch(new URL("abilities.toml", import.meta.url));
if (!abilities.ok) throw new Error("abilities.toml is missing");
const abilitiesText = await abilities.text();
const canvases = /** @type {HTMLCanvasElement[]} */ (all(".peer canvas"));
const [wire] = /** @type {HTMLCanvasElement[]} */ (all("#wire"));
const [delay, loss] = /** @type {HTMLInputElement[]} */ (all("#delay, #loss"));
const views = canvases.map((canvas) => new View(canvas));
const controls = new Controls(canvases);
/** @type {WeakMap<Session, string>} What the replays say of a desync. */
const desyncs = new WeakMap();

let session = new Session(abilitiesText);
let [lastTime, owedMs] = [performance.now(), 0];

/** @param {number} player */
function inputOf(player) {
  const { game, tick } = session.peers[player];
  if (player !== controls.player) return undefined;
  return controls.take((ability) => game.state.ready[player][ability] <= tick);
}

/** @param {Session} ended */
async function explainDesync(ended) {
  desyncs.set(ended, "Comparing the replays…");
  desyncs.set(ended, await findDesync(ended).catch((error) => error.message));
}

/** @param {number} time */
function frame(time) {
  // A slow machine or a hidden tab slows the match down, and owes it nothing.
  owedMs = Math.min(owedMs + Math.max(time - lastTime, 0), 4 * TICK_MS);
  lastTime = time;
  for (const link of session.links) {
    Object.assign(link, { delayMs: delay.valueAsNumber, loss: loss.valueAsNumber / 100 });
  }
  session.shown = controls.player ?? 0;
  for (; owedMs >= TICK_MS && !session.isOver; owedMs -= TICK_MS) session.advance(inputOf);
  if (session.isDesynced && !desyncs.has(session)) explainDesync(session);

  const share = Math.min(owedMs / TICK_MS, 1);
  for (const [player, peer] of session.peers.entries()) {
    const miss = player === session.shown ? session.misses[player].last : undefined;
    views[player].draw(peer, peer.isWaiting ? 1 : share, miss);
  }
  drawLinks(wire, session, session.now + share * TICK_MS);
  say("output", `${delay.value} ms`, `${loss.value}%`);
  showSession(session, controls.player, desyncs.get(session));
  requestAnimationFrame(frame);
}

for (const [place, button] of all(".download").entries()) {
  // The second is offered only after a desync.
  const player = () => (session.isDesynced ? place : (controls.player ?? 0));
  const complain = (/** @type {Error} */ error) => say("#replay", error.message);
  button.addEventListener("click", () => download(session, player()).catch(complain));
}
all("#fault")[0].addEventListener("click", () => session.plantFault());
all("#restart")[0].addEventListener("click", () => {
  session.free();
  session = new Session(abilitiesText);
});
requestAnimationFrame(frame);
