// The arena's game and netcode, without a page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Replay, Rng, diff, verify } from "hitlock";

import { BOLT, Game, abilityOf } from "../arena/game.js";
import { Session } from "../arena/session.js";
import { verifyByCommand } from "./support.js";

const abilities = readFileSync(new URL("../arena/abilities.toml", import.meta.url), "utf8");

function start(delayMs, loss) {
  const rng = new Rng(5);
  const session = new Session(abilities, () => rng.fx(0, 1));
  for (const link of session.links) Object.assign(link, { delayMs, loss });
  return session;
}

function run(session, ticks, person = () => undefined) {
  for (let tick = 0; tick < ticks && !session.desync; tick++) session.advance(person);
}

test("peers on a bad link end where one machine that knew all inputs does", (t) => {
  const session = start(150, 0.3);
  run(session, 400);
  assert.equal(session.desync, undefined);
  for (const { rollbacks, compared } of session.peers)
    assert.ok(rollbacks > 30 && compared.count > 50);
  const [peer] = session.peers;
  const [replay] = session.takeReplays();
  verifyByCommand(t, replay);

  const [game, landed] = [new Game(peer.game.abilities), new Set()];
  for (const { inputs } of [...new Replay(replay)].slice(1)) {
    const { events } = game.advance(inputs.map(({ bytes }) => bytes));
    for (const event of events) if (event.kind === "hit") landed.add(abilityOf(event.task_id));
  }
  assert.equal(game.checksum(), peer.at(peer.confirmed).checksum);
  assert.deepEqual([...landed].sort().slice(0, 5), [0, 1, 2, 3, 4]);
});

test("peers wait while all is lost, and then catch up", () => {
  const session = start(400, 1);
  run(session, 60);
  assert.ok(session.peers.every(({ isWaiting, confirmed }) => isWaiting && confirmed === 0));
  for (const link of session.links) Object.assign(link, { delayMs: 0, loss: 0 });
  run(session, 60);
  assert.ok(session.peers.every(({ confirmed }) => confirmed > 50));
  assert.ok(session.peers[0].compared.tick > 50 && !session.desync);
});

test("a replay that is taken in a match leaves the next one whole", () => {
  const session = start(100, 0.1);
  const spans = [0, 1].map(() => (run(session, 40), verify(session.takeReplays()[0])));
  assert.ok(spans.every(({ ok }) => ok));
  assert.equal(spans[1].first_tick, spans[0].last_tick);
});

test("a planted desync is found, with its unit and field", () => {
  const session = start(100, 0.1);
  run(session, 30);
  session.plantFault();
  run(session, 30);
  assert.match(session.desync, /tick 31.*creep 111.*returns_at/);
  assert.equal(diff(...session.takeReplays()).tick, 31);
});

test("a shot that passes its target is explained by the gap", () => {
  const session = start(60, 0);
  const [inquest] = session.inquests;
  const isNearMiss = () => inquest.last?.verdict.reason === "outside_shape";
  for (let tick = 0; tick < 300 && !isNearMiss(); tick++) {
    session.advance(() => ({ move: [0, 0], ability: BOLT, aim: [3, 2] }));
  }
  const { ability, why, verdict } = inquest.last;
  assert.equal(ability, BOLT);
  assert.ok(verdict.gap > 0 && Math.abs(parseFloat(why) - verdict.gap) < 0.01, why);
});
