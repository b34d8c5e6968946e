// JavaScript and C must offer the same things. C# is generated from C, and Bevy has Rust's own API.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import * as hitlock from "hitlock";

import { laneSim, shot } from "./support.js";

const HEADER = readFileSync(new URL("../../c/include/hitlock.h", import.meta.url), "utf8");
const words = (text) => text.trim().split(/\s+/);
const found = (pattern, text = HEADER) => Array.from(text.matchAll(pattern), (match) => match[1]);

/** C's function, and then the one of JavaScript's that does its job. */
const OTHER_WORDS = words(`
  world_contains:world_has  world_read_positions:world_positions  world_slide:world_knock_back
  world_slide_units:world_slide  walls_from_grid:world_insert_grid
  sim_run:sim_step_explained  sim_events:sim_step  sim_event_text:sim_step  sim_verdicts:sim_step_explained
  sim_save:sim_snapshot  sim_from_snapshot:sim_restore  sim_tasks:sim_task
  abilities_parse:parse_abilities  abilities_find:parse_abilities  abilities_tasks:parse_abilities
  abilities_name:parse_abilities  recorder_create:sim_record  recorder_create_for_world:world_record
  recorder_name_unit:recorder_add_labels  recorder_name_task:recorder_add_labels
  recorder_name_tag:recorder_add_labels  recorder_report_ints:recorder_end_tick
  recorder_report_fxs:recorder_end_tick  recorder_finish_counted:recorder_finish
  recorder_bytes:recorder_finish  replay_game_header:replay_header  replay_input:replay_read
  replay_commands:replay_read  replay_events:replay_read  replay_diff:diff  replay_verify:verify
  replay_verify_file:verify  fx_parse:fx_from  fx_from_double:fx_from  intercept:vec2_intercept
  angle_direction:angle_sin  angle_direction:angle_cos
  vec2_angle:angle_atan2  rng_shuffle:rng_shuffled  rng_shuffle:rng_permutation
  world_units:world_ids  walls_from_outline:world_insert_outline
`).map((pair) => pair.split(":"));

/** What the other language has no use for, or does without. */
const ONLY_C = words(`
  last_error take_math_error rng task_check fx_abs fx_floor fx_ceil fx_round angle_mul vec2_compare_distances
`);
const ONLY_JS = words(`
  bits init fx_rem_euclid parse_command sim_course sim_task_definition world_pose_of rng_bits
  pose_to_world pose_to_local pair_overlaps pair_separation pair_sweep pair_outline
`);

function* membersOf(object) {
  for (let own = object; own !== Object.prototype; own = Object.getPrototypeOf(own)) {
    yield* Object.getOwnPropertyNames(own).filter(
      (name) => !["constructor", "free"].includes(name),
    );
  }
}

function namesInJavaScript() {
  const { World, Inquest, Replay, Rng, SyncTest, fx, vec2, angle, pose, pair } = hitlock;
  const sim = laneSim();
  const objects = {
    sim,
    snapshot: sim.snapshot(),
    recorder: sim.record(),
    fx,
    vec2,
    angle,
    pose,
    pair,
  };
  sim.step([shot(1)], { onHit: (_, context) => void (objects.context = context) });
  for (const [name, { prototype }] of Object.entries({ World, Inquest, Replay, Rng, SyncTest })) {
    objects[name] = prototype;
  }
  const members = Object.entries(objects).flatMap(([name, object]) =>
    Array.from(membersOf(object), (member) => `${name}_${member}`),
  );
  const functions = Object.keys(hitlock).filter((name) => /^[a-z]/.test(name) && !objects[name]);
  const snake = (name) => name.replace(/(?<=[a-z])(?=[A-Z])/g, "_").toLowerCase();
  return [...members, ...functions, "snapshot_fromBytes"].map(snake);
}

test("each function of C's is in JavaScript, and each of JavaScript's in C", () => {
  // The generator holds C's commands to the engine's, which JavaScript's are.
  const isPlumbing = (name) => /^commands_|_(create|create_for_layout|destroy)$/.test(name);
  const inC = found(/^(?:const )?\w+ \*?hl_(\w+)\(/gm);
  const inJs = namesInJavaScript();
  const lacking = (names, others, side, excused) =>
    names.filter((name) => {
      const twins = OTHER_WORDS.filter((pair) => pair[side] === name).map((pair) => pair[1 - side]);
      return ![name, ...twins].some((twin) => others.includes(twin)) && !excused(name);
    });
  assert.deepEqual(lacking(inC, inJs, 0, isPlumbing).sort(), ONLY_C.sort());
  assert.deepEqual(lacking(inJs, inC, 1, () => false).sort(), ONLY_JS.sort());
});

test("a unit comes back with each field of C's", () => {
  const fields = found(/ (\w+) HL_ZERO;/g, HEADER.match(/struct hl_UnitDef \{[^}]*/)[0]);
  const expected = fields
    .filter((name) => name !== "building")
    .map((name) => name.replace("dead", "alive"));
  assert.deepEqual(Object.keys(laneSim().world.unit(1)).sort(), expected.sort());
});
