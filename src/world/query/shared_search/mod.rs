//! The nearest unit in sight, for all the casters in one zone of the map.
//!
//! The targets and walls around the zone are listed once, in [lanes](super::lanes), and each of its
//! squares picks the targets in its own reach. For each caster the lanes pick a few candidates, and
//! the tests of a single query decide. A wall that hides one candidate takes all in its shadow with it.

mod lists;
mod pick;

use alloc::vec::Vec;

use wide::i16x32;

use super::lanes::{Boxes, Choice, DiscBuffer, Discs, MOST_SIGHT, Steps, extent};
use crate::math::{Fx, Vec2};
use crate::shape::Bounds;
use crate::world::{Height, Nearest, Query, Slot, Stops, WallFilter, World};

/// A zone is four by four squares.
pub(super) const SQUARES: usize = 16;
/// A zone is 2^15 steps wide. With these margins around it, every offset fits 16 bits.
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
const FEWEST_IN_RUN: usize = 5;
/// So many casters go through each stage together.
const BATCH: usize = 32;

#[derive(Clone, Copy, Default)]
pub(super) struct Caster {
    slot: Slot,
    /// From the middle of its zone.
    origin: Steps,
}

impl Caster {
    /// With the column and the row of its zone, whose side has this logarithm.
    #[inline(always)]
    pub(super) fn new(slot: Slot, position: Vec2, zone_bits: u32) -> ([i64; 2], Self) {
        let steps = [position.x, position.y].map(|at| at.to_bits() >> (zone_bits - STEP_BITS));
        let origin = steps.map(|at| (at as i16 & i16::MAX) - (1 << (STEP_BITS - 1)));
        (steps.map(|at| at >> STEP_BITS), Self { slot, origin })
    }

    /// The number of its square in its zone.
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

/// What is around a zone.
#[derive(Clone, Debug, Default)]
struct Lists {
    candidates: Vec<Slot>,
    targets: DiscBuffer,
    walls: Walls,
}

#[derive(Clone, Debug, Default)]
struct Walls {
    list: Vec<Wall>,
    bounds: Boxes,
}

#[derive(Clone, Copy, Debug)]
struct Wall {
    slot: Slot,
    /// A box that lies well outside it,
    bounds: [Steps; 2],
    /// and one that lies deep inside it, or else an empty one.
    core: [Steps; 2],
}

/// From the world to steps around the middle of a zone.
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
struct Zone<'a> {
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
    /// Gives an answer for each caster of one zone, in order. They must be sorted by square.
    #[inline(always)]
    pub(super) fn run(
        &mut self,
        world: &World,
        query: &Query,
        casters: &[Caster],
        mut answer: impl FnMut(Slot, Answer),
    ) {
        let Self { lists, near, squares } = self;
        let Some(zone) = lists.begin(world, query, casters) else {
            return casters.iter().for_each(|caster| answer(caster.slot, Answer::Unknown));
        };
        let nothing = || if zone.is_whole { Answer::Nothing } else { Answer::Unknown };
        let mut glances = [Glance::default(); BATCH];
        for casters in by_squares(casters) {
            let origins = extent(casters.iter().map(|caster| caster.origin));
            let discs = &zone.targets.select(origins, zone.range, near);
            if !(1..=MOST_IN_REACH).contains(&discs.list.len()) {
                let all = || if discs.list.is_empty() { nothing() } else { Answer::Unknown };
                casters.iter().for_each(|caster| answer(caster.slot, all()));
                continue;
            }
            squares.resize(squares.len().max(BATCH * discs.vectors()), i16x32::ZERO);
            for casters in casters.chunks(BATCH) {
                zone.glance(casters, discs, squares, &mut glances);
                for (at, (&caster, glance)) in casters.iter().zip(&glances).enumerate() {
                    let found = if glance.is_plain {
                        zone.sighting(caster, discs.list[usize::from(glance.choice.index)].slot())
                    } else if glance.choice.count == 0 {
                        None
                    } else {
                        zone.nearest_in_sight(caster, &mut discs.view(squares, at), *glance)
                    };
                    answer(caster.slot, found.map_or_else(nothing, Answer::Only));
                }
            }
        }
    }
}
