//! A wall grown by a walker's body, so that the walker is a point.

use alloc::vec::Vec;
use core::cmp::Ordering;

use super::direction::{Direction, root};
use super::planes::Plane;
use crate::math::{Fx, Surd, Vec2, product};
use crate::world::{Slot, World};

/// All within `radius` of a point, a segment or a counter-clockwise polygon, as seen from the origin.
#[derive(Clone, Copy, Debug)]
pub(super) struct Obstacle<'a> {
    pub(super) corners: &'a [Vec2],
    /// What is added to each corner.
    pub(super) at: Vec2,
    pub(super) radius: Fx,
}

/// A straight piece of an obstacle's core. A segment has one each way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Side {
    pub(super) start: Vec2,
    pub(super) edge: Vec2,
}

/// The part of a core that is nearest to the origin.
pub(super) enum Nearest {
    Corner(Vec2),
    Side(Side),
    /// The origin is in the core or on its outline.
    Within,
}

impl Side {
    #[inline]
    pub(super) fn normal(self) -> Direction {
        Direction::of(-self.edge.perp())
    }

    /// Its line, moved out by a radius. The room is the origin's height over that.
    #[inline(always)]
    pub(super) fn plane(self, radius: Fx) -> Plane {
        let normal = self.normal();
        Plane { normal, room: normal.along(-self.start) - radius }
    }

    /// How far the origin is outside its line, times its length.
    #[inline]
    pub(super) fn lead(self) -> i128 {
        self.edge.wide_cross(self.start)
    }

    /// Whether a motion goes inwards across its line.
    #[inline]
    pub(super) fn opposes(self, motion: Vec2) -> bool {
        self.edge.wide_cross(motion) > 0
    }

    /// Compares exactly how far the origin is outside the two lines.
    fn compare_leads(self, other: Self) -> Ordering {
        // Both times the first's length and the second's square: 240 bits, and 120 of roots.
        let (own, others) = (self.edge.wide_square(), other.edge.wide_square());
        Surd::new(product(self.lead(), others), -other.lead()).sign(product(own, others))
    }
}

impl<'a> Obstacle<'a> {
    /// A unit's body, as a point sees it.
    #[inline]
    pub(super) fn of(world: &'a World, slot: Slot, from: Vec2) -> Self {
        let hull = world.hull(slot);
        Self { corners: hull.points, at: world.get(slot).position() - from, radius: hull.radius }
    }

    #[inline]
    pub(super) fn points(self) -> impl Iterator<Item = Vec2> {
        self.corners.iter().map(move |&corner| corner + self.at)
    }

    #[inline(always)]
    pub(super) fn sides(self) -> impl Iterator<Item = Side> + Clone {
        let count = if self.corners.len() == 1 { 0 } else { self.corners.len() };
        (0..count).map(
            #[inline(always)]
            move |corner| self.side(corner),
        )
    }

    /// The side that starts at a corner.
    #[inline(always)]
    fn side(&self, corner: usize) -> Side {
        let next = self.corners.get(corner + 1).unwrap_or(&self.corners[0]);
        Side { start: self.corners[corner] + self.at, edge: *next - self.corners[corner] }
    }

    /// The same, as seen from a point.
    #[inline]
    pub(super) fn seen_from(self, point: Vec2) -> Self {
        Self { at: self.at - point, ..self }
    }

    #[inline]
    pub(super) fn nearest(&self) -> Nearest {
        if let [centre] = *self.corners
            && centre + self.at != Vec2::ZERO
        {
            return Nearest::Corner(centre + self.at);
        }
        let mut before = self.side(self.corners.len() - 1).edge;
        for corner in 0..self.corners.len() {
            let side @ Side { start, edge } = self.side(corner);
            let along = -start.wide_dot(edge);
            if along <= 0 {
                if start.wide_dot(before) <= 0 && start != Vec2::ZERO {
                    return Nearest::Corner(start);
                }
            } else if side.lead() > 0 && along < edge.wide_square() {
                return Nearest::Side(side);
            }
            before = edge;
        }
        Nearest::Within
    }

    /// Its outline's nearest point to the origin, unless that is in the core.
    pub(super) fn foot(&self) -> Option<Vec2> {
        match self.nearest() {
            Nearest::Corner(corner) if self.radius == Fx::ZERO => Some(corner),
            Nearest::Corner(corner) => Some(corner + Direction::of(-corner).times(self.radius)),
            Nearest::Side(side) => {
                let normal = side.normal();
                Some(normal.times(normal.along(side.start) + self.radius))
            }
            Nearest::Within => None,
        }
    }

