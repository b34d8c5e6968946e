//! A tick's queries. Each is stored as its difference from an earlier one, its base: units ask the
//! same in every tick, and ask what their fellows ask.

mod log;
mod read;
mod write;

pub(super) use log::QueryLog;
pub(super) use read::take_queries;
pub(super) use write::put_queries;

use crate::id::UnitId;
use crate::math::Fx;

/// Where writer and reader are in a tick's queries. The bases are numbered: first those of the
/// last tick that had any, and then this tick's so far.
struct Cursor {
    /// How many that last tick had.
    earlier: usize,
    /// The base after the last one that was taken from those.
    due: usize,
    /// The hits of the bases from here on may be reused, each once at most, so that a few bytes
    /// cannot stand for more hits than the earlier tick had.
    reusable: usize,
    /// Those of the query before.
    caster: u64,
    phase: u64,
}

impl Cursor {
    const fn new(earlier: usize) -> Self {
        Self { earlier, due: 0, reusable: 0, caster: 0, phase: 0 }
    }

    /// The base of a query that names none, with `done` queries before it.
    const fn default_base(&self, done: usize) -> usize {
        if self.due < self.earlier { self.due } else { (self.earlier + done).saturating_sub(1) }
    }

    fn may_reuse(&self, number: usize) -> bool {
        (self.reusable..self.earlier).contains(&number)
    }

    fn advance(&mut self, base: usize, is_reused: bool, caster: Option<UnitId>, phase: u64) {
        if base < self.earlier {
            self.due = base + 1;
        }
        if is_reused {
            self.reusable = base + 1;
        }
        (self.caster, self.phase) = (caster.map_or(self.caster, UnitId::get), phase);
    }
}

/// A hit's id and distance.
type BareHit = (UnitId, Fx);

/// What a hit's id is a step from: the id of the base's hit at the same place, or else the id before.
#[inline]
fn expected_id(known: Option<BareHit>, before: u64) -> u64 {
    known.map_or(before, |(id, _)| id.get())
}

#[inline]
fn expected_distance(known: Option<BareHit>, id: UnitId) -> Fx {
    known.filter(|known| known.0 == id).map_or(Fx::ZERO, |(_, distance)| distance)
}
