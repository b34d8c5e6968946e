//! Movement under rules 1 and 2, kept so that stored matches play as they were recorded.

mod crowd;
mod mover;
mod neighbours;
mod pile;
mod push;
mod ray;
mod room;
pub(super) mod slide;
mod trace;
mod tree;
pub(super) mod walker;
pub(super) mod walls;

pub(crate) use mover::Mover;
pub(crate) use room::Room;

use crate::math::Fx;

/// 2^-19. A path meets a wall where its gap falls to this, which is twice the default tolerance.
const CONTACT_GAP: Fx = Fx::from_bits(1 << 13);
/// 2^-15. A slide keeps this gap, so that it passes over a seam without meeting the next tile.
const SKIN: Fx = Fx::from_bits(1 << 17);
