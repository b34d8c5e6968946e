//! The `serde` and `mint` features.
#![cfg(feature = "serde")]

mod formats;
mod later;
mod named;
mod pinned;
mod places;
mod released;
mod results;
mod samples;
