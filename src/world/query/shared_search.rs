//! The nearest unit in sight, for all the casters in one square of the map.
//!
//! The targets and walls around the square are listed once, in [lanes](super::lanes). For each
//! caster the lanes pick a few candidates, and the tests of a single query decide. A wall that hides
//! one candidate takes all in its shadow with it.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::each::Caster;
use super::lanes::{Boxes, Discs, Steps};
use super::nearest::own_reach;
use crate::math::{Fx, Vec2};
use crate::shape::Bounds;
use crate::world::{
    Height, Hits, Nearest, Order, Query, QueryKind, RangeFrom, ResolvedFilter, Slot, Space, Stops,
    Targets, WallFilter, World,
};

/// A square is 2^14 steps wide. With these margins around it, every offset fits 16 bits.
const STEP_BITS: u32 = 14;
const MOST_RANGE: i64 = 11_000;
const MOST_RADIUS: i64 = 2_000;
/// Steps added to a gap: one each for its own rounding and a radius's, and over √2 for two centres'.
const MARGIN: i16 = 4;
/// Fewer casters are quicker alone, and so are any among more targets or walls.
const FEWEST_CASTERS: usize = 4;
const MOST_LISTED_EACH: usize = 32;
const MOST_LISTED: usize = 1024;

#[derive(Clone, Debug, Default)]
pub(super) struct SharedSearch {
    targets: Vec<Slot>,
    discs: Discs,
    /// Around the targets' positions.
    centres: Option<Bounds>,
    /// Each with a box that lies deep inside it, or else an empty one.
    walls: Vec<(Slot, [Steps; 2])>,
    boxes: Boxes,
    /// The most of either that are worth listing.
    room: usize,
}

/// From the world to steps around the middle of a square.
#[derive(Clone, Copy)]
struct Frame {
    middle: Vec2,
    shift: u32,
}

impl Frame {
    #[inline]
    fn steps(self, length: Fx) -> i64 {
        length.to_bits() >> self.shift
    }

    /// Points beyond all casters and targets are held to the edge.
    #[inline]
    fn locate(self, point: Vec2) -> Steps {
        const EDGE: i64 = (1 << (STEP_BITS - 1)) + MOST_RANGE + 2 * MOST_RADIUS + 64;
        [point.x - self.middle.x, point.y - self.middle.y]
            .map(|part| self.steps(part).clamp(-EDGE, EDGE) as i16)
    }
}

/// What hides units from a caster of this height.
#[inline]
fn sight_walls(world: &World, query: &Query, height: Height) -> WallFilter {
    let mut walls = WallFilter::of_query(world, query, Stops::SIGHT, height);
    (walls.tags, walls.spared) = (query.occluded_by, None);
    walls
}

/// A search that is ready for its casters.
pub(super) struct Square<'a> {
    lists: &'a mut SharedSearch,
    world: &'a World,
    query: &'a Query,
    /// For any caster, with the range that the lists reach.
    nearest: Nearest<'a>,
    frame: Frame,
    /// Whether that is the query's whole range.
    is_whole: bool,
    greatest_radius: i16,
    skips_caster: bool,
    is_from_body: bool,
}

