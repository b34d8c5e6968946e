//! The nearest unit in sight, for all the casters in one tile of the map.
//!
//! The targets and walls around the tile are listed once, in [lanes](super::lanes), and each of its
//! squares picks the targets in its own reach. For each caster the lanes pick a few candidates, and
//! the tests of a single query decide. A wall that hides one candidate takes all in its shadow with it.

use alloc::vec::Vec;

use wide::i16x32;

use super::lanes::{Boxes, Choice, DiscBuffer, Discs, MOST_SIGHT, Steps, View, extent};
use super::nearest::{are_within, own_reach};
use crate::math::{Fx, Vec2};
use crate::prefetch::prefetch_at;
use crate::shape::Bounds;
use crate::world::{
    Height, Nearest, Order, Query, QueryKind, RangeFrom, ResolvedFilter, Slot, Space, Stops,
    Targets, WallFilter, World,
};

/// A tile is four by four squares.
pub(super) const SQUARES: usize = 16;
/// A tile is 2^15 steps wide. With these margins around it, every offset fits 16 bits.
const STEP_BITS: u32 = 15;
const MOST_RANGE: i64 = 11_000;
const MOST_RADIUS: i64 = 2_000;
/// Steps added to a gap: one each for its own rounding and a radius's, and over √2 for two centres'.
const MARGIN: i16 = 4;
const _: () = assert!(MOST_RANGE + 2 * MOST_RADIUS + MARGIN as i64 <= MOST_SIGHT as i64);
/// Beyond all casters and targets.
const EDGE: i64 = (1 << (STEP_BITS - 1)) + MOST_RANGE + 2 * MOST_RADIUS + 64;
/// Fewer casters are quicker alone, and so are any among more targets or walls.
const FEWEST_CASTERS: usize = 4;
const MOST_LISTED_EACH: usize = 48;
const MOST_LISTED: usize = 4096;
const MOST_IN_REACH: usize = 1024;
/// A square with fewer casters shares its list with the next.
const FEWEST_IN_RUN: usize = 10;
/// So many casters go through each stage together.
const BATCH: usize = 32;

#[derive(Clone, Copy, Default)]
pub(super) struct Caster {
    slot: Slot,
    /// From the middle of its tile.
    origin: Steps,
}

impl Caster {
    /// With the column and the row of its tile, whose side has this logarithm.
    #[inline(always)]
    pub(super) fn new(slot: Slot, position: Vec2, tile_bits: u32) -> ([i64; 2], Self) {
        let steps = [position.x, position.y].map(|at| at.to_bits() >> (tile_bits - STEP_BITS));
        let origin = steps.map(|at| (at as i16 & i16::MAX) - (1 << (STEP_BITS - 1)));
        (steps.map(|at| at >> STEP_BITS), Self { slot, origin })
    }

    /// The number of its square in its tile.
    #[inline(always)]
    pub(super) fn square(self) -> u32 {
        let [x, y] = self.origin.map(|at| u32::from(at as u16) >> (STEP_BITS - 2) & 3);
        4 * y + x
    }

    #[inline(always)]
    fn is_in_square_of(self, other: Self) -> bool {
        let ([x, y], [other_x, other_y]) = (self.origin, other.origin);
        (x ^ other_x | y ^ other_y) >> (STEP_BITS - 2) == 0
    }
}

/// Casters in the order of their squares, in runs of as few whole squares as are worth a list.
#[inline(always)]
fn by_squares(mut rest: &[Caster]) -> impl Iterator<Item = &[Caster]> {
    core::iter::from_fn(move || {
        let (first, later) = rest.split_at(rest.len().min(FEWEST_IN_RUN));
        let last = *first.last()?;
        let more = later.iter().take_while(|caster| caster.is_in_square_of(last)).count();
        rest.split_off(..first.len() + more)
    })
}

/// What a shared search finds for one caster.
pub(super) enum Answer {
    Nothing,
    Only(Sighting),
    /// The caster must search alone.
    Unknown,
}

