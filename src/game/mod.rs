//! A game's own state, as named values that hitlock can checksum, record and compare.

mod fields;
mod value;

pub(crate) use fields::Disagreement;
#[cfg(feature = "replay")]
pub(crate) use fields::Entry;
pub use fields::{GameFields, Reporter};
pub use value::GameValue;
