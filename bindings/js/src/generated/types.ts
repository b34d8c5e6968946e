// Generated from the tables in rust/src by `npm run types`.

import type {
  Fixed,
  Id,
  Real,
  Reals,
  SimEvent,
  Stops,
  Tags,
  Vec2,
  Vector,
  Vectors,
  Whole,
} from "../values.js";

export type Space = "caster" | "world";

export type Order = "distance" | "id";

export type Targets = "enemies" | "allies" | "self" | "others" | "all";

export type RangeFrom = "origin" | "body";

export type OnLost = "end" | "fly_on" | "last_position";

export type Blockers = "all" | "enemies" | "allies";

export type Stage = "broad" | "filter" | "narrow" | "task" | "limit" | "hit";

export type Reason =
  | "faction"
  | "dead"
  | "invulnerable"
  | "tags"
  | "excluded"
  | "height"
  | "empty_shape"
  | "too_far"
  | "too_near"
  | "outside_arc"
  | "outside_shape"
  | "separating"
  | "limit"
  | "interval"
  | "max_hits"
  | "blocked"
  | "not_target"
  | "chained"
  | "declined"
  | "occluded"
  | "too_shallow"
  | "dodged"
  | "shielded"
  | "stopped"
  | "between_pulses"
  | "wall";

export type EndReason =
  | "duration"
  | "range"
  | "max_hits"
  | "blocked"
  | "caster_missing"
  | "stopped"
  | "arrived"
  | "target_lost"
  | "chain_end"
  | "out_of_bounds"
  | "dodged"
  | "caster_dead";

export type ExitReason = "left" | "dead" | "despawned" | "ended";

export type Refusal = "unknown_id" | "duplicate_id" | "bad_value" | "no_room";

export type Cause =
  | "blocked"
  | "bounced"
  | "turned_back"
  | "used_up"
  | "range"
  | "filter"
  | "cover"
  | "skipped"
  | "aim"
  | "ended"
  | "in_flight";

export type Level = "checksums" | "keyframes" | "changes";

export type ErrorKind =
  | "io"
  | "wrong_file"
  | "truncated"
  | "damaged"
  | "invalid"
  | "newer"
  | "content"
  | "usage"
  | "handler_failed"
  | "over_budget";

export type Part =
  | "header"
  | "command"
  | "decision"
  | "event"
  | "query"
  | "state"
  | "checksum"
  | "game_checksum"
  | "length"
  | "input"
  | "game_field";

/** An order for one step. One that the engine refuses gives a `refused` event. */
export type Command =
  | {
      /** Adds a unit, with any keys of `unit`. */
      spawn: Unit;
    }
  | {
      /** Removes a unit. */
      despawn: Whole;
    }
  | {
      /** Changes the given keys of a unit. A `position` is a teleport. A unit that this leaves in a wall is put in the nearest room. */
      set: Unit;
    }
  | {
      /** Moves a unit during the tick, in place of its velocity. It slides along walls. With `slide = false` it is a knockback: the unit stops at the first contact, with a `bump` event. */
      move_to: MoveTo;
    }
  | {
      /** Starts a task, with the keys of `task`. Only outside a scene. At equal times, the task with the lower id hits first. */
      start: Start;
    }
  | {
      /** Ends a task, which a scene names. */
      stop: Whole;
    }
  | {
      /** Makes two factions allies, or with `false` enemies. */
      alliance: Alliance;
    }
  | {
      /** Teleports a unit to the nearest spot within `range` of `position` where it overlaps no wall and none of its `blocked_by`, and never across a fence. Without one, it is refused with `no_room`. */
      place: Place;
    }
  | {
      /** Gives a projectile, which a scene names, a new velocity in the world's axes, or a new target, or both. */
      steer: Steer;
    }
  | {
      /** The unit walks there, around other units, and gives an `arrived` event. `via` is an optional list of up to 1,024 waypoints. It zeroes the velocity. A `halt`, a `move_to` that slides, or a `set` of `velocity` or of `holds = true` ends the walk. */
      walk_to: WalkTo;
    }
  | {
      /** The unit drops its order and its velocity, and stands. */
      halt: Whole;
    }
  | { move_many: MoveMany }
  | { set_many: SetMany };

