// Shots and what they leave behind. All comes from the last frames, so a rollback corrects it too.

import { CLEAVE, GRENADE, SPARK, abilityOf } from "./game.js";
import { ABILITIES, CREEP, MISS, TEAMS, mix, polar, scatter, spot } from "./look.js";
import { radiusOf } from "./map.js";
import { shine } from "./scenery.js";

/** @import { Frame } from "./game.js" */
/** @import { Point } from "./look.js" */
/** @import { Pen } from "./pen.js" */

const BURST_RADIUS = 2.4;

/**
 * @param {Pen} pen
 * @param {Frame[]} frames The latest first.
 * @param {number} share How much of the latest tick has passed.
 */
export function drawShots(pen, frames, share) {
  for (const { id, outline, position } of frames[0].tasks) {
    if (!outline || !position) continue;
    const colour = ABILITIES[abilityOf(id)];
    /** @type {Point[]} */
    const trail = frames.flatMap(({ tasks }) =>
      tasks.flatMap((task) => (task.id === id && task.position ? [task.position] : [])),
    );
    trail[0] = mix(trail[1] ?? position, position, share);
    for (let age = 1; age < Math.min(trail.length, 9); age++) {
      const [from, to] = [trail[age - 1], trail[age]];
      const seed = frames[age].tick + frames[0].tick / 7;
      const kink = polar(mix(from, to, 0.5), 7 * scatter(seed), abilityOf(id) === SPARK ? 0.3 : 0);
      pen.line([from, kink, to]).stroke(colour, 0.4 - age / 30, 0.16 - age / 56);
      pen.stroke(colour, 0.14 - age / 80, 0.8 - age / 11);
    }
    pen.glow(trail[0], 1.2, colour, 0.45);
    pen.outline(outline, trail[0]).fill(colour);
  }
}

/**
 * @param {Pen} pen
 * @param {Frame} frame
 * @param {number} age From 0 to 1.
 */
export function drawAftermath(pen, frame, age) {
  const left = 1 - age;
  for (const { task } of frame.casts.filter(({ ability }) => ability === CLEAVE)) {
    const outline = frame.tasks.find(({ id }) => id === task)?.outline;
    if (!outline) continue;
    pen
      .outline(outline)
      .fill(ABILITIES[CLEAVE], 0.4 * left ** 2)
      .stroke(ABILITIES[CLEAVE], 0.06, left ** 2);
  }
  for (const event of frame.events) {
    const colour = ABILITIES[abilityOf(event.task_id ?? CLEAVE)] ?? MISS;
    if (event.kind === "hit") {
      const centre = spot(frame, event.unit);
      pen.circle(centre, radiusOf(event.unit) + 0.4 * age).stroke(colour, 0.07, left ** 2);
      if (frame.state.health[event.unit] <= 0)
        shatter(pen, centre, 1.3, TEAMS[event.unit] ?? CREEP, age);
    } else if (event.kind === "bounce" || event.kind === "bump") {
      shatter(pen, event.point, 0.6, colour, age);
    } else if (event.kind === "end" && event.position && abilityOf(event.task_id) === GRENADE) {
      shine(pen, event.position, 2 * BURST_RADIUS, colour, left ** 2);
      pen
        .circle(event.position, BURST_RADIUS * Math.min(1, 0.3 + 4 * age))
        .stroke(colour, 0.1, left);
      shatter(pen, event.position, BURST_RADIUS, colour, age);
    }
  }
}

/**
 * @param {Pen} pen
 * @param {Point} centre
 * @param {number} reach
 * @param {string} colour
 * @param {number} age
 */
function shatter(pen, centre, reach, colour, age) {
  pen.glow(centre, reach, colour, 0.7 * (1 - age) ** 2);
  for (let shard = 0; shard < 8; shard++) {
    const luck = scatter(centre[0] + centre[1] + shard);
    const [radians, flown] = [(shard + luck) * 0.785, reach * (0.5 + luck / 2) * Math.sqrt(age)];
    pen.line([polar(centre, radians, 0.75 * flown), polar(centre, radians, flown)]);
    pen.stroke(colour, 0.09, 1 - age);
  }
}
