//! The units that may touch something, for callers that make their own exact tests.
//!
//! Each search allows for the tolerance, and for a unit being anywhere on the way that it came or
//! that its velocity takes it. It may propose a unit more than once, and proposes the dead too.

use core::ops::ControlFlow;

use super::indexes::Source;
use super::{Sizing, Slot, Tags, World};
use crate::broad::{Batch, Probe, TagTest};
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

fn to_the_end(mut visit: impl FnMut(Slot)) -> impl FnMut(Slot) -> ControlFlow<()> {
    move |slot| {
        visit(slot);
        ControlFlow::Continue(())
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
        self.try_each_near(among, centre, radius, to_the_end(visit));
    }

    /// The same, until `visit` breaks.
    #[inline]
    pub(crate) fn try_each_near(
        &self,
        among: Among,
        centre: Vec2,
        radius: Fx,
        visit: impl FnMut(Slot) -> ControlFlow<()>,
    ) {
        self.each_within(among, (centre, radius), Bounds::around(centre, radius), visit);
    }

    /// Proposes the units that may touch a rectangle.
    #[inline]
    pub(crate) fn each_in(&self, among: Among, bounds: Bounds, visit: impl FnMut(Slot)) {
        self.try_each_in(among, bounds, to_the_end(visit));
    }

    /// The same, until `visit` breaks.
    #[inline]
    pub(crate) fn try_each_in(
        &self,
        among: Among,
        bounds: Bounds,
        visit: impl FnMut(Slot) -> ControlFlow<()>,
    ) {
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
        self.each_source(among, |source| {
            let probe = Probe { centre, radius: radius + source.margin, sized: true };
            let bounds = Bounds::around(centre, probe.radius).swept(motion);
            let mut propose = |batch: &Batch<'_>, latest: &mut Fx| {
                for slot in batch.keys() {
                    if *latest >= Fx::ZERO && self.is_candidate(among, source, slot, &bounds) {
                        visit(slot, latest);
                    }
                }
            };
            if latest >= Fx::ZERO {
                source.index.along(
                    source.groups,
                    (&probe, &bounds),
                    motion,
                    &mut latest,
                    &mut propose,
                );
            }
        });
    }

    #[inline]
    fn each_within(
        &self,
        among: Among,
        (centre, radius): (Vec2, Fx),
        bounds: Bounds,
        mut visit: impl FnMut(Slot) -> ControlFlow<()>,
    ) {
        let mut goes_on = true;
        self.each_source(among, |source| {
            let probe = Probe { centre, radius: radius + source.margin, sized: true };
            let bounds = bounds.padded(source.margin);
            let mut propose = |batch: &Batch<'_>| {
                batch.keys().all(|slot| {
                    !self.is_candidate(among, source, slot, &bounds) || visit(slot).is_continue()
                })
            };
            goes_on = goes_on && source.index.within(source.groups, &probe, &bounds, &mut propose);
        });
    }

    /// The margins include the tolerance.
    #[inline]
    fn each_source(&self, among: Among, mut search: impl FnMut(Source<'_>)) {
        let any = among.any_tags.to_bits();
        let test = (any != 0).then_some(TagTest { any, ..TagTest::default() });
        self.store.indexes.each_source(among.factions, test, among.rule, |source| {
            search(Source { margin: source.margin + self.tolerance, ..source });
        });
    }

    /// The circle around a wall is mostly empty, so its bounds get a look too.
    #[inline]
    fn is_candidate(&self, among: Among, source: Source<'_>, slot: Slot, bounds: &Bounds) -> bool {
        let is_near =
            || self.body_bounds(slot).padded(self.store.indexes.slack(slot)).overlaps(*bounds);
        (source.all_round || among.rule.circle.is_some() || is_near())
            && (among.any_tags == Tags::NONE || self.get(slot).tags().intersects(among.any_tags))
    }
}