/// A target, and its distance from a caster: the signed root of `square`, less `radii`.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub(super) slot: Slot,
    pub(super) square: i128,
    pub(super) radii: Fx,
}

#[derive(Clone, Debug, Default)]
pub(super) struct SharedSearch {
    lists: Lists,
    /// The targets in reach of one square.
    near: DiscBuffer,
    /// The views of a batch.
    squares: Vec<i16x32>,
}

/// What is around a tile.
#[derive(Clone, Debug, Default)]
struct Lists {
    candidates: Vec<Slot>,
    targets: DiscBuffer,
    walls: Walls,
}

#[derive(Clone, Debug, Default)]
struct Walls {
    /// Each with a box that lies deep inside it, or else an empty one.
    cores: Vec<(Slot, [Steps; 2])>,
    bounds: Boxes,
}

/// From the world to steps around the middle of a tile.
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

    /// At least a gap.
    #[inline]
    fn gap_steps(self, gap: Fx) -> i16 {
        self.steps(gap) as i16 + MARGIN
    }

    #[inline(always)]
    fn offset(self, point: Vec2) -> [i64; 2] {
        let steps = |part: Fx, middle: Fx| (part.to_bits() - middle.to_bits()) >> self.shift;
        [steps(point.x, self.middle.x), steps(point.y, self.middle.y)]
    }

    /// A point beyond all casters and targets is held to the edge.
    #[inline]
    fn locate(self, point: Vec2) -> Steps {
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
struct Tile<'a> {
    world: &'a World,
    query: &'a Query,
    targets: Discs<'a>,
    walls: &'a Walls,
    /// For any caster, with the range that the lists reach.
    nearest: Nearest<'a>,
    frame: Frame,
    /// At least that range, as steps from any caster's position.
    range: i16,
    /// Whether it is the query's whole range.
    is_whole: bool,
    /// Whether all that distances are measured between is round.
    are_round: bool,
    least_radius: i16,
    skips_caster: bool,
    is_from_body: bool,
}

/// What the lanes make of one caster.
#[derive(Clone, Copy, Default)]
struct Glance {
    /// The steps within which the edge of its nearest target is,
    gap: i16,
    /// and the targets there.
    choice: Choice,
    /// Whether it is one round target with no wall near the way.
    is_plain: bool,
}

impl SharedSearch {
    /// Gives an answer for each caster of one tile, in order. They must be sorted by square.
    #[inline(always)]
    pub(super) fn run(
        &mut self,
        world: &World,
        query: &Query,
        casters: &[Caster],
        mut answer: impl FnMut(Slot, Answer),
    ) {
        let Self { lists, near, squares } = self;
        let Some(tile) = lists.begin(world, query, casters) else {
            return casters.iter().for_each(|caster| answer(caster.slot, Answer::Unknown));
        };
        let nothing = || if tile.is_whole { Answer::Nothing } else { Answer::Unknown };
        let mut glances = [Glance::default(); BATCH];
        for casters in by_squares(casters) {
            let origins = extent(casters.iter().map(|caster| caster.origin));
            let discs = &tile.targets.select(origins, tile.range, near);
            if !(1..=MOST_IN_REACH).contains(&discs.list.len()) {
                let all = || if discs.list.is_empty() { nothing() } else { Answer::Unknown };
                casters.iter().for_each(|caster| answer(caster.slot, all()));
                continue;
            }
            squares.resize(squares.len().max(BATCH * discs.vectors()), i16x32::ZERO);
            for casters in casters.chunks(BATCH) {
                tile.glance(casters, discs, squares, &mut glances);
                for (at, (&caster, glance)) in casters.iter().zip(&glances).enumerate() {
                    let found = if glance.is_plain {
                        tile.sighting(caster, discs.list[usize::from(glance.choice.index)].slot())
                    } else if glance.choice.count == 0 {
                        None
                    } else {
                        let squares = &mut squares[at * discs.vectors()..][..discs.vectors()];
                        tile.nearest_in_sight(caster, &mut View { discs, squares }, *glance)
                    };
                    answer(caster.slot, found.map_or_else(nothing, Answer::Only));
                }
            }
        }
    }
}

