//! Results: plain data that is copied into the caller's arrays. Their sizes never change either.

mod events;
mod hits;

pub use events::*;
pub use hits::*;
