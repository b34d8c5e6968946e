//! The few entries that can be the nearest to a point in a crowd, chosen from the blocks alone.
//!
//! A search that shrinks must wait for each unit's record before it knows what else to test. Here the
//! range is guessed from the entry with the nearest centre, so that wait overlaps the rest of the work.

use super::cells::{CELL_BITS, CELL_STEPS};
use super::grid::Grid;
use super::within::MARGIN;
use super::{Probe, Surroundings, ones};
use crate::math::Fx;

/// With more, the entries say so little of their bodies that a search which shrinks is quicker.
const MOST_SLACK: i64 = CELL_STEPS / 20;

/// At least the entries within a range. The nearest is most likely among them: if none that is wanted
/// is within that range, a wider search must follow.
pub(crate) struct Shortlist<Keys> {
    /// It is not negative.
    pub(crate) range: Fx,
    pub(crate) first: u32,
    pub(crate) rivals: Keys,
}

impl Grid {
    /// For a probe without a radius, a shortlist of at most a range, if the four cells hold all of it.
    #[inline(always)]
    pub(crate) fn shortlist<'a>(
        &self,
        Surroundings { around, four, .. }: &'a Surroundings<'a>,
        probe: &Probe,
        range: Fx,
    ) -> Option<Shortlist<impl Iterator<Item = u32> + use<'a>>> {
        let four = four.as_ref().filter(|_| self.slack <= MOST_SLACK || !probe.sized)?;
        let lane = four.nearest_lane()?;
        let (first, grain) = (four.entry(lane), self.grain(probe));
        let body = (first.size() * grain - self.slack).max(0);
        let gap = (four.distance(lane) - body).max(0);
        let radius = gap.min(self.steps(range)) + MARGIN;
        if (radius + self.reach(probe) > around.inset()) | four.has_more {
            return None;
        }
        let rivals = four.touching(radius, grain) & !(1 << lane);
        Some(Shortlist {
            range: Fx::from_bits(gap * (self.cell_size.to_bits() >> CELL_BITS)).min(range),
            first: first.key(),
            rivals: ones(rivals.into()).map(|lane| four.entry(lane).key()),
        })
    }
}
