// Generated from the tables in rust/src by `npm run types`.

import { CALL, Caller, Owner, call } from "../caller.js";
import { read } from "../read.js";
import type { Fixed, Real, Reals, Tags, Vec2, Vector, Vectors, Whole } from "../values.js";
import type {
  EndReason,
  Command,
  Unit,
  UnitChange,
  Task,
  Query,
  Placed,
  PairSweep,
  Walker,
  Batch,
  Details,
  Labels,
  GameState,
  Grid,
  Contact,
  Hit,
  Verdict,
  TaskVerdict,
  UnitState,
  WalkOrder,
  Swept,
  BatchHits,
  Separation,
  Overlap,
  Stance,
  Outline,
  Explanation,
  Slide,
  Course,
  Intercept,
  TaskState,
  Verification,
  Diff,
  ReplayHeader,
  ReplayTick,
} from "./types.js";

/**
 * Fixed-point arithmetic, with the bits that it has in every other language. JavaScript's own
 * `+ - * /` are deterministic too, but `*` and `/` round in another way.
 */
export const fx = {
  /** The fixed-point number that is nearest to `x`. */
  from(x: Fixed): Real {
    return read(call(["fx.from", x])) as Real;
  },
  /** The shortest decimal that reads back as the same bits. */
  format(x: Fixed): string {
    return read(call(["fx.format", x])) as string;
  },
  add(a: Fixed, b: Fixed): Real {
    return read(call(["fx.add", a, b])) as Real;
  },
  sub(a: Fixed, b: Fixed): Real {
    return read(call(["fx.sub", a, b])) as Real;
  },
  mul(a: Fixed, b: Fixed): Real {
    return read(call(["fx.mul", a, b])) as Real;
  },
  div(a: Fixed, b: Fixed): Real {
    return read(call(["fx.div", a, b])) as Real;
  },
  /** The remainder, with the sign of `a`. */
  rem(a: Fixed, b: Fixed): Real {
    return read(call(["fx.rem", a, b])) as Real;
  },
  /** The remainder that is never negative. */
  remEuclid(a: Fixed, b: Fixed): Real {
    return read(call(["fx.rem_euclid", a, b])) as Real;
  },
  sqrt(x: Fixed): Real {
    return read(call(["fx.sqrt", x])) as Real;
  },
  /** Use this for `**` and `Math.pow`, which differ between engines. */
  powi(x: Fixed, power: number): Real {
    return read(call(["fx.powi", x, power])) as Real;
  },
  exp(x: Fixed): Real {
    return read(call(["fx.exp", x])) as Real;
  },
  ln(x: Fixed): Real {
    return read(call(["fx.ln", x])) as Real;
  },
  lerp(from: Fixed, to: Fixed, t: Fixed): Real {
    return read(call(["fx.lerp", from, to, t])) as Real;
  },
  /** The number `step` nearer to `to`, or `to` if that is no farther. */
  moveTowards(from: Fixed, to: Fixed, step: Fixed): Real {
    return read(call(["fx.move_towards", from, to, step])) as Real;
  },
};

