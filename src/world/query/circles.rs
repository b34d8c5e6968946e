//! The commonest queries: a point or a circle against one army of round units. They go straight
//! from the query to that army's grid, since a whole plan would take longer than most searches.

use super::nearest::{are_within, between_circles};
use crate::broad::{Batch, Grid, Probe, Surroundings};
use crate::math::{Fx, Vec2, estimate};
use crate::narrow::{Path, Touch, is_within};
use crate::prefetch::prefetch_at;
use crate::shape::{Bounds, Shape, ShapeKind};
use crate::world::{
    Hits, Hot, Query, QueryKind, RangeFrom, ResolvedFilter, Sizing, Slot, TargetRadius, World, work,
};

/// Such a query, at work. Most are `PLAIN`: they have no budget, a [plain filter](crate::Filter::is_plain), and take each
/// unit as its body or its centre. Their code has no test for anything else.
struct CircleSearch<'a, const PLAIN: bool> {
    world: &'a World,
    units: &'a [Hot],
    grid: &'a Grid,
    /// Unless it is plain.
    filter: Option<ResolvedFilter<'a>>,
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
        let is_plain = !self.meter.has_limit()
            && query.filter.is_plain(caster.is_some())
            && matches!(query.target_radius, TargetRadius::Body | TargetRadius::Center);
        match is_plain {
            true => CircleSearch::<true>::run(self, query, caster, hits),
            false => CircleSearch::<false>::run(self, query, caster, hits),
        }
    }
}

