//! Replays and snapshots: against bytes built from the specification, and against random matches.
#![cfg(feature = "replay")]

mod brawl;
mod budget;
mod bytes;
#[cfg(feature = "cli")]
mod commands;
mod comparing;
mod costs;
mod damage;
mod files;
mod format1;
mod format2;
mod game;
mod guards;
mod impossible;
mod keys;
mod matches;
mod memory;
mod peers;
mod queries;
mod recording;
#[cfg(feature = "cli")]
mod repro;
mod rollback;
mod seeking;
mod snapshots;
mod walking;

#[cfg(feature = "cli")]
use test_support::cli;
use test_support::{random, seen};
