//! What the narrow phase reports.

use core::cmp::Reverse;

use crate::accessors::getters;
use crate::math::{Fx, Vec2};

getters! {
    /// When and where a sweep first touches a body.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Contact {
        /// The part of the motion that is done by then, 0 to 1: the true time, rounded down.
        time: Fx,
        /// The point of contact on the body, in the world, at that time.
        point: Vec2,
        /// The unit vector from the body towards the moving shape.
        normal: Vec2,
    }
}

getters! {
    /// The signed distance between a shape and a body.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Separation {
        /// The distance if they are apart, or minus the shortest push that parts them. It is the true
        /// value rounded up, so they are a hit exactly when it is at most the tolerance.
        gap: Fx,
        /// The point of the body, in the world, that is nearest to the shape or deepest in it.
        point: Vec2,
        /// The unit vector along which the shape moves away from the body.
        normal: Vec2,
    }
}

/// A gap or a time, with the features that give it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Witness {
    pub(super) value: Fx,
    pub(super) normal: Vec2,
    /// On the body's core, before its radius is added, and relative to its position.
    pub(super) foot: Vec2,
}

impl Witness {
    /// Among equal gaps the least of these wins: the normal most along the motion, so that a shape
    /// with a way out can take it, and then the one with the greatest x and y.
    pub(super) fn preference(&self, motion: Vec2) -> impl Ord + use<> {
        Reverse((self.normal.wide_dot(motion), self.normal.x, self.normal.y))
    }
}

/// The direction of `vector`; for zero, that of `fallback`, or else +x.
#[inline]
pub(super) fn direction_or(vector: Vec2, fallback: Vec2) -> Vec2 {
    vector.normalize().or_else(|| fallback.normalize()).unwrap_or(Vec2::X)
}
