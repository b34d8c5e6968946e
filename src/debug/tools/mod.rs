//! What only the `hitlock` command needs, and cannot do through the public API. It may change in
//! any release.
#![allow(missing_debug_implementations)] // a timeline holds any reader

mod edit;
mod expect;
mod funnels;
mod names;
mod repro;
mod timeline;

pub use expect::{hits_in, with_expectations};
pub use funnels::Funnels;
pub use names::labels_of;
pub use repro::{allies_of, world_of};
pub use timeline::{Summary, Timeline};

pub use super::picture::{Drawing, HitRegion};
use super::prelude::*;
pub use crate::replay::record::replace_file;

/// Why a tick cannot be reached, edited or reproduced. It prints as a sentence.
pub type Error = Box<dyn std::error::Error + Send + Sync>;
