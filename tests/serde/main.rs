//! The `serde` and `mint` features.
#![cfg(feature = "serde")]

mod formats;
mod pinned;
mod places;
mod released;
mod samples;