/** A unit and its id. */
export interface Unit extends UnitChange {
  /** No two units have the same id. */
  id: Whole;
}

/** The keys of a unit. What is left out stays as it is, or is the default. */
export interface UnitChange {
  /** The body: a circle of that radius, or any shape but a sector or a tapered capsule. Default: a point. */
  radius?: Fixed | null;
  /** The body: a circle of that radius, or any shape but a sector or a tapered capsule. Default: a point. */
  shape?: Shape | null;
  /** Where it stands. */
  position?: Vector | null;
  /** In degrees, counter-clockwise from +x. */
  facing?: Fixed | null;
  /** Its motion in each tick, in the world's axes. */
  velocity?: Vector | null;
  /** 0 to 63. A unit with `"none"` is no one's target. A wall with a faction is a building, and a target like any unit. Default: 0; `"none"` if `wall` is given. */
  faction?: number | "none" | null;
  /** A list of strings, or one string. */
  tags?: Tags | null;
  /** A dead unit is hit only with `include_dead`. Default: true. */
  alive?: boolean | null;
  /** Such a unit is hit only with `include_invulnerable`. */
  invulnerable?: boolean | null;
  /** `[low, high]`, with both ends included. Default: `"any"`. */
  height?: Vector | "any" | null;
  /** A number of the game's own, which comes back in events. */
  user?: Whole | null;
  /** Tags of other bodies that it cannot enter, besides walls. It slides along them. */
  blocked_by?: Tags | null;
  /** Above 0, it is in the crowd: allies push each other, and the lighter gives way more. Enemies block each other. */
  mass?: Fixed | null;
  /** What it stops, at the heights that it shares: `true`, or a list of `"units"`, `"shots"` and `"sight"`. To `set` it to `false` opens a door. */
  wall?: Stops | null;
  /** It passes the walls that have one of these tags, or with `true` all walls. */
  through_walls?: Tags | boolean | null;
  /** No other unit pushes it. A `walk_to` clears this. */
  holds?: boolean | null;
}

/** An area in its own frame, in which +x is forward. */
export type Shape =
  | { kind: "point" }
  | ({ kind: "circle" } & Circle)
  | ({ kind: "sector" } & Sector)
  | ({ kind: "box" } & Rectangle)
  | ({ kind: "capsule" } & Capsule)
  | ({ kind: "polygon" } & Polygon);

/** Its `radius`. */
export interface Circle {
  radius: Fixed;
}

/** It points along +x. Its `radius`, its `arc` (the whole width, up to 360 degrees), and optionally an `inner_radius`. */
export interface Sector {
  radius: Fixed;
  arc: Fixed;
  inner_radius?: Fixed | null;
}

/** Its `half_extents`. */
export interface Rectangle {
  half_extents: Vector;
}

/** Its ends `from` and `to`, its `radius`, and if it tapers the `end_radius` at `to`. */
export interface Capsule {
  from: Vector;
  to: Vector;
  radius: Fixed;
  end_radius?: Fixed | null;
}

/** Its `points`: up to 16 corners of a convex outline, in either winding. */
export interface Polygon {
  points: ArrayLike<Vector>;
}

/** Moves a unit during the tick, in place of its velocity. It slides along walls. With `slide = false` it is a knockback: the unit stops at the first contact, with a `bump` event. */
export interface MoveTo {
  id: Whole;
  position: Vector;
  slide?: boolean | null;
}

/** Starts a task, with the keys of `task`. Only outside a scene. At equal times, the task with the lower id hits first. */
export interface Start extends Task {
  id: Whole;
}

