//! The exported functions, by the object that they work on.

pub mod commands;
pub mod context;
pub mod math;
pub mod movement;
pub mod query;
pub mod recorder;
pub mod rng;
pub mod sim;
pub mod snapshot;
pub mod text;
pub mod verify;
pub mod world;