impl<'a, const PLAIN: bool> CircleSearch<'a, PLAIN> {
    #[inline(always)]
    fn run(
        world: &'a World,
        query: &'a Query,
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
                Self::nearest(world, query, caster, range, hits)
            }
            QueryKind::Overlap { shape } if query.min_depth.is_none() => {
                Self::overlap(world, query, caster, radius(shape)?, hits)
            }
            QueryKind::Sweep { shape, motion } if !query.moving_targets => {
                Self::sweep(world, query, caster, (radius(shape)?, *motion), hits)
            }
            _ => None,
        }
    }

    #[inline(never)]
    fn nearest(
        world: &'a World,
        query: &'a Query,
        caster: Option<Slot>,
        range: Fx,
        hits: &mut Hits,
    ) -> Option<()> {
        let (search, range) = (Self::new(world, query, caster)?, range + world.tolerance);
        if let Some(start) = search.grid.surroundings(&search.probe(Fx::ZERO), range)
            && !(PLAIN && search.nearest_of_shortlist(&start, range, hits))
        {
            search.nearest_of_all(&start, range, hits);
        }
        Some(())
    }

    #[inline(never)]
    fn overlap(
        world: &'a World,
        query: &'a Query,
        caster: Option<Slot>,
        radius: Fx,
        hits: &mut Hits,
    ) -> Option<()> {
        let (search, reach) = (Self::new(world, query, caster)?, radius + world.tolerance);
        let probe = search.probe(reach);
        search.grid.within(&probe, &Bounds::around(probe.centre, probe.radius), &mut |batch| {
            for (slot, hot) in search.candidates(batch) {
                if let Some(square) = search.within(slot, hot, reach) {
                    hits.push(square, hot.id, slot);
                }
            }
            true
        });
        hits.finish();
        Some(())
    }

    #[inline(never)]
    fn sweep(
        world: &'a World,
        query: &'a Query,
        caster: Option<Slot>,
        (radius, motion): (Fx, Vec2),
        hits: &mut Hits,
    ) -> Option<()> {
        let search = Self::new(world, query, caster)?;
        let pose = query.stance().pose_from(caster.map(|slot| world.get(slot).pose()));
        let (probe, motion) =
            (search.probe(radius + world.tolerance), motion.rotate(pose.facing()));
        search.grid.along(&probe, motion, &mut { Fx::ONE }, &mut |batch, latest| {
            for (slot, hot) in search.candidates(batch) {
                if hits.is_closed_to(hot.id) || !search.admits(slot, hot) {
                    continue;
                }
                let path = Path { motion, body_motion: Vec2::ZERO, latest: *latest };
                let body = (hot.position, search.radius(hot));
                let touch = Touch::of_circles((probe.centre, radius), body, &path, world.tolerance);
                if let Some(contact) = touch.contact(&path, query.skip_separating, world.rules) {
                    let square = (hot.position - probe.centre).wide_square();
                    let wanted = hits.offer_contact(contact, square, hot.id, slot);
                    *latest = wanted.map_or(*latest, |wanted| wanted.min(*latest));
                }
            }
        });
        hits.finish();
        Some(())
    }

    #[inline(always)]
    fn new(world: &'a World, query: &'a Query, caster: Option<Slot>) -> Option<Self> {
        let (faction, indexes) =
            (caster.map(|slot| world.get(slot).faction()), &world.store.indexes);
        let filter =
            (!PLAIN).then(|| ResolvedFilter::new(world, &query.filter, query.caster, faction));
        let grid = indexes.only_grid(match &filter {
            Some(filter) => filter.selection(world),
            None => indexes.select_targets(query.filter.factions(world, faction), None),
        })?;
        if !PLAIN {
            world.meter.charge(work::SEARCH);
            (!world.meter.is_exhausted()).then_some(())?;
        }
        let (origin, _) = query.stance().frame_from(caster.map(|slot| world.get(slot).pose()));
        let (units, rule) = (&world.store.units.hot[..], query.target_radius.sizing());
        Some(Self { world, units, grid, filter, rule, origin })
    }

    #[inline(always)]
    fn probe(&self, radius: Fx) -> Probe {
        let radius = if PLAIN { radius } else { radius + self.rule.circle.unwrap_or_default() };
        Probe { centre: self.origin, radius, sized: self.rule.has_body }
    }

    #[inline(always)]
    fn radius(&self, hot: &Hot) -> Fx {
        if PLAIN { self.rule.body(hot.radius()) } else { self.rule.round(hot.radius()) }
    }

    #[inline(always)]
    fn charge(&self, candidates: usize) {
        if !PLAIN {
            self.world.meter.charge(candidates);
        }
    }

    #[inline(always)]
    fn candidates(&self, batch: &Batch<'_>) -> impl Iterator<Item = (Slot, &'a Hot)> {
        let units = self.units;
        self.charge(batch.count());
        batch.keys().for_each(|slot| prefetch_at(units, slot as usize));
        batch.keys().map(move |slot| (slot, &units[slot as usize]))
    }

    #[inline(always)]
    fn admits(&self, slot: Slot, hot: &Hot) -> bool {
        match &self.filter {
            Some(filter) if !PLAIN => filter.admits_member(self.world, slot, hot),
            _ => hot.is_target(),
        }
    }

    /// The squared distance of a unit's centre, if it is admitted and within a range that is not negative.
    #[inline(always)]
    fn within(&self, slot: Slot, hot: &Hot, range: Fx) -> Option<i128> {
        let square = (hot.position - self.origin).wide_square();
        (is_within(square, range + self.radius(hot)) && self.admits(slot, hot)).then_some(square)
    }

    /// Says whether that answers the query. If not, it has added no hit.
    #[inline(always)]
    fn nearest_of_shortlist(&self, start: &Surroundings<'_>, range: Fx, hits: &mut Hits) -> bool {
        let Some(list) = self.grid.shortlist(start, &self.probe(Fx::ZERO), range) else {
            return false;
        };
        let hot = &self.units[list.first as usize];
        if let Some(square) = self.within(list.first, hot, list.range) {
            hits.push_only(square, self.radius(hot), hot.id, list.first);
        }
        for (slot, hot) in list.rivals.map(|slot| (slot, &self.units[slot as usize])) {
            if let Some(square) = self.within(slot, hot, list.range) {
                offer(hits, square, self.radius(hot), hot, slot);
            }
        }
        !hits.is_empty() || list.range == range
    }

    #[inline(always)]
    fn nearest_of_all(&self, start: &Surroundings<'_>, mut range: Fx, hits: &mut Hits) {
        self.grid.nearest_in(
            start,
            &self.probe(Fx::ZERO),
            &mut range,
            &mut inlined(
                #[inline(always)]
                move |slot, range| {
                    self.charge(1);
                    let hot = &self.units[slot as usize];
                    let offset = hot.position - self.origin;
                    let (square, radius) = (offset.wide_square(), self.radius(hot));
                    if !are_within(square, radius, *range) || !self.admits(slot, hot) {
                        return;
                    }
                    let gap = if hits.is_empty() {
                        hits.push_only(square, radius, hot.id, slot);
                        // Over a short way, a bound that is a little high costs few more candidates.
                        let (bound, cell) = (offset.length_bound(), self.grid.cell_size);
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
