//! The `serde` and `mint` features.
#![cfg(feature = "serde")]

mod formats;
mod pinned;
mod released;
mod samples;
