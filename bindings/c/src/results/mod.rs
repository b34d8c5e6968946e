//! Results: plain data that is copied into the caller's arrays.

pub mod events;
pub mod hits;
pub mod replays;

pub use events::*;
pub use hits::*;
pub use replays::*;
