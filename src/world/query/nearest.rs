//! The nearest units to a point.

use super::hits::{signed_root, signed_square};
use crate::broad::Probe;
use crate::math::{Fx, Vec2};
use crate::narrow::{Target, distance, is_within};
use crate::shape::{Bounds, Hull};
use crate::world::{Hits, Moment, Reason, ResolvedFilter, Sizing, Slot, World, work};

/// A nearest query with everything resolved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nearest<'a> {
    pub(in crate::world) origin: Vec2,
    /// The unit whose body, put at the origin, distances are measured from.
    pub(in crate::world) from: Option<Slot>,
    pub(in crate::world) range: Fx,
    pub(in crate::world) min_range: Option<Fx>,
    pub(in crate::world) filter: ResolvedFilter<'a>,
    pub(in crate::world) rule: Sizing,
}

impl<'a> Nearest<'a> {
    #[inline]
    pub(crate) const fn new(
        origin: Vec2,
        range: Fx,
        filter: ResolvedFilter<'a>,
        rule: Sizing,
    ) -> Self {
        Self { origin, from: None, range, min_range: None, filter, rule }
    }

    /// Adds the hits to a buffer that has been begun. `is_wanted` is asked last, and only about
    /// units that could be among them.
    #[inline]
    pub(crate) fn run(
        &self,
        moment: impl Into<Moment<'a>>,
        hits: &mut Hits,
        is_wanted: impl FnMut(Slot) -> bool,
    ) {
        self.search(&moment.into(), hits, is_wanted, |_| ());
    }

    /// `trace` is told how many candidates there are.
    #[inline(never)]
    pub(in crate::world) fn search(
        &self,
        moment: &Moment<'_>,
        hits: &mut Hits,
        mut is_wanted: impl FnMut(Slot) -> bool,
        mut trace: impl FnMut(usize),
    ) {
        let world = moment.world;
        let mut range = self.range + world.tolerance;
        let (reach, is_round) = self.from.map_or((Fx::ZERO, true), |slot| own_reach(world, slot));
        let sized = self.rule.has_body || !moment.is_now();
        let mut offer = |are_round: bool, slot: Slot, range: &mut Fx| {
            trace(1);
            world.meter.charge(1);
            let hot = &world.store.units.hot[slot as usize];
            let square = (moment.rewound(slot, hot.position) - self.origin).wide_square();
            let radii = self.rule.round(hot.radius()) + reach;
            if are_round && !are_within(square, radii, *range)
                || !self.filter.admits_member(world, slot, hot)
            {
                return;
            }
            let found = if are_round {
                Some(between_circles(square, radii))
            } else {
                self.between_hulls(moment, slot, reach, *range)
            };
            if let Some((key, gap)) = found
                && !self.is_too_near(world.tolerance, key)
                && is_wanted(slot)
                && let Some((last, last_slot)) = hits.offer(key, hot.id, slot)
            {
                *range = (*range).min(if last_slot == slot { gap } else { signed_root(last) });
            }
        };
        let area = || Bounds::around(self.origin, self.range + world.tolerance + reach);
        world.each_source(self.filter.selection(world), self.rule, area, |source| {
            let probe = Probe { centre: self.origin, radius: source.margin + reach, sized };
            let are_round = source.all_round && is_round;
            let mut visit = |slot: Slot, range: &mut Fx| offer(are_round, slot, range);
            source.nearest(&probe, &mut range, &mut visit);
        });
    }

    /// A unit's key and distance, if that is within a range. `own` is what [`own_reach`] gives.
    #[inline(always)]
    pub(super) fn within(
        &self,
        moment: &Moment<'_>,
        slot: Slot,
        own: (Fx, bool),
        range: Fx,
    ) -> Option<(i128, Fx)> {
        let hot = &moment.world.store.units.hot[slot as usize];
        if !(own.1 && (hot.is_round() || !self.rule.has_body)) {
            return self.between_hulls(moment, slot, own.0, range);
        }
        let square = (moment.rewound(slot, hot.position) - self.origin).wide_square();
        let radii = self.rule.round(hot.radius()) + own.0;
        are_within(square, radii, range).then(|| between_circles(square, radii))
    }

    /// As [`between_circles`], for any bodies, if they are in range. `reach` is that of the body at the origin.
    #[inline(never)]
    fn between_hulls(
        &self,
        moment: &Moment<'_>,
        slot: Slot,
        reach: Fx,
        range: Fx,
    ) -> Option<(i128, Fx)> {
        if self.rule.circle.is_none() && moment.is_now() {
            let around = Bounds::around(self.origin, (range + reach).max(Fx::ZERO));
            around.overlaps(moment.world.body_bounds(slot)).then_some(())?;
        }
        let square = self.measure(*moment, slot);
        (square <= signed_square(range)).then(|| (square, signed_root(square)))
    }

    #[inline]
    pub(in crate::world) fn own_hull<'w>(&self, world: &'w World) -> Hull<'w> {
        self.from.map_or(Hull::circle(Fx::ZERO), |slot| world.hull(slot))
    }

    /// The signed square of a unit's distance. It is exact between two points, and otherwise that
    /// of the distance once rounded up.
    pub(in crate::world) fn measure(&self, moment: Moment<'_>, slot: Slot) -> i128 {
        let at = moment.position(slot) - self.origin;
        let from = self.own_hull(moment.world);
        moment
            .world
            .meter
            .charge(work::CORNERS * from.points.len() * moment.world.hull(slot).points.len());
        let measure = |hull: Hull<'_>| match (from.points, hull.points) {
            (&[own], &[point]) if from.radius + hull.radius == Fx::ZERO => {
                (at + point - own).wide_square()
            }
            _ => signed_square(Target { hull, at }.gap_from(from)),
        };
        let (first, second) = moment.world.seen_as(slot, self.rule);
        second.map(measure).into_iter().fold(measure(first), Ord::min)
    }

    pub(in crate::world) fn out_of_range(&self, tolerance: Fx, square: i128) -> Option<Reason> {
        if square > (self.range + tolerance).wide_square() {
            return Some(Reason::TooFar);
        }
        self.is_too_near(tolerance, square).then_some(Reason::TooNear)
    }

    #[inline]
    fn is_too_near(&self, tolerance: Fx, square: i128) -> bool {
        self.min_range.is_some_and(|min| square < signed_square(min - tolerance))
    }
}

/// How far a unit's body reaches from its position, and whether it is round.
#[inline]
pub(super) fn own_reach(world: &World, slot: Slot) -> (Fx, bool) {
    let unit = world.get(slot);
    if unit.is_round() {
        (unit.radius(), true)
    } else {
        (world.hull(slot).reach_from(Vec2::ZERO), false)
    }
}

/// Whether two circles, by their centres' squared distance and their sum of radii, are in range.
#[inline]
pub(super) fn are_within(square: i128, radii: Fx, range: Fx) -> bool {
    let reach = range + radii;
    reach >= Fx::ZERO && is_within(square, reach)
}

/// For two such circles: what [`Nearest::measure`] gives, and their distance, rounded up.
#[inline(always)]
pub(super) fn between_circles(square: i128, radii: Fx) -> (i128, Fx) {
    let gap = distance(square) - radii;
    (if radii == Fx::ZERO { square } else { signed_square(gap) }, gap)
}