impl Lists {
    /// Lists what is around some casters of one tile, unless they had better search alone.
    #[inline(never)]
    fn begin<'a>(
        &'a mut self,
        world: &'a World,
        query: &'a Query,
        casters: &[Caster],
    ) -> Option<Tile<'a>> {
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
        let bits = world.store.indexes.round.tile_bits(first.faction().group());
        let (at, shift) = (first.position(), bits - STEP_BITS);
        let middle = |at: Fx| at.to_bits() >> bits << bits | 1 << (bits - 1);
        let frame = Frame { middle: Vec2::from_bits(middle(at.x), middle(at.y)), shift };
        let area = frame.bounds(extent(casters.iter().map(|caster| caster.origin)));
        let (mut reach, mut are_round) = (Fx::ZERO, true);
        for caster in if is_from_body { casters } else { &[] } {
            let own = own_reach(world, caster.slot);
            (reach, are_round) = (reach.max(own.0), are_round & own.1);
        }
        if frame.steps(reach.max(world.tolerance)) >= MOST_RADIUS {
            return None;
        }
        let (range, most) = (range + world.tolerance, Fx::from_bits(MOST_RANGE << shift));
        let filter = ResolvedFilter::new(world, &query.filter, None, Some(first.faction()));
        let nearest =
            Nearest::new(frame.middle, range.min(most), filter, query.target_radius.sizing());
        let (room, wide) =
            (MOST_LISTED.min(MOST_LISTED_EACH * casters.len()), area.padded(nearest.range + reach));
        world.list_in((filter.selection(world), nearest.rule), wide, room, &mut self.candidates)?;
        let (targets, are_all_round) =
            list_targets(world, nearest, frame, &self.candidates, &mut self.targets)?;
        let extent = targets.extent();
        let lines = extent.map(|(centres, _)| frame.bounds(centres).union(area));
        let walls = sight_walls(world, query, Height::ANY);
        self.candidates.clear();
        if let Some(area) = lines.filter(|_| !walls.is_empty()) {
            let (among, selection) = walls.among().selected(world);
            world.list_in((selection, among.rule), area, room, &mut self.candidates)?;
            self.candidates.retain(|&slot| {
                world.body_bounds(slot).overlaps(area.padded(world.tolerance))
                    & walls.admits(world.get(slot))
            });
        }
        self.walls.set(world, &filter, frame, &self.candidates);
        Some(Tile {
            world,
            query,
            targets,
            walls: &self.walls,
            nearest,
            frame,
            range: frame.gap_steps(nearest.range + reach),
            is_whole: range <= most,
            are_round: are_round & are_all_round,
            least_radius: extent.unwrap_or_default().1,
            skips_caster: matches!(query.filter.targets, Some(Targets::Allies | Targets::Others)),
            is_from_body,
        })
    }
}

/// The candidates that a search admits around a tile, and whether its target radius makes them all
/// round. `None` if one is too large for the lanes.
#[inline(never)]
fn list_targets<'a>(
    world: &World,
    Nearest { filter, rule, .. }: Nearest<'_>,
    frame: Frame,
    candidates: &[Slot],
    buffer: &'a mut DiscBuffer,
) -> Option<(Discs<'a>, bool)> {
    let (units, mut are_round) = (&world.store.units.hot[..], true);
    let (targets, mut len) = (buffer.open(candidates.len()), 0);
    for (at, &slot) in candidates.iter().enumerate() {
        prefetch_at(units, candidates.get(at + 16).map_or(0, |&slot| slot as usize));
        let hot = &units[slot as usize];
        if !filter.admits_member(world, slot, hot) {
            continue;
        }
        let mut reach = hot.radius();
        if !hot.is_round() && rule.has_body {
            (reach, are_round) = own_reach(world, slot);
        }
        let ([x, y], radius) = (frame.offset(hot.position), frame.steps(rule.round(reach)));
        if radius >= MOST_RADIUS {
            return None;
        }
        if (x + EDGE) as u64 <= 2 * EDGE as u64 && (y + EDGE) as u64 <= 2 * EDGE as u64 {
            targets[len].set(slot, [x as i16, y as i16], radius as i16);
            len += 1;
        }
    }
    Some((buffer.close(len), are_round))
}

