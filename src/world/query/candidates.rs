//! The units that may touch something, for callers that make their own exact tests.
//!
//! Each search allows for the tolerance, and for a unit being anywhere on the way that it came or
//! that its velocity takes it. It may propose a unit more than once, and proposes the dead too.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::sources::{Selection, Source};
use crate::broad::{Batch, Probe, TagTest};
use crate::math::{Fx, Vec2};
use crate::shape::Bounds;
use crate::world::{ResolvedFilter, Sizing, Slot, Stops, Tags, World, work};

/// The units that a search is for, and what it takes each to be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Among {
    /// If there are any of either, a unit needs one of the tags, or to stop one of the things.
    pub(crate) any_tags: Tags,
    pub(crate) stops: Stops,
    pub(crate) rule: Sizing,
}

impl Among {
    /// The bodies with any of these tags.
    pub(crate) const fn tagged(any_tags: Tags) -> Self {
        Self { any_tags, ..Self::seen_as(Sizing::BODY) }
    }

    const fn seen_as(rule: Sizing) -> Self {
        Self { any_tags: Tags::NONE, stops: Stops::NONE, rule }
    }

    #[inline]
    fn is_choosy(self) -> bool {
        self.any_tags != Tags::NONE || self.stops != Stops::NONE
    }

    #[inline]
    pub(super) fn selected(self, world: &World) -> (Self, Selection) {
        let (any, stops) = (self.any_tags.to_bits(), self.stops.to_bits());
        let test = self.is_choosy().then_some(TagTest { any, stops, ..TagTest::default() });
        (self, world.store.indexes.select(u64::MAX, test))
    }
}

/// A circle that moves or stands, and the factions whose bodies it may meet.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SweptCircle {
    pub(crate) centre: Vec2,
    pub(crate) radius: Fx,
    pub(crate) motion: Vec2,
    pub(crate) factions: u64,
}

impl SweptCircle {
    #[inline]
    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::around(self.centre, Fx::ZERO).swept(self.motion).padded(self.radius)
    }
}

fn disc_around(bounds: Bounds) -> (Vec2, Fx) {
    // The centre is rounded, so either corner can be the farther.
    (bounds.centre(), (bounds.max() - bounds.centre()).length_bound() + Fx::from_bits(2))
}