/** Vectors, with parts between ±2^29. Use `length` for `Math.hypot`, which differs between engines. */
export const vec2 = {
  add(a: Vector, b: Vector): Vec2 {
    return read(call(["vec2.add", a, b])) as Vec2;
  },
  sub(a: Vector, b: Vector): Vec2 {
    return read(call(["vec2.sub", a, b])) as Vec2;
  },
  mul(v: Vector, factor: Fixed): Vec2 {
    return read(call(["vec2.mul", v, factor])) as Vec2;
  },
  div(v: Vector, divisor: Fixed): Vec2 {
    return read(call(["vec2.div", v, divisor])) as Vec2;
  },
  dot(a: Vector, b: Vector): Real {
    return read(call(["vec2.dot", a, b])) as Real;
  },
  /** Positive if `b` is to the left of `a`. */
  cross(a: Vector, b: Vector): Real {
    return read(call(["vec2.cross", a, b])) as Real;
  },
  length(v: Vector): Real {
    return read(call(["vec2.length", v])) as Real;
  },
  distance(a: Vector, b: Vector): Real {
    return read(call(["vec2.distance", a, b])) as Real;
  },
  /** Whether two points are at most `range` apart, exactly. */
  isWithin(a: Vector, b: Vector, range: Fixed): boolean {
    return read(call(["vec2.is_within", a, b, range])) as boolean;
  },
  /** Null for zero. */
  normalize(v: Vector): Vec2 | null {
    return read(call(["vec2.normalize", v])) as Vec2 | null;
  },
  /** Null for zero. */
  withLength(v: Vector, length: Fixed): Vec2 | null {
    return read(call(["vec2.with_length", v, length])) as Vec2 | null;
  },
  clampLength(v: Vector, max: Fixed): Vec2 {
    return read(call(["vec2.clamp_length", v, max])) as Vec2;
  },
  /** Its direction, in degrees counter-clockwise from +x. */
  angle(v: Vector): Real {
    return read(call(["vec2.angle", v])) as Real;
  },
  rotate(v: Vector, degrees: Fixed): Vec2 {
    return read(call(["vec2.rotate", v, degrees])) as Vec2;
  },
  /** Turns it towards the direction of `to`, by at most `max_degrees`. */
  rotateTowards(v: Vector, to: Vector, maxDegrees: Fixed): Vec2 {
    return read(call(["vec2.rotate_towards", v, to, maxDegrees])) as Vec2;
  },
  /** The point `step` nearer to `to`, or `to` if that is no farther. */
  moveTowards(from: Vector, to: Vector, step: Fixed): Vec2 {
    return read(call(["vec2.move_towards", from, to, step])) as Vec2;
  },
  lerp(from: Vector, to: Vector, t: Fixed): Vec2 {
    return read(call(["vec2.lerp", from, to, t])) as Vec2;
  },
  /** After a bounce off a surface with this normal, which may have any length. */
  reflect(v: Vector, normal: Vector): Vec2 {
    return read(call(["vec2.reflect", v, normal])) as Vec2;
  },
  project(v: Vector, onto: Vector): Vec2 {
    return read(call(["vec2.project", v, onto])) as Vec2;
  },
  /** How a shot meets a target that keeps its velocity. Null if it cannot catch it. */
  intercept(from: Vector, speed: Fixed, target: Vector, velocity: Vector): Intercept | null {
    return read(call(["vec2.intercept", from, speed, target, velocity])) as Intercept | null;
  },
};

/** Trigonometry in degrees. Use it for `Math.sin` and its like, which differ between engines. */
export const angle = {
  /** The same direction, above -180 and up to 180. */
  wrap(degrees: Fixed): Real {
    return read(call(["angle.wrap", degrees])) as Real;
  },
  sin(degrees: Fixed): Real {
    return read(call(["angle.sin", degrees])) as Real;
  },
  cos(degrees: Fixed): Real {
    return read(call(["angle.cos", degrees])) as Real;
  },
  /** `[cos, sin]`. */
  direction(degrees: Fixed): Vec2 {
    return read(call(["angle.direction", degrees])) as Vec2;
  },
  atan2(y: Fixed, x: Fixed): Real {
    return read(call(["angle.atan2", y, x])) as Real;
  },
  asin(sine: Fixed): Real {
    return read(call(["angle.asin", sine])) as Real;
  },
  acos(cosine: Fixed): Real {
    return read(call(["angle.acos", cosine])) as Real;
  },
  /** Turns the shorter way, by at most `max_degrees`. */
  rotateTowards(from: Fixed, to: Fixed, maxDegrees: Fixed): Real {
    return read(call(["angle.rotate_towards", from, to, maxDegrees])) as Real;
  },
};