/** An overlap that lives for some ticks and remembers whom it has hit: a swing, an aura, a shot. */
export interface Task extends Query {
  /** A number of the game's own, which comes back in events. */
  user?: Whole | null;
  /** The ticks that it waits before it first acts. Only outside a scene, in place of `start`. */
  delay?: Whole | null;
  /** Ticks, or `"forever"`. Default: 1; until it is stopped with `aura`, `interval`, `pulse` or `growth`; a projectile, until its `range`. */
  duration?: Whole | "forever" | null;
  /** The ticks after which it can hit the same unit again. Default: never again. */
  interval?: Whole | null;
  /** A number, or in a scene a name. Tasks of one group share their memory of hits. */
  group?: Whole | null;
  /** It ends after so many hits. */
  max_hits?: number | null;
  /** It reports enters and exits in place of hits. */
  aura?: boolean | null;
  /** It is tested all through the tick, not just at the end. Default: true for a projectile, with `spin`, or for a task that lasts and has no `aura`, `pulse` or `min_depth`. */
  swept?: boolean | null;
  /** Makes it a projectile, in its own frame. It then needs a `range` or a `duration`. */
  velocity?: Vector | null;
  /** How far a projectile flies. */
  range?: Fixed | null;
  /** Tags of other units that stop it. These, and the walls that stop shots, are its *blockers*. */
  blocked_by?: Tags | null;
  /** The id of a unit that a projectile turns towards. */
  homing?: Whole | null;
  /** The most degrees that it turns in a tick. Default: unlimited. */
  turn_rate?: Fixed | null;
  /** It passes through all but the unit that it homes on. */
  target_only?: boolean | null;
  /** `{ jumps, range }`: after a hit it goes on to the nearest unit within that range that it may hit. The task's own `range` and `duration` cover the whole flight, jumps included. */
  chain?: Chain | null;
  /** What each radius and half extent gains in a tick after the first. */
  growth?: Fixed | null;
  /** The most that it gains in all. */
  max_growth?: Fixed | null;
  /** What it does without its target. Or `"last_position"`: it flies to where that last stood, and ends there. Default: `"end"` if it can hit no other unit, else `"fly_on"`. */
  on_lost?: OnLost | null;
  /** It is reflected by so many blockers. The next one stops it, and so does one that advances faster than the shot would leave it. */
  bounces?: number | null;
  /** At the end of its `range`, or on a blocker, it flies back to its caster through walls, and may hit each unit once more. */
  returns?: boolean | null;
  /** What its speed gains before each tick after the first. It never falls below 0. One that slows needs a `duration`. */
  acceleration?: Fixed | null;
  /** The speed at which its `acceleration` stops. */
  max_speed?: Fixed | null;
  /** The degrees that its heading turns before each tick after the first, up to ±180. */
  curve?: Fixed | null;
  /** The degrees that its shape turns in a tick, up to ±360. An attached task turns about its caster, so an `offset` orbits. */
  spin?: Fixed | null;
  /** It acts only in its first tick and every nth after that, and each pulse may hit everyone again. */
  pulse?: Whole | null;
  /** With a `group` and `max_hits`: a unit that the group has hit takes no second hit, but still uses up this task's `max_hits`. */
  shielding?: boolean | null;
  /** Whose bodies count as blockers. A wall without a faction always does. Or `"enemies"`, `"allies"`. Default: `"all"`. */
  blockers?: Blockers | null;
  /** An overlap that goes off where it ends by `max_hits`, `blocked`, `range` or `arrived`. It has a `shape`, and any of a query's keys from `targets` to `limit`. It has the task's caster, and the task's filter but for the keys that it gives. Its hits count in `expect`. */
  burst?: Query | null;
}

