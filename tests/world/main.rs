//! The world against brute force, and all that must not change its answers.

mod explain;
mod index;
mod invariance;
mod layout;
mod refusals;
mod rounding;

use test_support::{brute, dice};
