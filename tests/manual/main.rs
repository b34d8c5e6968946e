//! The manual's code runs, and its output and pictures are those of today's product.
//! After a change that is meant, `HITLOCK_REDRAW=1` writes the recipes and the pictures again.

#![cfg(feature = "cli")]
mod links;
mod recipes;
mod tutorial;

use std::{env, fs};

use test_support::cli::root;

fn read(path: &str) -> String {
    fs::read_to_string(root().join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

#[track_caller]
fn assert_current(path: &str, text: &str) {
    if env::var_os("HITLOCK_REDRAW").is_some() {
        fs::write(root().join(path), text).unwrap();
    }
    assert!(read(path) == text, "{path} is out of date: run this test with HITLOCK_REDRAW=1");
}
