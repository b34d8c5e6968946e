//! The commonest queries: a point or a circle against one army of round units. They go straight
//! from the query to that army's grid, since a whole plan would take longer than most searches.

use super::nearest::{are_within, between_circles};
use crate::broad::{Batch, Grid, Probe, Surroundings};
use crate::math::{Fx, Vec2, estimate};
use crate::narrow::{Path, Touch, is_within};
use crate::prefetch::prefetch_at;
use crate::shape::{Bounds, Shape, ShapeKind};
use crate::world::{
    Hits, Hot, Query, QueryKind, RangeFrom, ResolvedFilter, Sizing, Slot, World, work,
};

/// Such a query, at work.
struct CircleSearch<'a> {
    world: &'a World,
    grid: &'a Grid,
    filter: ResolvedFilter<'a>,
    rule: Sizing,
    origin: Vec2,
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
            let (centre, rule) = (probe.centre, search.rule);
            batch.keys().for_each(|slot| prefetch_at(&self.store.units.hot, slot as usize));
            for (slot, hot) in search.candidates(batch) {
                let square = (hot.position - centre).wide_square();
                if is_within(square, reach + rule.round(hot.radius())) && search.admits(slot, hot) {
                    hits.push(square, hot.id, slot);
                }
            }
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
        let pose = query.stance().pose_from(caster.map(|slot| self.get(slot).pose()));
        let (probe, motion) = (search.probe(radius + self.tolerance), motion.rotate(pose.facing()));
        search.grid.along(&probe, motion, &mut { Fx::ONE }, &mut |batch, latest| {
            for (slot, hot) in search.candidates(batch) {
                if hits.is_closed_to(hot.id) || !search.admits(slot, hot) {
                    continue;
                }
                let path = Path { motion, body_motion: Vec2::ZERO, latest: *latest };
                let body = (hot.position, search.rule.round(hot.radius()));
                let touch = Touch::of_circles((probe.centre, radius), body, &path, self.tolerance);
                if let Some(contact) = touch.contact(&path, query.skip_separating, self.rules) {
                    let square = (hot.position - probe.centre).wide_square();
                    let wanted = hits.offer_contact(contact, square, hot.id, slot);
                    *latest = wanted.map_or(*latest, |wanted| wanted.min(*latest));
                }
            }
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
        let (origin, _) = query.stance().frame_from(caster.map(|slot| world.get(slot).pose()));
        Some(Self { world, grid, filter, rule: query.target_radius.sizing(), origin })
    }

    #[inline(always)]
    fn probe(&self, radius: Fx) -> Probe {
        let radius = radius + self.rule.circle.unwrap_or_default();
        Probe { centre: self.origin, radius, sized: self.rule.has_body }
    }

    #[inline(always)]
    fn candidates(&self, batch: &Batch<'_>) -> impl Iterator<Item = (Slot, &'a Hot)> {
        self.world.meter.charge(batch.count());
        let units = &self.world.store.units.hot[..];
        batch.keys().map(move |slot| (slot, &units[slot as usize]))
    }

    #[inline(always)]
    fn admits(&self, slot: Slot, hot: &Hot) -> bool {
        self.filter.admits_member(self.world, slot, hot)
    }

    #[inline(always)]
    fn nearest(self, start: Surroundings, mut range: Fx, hits: &mut Hits) {
        let (search, world) = (&self, self.world);
        self.grid.nearest_in(
            start,
            &self.probe(Fx::ZERO),
            &mut range,
            &mut inlined(
                #[inline(always)]
                move |slot, range| {
                    world.meter.charge(1);
                    let hot = &world.store.units.hot[slot as usize];
                    let offset = hot.position - search.origin;
                    let (square, radius) = (offset.wide_square(), search.rule.round(hot.radius()));
                    if !are_within(square, radius, *range) || !search.admits(slot, hot) {
                        return;
                    }
                    let gap = if hits.is_empty() {
                        hits.push_only(square, radius, hot.id, slot);
                        // Over a short way, a bound that is a little high costs few more candidates.
                        let (bound, cell) = (offset.length_bound(), search.grid.cell_size);
                        (if bound <= cell + cell { bound } else { close_bound(square) }) - radius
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
