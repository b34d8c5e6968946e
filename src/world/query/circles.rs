//! The commonest queries: a point or a circle against one army of round units. They go straight
//! from the query to that army's grid, since a whole plan would take longer than most searches.

use super::cast_search::Candidates;
use super::nearest::{are_within, between_circles};
use crate::broad::{Batch, Grid, Probe, Surroundings};
use crate::math::{Fx, Pose, Vec2, estimate};
use crate::narrow::{Touch, is_within};
use crate::shape::{Bounds, Shape, ShapeKind};
use crate::world::{
    Hits, Hot, Motion, Query, QueryKind, RangeFrom, ResolvedFilter, Sizing, Slot, World, work,
};

/// Such a query, at work.
struct CircleSearch<'a> {
    world: &'a World,
    grid: &'a Grid,
    filter: ResolvedFilter<'a>,
    rule: Sizing,
    pose: Pose,
}

impl World {
    /// Adds the hits of a checked query to a buffer that has been begun, as if there were no walls,
    /// or gives `None` if it is not of this kind.
    #[inline(always)]
    pub(super) fn search_circles(
        &self,
        query: &Query,
        caster: Option<Slot>,
        hits: &mut Hits,
    ) -> Option<()> {
        let radius = |shape: &Shape| match shape.kind() {
            ShapeKind::Point => Some(Fx::ZERO),
            ShapeKind::Circle { radius } if radius > Fx::ZERO => Some(radius),
            _ => None,
        };
        match &query.kind {
            &QueryKind::Nearest { range }
                if query.min_range.is_none()
                    && query.range_from == RangeFrom::Origin
                    && hits.wants_only_the_first() =>
            {
                self.nearest_circle(query, caster, range, hits)
            }
            QueryKind::Overlap { shape } if query.min_depth.is_none() => {
                self.overlap_circles(query, caster, radius(shape)?, hits)
            }
            QueryKind::Sweep { shape, motion } if !query.moving_targets => {
                self.sweep_circles(query, caster, (radius(shape)?, *motion), hits)
            }
            _ => None,
        }
    }

    #[inline(never)]
    fn nearest_circle(
        &self,
        query: &Query,
        caster: Option<Slot>,
        range: Fx,
        hits: &mut Hits,
    ) -> Option<()> {
        let (search, range) = (CircleSearch::new(self, query, caster)?, range + self.tolerance);
        if let Some(start) = search.grid.surroundings(&search.probe(Fx::ZERO), range) {
            search.nearest(start, range, hits);
        }
        Some(())
    }

    #[inline(never)]
    fn overlap_circles(
        &self,
        query: &Query,
        caster: Option<Slot>,
        radius: Fx,
        hits: &mut Hits,
    ) -> Option<()> {
        let (search, reach) = (CircleSearch::new(self, query, caster)?, radius + self.tolerance);
        let probe = search.probe(reach);
        search.grid.within(&probe, &Bounds::around(probe.centre, probe.radius), &mut |batch| {
            let rule = search.rule;
            search.candidates(batch).keep_overlaps(hits, move |_, hot, _, square| {
                is_within(square, reach + rule.round(hot.radius()))
            });
            true
        });
        hits.finish();
        Some(())
    }

    #[inline(never)]
    fn sweep_circles(
        &self,
        query: &Query,
        caster: Option<Slot>,
        (radius, motion): (Fx, Vec2),
        hits: &mut Hits,
    ) -> Option<()> {
        let search = CircleSearch::new(self, query, caster)?;
        let (probe, by) =
            (search.probe(radius + self.tolerance), motion.rotate(search.pose.facing()));
        search.grid.along(&probe, by, &mut { Fx::ONE }, &mut |batch, latest| {
            let motion =
                Motion { by, moving_targets: false, skip_separating: query.skip_separating };
            search.candidates(batch).keep_contacts(&motion, latest, hits, |_, hot, at, path| {
                let body = (at, search.rule.round(hot.radius()));
                Touch::of_circles((probe.centre, radius), body, path, self.tolerance)
            });
        });
        hits.finish();
        Some(())
    }
}

impl<'a> CircleSearch<'a> {
    #[inline(always)]
    fn new(world: &'a World, query: &'a Query, caster: Option<Slot>) -> Option<Self> {
        let faction = caster.map(|slot| world.get(slot).faction());
        let filter = ResolvedFilter::new(world, &query.filter, query.caster, faction);
        let grid = world.store.indexes.only_grid(filter.selection(world))?;
        world.meter.charge(work::SEARCH);
        if world.meter.is_exhausted() {
            return None;
        }
        let pose = query.pose_from(caster.map(|slot| world.get(slot).pose()));
        Some(Self { world, grid, filter, rule: query.target_radius.sizing(), pose })
    }

    #[inline(always)]
    fn probe(&self, radius: Fx) -> Probe {
        let radius = radius + self.rule.circle.unwrap_or_default();
        Probe { centre: self.pose.position(), radius, sized: self.rule.has_body }
    }

    #[inline(always)]
    fn candidates<'b>(&'b self, batch: &'b Batch<'b>) -> Candidates<'b> {
        self.world.meter.charge(batch.count());
        let (moment, origin) = (self.world.now(), self.pose.position());
        Candidates { batch, moment, filter: &self.filter, origin }
    }

    #[inline(always)]
    fn nearest(self, start: Surroundings, mut range: Fx, hits: &mut Hits) {
        let (world, short) = (self.world, self.grid.cell_size + self.grid.cell_size);
        self.grid.nearest_in(
            start,
            &self.probe(Fx::ZERO),
            &mut range,
            &mut inlined(
                #[inline(always)]
                move |slot, range| {
                    world.meter.charge(1);
                    let hot = &world.store.units.hot[slot as usize];
                    let offset = hot.position - self.pose.position();
                    let (square, radius) = (offset.wide_square(), self.rule.round(hot.radius()));
                    if !are_within(square, radius, *range)
                        || !self.filter.admits_member(world, slot, hot)
                    {
                        return;
                    }
                    let gap = if hits.is_empty() {
                        hits.push_only(square, radius, hot.id, slot);
                        // Over a short way, a bound that is a little high costs few more candidates.
                        let bound = offset.length_bound();
                        (if bound <= short { bound } else { close_bound(square) }) - radius
                    } else {
                        offer(hits, square, radius, hot, slot)
                    };
                    *range = gap.min(*range);
                },
            ),
        );
    }
}

/// At least the root of a square that is not zero, and at most 40 ULP more.
#[inline(never)]
fn close_bound(square: i128) -> Fx {
    Fx::from_bits(estimate::root(square as u128) + 20)
}

/// Offers a round unit as the nearest, and gives its distance.
#[inline(never)]
fn offer(hits: &mut Hits, square: i128, radius: Fx, hot: &Hot, slot: Slot) -> Fx {
    let (key, gap) = between_circles(square, radius);
    hits.offer_rival(key, hot.id, slot);
    gap
}

/// A closure can have an attribute only where it is an argument.
#[inline]
fn inlined<F: FnMut(Slot, &mut Fx)>(visit: F) -> F {
    visit
}