fn to_the_end(mut visit: impl FnMut(Slot)) -> impl FnMut(Slot) -> ControlFlow<()> {
    move |slot| {
        visit(slot);
        ControlFlow::Continue(())
    }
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
        mut visit: impl FnMut(Slot) -> ControlFlow<()>,
    ) {
        let bounds = Bounds::around(centre, radius);
        if !self.each_listed_wall(among, (bounds, false), &mut visit) {
            self.each_within(among.selected(self), (centre, radius), bounds, visit);
        }
    }

    /// Proposes the walls in a rectangle from the footprint, if that has all that are wanted, and is
    /// quick where it must be. Says whether it did.
    #[inline(always)]
    fn each_listed_wall(
        &self,
        among: Among,
        (bounds, must_be_quick): (Bounds, bool),
        mut visit: impl FnMut(Slot) -> ControlFlow<()>,
    ) -> bool {
        if among.any_tags != Tags::NONE || among.stops == Stops::NONE {
            return false;
        }
        let area = bounds.padded(self.tolerance);
        let search = self.store.indexes.footprint.search(u64::MAX, area);
        let Some(search) = search.filter(|it| !must_be_quick || it.is_quick()) else {
            return false;
        };
        search.each(
            |kind| kind.stops & among.stops.to_bits() != 0,
            |slot| {
                self.meter.charge(1);
                !self.meter.is_exhausted()
                    && (!self.is_near_body(slot, area)
                        || !self.get(slot).wall().intersects(among.stops)
                        || visit(slot).is_continue())
            },
        );
        true
    }

    /// Before short searches for walls around some points.
    #[inline]
    pub(crate) fn prefetch_walls(&self, points: impl Iterator<Item = Vec2>) {
        self.store.indexes.footprint.prefetch(points);
    }

    /// Before [`is_clear_of_walls`](Self::is_clear_of_walls) around a point.
    #[inline(always)]
    pub(crate) fn prefetch_clearance(&self, point: Vec2) {
        self.store.indexes.footprint.prefetch_around(point);
    }

    /// True only if no wall that stops this one thing overlaps a rectangle. It reads no wall's record.
    #[inline(always)]
    pub(crate) fn is_clear_of_walls(&self, stop: Stops, bounds: Bounds) -> bool {
        let indexes = &self.store.indexes;
        !indexes.has_walls(stop) || indexes.footprint.is_open(bounds.padded(self.tolerance))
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
        mut visit: impl FnMut(Slot) -> ControlFlow<()>,
    ) {
        if !self.each_listed_wall(among, (bounds, false), &mut visit) {
            self.each_within(among.selected(self), disc_around(bounds), bounds, visit);
        }
    }

    /// Lists the units of a selection that may touch a rectangle, unless they are too many.
    pub(super) fn list_in(
        &self,
        (selection, rule): (Selection, Sizing),
        bounds: Bounds,
        most: usize,
        slots: &mut Vec<Slot>,
    ) -> Option<()> {
        let area = bounds.padded(self.tolerance);
        slots.clear();
        self.each_source(
            selection,
            rule,
            || area,
            |source| source.list(area.padded(source.margin), most, slots),
        );
        self.meter.charge(slots.len());
        (slots.len() <= most).then_some(())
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
        let (bounds, mut latest) = (Bounds::around(centre, radius).swept(motion), Fx::ONE);
        let until_ended = |slot| {
            visit(slot, &mut latest);
            if latest < Fx::ZERO { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        if !self.each_listed_wall(among, (bounds, true), until_ended) {
            self.each_on_path(among.selected(self), (centre, radius), motion, visit);
        }
    }

    /// Appends the bodies that a circle may touch, and reads no round one's record. Says whether it
    /// got to the end before it had more than `most`.
    #[inline(always)]
    pub(crate) fn list_on_way(
        &self,
        circle: &SweptCircle,
        most: usize,
        slots: &mut Vec<Slot>,
    ) -> bool {
        let end = slots.len() + most;
        let (SweptCircle { centre, radius, motion, factions }, indexes) =
            (*circle, &self.store.indexes);
        let (area, selection) =
            (circle.bounds().padded(self.tolerance), indexes.select_targets(factions, None));
        let mut propose = |batch: &Batch<'_>| {
            let before = slots.len();
            batch.keys().for_each(|slot| slots.push(slot));
            self.meter.charge(slots.len() - before);
            slots.len() <= end
        };
        let length = motion.length_bound();
        // Over a short way, the circle around it all has few more candidates, and is quicker to test.
        if let Some(grid) =
            indexes.only_grid(selection).filter(|grid| length + length <= grid.cell_size)
        {
            let half = Fx::from_bits(length.to_bits() / 2 + 3);
            let probe = Probe {
                centre: area.centre(),
                radius: radius + half + self.tolerance,
                sized: true,
            };
            self.meter.charge(work::SEARCH);
            return self.meter.is_exhausted() || grid.within(&probe, &area, &mut propose);
        }
        let (probe, mut goes_on) =
            (Probe { centre, radius: radius + self.tolerance, sized: true }, true);
        self.each_source(
            selection,
            Sizing::BODY,
            || area,
            |source| {
                if motion == Vec2::ZERO {
                    goes_on = goes_on && source.within(&probe, &area, &mut propose);
                } else {
                    source.along(&probe, motion, &mut { Fx::ONE }, &mut |batch, latest| {
                        goes_on = goes_on && propose(batch);
                        *latest = if goes_on { Fx::ONE } else { -Fx::ONE };
                    });
                }
            },
        );
        goes_on
    }

    /// Prefetches the part of the index that [`list_on_way`](Self::list_on_way) reads.
    #[inline]
    pub(crate) fn prefetch_way(&self, circle: &SweptCircle) {
        let index = &self.store.indexes.round;
        index.prefetch(index.tag_counts.occupied(circle.factions), circle.bounds());
    }

    /// Proposes the units that a filter admits, and that a disc may touch while it moves or stands.
    #[inline]
    pub(crate) fn each_admitted(
        &self,
        filter: &ResolvedFilter<'_>,
        rule: Sizing,
        (centre, radius): (Vec2, Fx),
        motion: Vec2,
        mut visit: impl FnMut(Slot),
    ) {
        let among = (Among::seen_as(rule), filter.selection(self));
        let mut offer = |slot: Slot| {
            if filter.admits_member(self, slot, &self.store.units.hot[slot as usize]) {
                visit(slot);
            }
        };
        if motion == Vec2::ZERO {
            self.each_within(
                among,
                (centre, radius),
                Bounds::around(centre, radius),
                to_the_end(offer),
            );
        } else {
            self.each_on_path(among, (centre, radius), motion, |slot, _| offer(slot));
        }
    }

    #[inline]
    fn each_on_path(
        &self,
        (among, selection): (Among, Selection),
        (centre, radius): (Vec2, Fx),
        motion: Vec2,
        mut visit: impl FnMut(Slot, &mut Fx),
    ) {
        let mut latest = Fx::ONE;
        let area = || Bounds::around(centre, radius + self.tolerance).swept(motion);
        self.each_source(selection, among.rule, area, |source| {
            let probe =
                Probe { centre, radius: radius + source.margin + self.tolerance, sized: true };
            let mut propose = |batch: &Batch<'_>, latest: &mut Fx| {
                self.meter.charge(batch.count());
                let bounds = Bounds::around(centre, probe.radius).swept(motion);
                for slot in batch.keys() {
                    if *latest >= Fx::ZERO && self.is_candidate(among, source, slot, &bounds) {
                        visit(slot, latest);
                    }
                }
            };
            if latest >= Fx::ZERO {
                source.along(&probe, motion, &mut latest, &mut propose);
            }
        });
    }

    #[inline]
    fn each_within(
        &self,
        (among, selection): (Among, Selection),
        (centre, radius): (Vec2, Fx),
        bounds: Bounds,
        mut visit: impl FnMut(Slot) -> ControlFlow<()>,
    ) {
        let mut goes_on = true;
        let area = || bounds.padded(self.tolerance);
        self.each_source(selection, among.rule, area, |source| {
            let margin = source.margin + self.tolerance;
            let probe = Probe { centre, radius: radius + margin, sized: true };
            let bounds = bounds.padded(margin);
            let mut propose = |batch: &Batch<'_>| {
                self.meter.charge(batch.count());
                batch.keys().all(|slot| {
                    !self.is_candidate(among, source, slot, &bounds) || visit(slot).is_continue()
                })
            };
            goes_on = goes_on && source.within(&probe, &bounds, &mut propose);
        });
    }

    /// The circle around a wall is mostly empty, so its bounds get a look too.
    #[inline(always)]
    fn is_candidate(&self, among: Among, source: Source<'_>, slot: Slot, bounds: &Bounds) -> bool {
        let is_near = || self.store.indexes.hull_bounds(slot, self.get(slot)).overlaps(*bounds);
        (source.all_round || among.rule.circle.is_some() || is_near())
            && (!among.is_choosy()
                || self.get(slot).wall().intersects(among.stops)
                || self.get(slot).tags().intersects(among.any_tags))
    }
}
