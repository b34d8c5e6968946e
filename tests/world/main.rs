//! The world against brute force, and all that must not change its answers.

mod brute;
#[path = "../geometry/dice.rs"]
mod dice;
mod explain;
mod index;
mod invariance;
mod layout;
mod refusals;
mod rounding;