/** Between the world's frame and that of something at a position with a facing. */
export const pose = {
  toWorld(position: Vector, facing: Fixed, point: Vector): Vec2 {
    return read(call(["pose.to_world", position, facing, point])) as Vec2;
  },
  toLocal(position: Vector, facing: Fixed, point: Vector): Vec2 {
    return read(call(["pose.to_local", position, facing, point])) as Vec2;
  },
};

/** Tests of one shape against one body, for games with an index of their own. */
export const pair = {
  overlaps(shape: Placed, body: Placed, tolerance?: Fixed): boolean {
    return read(call(["pair.overlaps", shape, body, tolerance])) as boolean;
  },
  /** Null if the shape has no size. */
  separation(shape: Placed, body: Placed): Separation | null {
    return read(call(["pair.separation", shape, body])) as Separation | null;
  },
  /** Null if they never touch. */
  sweep(shape: Placed, body: Placed, sweep: PairSweep, tolerance?: Fixed): Contact | null {
    return read(call(["pair.sweep", shape, body, sweep, tolerance])) as Contact | null;
  },
  /** What to draw for a shape. */
  outline(shape: Placed): Outline {
    return read(call(["pair.outline", shape])) as Outline;
  },
};

/**
 * Reads a file of abilities, in TOML or JSON: a `[[task]]` with a `name` for each. `tags` are the
 * names that it may use, in any order. Spread one into a `start`, with an id and a caster.
 */
export function parseAbilities(
  text: string | Uint8Array | ArrayBuffer,
  tags?: readonly string[],
): Record<string, Task> {
  return read(call(["tools.parse_abilities", text, tags])) as Record<string, Task>;
}

/** Reads the keys of one task, in TOML or JSON. */
export function parseTask(text: string | Uint8Array | ArrayBuffer, tags?: readonly string[]): Task {
  return read(call(["tools.parse_task", text, tags])) as Task;
}

/** Reads the keys of one query, in TOML or JSON. */
export function parseQuery(
  text: string | Uint8Array | ArrayBuffer,
  tags?: readonly string[],
): Query {
  return read(call(["tools.parse_query", text, tags])) as Query;
}

/** Reads the keys of one unit, in TOML or JSON. */
export function parseUnit(
  text: string | Uint8Array | ArrayBuffer,
  tags?: readonly string[],
): UnitChange {
  return read(call(["tools.parse_unit", text, tags])) as UnitChange;
}

/** Reads one command, in TOML or JSON. */
export function parseCommand(
  text: string | Uint8Array | ArrayBuffer,
  tags?: readonly string[],
): Command {
  return read(call(["tools.parse_command", text, tags])) as Command;
}

/** Plays a replay again and compares every tick. A broken file is a result, not an exception. */
export function verify(replay: Uint8Array | ArrayBuffer): Verification {
  return read(call(["tools.verify", replay])) as Verification;
}

/** Finds the first tick at which two peers' replays differ, and what differs in it. */
export function diff(left: Uint8Array | ArrayBuffer, right: Uint8Array | ArrayBuffer): Diff {
  return read(call(["tools.diff", left, right])) as Diff;
}

/** A world that can be asked but not changed. */
export class WorldView extends Caller {
  /** The units that a query hits, in its order. */
  query(query: Query, into?: Hit[]): Hit[] {
    return read(this[CALL](["WorldView.query", query]), into) as Hit[];
  }

  /** The same for a sweep, with the wall that ended it. */
  sweep(query: Query): Swept {
    return read(this[CALL](["WorldView.sweep", query])) as Swept;
  }

  /** One query for each of some casters, of whom those that stand together share the work. */
  queryEach(
    query: Query,
    casters: ArrayLike<Whole>,
    details?: Details,
    into?: BatchHits,
  ): BatchHits {
    return read(this[CALL](["WorldView.query_each", query, casters, details]), into) as BatchHits;
  }

  /** Many queries in one call. If any is refused, all are. */
  queryBatch(queries: Batch | ArrayLike<Query>, details?: Details, into?: BatchHits): BatchHits {
    return read(this[CALL](["WorldView.query_batch", queries, details]), into) as BatchHits;
  }