    /// The signed distance of the origin, to within 2 ULP.
    #[inline]
    pub(super) fn gap(&self) -> Fx {
        self.gap_up_to(Fx::from_bits(1 << 61))
    }

    /// The gap, or anything from `limit` up if that is reached. The limit must not be negative.
    pub(super) fn gap_up_to(&self, limit: Fx) -> Fx {
        let height = |side: Side| side.normal().along(-side.start);
        let distance = match self.nearest() {
            Nearest::Corner(corner)
                if corner.wide_square() >= (self.radius + limit).wide_square() =>
            {
                return limit;
            }
            Nearest::Corner(corner) => root(corner.wide_square()),
            Nearest::Side(side) => height(side),
            Nearest::Within => self.sides().map(height).max().unwrap_or_default(),
        };
        distance - self.radius
    }

    /// The plane that touches it nearest to the origin, with the gap for its room. Of several, it is
    /// the one that a motion goes least against.
    #[inline]
    pub(super) fn tangent(&self, motion: Vec2) -> Plane {
        self.outer_tangent().unwrap_or_else(|| {
            let rank = |&Plane { normal, room }: &Plane| {
                (room, normal.raw().wide_dot(motion), normal.raw().wide_cross(motion))
            };
            let best = self.sides().map(|side| side.plane(self.radius)).max_by_key(rank);
            best.unwrap_or(Plane { normal: Direction::AXES[0], room: -self.radius })
        })
    }

    /// The same for any motion, if the origin is outside the core.
    #[inline]
    pub(super) fn outer_tangent(&self) -> Option<Plane> {
        match self.nearest() {
            Nearest::Corner(corner) => Some(Plane {
                normal: Direction::of(-corner),
                room: root(corner.wide_square()) - self.radius,
            }),
            Nearest::Side(side) => Some(side.plane(self.radius)),
            Nearest::Within => None,
        }
    }

    /// If the true signed distance falls as a motion starts, gives the normals of what is nearest.
    /// That distance is convex, so otherwise it never falls.
    pub(super) fn resist(&self, motion: Vec2, mut give: impl FnMut(Direction)) {
        match self.nearest() {
            Nearest::Corner(corner) if corner.wide_dot(motion) > 0 => give(Direction::of(-corner)),
            Nearest::Side(side) if side.opposes(motion) => give(side.normal()),
            Nearest::Within => {
                let Some(best) = self.sides().max_by(|a, b| a.compare_leads(*b)) else { return };
                let nearest = self.sides().filter(|side| side.compare_leads(best).is_eq());
                if nearest.clone().all(|side| side.opposes(motion)) {
                    nearest.for_each(|side| give(side.normal()));
                }
            }
            _ => {}
        }
    }
}

/// Appends the corners of all `w - b`, for `w` in the core `wall` and `b` in the core `body`.
pub(super) fn push_difference(wall: &[Vec2], body: &[Vec2], corners: &mut Vec<Vec2>) {
    let ((mut corner, own), (start, others)) = (outline(wall, false), outline(body, true));
    let (mut own, mut others) = (own.peekable(), others.peekable());
    corner += start;
    // Both lists of edges turn once around from the same direction, so they merge by angle.
    loop {
        corners.push(corner);
        let turn = match (own.peek(), others.peek()) {
            (Some(a), Some(b)) => a.wide_cross(*b),
            _ => 0,
        };
        corner += own.next_if(|_| turn >= 0).unwrap_or_default();
        corner += others.next_if(|_| turn <= 0).unwrap_or_default();
        if own.peek().is_none() && others.peek().is_none() {
            return;
        }
    }
}

/// The corner of a core with the least x and then y, and the edges from there on.
fn outline(core: &[Vec2], is_negated: bool) -> (Vec2, impl Iterator<Item = Vec2>) {
    let count = core.len();
    let point = move |at: usize| {
        let point = core[if at < count { at } else { at - count }];
        if is_negated { -point } else { point }
    };
    let first = (0..count).min_by_key(|&at| (point(at).x, point(at).y)).unwrap_or(0);
    let last = if count == 1 { first } else { first + count };
    (point(first), (first..last).map(move |at| point(at + 1) - point(at)))
}
