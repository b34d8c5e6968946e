// All that the package exports. This is `hitlock/slim`, and browser.ts adds the WebAssembly.

export { ErrorCode, HitlockError } from "./error.js";
export {
  type WorldView,
  angle,
  diff,
  fx,
  pair,
  parseAbilities,
  parseCommand,
  parseQuery,
  parseTask,
  parseUnit,
  pose,
  vec2,
  verify,
} from "./generated/calls.js";
export type * from "./generated/types.js";
export type { Context, Decision, Handler, Handlers } from "./handler.js";
export { Inquest } from "./inquest.js";
export { type Source, init } from "./load.js";
export { bits } from "./read.js";
export type { Recorder } from "./recorder.js";
export { Replay } from "./replay.js";
export { Rng } from "./rng.js";
export { Sim } from "./sim.js";
export { Snapshot } from "./snapshot.js";
export { type Game, SyncTest } from "./sync.js";
export type * from "./values.js";
export { World } from "./world.js";