  /** Why a query hits or misses one unit. */
  explain(query: Query, unit: Whole): Verdict {
    return read(this[CALL](["WorldView.explain", query, unit])) as Verdict;
  }

  /** Why a query hits or misses each unit. */
  explainAll(query: Query): Explanation {
    return read(this[CALL](["WorldView.explain_all", query])) as Explanation;
  }

  /** Where a query's shape stands. */
  poseOf(query: Query): Stance {
    return read(this[CALL](["WorldView.pose_of", query])) as Stance;
  }

  /** Whether a segment touches no wall that stops sight, and no living body with any of these tags. */
  isClear(from: Vector, to: Vector, tags?: Tags, height?: Vector | "any"): boolean {
    return read(this[CALL](["WorldView.is_clear", from, to, tags, height])) as boolean;
  }

  /** Where a body, or the unit with this id, would end if it slid by `motion` along the walls. */
  slide(walker: Walker | Whole, motion: Vector): Slide {
    return read(this[CALL](["WorldView.slide", walker, motion])) as Slide;
  }

  /** The same, but it stops at the first contact. */
  knockBack(walker: Walker | Whole, motion: Vector): Slide {
    return read(this[CALL](["WorldView.knock_back", walker, motion])) as Slide;
  }

  /** The nearest spot, within `range` of `position`, where it is clear of all that blocks it. */
  findRoom(walker: Walker | Whole, position: Vector, range: Fixed): Vec2 | null {
    return read(this[CALL](["WorldView.find_room", walker, position, range])) as Vec2 | null;
  }

  /** Each unit with one of the first tags that overlaps one with one of the second. */
  overlappingPairs(first: Tags, second: Tags, into?: Overlap[]): Overlap[] {
    return read(this[CALL](["WorldView.overlapping_pairs", first, second]), into) as Overlap[];
  }

  has(id: Whole): boolean {
    return read(this[CALL](["WorldView.has", id])) as boolean;
  }

  unit(id: Whole): UnitState | null {
    return read(this[CALL](["WorldView.unit", id])) as UnitState | null;
  }

  position(id: Whole): Vec2 | null {
    return read(this[CALL](["WorldView.position", id])) as Vec2 | null;
  }

  /** How many units there are. */
  count(): number {
    return read(this[CALL](["WorldView.count"])) as number;
  }

  /** All units, by id. To draw them, `positions` is far quicker. */
  units(into?: UnitState[]): UnitState[] {
    return read(this[CALL](["WorldView.units"]), into) as UnitState[];
  }

  /** The ids of all units, in rising order. */
  ids(into?: Float64Array): Float64Array {
    return read(this[CALL](["WorldView.ids"]), into) as Float64Array;
  }

  /** Where these units stand, as `[x0, y0, x1, y1, ...]`. */
  positions(ids: ArrayLike<Whole>, into?: Reals): Reals {
    return read(this[CALL](["WorldView.positions", ids]), into) as Reals;
  }

  areAllied(a: number, b: number): boolean {
    return read(this[CALL](["WorldView.are_allied", a, b])) as boolean;
  }

  /** A digest of the units, alliances and settings, to compare between peers. */
  checksum(): bigint {
    return read(this[CALL](["WorldView.checksum"])) as bigint;
  }
}

/** The methods that change a world. */
export class WorldEdits extends WorldView {
  /** Adds a unit, or many. If any is refused, none is added. */
  insert(units: Unit | ArrayLike<Unit>): void {
    this[CALL](["WorldEdits.insert", units]);
  }

  /** Adds the walls of a tile map, and says how many units they made. */
  insertGrid(grid: Grid): number {
    return read(this[CALL](["WorldEdits.insert_grid", grid])) as number;
  }

  remove(id: Whole): void {
    this[CALL](["WorldEdits.remove", id]);
  }

