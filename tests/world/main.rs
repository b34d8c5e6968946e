//! The world against brute force, and all that must not change its answers.

mod explain;
mod index;
mod invariance;
mod layout;
mod measures;
mod positions;
mod refusals;
mod rounding;
mod rules_2;
mod sight;

use test_support::{brute, dice, oracle};
