//! Scene files, and the commands that run them.
#![cfg(feature = "cli")]

mod bad_scenes;
mod building;
mod cases;
mod commands;
mod demo;
mod recording;
mod slips;
mod spelling;
mod terminal;
mod walls;

use test_support::cli as support;
