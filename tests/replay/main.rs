//! Replays and snapshots: against bytes built from the specification, and against random matches.
#![cfg(feature = "replay")]

mod bytes;
#[cfg(feature = "cli")]
mod commands;
mod comparing;
mod damage;
mod files;
mod format;
mod impossible;
mod matches;
mod memory;
mod peers;
mod recording;
#[cfg(feature = "cli")]
mod repro;
mod rollback;
mod snapshots;

#[cfg(feature = "cli")]
#[allow(dead_code)]
#[path = "../cli/support.rs"]
mod cli;
#[allow(dead_code)]
#[path = "../sim/random.rs"]
mod random;
#[allow(dead_code)]
#[path = "../sim/seen.rs"]
mod seen;