/** A question to the world: an overlap, a sweep, or a search for the nearest. */
export interface Query extends Filter {
  /** What it tests with. A `nearest` query has none. */
  shape?: Shape | null;
  /** Moves the shape by `[dx, dy]` in its own frame. It ends at the first wall that stops shots. */
  sweep?: Vector | null;
  /** `{ range, min_range, from }`, in place of a shape. Both ends count, and only `range` is required. `from` is `"origin"`, or `"body"` to measure from the caster's edge. */
  nearest?: Nearest | null;
  /** The unit whose pose and faction it takes. A scene's task may name one that a command spawns. */
  caster?: Whole | null;
  /** The frame of `offset` and `rotation`. Default: `"caster"` if there is one, else `"world"`. */
  space?: Space | null;
  /** Where its origin is. */
  offset?: Vector | null;
  /** In degrees, counter-clockwise. */
  rotation?: Fixed | null;
  /** What a unit counts as. Or `"center"`, `{ fixed = r }`, `{ at_least = r }`. Default: `"body"`. */
  target_radius?: TargetRadius | null;
  /** Of the hits: `"distance"` or `"id"`. For a sweep, distance means the time of contact. Default: `"distance"`. */
  order?: Order | null;
  /** The most hits. For a task, in each tick. Default: none; 1 for `nearest`. */
  limit?: number | null;
  /** In a sweep, units move by their velocity too. */
  moving_targets?: boolean | null;
  /** A sweep ignores a unit that it starts on and does not move into. */
  skip_separating?: boolean | null;
  /** Tags of other bodies, besides walls, that hide a unit from the shape's origin, before the `limit` applies. Not for a sweep; on a projectile, only for a chain's next target. */
  occluded_by?: Tags | null;
  /** Only units that it overlaps at least so deeply. Not for a sector, a sweep, a swept task or `nearest`. */
  min_depth?: Fixed | null;
  /** A point of the world that it faces, whatever its caster faces. `rotation` is added to that. */
  aim?: Vector | null;
  /** It passes the walls that have one of these tags, or with `true` all walls. */
  through_walls?: Tags | boolean | null;
}

/** Which units count. */
export interface Filter {
  /** Ids to leave out. */
  exclude?: ArrayLike<Whole> | null;
  /** Whom it may hit: `"enemies"`, `"allies"` (not the caster), `"self"`, `"others"` or `"all"`. Default: `"enemies"` with a caster or a faction, else `"all"`. */
  targets?: Targets | null;
  /** Whose enemies or allies are meant. It does not select that faction's own units. Default: the caster's. */
  faction?: number | "none" | null;
  /** A unit needs all of them. */
  require_tags?: Tags | null;
  /** A unit needs none of them. */
  exclude_tags?: Tags | null;
  /** Such units count too. */
  include_dead?: boolean | null;
  /** Such units count too. */
  include_invulnerable?: boolean | null;
  /** Only units that share a height with `[low, high]`. Without it, the walls that count are those at the caster's height. Default: `"any"`. */
  height?: Vector | "any" | null;
  /** A unit needs at least one of them. */
  any_tags?: Tags | null;
  /** Walls without a faction are hit too. */
  include_walls?: boolean | null;
}

/** `{ range, min_range, from }`, in place of a shape. Both ends count, and only `range` is required. `from` is `"origin"`, or `"body"` to measure from the caster's edge. */
export interface Nearest {
  range: Fixed;
  min_range?: Fixed | null;
  from?: RangeFrom | null;
}

/** What a unit counts as. Or `"center"`, `{ fixed = r }`, `{ at_least = r }`. Default: `"body"`. */
export type TargetRadius = "body" | "center" | { fixed: Fixed } | { at_least: Fixed };

/** `{ jumps, range }`: after a hit it goes on to the nearest unit within that range that it may hit. The task's own `range` and `duration` cover the whole flight, jumps included. */
export interface Chain {
  jumps: number;
  range: Fixed;
}

/** Makes two factions allies, or with `false` enemies. */
export interface Alliance {
  factions: readonly [number | "none", number | "none"];
  allied?: boolean | null;
}

