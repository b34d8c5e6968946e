//! Comparing a replay with another, with what this machine computes, or with a game's own code.

mod describe;
mod diff;
mod difference;
mod lists;
mod playback;
mod states;
mod value;
mod verify;

pub use diff::{Diff, diff};
pub use difference::{Difference, Part};
pub use playback::Playback;
#[cfg(feature = "debug")]
pub(crate) use verify::check;
pub use verify::{Verification, verify, verify_within};
