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
use test_support::cli;
use test_support::{random, seen};