impl SharedSearch {
    /// Lists what is around some casters of one square, unless they had better search alone.
    pub(super) fn begin<'a>(
        &'a mut self,
        world: &'a World,
        query: &'a Query,
        casters: &[Caster],
    ) -> Option<Square<'a>> {
        let QueryKind::Nearest { range } = query.kind else { return None };
        let is_simple = (query.limit, query.order, query.min_range)
            == (Some(1), Order::Distance, None)
            && (query.space(), query.offset) == (Space::Caster, Vec2::ZERO)
            && query.filter.targets != Some(Targets::Caster);
        if !is_simple || casters.len() < FEWEST_CASTERS {
            return None;
        }
        let (first, is_from_body) =
            (world.get(casters[0].slot), query.range_from == RangeFrom::Body);
        let (mut area, mut reach) = (Bounds::around(first.position(), Fx::ZERO), Fx::ZERO);
        for caster in casters {
            area = area.union(Bounds::around(world.get(caster.slot).position(), Fx::ZERO));
            reach = if is_from_body { reach.max(own_reach(world, caster.slot).0) } else { reach };
        }
        let shift = world.store.indexes.round.square_bits(first.faction().group()) - STEP_BITS;
        let frame = Frame { middle: area.centre(), shift };
        if frame.steps(reach.max(world.tolerance)) >= MOST_RADIUS {
            return None;
        }
        let (range, most) = (range + world.tolerance, Fx::from_bits(MOST_RANGE << shift));
        self.room = MOST_LISTED.min(MOST_LISTED_EACH * casters.len());
        let filter = ResolvedFilter::new(world, &query.filter, None, Some(first.faction()));
        let greatest_radius =
            self.list_targets(world, query, &filter, frame, area.padded(range.min(most) + reach))?;
        let lines = self.centres.map(|centres| centres.union(area));
        self.list_walls(world, query, &filter, frame, lines)?;
        let skips_caster = matches!(query.filter.targets, Some(Targets::Allies | Targets::Others));
        Some(Square {
            lists: self,
            world,
            query,
            nearest: Nearest::new(
                frame.middle,
                range.min(most),
                filter,
                query.target_radius.sizing(),
            ),
            frame,
            is_whole: range <= most,
            greatest_radius,
            skips_caster,
            is_from_body,
        })
    }

    /// Gives the greatest radius, in steps.
    fn list_targets(
        &mut self,
        world: &World,
        query: &Query,
        filter: &ResolvedFilter<'_>,
        frame: Frame,
        area: Bounds,
    ) -> Option<i16> {
        let (rule, mut greatest) = (query.target_radius.sizing(), 0);
        self.targets.clear();
        self.discs.clear();
        self.centres = None;
        let is_listed = world.try_each_admitted_in(filter, rule, area, |slot| {
            let (unit, radius) = (world.get(slot), rule.round(own_reach(world, slot).0));
            if Bounds::around(unit.position(), radius).overlaps(area) {
                greatest = greatest.max(frame.steps(radius));
                let centre = Bounds::around(unit.position(), Fx::ZERO);
                self.centres = Some(self.centres.map_or(centre, |others| others.union(centre)));
                self.targets.push(slot);
                self.discs.push(frame.locate(unit.position()), frame.steps(radius) as i16);
            }
            greatest < MOST_RADIUS && self.targets.len() <= self.room
        });
        is_listed.then_some(greatest as i16)
    }

    /// `lines` holds each line of sight, if there are any.
    fn list_walls(
        &mut self,
        world: &World,
        query: &Query,
        filter: &ResolvedFilter<'_>,
        frame: Frame,
        lines: Option<Bounds>,
    ) -> Option<()> {
        self.walls.clear();
        self.boxes.clear();
        let walls = sight_walls(world, query, Height::ANY);
        let Some(area) = lines.filter(|_| !walls.is_empty()) else { return Some(()) };
        // A segment in steps is within one step of the true one.
        let depth = world.tolerance + Fx::from_bits(3 << frame.shift);
        let corners =
            |bounds: Bounds| [bounds.min(), bounds.max()].map(|corner| frame.locate(corner));
        world.try_each_in(walls.among(), area, |slot| {
            if walls.admits(world.get(slot)) {
                // A wall that can be a target does not hide itself.
                let inner = world.inner_bounds(slot).filter(|_| !filter.admits(world, slot));
                let inner = inner.map_or([[1, 1], [0, 0]], |inner| {
                    let by = Vec2::new(depth, depth);
                    [inner.min() + by, inner.max() - by].map(|corner| frame.locate(corner))
                });
                self.walls.push((slot, inner));
                self.boxes.push(corners(world.body_bounds(slot).padded(depth)));
            }
            if self.walls.len() > self.room {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        (self.walls.len() <= self.room).then_some(())
    }
}

impl Square<'_> {
    /// Adds a caster's hit, if it has one. False if the lists cannot tell.
    #[inline]
    pub(super) fn answer(&mut self, caster: Slot, hits: &mut Hits) -> bool {
        let found = self.lists.centres.and_then(|centres| self.nearest_in_sight(caster, centres));
        if let Some((key, slot)) = found {
            hits.push(key, self.world.get(slot).id(), slot);
        }
        found.is_some() || self.is_whole
    }

    #[inline]
    fn nearest_in_sight(&mut self, caster: Slot, centres: Bounds) -> Option<(i128, Slot)> {
        let Self { world, frame, query, .. } = *self;
        let (SharedSearch { targets, discs, walls, boxes, .. }, moment) =
            (&mut *self.lists, world.now());
        let (unit, from) = (world.get(caster), self.is_from_body.then_some(caster));
        let (origin, own) = (
            frame.locate(unit.position()),
            from.map_or((Fx::ZERO, true), |slot| own_reach(world, slot)),
        );
        let gap_steps = |gap: Fx| frame.steps(gap + own.0) as i16 + MARGIN;
        let within = gap_steps(self.nearest.range) + self.greatest_radius;
        let reach = Fx::from_bits(i64::from(within) << frame.shift);
        if !Bounds::around(unit.position(), reach).overlaps(centres) {
            return None;
        }
        let nearest = Nearest { origin: unit.position(), from, ..self.nearest };
        let mut own_walls = sight_walls(world, query, unit.height());
        own_walls.spared = Some(unit.id());
        discs.measure(origin);
        loop {
            // The nearest centre shrinks the range at once, and spares most others their exact tests.
            let first = discs.nearest(within)?;
            if self.skips_caster && targets[first] == caster {
                discs.drop_one(first);
                continue;
            }
            let (mut range, mut best) = (nearest.range, None);
            let mut offer = |index: usize, range: &mut Fx| {
                let slot = targets[index];
                if let Some((key, gap)) = nearest.within(&moment, slot, own, *range)
                    && !(self.skips_caster && slot == caster)
                {
                    let found = (key, world.get(slot).id(), index);
                    (best, *range) = (Some(best.map_or(found, |best| found.min(best))), gap);
                }
            };
            offer(first, &mut range);
            discs.each_within(gap_steps(range), |index| {
                if index != first {
                    offer(index, &mut range);
                }
            });
            let (key, _, index) = best?;
            let (slot, to) = (targets[index], world.get(targets[index]).position());
            let hides = |wall: usize| {
                let wall = walls[wall].0;
                wall != slot
                    && moment.is_between([unit.position(), to], wall)
                    && own_walls.admits(world.get(wall))
            };
            let Some(wall) = boxes.find([origin, frame.locate(to)], hides) else {
                return Some((key, slot));
            };
            discs.drop_one(index);
            discs.drop_shadow(origin, walls[wall].1);
        }
    }
}
