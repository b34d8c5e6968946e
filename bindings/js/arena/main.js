// The page: its clock, and its sliders and buttons.

import { verify } from "hitlock";

import { Controls } from "./controls.js";
import { all, drawLinks, say, showSession } from "./panel.js";
import { Session, TICK_MS } from "./session.js";
import { View } from "./view.js";

const abilitiesText = await (await fetch(new URL("abilities.toml", import.meta.url))).text();
const canvases = /** @type {HTMLCanvasElement[]} */ (all(".peer canvas"));
const [wire] = /** @type {HTMLCanvasElement[]} */ (all("#wire"));
const [delay, loss] = /** @type {HTMLInputElement[]} */ (all("#delay, #loss"));
const views = canvases.map((canvas) => new View(canvas));
const controls = new Controls(canvases);

let session = new Session(abilitiesText);
let [lastTime, owedMs] = [performance.now(), 0];

/** @param {number} player */
function inputOf(player) {
  const { game, tick } = session.peers[player];
  if (player !== controls.player) return undefined;
  return controls.take((ability) => game.state.ready[player][ability] <= tick);
}

/** @param {number} time */
function frame(time) {
  // A slow machine or a hidden tab slows the match down, and owes it nothing.
  owedMs = Math.min(owedMs + Math.max(time - lastTime, 0), 4 * TICK_MS);
  lastTime = time;
  for (const link of session.links) {
    Object.assign(link, { delayMs: delay.valueAsNumber, loss: loss.valueAsNumber / 100 });
  }
  for (; owedMs >= TICK_MS && !session.desync; owedMs -= TICK_MS) session.advance(inputOf);

  const share = Math.min(owedMs / TICK_MS, 1);
  for (const [player, peer] of session.peers.entries()) {
    const miss = player === (controls.player ?? 0) ? session.inquests[player].last : undefined;
    views[player].draw(peer, peer.isWaiting ? 1 : share, miss);
  }
  drawLinks(wire, session, session.now + share * TICK_MS);
  say("output", `${delay.value} ms`, `${loss.value}%`);
  showSession(session, controls.player);
  requestAnimationFrame(frame);
}

function download() {
  const replay = session.takeReplays()[controls.player ?? 0];
  const href = URL.createObjectURL(new Blob([replay]));
  Object.assign(document.createElement("a"), { href, download: "arena.hlr" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  const { ok, first_tick, last_tick } = verify(replay);
  const ticks = `Ticks ${first_tick} to ${last_tick}, ${Math.ceil(replay.length / 1024)} KB`;
  say(
    "#replay",
    `${ticks}, ${ok ? "verified" : "NOT verified"} here. Try: hitlock verify arena.hlr`,
  );
}

all("#download")[0].addEventListener("click", download);
all("#fault")[0].addEventListener("click", () => session.plantFault());
all("#restart")[0].addEventListener("click", () => {
  session.free();
  session = new Session(abilitiesText);
});
requestAnimationFrame(frame);
