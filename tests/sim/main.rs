//! The tick simulation, against a brute-force model and against values worked out by hand.

mod model;
mod naive;
mod random;
mod seen;
