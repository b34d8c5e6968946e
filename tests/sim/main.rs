//! The tick simulation, against a brute-force model and against values worked out by hand.

mod arena;
mod checksum;
mod edge;
mod guidance;
mod model;
mod naive;
mod projectiles;
mod sync;
mod tasks;

use test_support::{random, seen};
