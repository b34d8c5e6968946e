//! Results: plain data that is copied into the caller's arrays.

mod events;
mod hits;
mod replays;

pub use events::*;
pub use hits::*;
pub use replays::*;