  /** Changes the given keys of a unit. */
  update(id: Whole, change: UnitChange): void {
    this[CALL](["WorldEdits.update", id, change]);
  }

  /** Moves many units. If any is refused, none moves. */
  setPositions(ids: ArrayLike<Whole>, positions: Vectors): void {
    this[CALL](["WorldEdits.set_positions", ids, positions]);
  }

  setAllied(a: number, b: number, allied: boolean): void {
    this[CALL](["WorldEdits.set_allied", a, b, allied]);
  }
}

/** The methods of a simulation that change nothing. */
export class SimView extends Owner {
  /** A digest of the whole state, to compare between peers. */
  checksum(): bigint {
    return read(this[CALL](["SimView.checksum"])) as bigint;
  }

  /** The tasks that are running or waiting, by id. */
  tasks(into?: TaskState[]): TaskState[] {
    return read(this[CALL](["SimView.tasks"]), into) as TaskState[];
  }

  /** One task, if it is running or waiting. */
  task(id: Whole): TaskState | null {
    return read(this[CALL](["SimView.task", id])) as TaskState | null;
  }

  /** The keys that such a task was started with. */
  taskDefinition(id: Whole): Task | null {
    return read(this[CALL](["SimView.task_definition", id])) as Task | null;
  }

  /** A unit's `walk_to`. That stays after it has arrived, until something ends it. */
  walkOrder(unit: Whole): WalkOrder | null {
    return read(this[CALL](["SimView.walk_order", unit])) as WalkOrder | null;
  }

  /** How a unit would move in a step with these commands, and what it would meet. */
  course(unit: Whole, commands?: readonly Command[]): Course | null {
    return read(this[CALL](["SimView.course", unit, commands])) as Course | null;
  }
}

/** The methods of a handler's context. */
export class ContextCalls extends Caller {
  /** A query against the units where they are at the strike's time. */
  query(query: Query, into?: Hit[]): Hit[] {
    return read(this[CALL](["ContextCalls.query", query]), into) as Hit[];
  }

  /** Where a unit is at the strike's time. */
  position(unit: Whole): Vec2 | null {
    return read(this[CALL](["ContextCalls.position", unit])) as Vec2 | null;
  }

  /** Makes any unit dead from now on, so that it stops no later shot. */
  kill(unit: Whole): void {
    this[CALL](["ContextCalls.kill", unit]);
  }

  /** Ends any task as soon as this contact is settled. */
  endTask(task: Whole): void {
    this[CALL](["ContextCalls.end_task", task]);
  }
}

/** The methods of a snapshot. */
export class SnapshotView extends Owner {
  /** That of the simulation that it was taken from. */
  checksum(): bigint {
    return read(this[CALL](["SnapshotView.checksum"])) as bigint;
  }

  /** Its bytes, which load in any language. `content` is the game's own version, by default 0. */
  toBytes(content?: Whole): Uint8Array<ArrayBuffer> {
    return read(this[CALL](["SnapshotView.to_bytes", content])) as Uint8Array<ArrayBuffer>;
  }
}

/** The methods of a recorder. */
export class RecorderCalls extends Caller {
  /**
   * Stores a player's input, in bytes of the game's own. It belongs to the next step, or to the
   * tick that `endTick` ends if that comes first. A player may have several in a tick.
   */
  input(player: number, bytes: Uint8Array | ArrayBuffer): void {
    this[CALL](["RecorderCalls.input", player, bytes]);
  }

  /** A query of the world that is recorded with its result, under a name for tools to show. */
  query(query: Query, name?: string, into?: Hit[]): Hit[] {
    return read(this[CALL](["RecorderCalls.query", query, name]), into) as Hit[];
  }

  /** Adds names, as for a unit or task that is new in this tick. */
  addLabels(labels: Labels): void {
    this[CALL](["RecorderCalls.add_labels", labels]);
  }

  /**
   * Ends the tick. A simulation's next step does that too, but a game with rollback calls this
   * before it saves its state.
   */
  endTick(state?: GameState): void {
    this[CALL](["RecorderCalls.end_tick", state]);
  }

