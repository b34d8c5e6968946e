// Generated from the tables in rust/src by `npm run types`.

import type { Reader } from "../read.js";

export const READERS: Record<string, Reader> = {
  Contact: {
    make: (next) => ({ time: next(), point: next(), normal: next() }),
    fill(next, it) {
      it.time = next(it.time);
      it.point = next(it.point);
      it.normal = next(it.normal);
    },
  },
  Bounds: {
    make: (next) => ({ min: next(), max: next() }),
    fill(next, it) {
      it.min = next(it.min);
      it.max = next(it.max);
    },
  },
  Hit: {
    make: (next) => ({
      id: next(),
      distance: next(),
      time: next(),
      point: next(),
      normal: next(),
      edge_distance: next(),
    }),
    fill(next, it) {
      it.id = next(it.id);
      it.distance = next(it.distance);
      it.time = next(it.time);
      it.point = next(it.point);
      it.normal = next(it.normal);
      it.edge_distance = next(it.edge_distance);
    },
  },
  Funnel: {
    make: (next) => ({
      scene: next(),
      broad: next(),
      filtered: next(),
      tested: next(),
      hit: next(),
    }),
    fill(next, it) {
      it.scene = next(it.scene);
      it.broad = next(it.broad);
      it.filtered = next(it.filtered);
      it.tested = next(it.tested);
      it.hit = next(it.hit);
    },
  },
  Verdict: {
    make: (next) => ({
      unit: next(),
      stage: next(),
      reason: next(),
      gap: next(),
      local: next(),
      distance: next(),
      angle: next(),
      time: next(),
      point: next(),
      normal: next(),
      blocker: next(),
      bounds: next(),
      text: next(),
    }),
    fill(next, it) {
      it.unit = next(it.unit);
      it.stage = next(it.stage);
      it.reason = next(it.reason);
      it.gap = next(it.gap);
      it.local = next(it.local);
      it.distance = next(it.distance);
      it.angle = next(it.angle);
      it.time = next(it.time);
      it.point = next(it.point);
      it.normal = next(it.normal);
      it.blocker = next(it.blocker);
      it.bounds = next(it.bounds);
      it.text = next(it.text);
    },
  },
  TaskVerdict: {
    make: (next) => ({
      unit: next(),
      cause: next(),
      reason: next(),
      hits: next(),
      gap: next(),
      tick: next(),
      time: next(),
      origin: next(),
      position: next(),
      burst: next(),
      blockers: next(),
      would_hit_tick: next(),
      best_gap: next(),
      text: next(),
    }),
    fill(next, it) {
      it.unit = next(it.unit);
      it.cause = next(it.cause);
      it.reason = next(it.reason);
      it.hits = next(it.hits);
      it.gap = next(it.gap);
      it.tick = next(it.tick);
      it.time = next(it.time);
      it.origin = next(it.origin);
      it.position = next(it.position);
      it.burst = next(it.burst);
      it.blockers = next(it.blockers);
      it.would_hit_tick = next(it.would_hit_tick);
      it.best_gap = next(it.best_gap);
      it.text = next(it.text);
    },
  },
  Strike: {
    make: (next) => ({
      task_id: next(),
      unit: next(),
      time: next(),
      point: next(),
      normal: next(),
      burst: next(),
      edge_distance: next(),
      caster: next(),
      task_user: next(),
      unit_user: next(),
    }),
    fill(next, it) {
      it.task_id = next(it.task_id);
      it.unit = next(it.unit);
      it.time = next(it.time);
      it.point = next(it.point);
      it.normal = next(it.normal);
      it.burst = next(it.burst);
      it.edge_distance = next(it.edge_distance);
      it.caster = next(it.caster);
      it.task_user = next(it.task_user);
      it.unit_user = next(it.unit_user);
    },
  },
  AnyEvent: {
    make: (next) => ({
      kind: next(),
      task_id: next(),
      unit: next(),
      time: next(),
      reason: next(),
      point: next(),
      normal: next(),
      position: next(),
      message: next(),
      burst: next(),
      edge_distance: next(),
      blocker: next(),
      caster: next(),
      task_user: next(),
      unit_user: next(),
      blocker_user: next(),
      command: next(),
      code: next(),
    }),
    fill(next, it) {
      it.kind = next(it.kind);
      it.task_id = next(it.task_id);
      it.unit = next(it.unit);
      it.time = next(it.time);
      it.reason = next(it.reason);
      it.point = next(it.point);
      it.normal = next(it.normal);
      it.position = next(it.position);
      it.message = next(it.message);
      it.burst = next(it.burst);
      it.edge_distance = next(it.edge_distance);
      it.blocker = next(it.blocker);
      it.caster = next(it.caster);
      it.task_user = next(it.task_user);
      it.unit_user = next(it.unit_user);
      it.blocker_user = next(it.blocker_user);
      it.command = next(it.command);
      it.code = next(it.code);
    },
  },
  UnitState: {
    make: (next) => ({
      id: next(),
      shape: next(),
      position: next(),
      facing: next(),
      velocity: next(),
      faction: next(),
      tags: next(),
      alive: next(),
      invulnerable: next(),
      height: next(),
      user: next(),
      blocked_by: next(),
      mass: next(),
      wall: next(),
      through_walls: next(),
      holds: next(),
    }),
    fill(next, it) {
      it.id = next(it.id);
      it.shape = next(it.shape);
      it.position = next(it.position);
      it.facing = next(it.facing);
      it.velocity = next(it.velocity);
      it.faction = next(it.faction);
      it.tags = next(it.tags);
      it.alive = next(it.alive);
      it.invulnerable = next(it.invulnerable);
      it.height = next(it.height);
      it.user = next(it.user);
      it.blocked_by = next(it.blocked_by);
      it.mass = next(it.mass);
      it.wall = next(it.wall);
      it.through_walls = next(it.through_walls);
      it.holds = next(it.holds);
    },
  },
  WalkOrder: {
    make: (next) => ({ position: next(), speed: next(), via: next(), arrived: next() }),
    fill(next, it) {
      it.position = next(it.position);
      it.speed = next(it.speed);
      it.via = next(it.via);
      it.arrived = next(it.arrived);
    },
  },
  Swept: {
    make: (next) => ({ hits: next(), blocker: next() }),
    fill(next, it) {
      it.hits = next(it.hits);
      it.blocker = next(it.blocker);
    },
  },
  BatchHits: {
    make: (next) => ({
      starts: next(),
      ids: next(),
      distances: next(),
      edge_distances: next(),
      times: next(),
      points: next(),
      normals: next(),
    }),
    fill(next, it) {
      it.starts = next(it.starts);
      it.ids = next(it.ids);
      it.distances = next(it.distances);
      it.edge_distances = next(it.edge_distances);
      it.times = next(it.times);
      it.points = next(it.points);
      it.normals = next(it.normals);
    },
  },
  Separation: {
    make: (next) => ({ gap: next(), point: next(), normal: next() }),
    fill(next, it) {
      it.gap = next(it.gap);
      it.point = next(it.point);
      it.normal = next(it.normal);
    },
  },
  Overlap: {
    make: (next) => ({ units: next(), separation: next() }),
    fill(next, it) {
      it.units = next(it.units);
      it.separation = next(it.separation);
    },
  },
  Stance: {
    make: (next) => ({ position: next(), facing: next() }),
    fill(next, it) {
      it.position = next(it.position);
      it.facing = next(it.facing);
    },
  },
  Outline: {
    make: (next) => ({
      position: next(),
      facing: next(),
      bounds: next(),
      points: next(),
      radius: next(),
      end_radius: next(),
      inner_radius: next(),
      sides: next(),
    }),
    fill(next, it) {
      it.position = next(it.position);
      it.facing = next(it.facing);
      it.bounds = next(it.bounds);
      it.points = next(it.points);
      it.radius = next(it.radius);
      it.end_radius = next(it.end_radius);
      it.inner_radius = next(it.inner_radius);
      it.sides = next(it.sides);
    },
  },
  Explanation: {
    make: (next) => ({
      pose: next(),
      outline: next(),
      motion: next(),
      bounds: next(),
      funnel: next(),
      verdicts: next(),
    }),
    fill(next, it) {
      it.pose = next(it.pose);
      it.outline = next(it.outline);
      it.motion = next(it.motion);
      it.bounds = next(it.bounds);
      it.funnel = next(it.funnel);
      it.verdicts = next(it.verdicts);
    },
  },
  Meeting: {
    make: (next) => ({ unit: next(), contact: next(), push: next() }),
    fill(next, it) {
      it.unit = next(it.unit);
      it.contact = next(it.contact);
      it.push = next(it.push);
    },
  },
  Slide: {
    make: (next) => ({ position: next(), meetings: next() }),
    fill(next, it) {
      it.position = next(it.position);
      it.meetings = next(it.meetings);
    },
  },
  Course: {
    make: (next) => ({ wish: next(), motion: next(), meetings: next() }),
    fill(next, it) {
      it.wish = next(it.wish);
      it.motion = next(it.motion);
      it.meetings = next(it.meetings);
    },
  },
  Intercept: {
    make: (next) => ({ time: next(), point: next(), velocity: next() }),
    fill(next, it) {
      it.time = next(it.time);
      it.point = next(it.point);
      it.velocity = next(it.velocity);
    },
  },
  ExplainedStep: {
    make: (next) => ({ events: next(), explanation: next() }),
    fill(next, it) {
      it.events = next(it.events);
      it.explanation = next(it.explanation);
    },
  },
  TaskState: {
    make: (next) => ({
      id: next(),
      user: next(),
      caster: next(),
      first_tick: next(),
      hits: next(),
      bounces: next(),
      target: next(),
      position: next(),
      velocity: next(),
      outline: next(),
    }),
    fill(next, it) {
      it.id = next(it.id);
      it.user = next(it.user);
      it.caster = next(it.caster);
      it.first_tick = next(it.first_tick);
      it.hits = next(it.hits);
      it.bounces = next(it.bounces);
      it.target = next(it.target);
      it.position = next(it.position);
      it.velocity = next(it.velocity);
      it.outline = next(it.outline);
    },
  },
  Verification: {
    make: (next) => ({
      ok: next(),
      mismatch: next(),
      error: next(),
      first_tick: next(),
      last_tick: next(),
      checksum: next(),
    }),
    fill(next, it) {
      it.ok = next(it.ok);
      it.mismatch = next(it.mismatch);
      it.error = next(it.error);
      it.first_tick = next(it.first_tick);
      it.last_tick = next(it.last_tick);
      it.checksum = next(it.checksum);
    },
  },
  ReplayFault: {
    make: (next) => ({ kind: next(), message: next(), last_good_tick: next() }),
    fill(next, it) {
      it.kind = next(it.kind);
      it.message = next(it.message);
      it.last_good_tick = next(it.last_good_tick);
    },
  },
  Difference: {
    make: (next) => ({
      text: next(),
      tick: next(),
      part: next(),
      unit: next(),
      task_id: next(),
      field: next(),
      left: next(),
      right: next(),
    }),
    fill(next, it) {
      it.text = next(it.text);
      it.tick = next(it.tick);
      it.part = next(it.part);
      it.unit = next(it.unit);
      it.task_id = next(it.task_id);
      it.field = next(it.field);
      it.left = next(it.left);
      it.right = next(it.right);
    },
  },
  Diff: {
    make: (next) => ({
      agree: next(),
      same: next(),
      tick: next(),
      differences: next(),
      left_error: next(),
      right_error: next(),
    }),
    fill(next, it) {
      it.agree = next(it.agree);
      it.same = next(it.same);
      it.tick = next(it.tick);
      it.differences = next(it.differences);
      it.left_error = next(it.left_error);
      it.right_error = next(it.right_error);
    },
  },
  ReplayHeader: {
    make: (next) => ({
      format: next(),
      rules: next(),
      content: next(),
      level: next(),
      world_only: next(),
      tags: next(),
      game_header: next(),
    }),
    fill(next, it) {
      it.format = next(it.format);
      it.rules = next(it.rules);
      it.content = next(it.content);
      it.level = next(it.level);
      it.world_only = next(it.world_only);
      it.tags = next(it.tags);
      it.game_header = next(it.game_header);
    },
  },
  ReplayTick: {
    make: (next) => ({
      tick: next(),
      checksum: next(),
      game_checksum: next(),
      inputs: next(),
      commands: next(),
      decisions: next(),
      events: next(),
      queries: next(),
    }),
    fill(next, it) {
      it.tick = next(it.tick);
      it.checksum = next(it.checksum);
      it.game_checksum = next(it.game_checksum);
      it.inputs = next(it.inputs);
      it.commands = next(it.commands);
      it.decisions = next(it.decisions);
      it.events = next(it.events);
      it.queries = next(it.queries);
    },
  },
  RecordedDecision: {
    make: (next) => ({ task_id: next(), unit: next(), decision: next() }),
    fill(next, it) {
      it.task_id = next(it.task_id);
      it.unit = next(it.unit);
      it.decision = next(it.decision);
    },
  },
  RecordedQuery: {
    make: (next) => ({ name: next(), query: next(), refused: next(), ids: next() }),
    fill(next, it) {
      it.name = next(it.name);
      it.query = next(it.query);
      it.refused = next(it.refused);
      it.ids = next(it.ids);
    },
  },
  StoredShape: {
    make: (next) => ({
      content: next(),
      unit: next(),
      task_id: next(),
      user: next(),
      shape: next(),
    }),
    fill(next, it) {
      it.content = next(it.content);
      it.unit = next(it.unit);
      it.task_id = next(it.task_id);
      it.user = next(it.user);
      it.shape = next(it.shape);
    },
  },
  PlayerInput: {
    make: (next) => ({ player: next(), bytes: next() }),
    fill(next, it) {
      it.player = next(it.player);
      it.bytes = next(it.bytes);
    },
  },
};
