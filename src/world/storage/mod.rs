//! How a world keeps its units: by slot, by id, and in the spatial indexes.

pub(super) mod indexes;
mod journal;
mod lookup;
mod record;
mod slot_set;
pub(super) mod store;
mod turned_bodies;
mod unit_ref;

pub(crate) use journal::{JournalPosition, page_slots};
pub(crate) use record::{Hot, Units};
pub(crate) use store::Slot;
pub(crate) use unit_ref::UnitRef;
