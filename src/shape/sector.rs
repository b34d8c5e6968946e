//! A sector once turned: the part of a ring inside a wedge, and its two straight edges.

use core::cmp::Ordering;
use core::hint::select_unpredictable;

use super::spec::FULL_ARC;
use super::{Bounds, Hull};
use crate::math::{Angle, Fx, Vec2};

#[derive(Clone, Debug)]
pub(crate) struct Sector {
    pub(crate) radius: Fx,
    pub(crate) inner_radius: Fx,
    pub(crate) facing: Angle,
    /// `None` for a full turn.
    pub(crate) wedge: Option<Wedge>,
}

/// The directions that a sector covers: counter-clockwise from its right side to its left.
#[derive(Clone, Debug)]
pub(crate) struct Wedge {
    /// The rounded unit vectors of the right and the left side.
    pub(crate) sides: [Vec2; 2],
    /// On each side, the rounded inner and outer corner.
    pub(crate) edges: [[Vec2; 2]; 2],
    opening: Opening,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Opening {
    /// Both sides round to one direction.
    Thin,
    /// Up to a half turn.
    Convex,
    Reflex,
}

impl Sector {
    pub(super) fn new(radius: Fx, arc: Fx, inner_radius: Fx, facing: Angle) -> Self {
        let wedge =
            if arc == FULL_ARC { None } else { Wedge::new(arc, facing, [inner_radius, radius]) };
        Self { radius, inner_radius, facing, wedge }
    }

    /// Whether the wedge covers the direction of `point`. It covers the apex.
    #[inline]
    pub(crate) fn faces(&self, point: Vec2) -> bool {
        self.faces_by(|side| side.wide_cross(point).cmp(&0))
    }

    /// [`faces`](Self::faces), for a point known by the sign of any vector's cross product with it.
    #[inline]
    pub(crate) fn faces_by(&self, cross: impl Fn(Vec2) -> Ordering) -> bool {
        let Some(Wedge { sides: [right, left], opening, .. }) = self.wedge else { return true };
        match opening {
            Opening::Thin => cross(right).is_eq() && cross(right.perp()).is_le(),
            Opening::Convex => cross(right).is_ge() & cross(left).is_le(),
            Opening::Reflex => cross(right).is_ge() | cross(left).is_le(),
        }
    }

    pub(crate) fn is_reflex(&self) -> bool {
        self.wedge.as_ref().is_some_and(|wedge| wedge.opening == Opening::Reflex)
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = Hull<'_>> {
        self.wedge.iter().flat_map(|wedge| [wedge.edge(0), wedge.edge(1)])
    }

    /// A bound on the distance from a rounded corner to the true end of its arc.
    #[inline]
    pub(crate) fn slack(&self) -> Fx {
        Fx::from_bits((self.radius.to_bits() >> 32) + 2)
    }

    /// The centre and radius of a circle that holds it.
    #[inline]
    pub(super) fn bounding_circle(&self) -> (Vec2, Fx) {
        let Some(Wedge { edges: [[_, right], [_, left]], opening: Opening::Convex, .. }) =
            self.wedge
        else {
            return (Vec2::ZERO, self.radius + self.slack());
        };
        // From a point on the bisector, the apex or a corner is farthest. This one suits all arcs.
        let inward = |sum: Fx| (sum.to_bits() * 5) >> 4;
        let centre = Vec2::from_bits(inward(right.x + left.x), inward(right.y + left.y));
        let reach = Hull::new(&[Vec2::ZERO, right, left], Fx::ZERO).reach_from(centre);
        (centre, reach + Fx::from_bits(4 * self.slack().to_bits()))
    }

    pub(super) fn bounds(&self) -> Bounds {
        let Some(wedge) = &self.wedge else { return Bounds::around(Vec2::ZERO, self.radius) };
        let corners = Hull::new(wedge.edges.as_flattened(), self.slack()).bounds();
        let (min, max) = (corners.min(), corners.max());
        // How far the arc goes along an axis, if the wedge covers that axis.
        let tip = |cross: fn(Vec2) -> Fx, otherwise: Fx| {
            let is_covered = self.faces_by(|side| cross(side).cmp(&Fx::ZERO));
            select_unpredictable(is_covered, self.radius, otherwise).max(otherwise)
        };
        Bounds::between(
            -Vec2::new(tip(|side| side.y, -min.x), tip(|side| -side.x, -min.y)),
            Vec2::new(tip(|side| -side.y, max.x), tip(|side| side.x, max.y)),
        )
    }
}

impl Wedge {
    /// A straight edge. One whose corners round together is a point.
    #[inline]
    pub(crate) fn edge(&self, side: usize) -> Hull<'_> {
        let edge = &self.edges[side];
        Hull::new(&edge[usize::from(edge[0] == edge[1])..], Fx::ZERO)
    }

    /// `None` if rounding closes the gap of a nearly full turn.
    fn new(arc: Fx, facing: Angle, radii: [Fx; 2]) -> Option<Self> {
        let half = Angle::from_degrees(Fx::from_bits((arc.to_bits() + 1) / 2));
        let mut sides = [facing - half, facing + half].map(Angle::direction);
        let (narrow, wide) = (arc < Fx::from_int(90), arc > Fx::from_int(270));
        let opening = match sides[0].wide_cross(sides[1]).cmp(&0) {
            Ordering::Greater | Ordering::Equal if wide => return None,
            Ordering::Equal if narrow => Opening::Thin,
            Ordering::Less if narrow => {
                sides.reverse();
                Opening::Convex
            }
            Ordering::Less => Opening::Reflex,
            Ordering::Greater | Ordering::Equal => Opening::Convex,
        };
        Some(Self {
            sides,
            edges: sides.map(|side| {
                radii.map(|radius| if radius == Fx::ZERO { Vec2::ZERO } else { side * radius })
            }),
            opening,
        })
    }
}
