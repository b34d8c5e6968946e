// The arena's game and netcode, without a page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Replay, Rng, diff, verify } from "hitlock";

import { Game, abilityOf } from "../arena/game.js";
import { BODIES } from "../arena/map.js";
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
  for (let tick = 0; tick < ticks && !session.isDesynced; tick++) session.advance(person);
}

test("peers on a bad link end where one machine that knew all inputs does", (t) => {
  const session = start(150, 0.3);
  run(session, 400);
  assert.equal(session.isDesynced, false);
  for (const { rollbacks, compared } of session.peers)
    assert.ok(rollbacks > 30 && compared.count > 50);
  const [peer] = session.peers;
  const replay = peer.replay();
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
  assert.ok(session.peers[0].compared.tick > 50 && !session.isDesynced);
});

test("every replay that is taken has the whole match, whose creeps walk by orders", () => {
  const session = start(100, 0.1);
  const [peer] = session.peers;
  assert.equal(peer.replay(), undefined);
  for (let download = 0; download < 2; download++) {
    run(session, 40);
    const { ok, first_tick, last_tick } = verify(peer.replay());
    assert.deepEqual([ok, first_tick, last_tick], [true, 0, peer.confirmed]);
  }
  const orders = Array.from({ length: BODIES }, (_, id) => peer.game.sim.walkOrder(id));
  assert.ok(orders.filter(Boolean).length > 50);
});

test("a planted desync is found, with its unit and field", () => {
  const session = start(100, 0.1);
  run(session, 30);
  session.plantFault();
  run(session, 30);
  assert.ok(session.isDesynced);
  const { differences } = diff(...session.peers.map((peer) => peer.replay()));
  assert.match(differences[0].text, /tick 31.*creep 111.*returns_at/);
});

test("the misses of a match are put down to walls and to bad aim, as the engine finds", () => {
  const [session, found] = [start(60, 0), new Map()];
  const isOfAWall = (cause) => ["blocked", "bounced", "turned_back"].includes(cause);
  for (let tick = 0; tick < 1500 && found.size < 2; tick++) {
    // The first hero fires at the creeps behind the nearest walls.
    const aim = [tick % 200 < 100 ? 10.5 : 6.5, tick % 200 < 100 ? 10 : 4.5];
    session.advance((player) => (player === 0 ? { move: [0, 0], ability: 0, aim } : undefined));
    const [{ last }] = session.misses;
    if (isOfAWall(last?.verdict.cause)) found.set("wall", last);
    if (last?.verdict.cause === "aim") found.set("aim", last);
  }
  const [wall, aim] = [found.get("wall"), found.get("aim")];
  assert.match(wall.why, /a wall.*would have hit in tick \d+\.$/i);
  assert.ok(wall.verdict.blockers[0] >= BODIES && wall.path.length > 1);
  assert.ok(Math.abs(/\d[\d.]*/.exec(aim.why)[0] - aim.verdict.best_gap) < 0.01, aim.why);
});