/** Teleports a unit to the nearest spot within `range` of `position` where it overlaps no wall and none of its `blocked_by`, and never across a fence. Without one, it is refused with `no_room`. */
export interface Place {
  id: Whole;
  position: Vector;
  range: Fixed;
}

/** Gives a projectile, which a scene names, a new velocity in the world's axes, or a new target, or both. */
export interface Steer {
  task: Whole;
  velocity?: Vector | null;
  homing?: Whole | null;
}

/** The unit walks there, around other units, and gives an `arrived` event. `via` is an optional list of up to 1,024 waypoints. It zeroes the velocity. A `halt`, a `move_to` that slides, or a `set` of `velocity` or of `holds = true` ends the walk. */
export interface WalkTo {
  id: Whole;
  position: Vector;
  speed: Fixed;
  via?: ArrayLike<Vector> | null;
}

/** A `move_to` for each of many units. */
export interface MoveMany {
  ids: ArrayLike<Whole>;
  positions: Vectors;
  slide?: boolean | null;
}

/** A `set` for each of many units. */
export interface SetMany {
  ids: ArrayLike<Whole>;
  positions?: Vectors | null;
  velocities?: Vectors | null;
  facings?: ArrayLike<Fixed> | null;
}

/** What a world is made with. */
export interface Settings {
  /** Pins a version of the rules, for a game that has shipped. By default the newest. */
  rules?: number | null;
  /** Up to 64 names. The first is bit 0, and so on. */
  tags?: readonly string[] | null;
  /** The largest gap that is a hit. By default 2^-20. */
  tolerance?: Fixed | null;
  /** A hint for the index. It changes no result. */
  cell_size?: Fixed | null;
  /** The map's least and greatest corner. No motion takes a unit's position out of it. */
  bounds?: readonly [Vector, Vector] | null;
}

/** A position and a facing. */
export interface Pose {
  position?: Vector | null;
  facing?: Fixed | null;
}

/** A shape at a pose. */
export interface Placed extends Pose {
  shape: Shape;
}

/** How two shapes move against each other. */
export interface PairSweep {
  /** The shape's, in the world's axes. */
  motion: Vector;
  body_motion?: Vector | null;
  skip_separating?: boolean | null;
}

/** A body, which by default is a point. */
export interface Body {
  /** Makes it a circle. */
  radius?: Fixed | null;
  /** Any shape but a sector or a tapered capsule. */
  shape?: Shape | null;
}

/** A body to move among walls, which need not be a unit. */
export interface Walker extends Body, Pose {
  /** The tags of other bodies that it cannot enter, besides walls. */
  blocked_by?: Tags | null;
  through_walls?: Tags | boolean | null;
  height?: Vector | "any" | null;
  /** The unit that it stands for, which does not block it. */
  ignoring?: Whole | null;
}

/** One query, asked once for each entry of the lists that are given. */
export interface Batch {
  query: Query;
  casters?: ArrayLike<Whole> | null;
  offsets?: Vectors | null;
  rotations?: ArrayLike<Fixed> | null;
  aims?: Vectors | null;
}

/** What to work out for each hit, besides its id. */
export interface Details {
  distances?: boolean | null;
  edge_distances?: boolean | null;
  /** For sweeps: times, points and normals. */
  contacts?: boolean | null;
}

/** How a snapshot's bytes are read. */
export interface LoadOptions {
  /** The game's own version, which must be the one that it was saved with. By default 0. */
  content?: Whole | null;
  /** The names of the tags, which the bytes lack, for a `Sim` that is made of it. */
  tags?: readonly string[] | null;
}

/** What a recorder stores. */
export interface RecordOptions {
  /** By default `"keyframes"`. */
  level?: Level | null;
  /** The state is stored at each multiple of this tick. By default 100. */
  keyframe_ticks?: Whole | null;
  /** The game's own version of its units and abilities. */
  content?: Whole | null;
  /** Holds each tick back until it is confirmed, so that it can be played again. */
  rollback?: boolean | null;
  /** With rollback, the most ticks that may wait to be confirmed. By default 600. */
  backlog_ticks?: Whole | null;
  labels?: Labels | null;
  /** What the game needs to begin this match again, such as its map and seed. */
  game_header?: Uint8Array | ArrayBuffer | null;
}

