//! Comparing a replay with another, or with what this machine computes.

mod describe;
mod diff;
mod difference;
mod value;
mod verify;

pub use diff::{Diff, Side, diff};
pub use difference::{Difference, Part};
pub use verify::{Verification, verify};
