//! Projectiles: their state, where they head, how far they get, and what walls do to them.

mod flight;
mod guidance;
mod leg;

pub(crate) use flight::{Cruise, Flight};
pub(super) use guidance::Guide;
pub(super) use leg::Leg;
