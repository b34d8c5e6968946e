//! The tick simulation, against a brute-force model and against values worked out by hand.

mod arena;
mod bounces;
mod checksum;
mod defaults;
mod differences;
mod edge;
mod generator;
mod guidance;
mod handler;
mod model;
mod naive;
mod options;
mod oracles;
mod projectiles;
mod shared;
mod sync;
mod tasks;
mod walls;

use test_support::{random, seen};
