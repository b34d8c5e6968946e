//! The nearest unit in sight, for all the casters in one square of the map.
//!
//! The targets and walls around the square are listed once, in [lanes](super::lanes). For each
//! caster the lanes pick a few candidates, and the tests of a single query decide. A wall that hides
//! one candidate takes all in its shadow with it.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::each::Caster;
use super::lanes::{Boxes, Disc, Discs, MOST_SIGHT, Steps};
use super::nearest::{are_within, own_reach};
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
const _: () = assert!(MOST_RANGE + 2 * MOST_RADIUS + MARGIN as i64 <= MOST_SIGHT as i64);
/// Beyond all casters and targets.
const EDGE: i64 = (1 << (STEP_BITS - 1)) + MOST_RANGE + 2 * MOST_RADIUS + 64;
/// Fewer casters are quicker alone, and so are any among more targets or walls.
const FEWEST_CASTERS: usize = 4;
const MOST_LISTED_EACH: usize = 32;
const MOST_LISTED: usize = 1024;

#[derive(Clone, Debug, Default)]
pub(super) struct SharedSearch {
    targets: Vec<Slot>,
    discs: Discs,
    /// Whether the target radius makes them all round.
    are_round: bool,
    /// The corners of a box around their positions, and their greatest radius.
    extent: Option<([Steps; 2], i16)>,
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

    #[inline(always)]
    fn offset(self, point: Vec2) -> [i64; 2] {
        let steps = |part: Fx, middle: Fx| (part.to_bits() - middle.to_bits()) >> self.shift;
        [steps(point.x, self.middle.x), steps(point.y, self.middle.y)]
    }

    /// For a caster or a target.
    #[inline(always)]
    fn locate(self, point: Vec2) -> Steps {
        self.offset(point).map(|part| part as i16)
    }

    /// For any point. One beyond all casters and targets is held to the edge.
    #[inline]
    fn locate_far(self, point: Vec2) -> Steps {
        self.offset(point).map(|part| part.clamp(-EDGE, EDGE) as i16)
    }