/** Names for tools to show. */
export interface Labels {
  units?: Readonly<Record<number, string>> | null;
  tasks?: Readonly<Record<number, string>> | null;
}

/** The game's own state at the end of a tick, so that a desync in it is found too. */
export interface GameState {
  checksum?: Whole | null;
  /** Named values of the whole game. */
  game?: Readonly<Record<string, number | bigint | boolean | string | Vector>> | null;
  /** Named values of each unit. */
  units?: Readonly<
    Record<number, Readonly<Record<string, number | bigint | boolean | string | Vector>>>
  > | null;
}

/** What each wall of a map is like. By default it stops everything, and has no faction. */
export interface Walls extends UnitChange {
  /** The first wall's. The others count up from it. */
  first_id: Whole;
}

/** A map of square cells, as `rows` or as `cells`. Blocked ones become as few flush boxes as rows allow. */
export interface Grid extends Walls {
  /** The corner with the least x and y. */
  origin?: Vector | null;
  /** By default 1. */
  cell_size?: Fixed | null;
  /** As in scene files: the first is the top, `#` is blocked and `.` is open. */
  rows?: string | readonly string[] | null;
  /** The signs of blocked cells in `rows`. Any other is then open. */
  blocked?: string | null;
  /** Row by row, from the least y up. A cell is blocked unless it is 0. */
  cells?: ArrayLike<number> | null;
  /** How many `cells` a row has. */
  columns?: number | null;
}

/** When and where two things first touch. */
export interface Contact {
  /** The part of the motion that was done, 0 to 1. */
  time: Real;
  point: Vec2;
  normal: Vec2;
}

/** A box along the axes. */
export interface Bounds {
  min: Vec2;
  max: Vec2;
}

/** A unit that a query found. Only a sweep has a time, point and normal. */
export interface Hit {
  id: Id;
  distance: Real;
  time: Real | null;
  point: Vec2 | null;
  normal: Vec2 | null;
  /** The signed distance from the query's origin to the unit's edge, for falloff. */
  edge_distance: Real | null;
}

/** How many units got how far. */
export interface Funnel {
  scene: number;
  broad: number;
  filtered: number;
  tested: number;
  hit: number;
}

/** What became of one unit in one query, or in one tick of a task. */
export interface Verdict {
  unit: Id;
  /** Where it dropped out, or `"hit"`. */
  stage: Stage;
  reason: Reason | null;
  /** The signed distance from the shape to the unit. For a sweep, the closest approach. */
  gap: Real | null;
  /** Where the unit is in the shape's frame. */
  local: Vec2;
  distance: Real;
  angle: Real;
  time: Real | null;
  point: Vec2 | null;
  normal: Vec2 | null;
  /** The body that hides the unit, or that stopped the projectile short of it. */
  blocker: Id | null;
  bounds: Bounds;
  /** A sentence, such as `missed: 0.43 outside the arc`. Its wording may change. */
  text: string;
}

/** What became of one unit in a task's whole life. */
export interface TaskVerdict {
  unit: Id;
  /** Why it was missed. A hit has none. */
  cause: Cause | null;
  /** The detail of the cause. */
  reason: Reason | null;
  hits: number;
  /** The nearest that the shape or its burst really came. */
  gap: Real | null;
  /** When it came nearest, or first hit. */
  tick: number;
  time: Real;
  /** Where the shape was then. */
  origin: Vec2;
  /** Where the unit was then. */
  position: Vec2;
  /** Whether it is the burst that hit, that would have, or that the reason is about. */
  burst: boolean;
  /** The wall or the unit that is to blame, and then any that stood behind that. */
  blockers: Id[];
  /** When the shot would have hit: without the blockers, or with more range. */
  would_hit_tick: number | null;
  /** For bad aim or too little range, by how much. */
  best_gap: Real | null;
  /** A sentence, such as `missed: 0.43 outside the arc`. Its wording may change. */
  text: string;
}

