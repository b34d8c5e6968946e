//! Moving bodies among walls and crowds: pure functions over a world.
//!
//! A walker is shrunk to a point, and each wall grown by as much. The walls that a motion meets
//! become half-planes, and the slide ends at their nearest point to its goal. docs/rules.md has each
//! step, and docs/walls.md the reasons.

// The bit budget of every file here: in ULP, each point, motion and radius is below 2^59, and each
// part of a `Direction` is at most 2^62. So their products stay below 2^122, and two ways' below 2^125.

mod cells;
mod crowd;
mod curve;
mod direction;
mod gait;
mod grid;
mod mover;
mod nearby;
mod neighbours;
mod obstacle;
mod pairs;
mod pile;
mod planes;
mod push;
mod ray;
mod room;
mod slide;
mod trace;
mod tree;
mod walker;
mod walls;

pub use gait::WalkOrder;
pub(crate) use gait::{Gait, Route, Waypoints};
pub(crate) use mover::{Mover, Stop};
pub use pairs::Overlap;
pub(crate) use slide::within_map;
pub use walker::{Meeting, Walk, Walker};
pub(crate) use walls::has_walls;

use crate::math::Fx;

/// 2^-19. A path meets a wall where its gap falls to this, which is twice the default tolerance.
const CONTACT_GAP: Fx = Fx::from_bits(1 << 13);
/// 2^-15. A slide keeps this gap, so that it passes over a seam without meeting the next tile.
const SKIN: Fx = Fx::from_bits(1 << 17);
/// More than all the rounding in a gap.
const ROUNDING: Fx = Fx::from_bits(8);
