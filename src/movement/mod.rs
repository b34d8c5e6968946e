//! Moving bodies among walls and crowds: pure functions over a world.
//!
//! A walker is shrunk to a point, and each wall grown by as much. The walls that a motion meets
//! become half-planes, and the slide ends at their nearest point to its goal. docs/rules.md has each
//! step, and docs/walls.md the reasons.

// The bit budget of every file here: in ULP, each point, motion and radius is below 2^59, and each
// part of a `Direction` is at most 2^62. So their products stay below 2^122, and two ways' below 2^125.

mod body;
mod cast;
mod crowd;
mod curve;
mod direction;
mod gait;
mod grid;
mod limits;
mod map;
mod obstacle;
pub(crate) mod old;
mod outline;
mod pairs;
mod planes;
mod room;
mod shove;
mod slide;
mod slider;
mod tile;
mod trace;
mod walker;
mod walls;

pub(crate) use body::{has_walls, stops_units};
pub(crate) use crowd::{Crowd, Stop};
pub use gait::WalkOrder;
pub(crate) use gait::{Gait, Route, Waypoints};
pub(crate) use map::within_map;
pub use pairs::Overlap;
pub(crate) use room::Room;
pub(crate) use shove::{Shove, sort_once};
pub use walker::{Meeting, Walk, Walker};

use crate::math::Fx;

/// 2^-12. A way that would clear a wall by moving so far aside does not meet it. Tiles whose positions
/// are typed with four decimals are out of line by less.
const GRAZE: Fx = Fx::from_bits(1 << 20);
/// 7 × 2^-14. A slide may go this deep into a wall, to get over such a step.
const MAX_DEPTH: Fx = Fx::from_bits(7 << 18);
/// 15 × 2^-15. A body that is deeper than this is in the wall.
const IN_WALL: Fx = Fx::from_bits(15 << 17);
/// 2^-11. A thinner body is padded to this, so that its position never gets into a wall.
pub(crate) const LEAST_THICKNESS: Fx = Fx::from_bits(1 << 21);
/// More than all the rounding in a gap.
const ROUNDING: Fx = Fx::from_bits(8);