    /// All that is located between two corners.
    fn bounds(self, [low, high]: [Steps; 2]) -> Bounds {
        let corner = |[x, y]: Steps, more: i64| {
            let length = |steps: i16| (i64::from(steps) + more) << self.shift;
            self.middle + Vec2::from_bits(length(x), length(y))
        };
        Bounds::between(corner(low, 0), corner(high, 1))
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
        self.list_targets(world, query, &filter, frame, area.padded(range.min(most) + reach))?;
        let lines = self.extent.map(|(centres, _)| frame.bounds(centres).union(area));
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
            skips_caster,
            is_from_body,
        })
    }

    #[inline(never)]
    fn list_targets(
        &mut self,
        world: &World,
        query: &Query,
        filter: &ResolvedFilter<'_>,
        frame: Frame,
        area: Bounds,
    ) -> Option<()> {
        let (targets, discs, rule) =
            (&mut self.targets, &mut self.discs, query.target_radius.sizing());
        // A good part of what the index proposes lies outside.
        world.list_selected_in((filter, rule), area, 2 * self.room, targets).then_some(())?;
        let [low, high] = [area.min(), area.max()].map(|at| frame.offset(at));
        let (units, mut are_round, mut len) = (&world.store.units.hot[..], true, 0);
        discs.open(targets.len());
        for at in 0..targets.len() {
            let (slot, hot) = (targets[at], &units[targets[at] as usize]);
            if !filter.admits_member(world, slot, hot) {
                continue;
            }
            let mut reach = hot.radius();
            if !hot.is_round() && rule.has_body {
                (reach, are_round) = own_reach(world, slot);
            }
            let ([x, y], radius) = (frame.offset(hot.position), frame.steps(rule.round(reach)));
            targets[len] = slot;
            discs.set(len, [x as i16, y as i16], radius.min(MOST_RADIUS) as i16);
            // Rounding takes under a step from each of the three.
            let outside = (low[0] - x).max(x - high[0]).max(low[1] - y).max(y - high[1]);
            len += usize::from(outside <= radius + 2);
        }
        self.are_round = are_round;
        self.extent = discs.close(len);
        let fits = self.extent.is_none_or(|(_, radius)| i64::from(radius) < MOST_RADIUS);
        (fits && len <= self.room).then_some(())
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
            |bounds: Bounds| [bounds.min(), bounds.max()].map(|corner| frame.locate_far(corner));
        world.try_each_in(walls.among(), area, |slot| {
            if walls.admits(world.get(slot)) {
                // A wall that can be a target does not hide itself.
                let inner = world.inner_bounds(slot).filter(|_| !filter.admits(world, slot));
                let inner = inner.map_or([[1, 1], [0, 0]], |inner| {
                    let by = Vec2::new(depth, depth);
                    [inner.min() + by, inner.max() - by].map(|corner| frame.locate_far(corner))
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

/// A target, and its distance from a caster: the signed root of `square`, less `radii`.
#[derive(Clone, Copy)]
struct Sighting {
    index: usize,
    square: i128,
    radii: Fx,
}

impl Square<'_> {
    /// Adds a caster's hit, if it has one. False if the lists cannot tell.
    #[inline]
    pub(super) fn answer(&mut self, caster: Slot, hits: &mut Hits) -> bool {
        let Some(Sighting { index, square, radii }) = self.nearest_in_sight(caster) else {
            return self.is_whole;
        };
        let slot = self.lists.targets[index];
        hits.append_only(square, radii, self.world.get(slot).id(), slot);
        true
    }

    /// At least a gap from a caster's body, which reaches so far, as steps from its position.
    #[inline]
    fn gap_steps(&self, gap: Fx, reach: Fx) -> i16 {
        self.frame.steps(gap + reach) as i16 + MARGIN
    }

    #[inline]
    fn nearest_in_sight(&mut self, caster: Slot) -> Option<Sighting> {
        let (world, frame, ([low, high], greatest_radius)) =
            (self.world, self.frame, self.lists.extent?);
        let from = world.get(caster).position();
        let own = if self.is_from_body { own_reach(world, caster) } else { (Fx::ZERO, true) };
        let origin @ [x, y] = frame.locate(from);
        let sight = self.gap_steps(self.nearest.range, own.0) + greatest_radius;
        if (low[0] - x).max(x - high[0]).max(low[1] - y).max(y - high[1]) > sight {
            return None;
        }
        let mut first = self.lists.discs.measure(origin, sight)?;
        loop {
            if self.skips_caster && self.lists.targets[first.index] == caster {
                self.lists.discs.drop_one(first.index);
            } else {
                let found = self.nearest_target(caster, own, first)?;
                let slot = self.lists.targets[found.index];
                let to = world.get(slot).position();
                let hides = |wall: usize| self.hides(self.lists.walls[wall].0, caster, slot);
                let Some(wall) = self.lists.boxes.find([origin, frame.locate(to)], hides) else {
                    return Some(found);
                };
                self.lists.discs.drop_one(found.index);
                self.lists.discs.drop_shadow(origin, self.lists.walls[wall].1);
            }
            first = self.lists.discs.nearest(sight)?;
        }
    }

    /// Of those in the running. Most often `first` has no rival, and then its distance takes no root.
    #[inline(always)]
    fn nearest_target(&self, caster: Slot, own: (Fx, bool), first: Disc) -> Option<Sighting> {
        let (SharedSearch { targets, discs, are_round, .. }, range) =
            (&*self.lists, self.nearest.range);
        if !(*are_round && own.1) {
            return self.nearest_of_rivals(caster, own, first.index);
        }
        let gap = first.distance - discs.radius(first.index) + MARGIN;
        if discs.has_rival(gap.max(0)) {
            return self.nearest_of_rivals(caster, own, first.index);
        }
        let target = self.world.get(targets[first.index]);
        let square = (target.position() - self.world.get(caster).position()).wide_square();
        let radii = self.nearest.rule.round(target.radius()) + own.0;
        are_within(square, radii, range).then_some(Sighting { index: first.index, square, radii })
    }

    #[inline(never)]
    fn nearest_of_rivals(&self, caster: Slot, own: (Fx, bool), first: usize) -> Option<Sighting> {
        let (world, SharedSearch { targets, discs, .. }) = (self.world, &*self.lists);
        let (origin, from) = (world.get(caster).position(), self.is_from_body.then_some(caster));
        let nearest = Nearest { origin, from, ..self.nearest };
        let (mut range, mut best) = (nearest.range, None);
        let mut offer = |index: usize, range: &mut Fx| {
            let slot = targets[index];
            if let Some((key, gap)) = nearest.within(&world.now(), slot, own, *range)
                && !(self.skips_caster && slot == caster)
            {
                let found = (key, world.get(slot).id(), index);
                (best, *range) = (Some(best.map_or(found, |best| found.min(best))), gap);
            }
        };
        // The nearest centre shrinks the range at once, and spares most others their exact tests.
        offer(first, &mut range);
        discs.each_within(self.gap_steps(range, own.0), |index| {
            if index != first {
                offer(index, &mut range);
            }
        });
        best.map(|(square, _, index)| Sighting { index, square, radii: Fx::ZERO })
    }

    #[inline(never)]
    fn hides(&self, wall: Slot, caster: Slot, target: Slot) -> bool {
        let (world, unit) = (self.world, self.world.get(caster));
        wall != target
            && world.now().is_between([unit.position(), world.get(target).position()], wall)
            && {
                let mut walls = sight_walls(world, self.query, unit.height());
                walls.spared = Some(unit.id());
                walls.admits(world.get(wall))
            }
    }
}
