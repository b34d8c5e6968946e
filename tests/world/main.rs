//! The world against brute force, and all that must not change its answers.

mod cover;
mod differences;
mod explain;
mod index;
mod invariance;
mod layout;
mod measures;
mod positions;
mod refusals;
mod rounding;
mod sight;

use test_support::{brute, dice, oracle};
