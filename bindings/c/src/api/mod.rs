//! The exported functions, by the object that they work on.

pub mod abilities;
pub mod commands;
pub mod context;
pub mod inquest;
pub mod math;
pub mod movement;
pub mod query;
pub mod recorder;
pub mod replay;
pub mod rng;
pub mod sim;
pub mod snapshot;
pub mod sync_test;
pub mod world;
