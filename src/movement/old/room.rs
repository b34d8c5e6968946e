//! The nearest spot that is clear of a union of walls.
//!
//! That spot is the centre of the search, the nearest point of one outline, or a crossing of two.
//! Squares are quartered until each has few outlines, which only spares trying every pair.

use alloc::vec::Vec;
use core::cmp::{Ordering, Reverse};
use core::ops::Range;

use super::walls::Walls;
use crate::error::{Error, require};
use crate::math::{Fx, Vec2};
use crate::movement::ROUNDING;
use crate::movement::body::MovingBody;
use crate::movement::curve::Curve;
use crate::movement::direction::Direction;
use crate::movement::map::{clamped, map};
use crate::movement::obstacle::Obstacle;
use crate::shape::Bounds;
use crate::world::{Meter, Slot, World, work};

/// The gap that a placed unit is given: just over the default tolerance.
pub(super) const PLACED_GAP: Fx = Fx::from_bits((1 << 12) + 16);
/// A square with at most so many outlines is not quartered,
const FEW: usize = 4;
/// nor one that has been so often.
const MAX_DEPTH: u32 = 12;
/// Outlines that stay within this fraction of the range of each other are not worth parting.
const BUNDLE: i64 = 64;

#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    /// From the centre of the search.
    pub(super) offset: Vec2,
    /// Whether only its coordinates put it before another.
    pub(super) is_tied: bool,
}

/// The buffers of a search.
#[derive(Clone, Debug, Default)]
pub(crate) struct Room {
    slots: Vec<Slot>,
    /// Each wall's corners in `corners`, from the centre, and its radius with the wanted gap.
    grown: Vec<(Range<usize>, Fx)>,
    corners: Vec<Vec2>,
    difference: Vec<Vec2>,
    /// For each open square in turn, the walls whose outlines may pass through it.
    lists: Vec<usize>,
    /// With its wall, which an edge of the map has not.
    curves: Vec<(Curve, Option<usize>)>,
}

/// What is sought, and the best so far. Points are from `centre`.
struct Goal<'a> {
    meter: &'a Meter,
    map: Bounds,
    centre: Vec2,
    range: Fx,
    favoured: Vec2,
    best: Option<Spot>,
}

#[derive(Clone, Copy)]
struct Square {
    middle: Vec2,
    half: i64,
}

impl Square {
    /// The square of its least distance from a point.
    fn distance_square(self, point: Vec2) -> i128 {
        let beyond = |offset: Fx| (offset.abs().to_bits() - self.half).max(0);
        Vec2::from_bits(beyond(point.x - self.middle.x), beyond(point.y - self.middle.y))
            .wide_square()
    }

    /// More than the distance from its middle to a corner, and any rounding.
    fn reach(self) -> Fx {
        Fx::from_bits(self.half + self.half / 2 + 4 * ROUNDING.to_bits())
    }

    /// The nearest to the origin first.
    fn quarters(self) -> [Self; 4] {
        let half = (self.half + 1) / 2;
        let mut quarters = [(half, half), (-half, half), (half, -half), (-half, -half)]
            .map(|(x, y)| Self { middle: self.middle + Vec2::from_bits(x, y), half });
        quarters.sort_unstable_by_key(|quarter| quarter.middle.wide_square());
        quarters
    }
}

impl Goal<'_> {
    fn is_in_map(&self, offset: Vec2) -> bool {
        clamped(self.centre + offset, self.map) == self.centre + offset
    }

    /// The square of the greatest distance that is still of use.
    fn bound(&self) -> i128 {
        self.best.map_or(self.range.wide_square(), |best| best.offset.wide_square())
    }

    fn offer(&mut self, offset: Vec2) {
        let rank = |at: Vec2| (at.wide_square(), (at - self.favoured).wide_square());
        let best = self.best.get_or_insert(Spot { offset, is_tied: false });
        match rank(offset).cmp(&rank(best.offset)) {
            Ordering::Less => *best = Spot { offset, is_tied: false },
            Ordering::Equal if offset != best.offset => {
                let offset = core::cmp::min_by_key(offset, best.offset, |at| Reverse((at.x, at.y)));
                *best = Spot { offset, is_tied: true };
            }
            _ => {}
        }
    }
}

impl Room {
    /// The spot for a `place`.
    pub(crate) fn place(
        &mut self,
        world: &World,
        slot: Slot,
        position: Vec2,
        range: Fx,
    ) -> Result<Option<Vec2>, Error> {
        require(world.get(slot).is_round(), "place", "only a point or a circle can be placed")?;
        let walls = Walls::new(world, MovingBody::of(world, slot));
        let spot = self.find(&walls, position, range, PLACED_GAP, walls.body.pose.position());
        Ok(spot.map(|spot| position + spot.offset))
    }

    /// The nearest spot to `centre`, within `range`, at which the moving body is `gap` from every wall.
    /// A tie goes to the nearest to `favoured`, and then to the greatest x and y.
    pub(super) fn find(
        &mut self,
        walls: &Walls<'_>,
        centre: Vec2,
        range: Fx,
        gap: Fx,
        favoured: Vec2,
    ) -> Option<Spot> {
        let map = map(walls.world);
        // The range is widened in steps, so that the cost follows the answer's distance.
        let mut reach = walls.body.hull.radius.max(Fx::from_bits(1 << 28));
        loop {
            reach = reach.min(range);
            self.gather(walls, centre, reach, gap);
            if clamped(centre, map) == centre
                && (0..self.grown.len()).all(|wall| self.gap(wall, Vec2::ZERO) >= -ROUNDING)
            {
                return Some(Spot { offset: Vec2::ZERO, is_tied: false });
            }
            let mut search = Goal {
                meter: &walls.world.meter,
                map,
                centre,
                range: reach,
                favoured: favoured - centre,
                best: None,
            };
            self.lists.clear();
            self.lists.extend(0..self.grown.len());
            self.visit(&mut search, Square { middle: Vec2::ZERO, half: reach.to_bits() }, 0, 0);
            if search.best.is_some() || reach == range {
                return search.best;
            }
            reach += reach;
        }
    }

