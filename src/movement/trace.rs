//! The walls that one straight motion meets first.

use alloc::vec::Vec;

use super::cast::{Hit, Time, cast};
use super::walls::{Wall, Walls};
use crate::math::{Fx, Vec2};
use crate::shape::Bounds;
use crate::world::{Slot, Tags};

/// A body that overlaps more than so many is jammed, which bounds the work in a pile. Tiles do not
/// count, since a large body may lie along any number.
const MAX_OVERLAPS: usize = 64;

/// What a motion meets, and the buffers to find that out.
#[derive(Clone, Debug, Default)]
pub(super) struct Trace {
    /// All at the earliest time, and of those the ones without a choice, if any are. One may repeat.
    pub(super) hits: Vec<(Slot, Hit)>,
    /// The walls that it starts in, if they are round or have `blocked_by`.
    overlaps: Vec<Slot>,
    corners: Vec<Vec2>,
}

/// Whether two rectangles share more than an edge.
#[inline]
fn intrudes(a: Bounds, b: Bounds) -> bool {
    a.padded(-Fx::ULP).overlaps(b)
}

impl Trace {
    pub(super) fn is_jammed(&self) -> bool {
        self.overlaps.len() > MAX_OVERLAPS
    }

    pub(super) fn is_clear(&self) -> bool {
        self.hits.is_empty() && !self.is_jammed()
    }

    /// Follows a motion past all walls but those in `settled`, which is sorted. It may end `give` deep
    /// in one.
    #[inline]
    pub(super) fn run(&mut self, walls: &Walls<'_>, motion: Vec2, give: Fx, settled: &[Slot]) {
        self.hits.clear();
        self.overlaps.clear();
        let own = walls.body.bounds.moved(walls.start());
        walls.each_along(motion, |wall, latest| {
            let motion = motion - walls.motion_of(wall.slot);
            if wall.is_missed_by(motion, give)
                || settled.binary_search(&wall.slot).is_ok()
                || !intrudes(own.swept(motion), wall.bounds)
                || motion == Vec2::ZERO
            {
                return;
            }
            self.meet(walls, wall, motion, give);
            if self.is_jammed() {
                *latest = -Fx::ONE;
            } else if let Some((_, first)) = self.hits.first() {
                let rounding = if first.time == Time::START { Fx::ZERO } else { Fx::ULP };
                *latest = (first.time.fraction() + rounding).min(*latest);
            }
        });
    }

    #[inline(never)]
    fn meet(&mut self, walls: &Walls<'_>, wall: &Wall, motion: Vec2, give: Fx) {
        let (Self { hits, overlaps, corners }, slot) = (self, wall.slot);
        let obstacle = walls.obstacle(slot, walls.start(), corners);
        let tangent = wall.tangent.unwrap_or_else(|| obstacle.tangent(motion));
        if tangent.room < Fx::ZERO && overlaps.len() <= MAX_OVERLAPS {
            let unit = walls.world.get(slot);
            if (unit.is_round() || unit.blocked_by() != Tags::NONE) && !overlaps.contains(&slot) {
                overlaps.push(slot);
            }
        }
        cast(&obstacle, tangent, motion, give, |hit| {
            let order = |hit: &Hit| -> (Time, bool) { (hit.time, hit.has_choice()) };
            match hits.first().map(|(_, first)| order(&hit).cmp(&order(first))) {
                Some(later) if later.is_gt() => return,
                Some(sooner) if sooner.is_lt() => hits.clear(),
                _ => {}
            }
            // Repeats from the index change no result, but would grow the buffers after a rollback.
            if !hits.iter().take(16).any(|it| (it.0, it.1.normal) == (slot, hit.normal)) {
                hits.push((slot, hit));
            }
        });
    }
}