  /** With rollback: writes the ticks that have ended, up to and including this one. */
  confirm(tick: Whole): void {
    this[CALL](["RecorderCalls.confirm", tick]);
  }

  /** For a `World` with rollback: forgets the ticks after this one. A `Sim` needs only `restore`. */
  rewind(tick: Whole): void {
    this[CALL](["RecorderCalls.rewind", tick]);
  }

  /** How many ticks `finish` would leave out. */
  unconfirmedTicks(): number {
    return read(this[CALL](["RecorderCalls.unconfirmed_ticks"])) as number;
  }

  /**
   * Ends the recording and gives the replay. Ticks that are not confirmed are left out, and it
   * throws if that is all of them.
   */
  finish(): Uint8Array<ArrayBuffer> {
    return read(this[CALL](["RecorderCalls.finish"])) as Uint8Array<ArrayBuffer>;
  }
}

/** The methods of a replay. */
export class ReplayCalls extends Owner {
  header(): ReplayHeader {
    return read(this[CALL](["ReplayCalls.header"])) as ReplayHeader;
  }

  /** The next tick, or null at the end. The first is the one that the recording began at. */
  read(): ReplayTick | null {
    return read(this[CALL](["ReplayCalls.read"])) as ReplayTick | null;
  }
}

/** The methods of an inquest that change nothing. */
export class InquestView extends Owner {
  /** Whether no further step can change a verdict. That can be some ticks after the task's end. */
  isSettled(): boolean {
    return read(this[CALL](["InquestView.is_settled"])) as boolean;
  }

  /** Why the task ended, if it has. */
  end(): EndReason | null {
    return read(this[CALL](["InquestView.end"])) as EndReason | null;
  }

  /** The corners of the way that a projectile has flown, for drawing. */
  path(into?: Vec2[]): Vec2[] {
    return read(this[CALL](["InquestView.path"]), into) as Vec2[];
  }

  /** Null if the unit was there in no tick in which the task acted. */
  verdict(unit: Whole): TaskVerdict | null {
    return read(this[CALL](["InquestView.verdict", unit])) as TaskVerdict | null;
  }

  /** The verdict on every unit, by id. */
  verdicts(into?: TaskVerdict[]): TaskVerdict[] {
    return read(this[CALL](["InquestView.verdicts"]), into) as TaskVerdict[];
  }
}

/** The methods of a random generator. */
export class Draws extends Caller {
  /** The next 32 bits. */
  nextU32(): number {
    return read(this[CALL](["Draws.next_u32"])) as number;
  }

  /** The next 64 bits. */
  nextU64(): bigint {
    return read(this[CALL](["Draws.next_u64"])) as bigint;
  }

  /** A whole number from `low` to `high`, with both included. */
  int(low: Whole, high: Whole): number {
    return read(this[CALL](["Draws.int", low, high])) as number;
  }

  /** A number from `low` up to, but without, `high`. */
  fx(low: Fixed, high: Fixed): Real {
    return read(this[CALL](["Draws.fx", low, high])) as Real;
  }

  /** True with this probability: never at 0, and always at 1. */
  chance(probability: Fixed): boolean {
    return read(this[CALL](["Draws.chance", probability])) as boolean;
  }

  /** The index of one weight, as likely as its share of their sum. Null if none is positive. */
  weighted(weights: ArrayLike<Fixed>): number | null {
    return read(this[CALL](["Draws.weighted", weights])) as number | null;
  }

  /** The numbers from 0 up to `count`, shuffled. There may be 2^24. */
  permutation(count: number, into?: number[]): number[] {
    return read(this[CALL](["Draws.permutation", count]), into) as number[];
  }

  /** A point in a shape, or null if that has no size. */
  pointIn(area: Placed): Vec2 | null {
    return read(this[CALL](["Draws.point_in", area])) as Vec2 | null;
  }
}