/** A contact that a handler decides on. */
export interface Strike {
  task_id: Id;
  unit: Id;
  /** The part of the tick that had passed, 0 to 1. */
  time: Real;
  point: Vec2 | null;
  normal: Vec2 | null;
  burst: boolean;
  /** For a burst, the signed distance from its origin to the unit's edge. */
  edge_distance: Real | null;
  caster: Id | null;
  task_user: number;
  unit_user: number;
}

/** The fields that every event has. */
export interface AnyEvent {
  kind: string;
  task_id: Id | null;
  /** For an `end` or a `bounce`, the blocker. */
  unit: Id | null;
  /** The part of the tick that had passed, 0 to 1. */
  time: Real;
  reason: string | null;
  point: Vec2 | null;
  normal: Vec2 | null;
  /** Where a projectile ended. */
  position: Vec2 | null;
  /** Why a command was refused, in words. */
  message: string | null;
  burst: boolean;
  /** For a hit of a burst, the signed distance from its origin to the unit's edge. */
  edge_distance: Real | null;
  /** The body that stopped a knockback. */
  blocker: Id | null;
  caster: Id | null;
  task_user: number | null;
  unit_user: number | null;
  blocker_user: number | null;
  /** The place in the step's list of a command that was refused. */
  command: number | null;
  /** Why it was refused, as the number of an error. */
  code: number | null;
}

/** A unit as it is now. */
export interface UnitState {
  id: Id;
  shape: Shape;
  position: Vec2;
  facing: Real;
  velocity: Vec2;
  faction: number | "none";
  tags: string[];
  alive: boolean;
  invulnerable: boolean;
  /** Null for any height. */
  height: [Real, Real] | null;
  user: number;
  blocked_by: string[];
  mass: Real;
  wall: Stops;
  through_walls: string[] | true;
  holds: boolean;
}

/** Where a unit was told to walk. */
export interface WalkOrder {
  position: Vec2;
  speed: Real;
  /** The points of the way that are still ahead. */
  via: Vec2[];
  arrived: boolean;
}

/** What a sweep met. */
export interface Swept {
  hits: Hit[];
  /** The wall that ended it. That is among the hits only if it is a target. */
  blocker: Hit | null;
}

/** The hits of many queries, in columns. Those that were not asked for are empty. */
export interface BatchHits {
  /** The hits of query `i` are those from `starts[i]` up to `starts[i + 1]`. */
  starts: Float64Array;
  ids: Float64Array;
  distances: Reals;
  edge_distances: Reals;
  /** This and the next two are 0 for a query that is no sweep. */
  times: Reals;
  /** An x and a y for each hit. */
  points: Reals;
  normals: Reals;
}

/** How far apart two things are. */
export interface Separation {
  /** Negative if they overlap. */
  gap: Real;
  point: Vec2;
  normal: Vec2;
}

/** Two units that overlap. */
export interface Overlap {
  units: [Id, Id];
  separation: Separation;
}

/** Where something stands, and which way it faces. */
export interface Stance {
  position: Vec2;
  facing: Real;
}

/** What to draw for a shape. Points are in the world's axes, and relative to `position`. */
export interface Outline {
  position: Vec2;
  facing: Real;
  bounds: Bounds;
  /** Unless it is a sector: one point, a segment, or a counter-clockwise polygon. */
  points: Vec2[];
  /** How far it reaches beyond those points, or a sector's radius. */
  radius: Real;
  /** For a tapered capsule, the radius at its second point. */
  end_radius: Real | null;
  /** For a sector or a ring. */
  inner_radius: Real | null;
  /** A sector lies counter-clockwise from the first of these directions to the second. */
  sides: [Vec2, Vec2] | null;
}

