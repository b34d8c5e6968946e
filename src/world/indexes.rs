//! The entries that stand for each unit in the spatial indexes, and which of those a search needs.

use alloc::vec::Vec;
use core::mem::take;

use super::fixtures::Fixtures;
use super::turned::{Turned, TurnedBodies};
use super::{Cold, Hot, Sizing, Slot};
use crate::broad::{Disc, Grid, Index, TagTest};
use crate::math::Fx;

/// An entry's radius includes a slack, so searches find a unit anywhere on its way.
#[derive(Clone, Debug, Default)]
pub(super) struct Indexes {
    /// The round bodies.
    round: Index,
    fixtures: Fixtures,
    /// The circles around the other bodies. A wall may lie far from its position,
    hulls: Index,
    /// so their positions have entries of their own.
    anchors: Index,
    discs: Discs,
}

/// What an entry's circle follows from, besides its unit's hot record.
#[derive(Clone, Debug, Default)]
struct Discs {
    /// By slot: at least the unit's speed, and after an advance the length of its motion.
    slacks: Vec<Fx>,
    turned: TurnedBodies,
}

/// One index, as a search is to use it.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) index: &'a Index,
    pub(super) groups: u64,
    /// What to add to a probe's radius.
    pub(super) margin: Fx,
    /// Whether the target radius makes all of its units round.
    pub(super) all_round: bool,
}

impl Discs {
    #[inline]
    fn at_position(&self, slot: Slot, hot: &Hot) -> Disc {
        Disc { centre: hot.position, radius: hot.radius() + self.slacks[slot as usize] }
    }

    fn around_hull(&self, slot: Slot, hot: &Hot) -> Disc {
        let (position, circle) = (self.at_position(slot, hot), self.turned.get(slot).circle);
        Disc { centre: position.centre + circle.centre, radius: position.radius + circle.radius }
    }
}

impl Indexes {
    /// Slots must first come in order.
    pub(super) fn insert(&mut self, slot: Slot, hot: &Hot, cold: &Cold) {
        let (group, tags, discs) = (cold.faction.get(), cold.tags.to_bits(), &mut self.discs);
        match discs.slacks.get_mut(slot as usize) {
            Some(slack) => *slack = cold.velocity.length_bound(),
            None => discs.slacks.push(cold.velocity.length_bound()),
        }
        let disc = discs.at_position(slot, hot);
        let Some(shape) = &cold.shape else {
            self.fixtures.insert(slot, cold, disc);
            return self.round.insert(slot, group, tags, disc);
        };
        discs.turned.insert(slot, shape.turned(cold.facing));
        self.anchors.insert(slot, group, tags, disc);
        self.hulls.insert(slot, group, tags, discs.around_hull(slot, hot));
    }

    pub(super) fn remove(&mut self, slot: Slot, cold: &Cold) {
        let tags = cold.tags.to_bits();
        if cold.shape.is_none() {
            self.fixtures.remove(slot, cold);
            return self.round.remove(slot, tags);
        }
        self.anchors.remove(slot, tags);
        self.hulls.remove(slot, tags);
        self.discs.turned.remove(slot);
    }

    /// Follows a unit's position, and nothing else. `cold` is by slot, and seldom read.
    #[inline]
    pub(super) fn follow(&mut self, slot: Slot, hot: &Hot, cold: &[Cold]) {
        if hot.is_round() && !self.fixtures.contains(slot) {
            self.round.set_centre(slot, hot.position);
        } else {
            self.refresh(slot, hot, cold, self.slack(slot));
        }
    }

    /// Follows a unit's position and radius, and gives it a new slack.
    pub(super) fn refresh(&mut self, slot: Slot, hot: &Hot, cold: &[Cold], slack: Fx) {
        self.discs.slacks[slot as usize] = slack;
        if self.fixtures.contains(slot) {
            self.fixtures.release(slot, &cold[slot as usize]);
        }
        if hot.is_round() {
            return self.round.set_disc(slot, self.discs.at_position(slot, hot));
        }
        self.anchors.set_disc(slot, self.discs.at_position(slot, hot));
        self.hulls.set_disc(slot, self.discs.around_hull(slot, hot));
    }

    #[inline]
    pub(super) fn slack(&self, slot: Slot) -> Fx {
        self.discs.slacks[slot as usize]
    }

    #[inline]
    pub(super) fn turned(&self, slot: Slot) -> &Turned {
        self.discs.turned.get(slot)
    }

    #[inline]
    pub(super) fn is_due(&self) -> bool {
        self.round.is_due()
            | self.fixtures.index.is_due()
            | self.anchors.is_due()
            | self.hulls.is_due()
    }

    #[cold]
    pub(super) fn tune(&mut self, units: &[Hot], cell_size: Option<Fx>) {
        let discs = &self.discs;
        for index in [&mut self.round, &mut self.fixtures.index, &mut self.anchors] {
            index.tune(&|slot| discs.at_position(slot, &units[slot as usize]), cell_size);
        }
        self.hulls.tune(&|slot| discs.around_hull(slot, &units[slot as usize]), cell_size);
    }

    /// The grid that holds all the units of some factions, if they are round and there is one.
    #[inline]
    pub(super) fn only_grid(&self, factions: u64) -> Option<&Grid> {
        let are_round = self.hulls.census.occupied(factions) == 0;
        self.round.only_grid(self.round.census.occupied(factions)).filter(|_| are_round)
    }

    /// Calls `search` for each index that may hold units of these factions and tags, as the rule
    /// sees them. If the rule has both a body and a circle, two of them can propose one unit.
    #[inline]
    pub(super) fn each_source(
        &self,
        factions: u64,
        test: Option<TagTest>,
        rule: Sizing,
        mut search: impl FnMut(Source<'_>),
    ) {
        let (mut round, mut turned) =
            (self.round.census.occupied(factions), self.hulls.census.occupied(factions));
        let mut fixed = 0;
        if let Some(test) = test {
            (round, turned) =
                (self.round.census.select(round, test), self.hulls.census.select(turned, test));
            if round != 0 {
                fixed = self.fixtures.sufficient(round, test);
                round &= !fixed;
            }
        }
        let circle = rule.circle.unwrap_or_default();
        let (mut wants_hulls, mut wants_anchors) = (rule.has_body, rule.circle.is_some());
        // A loop, so that the search is compiled once.
        let mut source =
            Source { index: &self.round, groups: round, margin: circle, all_round: true };
        loop {
            if source.groups != 0 {
                search(source);
            }
            source = if fixed | turned == 0 {
                return;
            } else if fixed != 0 {
                Source { index: &self.fixtures.index, groups: take(&mut fixed), ..source }
            } else if take(&mut wants_hulls) {
                Source { index: &self.hulls, groups: turned, margin: Fx::ZERO, all_round: false }
            } else if take(&mut wants_anchors) {
                Source {
                    index: &self.anchors,
                    groups: turned,
                    margin: circle,
                    all_round: !rule.has_body,
                }
            } else {
                return;
            };
        }
    }
}