impl Walls {
    #[inline(never)]
    fn set(&mut self, world: &World, filter: &ResolvedFilter<'_>, frame: Frame, walls: &[Slot]) {
        self.cores.clear();
        self.bounds.clear();
        // A segment in steps is within one step of the true one.
        let depth = world.tolerance + Fx::from_bits(3 << frame.shift);
        let corners =
            |bounds: Bounds| [bounds.min(), bounds.max()].map(|corner| frame.locate(corner));
        for &slot in walls {
            // A wall that can be a target does not hide itself.
            let inner = world.inner_bounds(slot).filter(|_| !filter.admits(world, slot));
            let core = inner.map_or([[1, 1], [0, 0]], |inner| {
                let by = Vec2::new(depth, depth);
                [inner.min() + by, inner.max() - by].map(|corner| frame.locate(corner))
            });
            self.cores.push((slot, core));
            self.bounds.push(corners(world.body_bounds(slot).padded(depth)));
        }
    }
}

impl Tile<'_> {
    /// Measures a view for each of a batch of casters. Each stage is a loop of its own, without a
    /// branch on what the lanes find, so that the processor works on several casters at once.
    #[inline(never)]
    fn glance(
        &self,
        casters: &[Caster],
        discs: &Discs<'_>,
        squares: &mut [i16x32],
        glances: &mut [Glance; BATCH],
    ) {
        let glances = &mut glances[..casters.len()];
        // Most lists are short, and the loops over those unroll.
        match discs.vectors() {
            1 => self.choose(casters, &discs.of_vectors(1), squares, glances),
            2 => self.choose(casters, &discs.of_vectors(2), squares, glances),
            3 => self.choose(casters, &discs.of_vectors(3), squares, glances),
            len => self.choose(casters, &discs.of_vectors(len), squares, glances),
        }
        for (caster, glance) in casters.iter().zip(glances) {
            prefetch_at(&self.world.store.units.hot, caster.slot as usize);
            let way = [caster.origin, discs.list[usize::from(glance.choice.index)].centre()];
            glance.is_plain =
                (glance.choice.count == 1) & self.are_round & !self.walls.bounds.meets(way);
        }
    }

    #[inline(always)]
    fn choose(
        &self,
        casters: &[Caster],
        discs: &Discs<'_>,
        squares: &mut [i16x32],
        glances: &mut [Glance],
    ) {
        for ((caster, glance), mut view) in
            casters.iter().zip(&mut *glances).zip(discs.views(squares))
        {
            glance.gap = self.gap(view.measure(caster.origin));
        }
        if self.skips_caster {
            for ((&caster, glance), mut view) in
                casters.iter().zip(&mut *glances).zip(discs.views(squares))
            {
                glance.gap = self.gap(drop_caster(caster, &mut view));
            }
        }
        for (glance, view) in glances.iter_mut().zip(discs.views(squares)) {
            glance.choice = view.choose(glance.gap);
        }
    }

    /// By a view's [distance](View::distance), the steps within which the edge of the nearest target is, if it is in range.
    #[inline(always)]
    fn gap(&self, distance: i16) -> i16 {
        let gap = (distance - self.least_radius + MARGIN).max(0).min(self.range);
        if self.are_round { gap } else { self.range }
    }

    /// What [`own_reach`] gives, if distances are from the caster's body.
    #[inline(always)]
    fn own(&self, caster: Caster) -> (Fx, bool) {
        if self.is_from_body { own_reach(self.world, caster.slot) } else { (Fx::ZERO, true) }
    }

    /// A round target, if it is in range. Its distance takes no root.
    #[inline(always)]
    fn sighting(&self, caster: Caster, slot: Slot) -> Option<Sighting> {
        let units = &self.world.store.units.hot[..];
        let (from, target) = (&units[caster.slot as usize], &units[slot as usize]);
        let square = (target.position - from.position).wide_square();
        let radii = self.nearest.rule.round(target.radius()) + self.own(caster).0;
        are_within(square, radii, self.nearest.range).then_some(Sighting { slot, square, radii })
    }

    #[inline(never)]
    fn nearest_in_sight(
        &self,
        caster: Caster,
        view: &mut View<'_>,
        Glance { mut gap, mut choice, .. }: Glance,
    ) -> Option<Sighting> {
        let Walls { cores, bounds } = self.walls;
        loop {
            if choice.count > 1 && self.are_round {
                // The gap took each to be as small as the least.
                gap = gap.min((view.least_gap(gap) + MARGIN).max(0));
                choice = view.choose(gap);
            }
            let (index, found) = match choice.count {
                0 => return None,
                1 if self.are_round => (choice.index.into(), None),
                _ => self
                    .nearest_of_rivals(caster, view, gap)
                    .map(|(index, it)| (index, Some(it)))?,
            };
            let target = &view.discs.list[index];
            let hides = |wall: usize| self.hides(cores[wall].0, caster.slot, target.slot());
            let Some(wall) = bounds.find([caster.origin, target.centre()], hides) else {
                return found.or_else(|| self.sighting(caster, target.slot()));
            };
            view.drop_one(index);
            let distance = view.drop_shadow(caster.origin, cores[wall].1);
            gap = self.gap(if self.skips_caster { drop_caster(caster, view) } else { distance });
            choice = view.choose(gap);
        }
    }

    /// The nearest of those within a gap, and its index.
    #[inline(always)]
    fn nearest_of_rivals(
        &self,
        caster: Caster,
        view: &View<'_>,
        mut gap: i16,
    ) -> Option<(usize, Sighting)> {
        let (world, own, discs) = (self.world, self.own(caster), view.discs.list);
        let from = self.is_from_body.then_some(caster.slot);
        let nearest = Nearest { origin: world.get(caster.slot).position(), from, ..self.nearest };
        let (mut range, mut best, mut first) = (nearest.range, None, None);
        let mut offer = |index: usize, range: &mut Fx| {
            let slot = discs[index].slot();
            if let Some((key, gap)) = nearest.within(&world.now(), slot, own, *range)
                && !(self.skips_caster && slot == caster.slot)
            {
                let found = (key, world.get(slot).id(), index);
                best = Some(best.map_or(found, |best| found.min(best)));
                // Round rivals are all about as near, and their roots need not wait for each other.
                if !self.are_round {
                    *range = gap;
                }
            }
        };
        if !self.are_round {
            // The nearest centre shrinks the range at once, and spares most others their exact tests.
            first = view.nearest().inspect(|&first| offer(first, &mut range));
            gap = self.frame.gap_steps(range + own.0);
        }
        view.each_within(gap, |index| {
            if Some(index) != first {
                offer(index, &mut range);
            }
        });
        let (square, _, index) = best?;
        Some((index, Sighting { slot: discs[index].slot(), square, radii: Fx::ZERO }))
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

/// Takes a caster out of its own view if it is the nearest there, and gives the view's distance.
#[inline(always)]
fn drop_caster(caster: Caster, view: &mut View<'_>) -> i16 {
    while let Some(own) = view.nearest().filter(|&it| view.discs.list[it].slot() == caster.slot) {
        view.drop_one(own);
    }
    view.distance()
}