/** Why each unit was hit or missed. */
export interface Explanation {
  pose: Stance;
  outline: Outline | null;
  /** Of a sweep, in the world's axes. */
  motion: Vec2 | null;
  bounds: Bounds | null;
  funnel: Funnel;
  verdicts: Verdict[];
}

/** A body that a moving one meets, or a unit that pushes it. */
export interface Meeting {
  unit: Id;
  contact: Contact;
  push: boolean;
}

/** Where a body ends, and what it met on the way. */
export interface Slide {
  position: Vec2;
  meetings: Meeting[];
}

/** Why a unit ends a tick where it does. */
export interface Course {
  /** The motion that it asks for. */
  wish: Vec2;
  motion: Vec2;
  meetings: Meeting[];
}

/** How a shot meets a moving target. */
export interface Intercept {
  time: Real;
  /** The point to aim at. */
  point: Vec2;
  velocity: Vec2;
}

/** A step, with why one task did or did not hit each unit. */
export interface ExplainedStep {
  events: SimEvent[];
  /** Null if the task did not act in this step. */
  explanation: Explanation | null;
}

/** A task that is running or waiting. */
export interface TaskState {
  id: Id;
  user: number;
  caster: Id | null;
  first_tick: number;
  hits: number;
  bounces: number;
  /** The unit that a projectile homes on now. */
  target: Id | null;
  /** Of a projectile that has been launched. */
  position: Vec2 | null;
  velocity: Vec2 | null;
  /** Null if its caster is gone. */
  outline: Outline | null;
}

/** The result of playing a replay again. */
export interface Verification {
  ok: boolean;
  /** Where the replay and this build first disagree. */
  mismatch: Difference | null;
  error: ReplayFault | null;
  first_tick: number | null;
  last_tick: number | null;
  checksum: bigint | null;
}

/** Why a replay cannot be read to its end. */
export interface ReplayFault {
  kind: ErrorKind;
  message: string;
  last_good_tick: number | null;
}

/** One value that differs. */
export interface Difference {
  text: string;
  tick: number;
  part: Part;
  unit: Id | null;
  task_id: Id | null;
  field: string;
  left: string;
  right: string;
}

/** Where two replays first part. */
export interface Diff {
  /** Whether they agree in all the ticks that both have. */
  agree: boolean;
  /** Whether they also have the same ticks. */
  same: boolean;
  tick: number | null;
  differences: Difference[];
  left_error: ReplayFault | null;
  right_error: ReplayFault | null;
}

/** What a replay says of itself. */
export interface ReplayHeader {
  format: number;
  rules: number;
  content: number;
  level: Level;
  /** Whether it is of a `World`, and so has no steps. */
  world_only: boolean;
  tags: string[];
  game_header: Uint8Array<ArrayBuffer>;
}

/** One recorded tick. */
export interface ReplayTick {
  tick: number;
  checksum: bigint;
  game_checksum: bigint | null;
  inputs: PlayerInput[];
  commands: Command[];
  /** What the handler decided, in order, where it did not simply accept. */
  decisions: RecordedDecision[];
  events: SimEvent[];
  queries: RecordedQuery[];
}

/** A handler's decision on one contact. */
export interface RecordedDecision {
  task_id: Id;
  unit: Id;
  /** `"accept"`, `"decline"` or `"kill"`. A dodge is a decline. */
  decision: string;
}

/** A query that was asked through a recorder. */
export interface RecordedQuery {
  name: string | null;
  query: Query;
  refused: boolean;
  ids: Id[];
}

/** A unit's body or a task's shape, in a snapshot of another content version. */
export interface StoredShape {
  /** The version that it was saved under. */
  content: number;
  unit: Id | null;
  task_id: Id | null;
  user: number;
  shape: Shape;
}

/** A player's input, in bytes of the game's own. */
export interface PlayerInput {
  player: number;
  bytes: Uint8Array<ArrayBuffer>;
}
