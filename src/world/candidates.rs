//! The units that may touch something, for callers that make their own exact tests.
//!
//! Each search allows for the tolerance, and for a unit being anywhere on the way that it came or
//! that its velocity takes it. It may propose a unit more than once, and proposes the dead too.

use super::{Sizing, Slot, Tags, World};
use crate::broad::{Batch, Index, Probe, TagTest};
use crate::math::{Fx, Vec2};
use crate::shape::Bounds;

/// The units that a search is for, and what it takes each to be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Among {
    /// A bit for each faction.
    pub(crate) factions: u64,
    /// If there are any, a unit needs one of them.
    pub(crate) any_tags: Tags,
    pub(crate) rule: Sizing,
}

impl Among {
    /// Every body.
    pub(crate) const ALL: Self = Self::tagged(Tags::NONE);

    /// The bodies with any of these tags.
    pub(crate) const fn tagged(any_tags: Tags) -> Self {
        Self { factions: u64::MAX, any_tags, rule: Sizing::BODY }
    }
}

impl Sizing {
    pub(crate) const BODY: Self = Self { has_body: true, circle: None };
}

impl World {
    /// Proposes the units that may touch a disc.
    #[inline]
    pub(crate) fn each_near(
        &self,
        among: Among,
        centre: Vec2,
        radius: Fx,
        visit: impl FnMut(Slot),
    ) {
        self.each_within(among, (centre, radius), Bounds::around(centre, radius), visit);
    }

    /// Proposes the units that may touch a rectangle.
    #[inline]
    pub(crate) fn each_in(&self, among: Among, bounds: Bounds, visit: impl FnMut(Slot)) {
        // The centre is rounded, so either corner can be the farther.
        let radius = (bounds.max() - bounds.centre()).length_bound() + Fx::from_bits(2);
        self.each_within(among, (bounds.centre(), radius), bounds, visit);
    }

    /// Proposes the units that a moving disc may touch, roughly in order, up to a time that `visit`
    /// can lower. Below zero, that ends the search.
    #[inline]
    pub(crate) fn each_along(
        &self,
        among: Among,
        centre: Vec2,
        radius: Fx,
        motion: Vec2,
        mut visit: impl FnMut(Slot, &mut Fx),
    ) {
        let mut latest = Fx::ONE;
        self.each_index_among(among, |index, groups, margin| {
            let probe = Probe { centre, radius: radius + margin, sized: true };
            let bounds = Bounds::around(centre, probe.radius).swept(motion);
            let mut propose = |batch: &Batch<'_>, latest: &mut Fx| {
                for slot in batch.keys() {
                    if *latest >= Fx::ZERO && self.is_candidate(among, slot, &bounds) {
                        visit(slot, latest);
                    }
                }
            };
            if latest >= Fx::ZERO {
                index.along(groups, &probe, motion, &mut latest, &mut propose);
            }
        });
    }

    #[inline]
    fn each_within(
        &self,
        among: Among,
        (centre, radius): (Vec2, Fx),
        bounds: Bounds,
        mut visit: impl FnMut(Slot),
    ) {
        self.each_index_among(among, |index, groups, margin| {
            let probe = Probe { centre, radius: radius + margin, sized: true };
            let bounds = bounds.padded(margin);
            index.within(groups, &probe, &bounds, &mut |batch| {
                batch
                    .keys()
                    .filter(|&slot| self.is_candidate(among, slot, &bounds))
                    .for_each(&mut visit);
            });
        });
    }

    /// Calls `search` with each index, the groups to search in it, and what to add to a radius.
    #[inline]
    fn each_index_among(&self, among: Among, mut search: impl FnMut(&Index, u64, Fx)) {
        let test = TagTest { any: among.any_tags.to_bits(), ..TagTest::default() };
        self.store.each_index(among.factions, among.rule, |index, margin, _| {
            let groups = index.select(among.factions, test);
            if groups != 0 {
                search(index, groups, margin + self.tolerance);
            }
        });
    }

    /// The circle around a wall is mostly empty, so its bounds get a look too.
    #[inline]
    fn is_candidate(&self, among: Among, slot: Slot, bounds: &Bounds) -> bool {
        let store = &self.store;
        (store.hot[slot as usize].is_round()
            || among.rule.circle.is_some()
            || store.turned_bounds(slot).padded(store.slack(slot)).overlaps(*bounds))
            && (among.any_tags == Tags::NONE
                || store.cold[slot as usize].tags.intersects(among.any_tags))
    }
}