    fn gather(&mut self, walls: &Walls<'_>, centre: Vec2, range: Fx, gap: Fx) {
        let Self { slots, grown, corners, difference, .. } = self;
        slots.clear();
        grown.clear();
        corners.clear();
        walls.each_along(centre, Vec2::ZERO, range + gap + gap, |wall, _| slots.push(wall.slot));
        slots.sort_unstable();
        slots.dedup();
        for &slot in &*slots {
            let (obstacle, first) = (walls.obstacle(slot, centre, difference), corners.len());
            corners.extend(obstacle.points());
            grown.push((first..corners.len(), obstacle.radius + gap));
        }
        // No quartering would part walls that are stacked exactly.
        let points = |at: &Range<usize>| corners[at.clone()].iter().map(|at| (at.x, at.y));
        let order = |a: &(Range<usize>, Fx), b: &(Range<usize>, Fx)| {
            points(&a.0).cmp(points(&b.0)).then(a.1.cmp(&b.1))
        };
        grown.sort_unstable_by(order);
        grown.dedup_by(|a, b| order(a, b).is_eq());
    }

    fn obstacle(&self, wall: usize) -> Obstacle<'_> {
        let (corners, radius) = &self.grown[wall];
        Obstacle { corners: &self.corners[corners.clone()], at: Vec2::ZERO, radius: *radius }
    }

    fn gap(&self, wall: usize, point: Vec2) -> Fx {
        self.obstacle(wall).seen_from(point).gap()
    }

    /// Searches a square, whose walls are among those in `lists` from `first` on.
    fn visit(&mut self, search: &mut Goal<'_>, square: Square, first: usize, depth: u32) {
        if square.distance_square(Vec2::ZERO) > search.bound() || search.meter.is_exhausted() {
            return;
        }
        search.meter.charge(work::CORNERS * (self.lists.len() - first));
        let (own, reach) = (self.lists.len(), square.reach());
        let (mut least, mut most) = (reach, -reach);
        for at in first..own {
            let gap = self.gap(self.lists[at], square.middle);
            if gap < -reach {
                return self.lists.truncate(own);
            } else if gap <= reach {
                self.lists.push(self.lists[at]);
                (least, most) = (least.min(gap), most.max(gap));
            }
        }
        let count = self.lists.len() - own;
        let is_bundle = depth >= 2
            && count == own - first
            && (most - least).to_bits() <= search.range.to_bits() / BUNDLE;
        if count <= FEW || is_bundle || depth == MAX_DEPTH || square.half <= ROUNDING.to_bits() {
            self.collect_curves(search, square, own);
            self.try_curves(search, square, own);
        } else {
            for quarter in square.quarters() {
                self.visit(search, quarter, own, depth + 1);
            }
        }
        self.lists.truncate(own);
    }

    fn collect_curves(&mut self, search: &Goal<'_>, square: Square, first: usize) {
        let mut curves = core::mem::take(&mut self.curves);
        curves.clear();
        curves.extend(Direction::AXES.map(|normal| {
            let far = normal.along(search.map.min()).max(normal.along(search.map.max()));
            (Curve::Line { normal, offset: far - normal.along(search.centre) }, None)
        }));
        for &wall in &self.lists[first..] {
            let obstacle @ Obstacle { radius, .. } = self.obstacle(wall);
            let lines = obstacle.sides().map(|side| {
                let normal = side.normal();
                Curve::Line { normal, offset: normal.along(side.start) + radius }
            });
            let circles = obstacle.points().map(|centre| Curve::Circle { centre, radius });
            curves.extend(lines.chain(circles).map(|curve| (curve, Some(wall))));
        }
        curves.retain(|(curve, _)| curve.distance(square.middle) <= square.reach());
        self.curves = curves;
    }

    fn try_curves(&self, search: &mut Goal<'_>, square: Square, first: usize) {
        let meter = search.meter;
        let mut consider = |point: Vec2, owners: [Option<usize>; 2]| {
            if square.distance_square(point) == 0
                && point.wide_square() <= search.bound()
                && search.is_in_map(point)
                && self.lists[first..]
                    .iter()
                    .inspect(|_| meter.charge(work::CORNERS))
                    .all(|&wall| self.gap(wall, point) >= -ROUNDING)
                && owners.into_iter().flatten().all(|wall| self.gap(wall, point) <= ROUNDING)
            {
                search.offer(point);
            }
        };
        for &(curve, owner) in self.curves.iter().take_while(|_| !meter.is_exhausted()) {
            meter.charge(work::CORNERS * self.curves.len());
            if owner.is_some() {
                curve.nearest(|point| consider(point, [owner, None]));
            }
            for &(other, second) in self.curves.iter().filter(|other| other.1 != owner) {
                curve.crossings(other, |point| consider(point, [owner, second]));
            }
        }
    }
}
