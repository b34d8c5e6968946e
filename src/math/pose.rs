//! A position with a facing.

use super::{Angle, Vec2};

/// Where something stands and which way it faces: the origin and +x axis of its own frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pose {
    position: Vec2,
    facing: Angle,
}

impl Pose {
    /// The pose at `position` that faces `facing`.
    #[inline]
    pub const fn new(position: Vec2, facing: Angle) -> Self {
        Self { position, facing }
    }

    /// The pose at `position` that faces +x.
    #[inline]
    pub const fn at(position: Vec2) -> Self {
        Self::new(position, Angle::ZERO)
    }

    /// The origin of the frame.
    #[inline]
    pub const fn position(self) -> Vec2 {
        self.position
    }

    /// The direction of the frame's +x axis.
    #[inline]
    pub const fn facing(self) -> Angle {
        self.facing
    }

    /// A point of this frame, in the world.
    #[inline]
    #[track_caller]
    pub fn to_world(self, local: Vec2) -> Vec2 {
        self.position + local.rotate(self.facing)
    }

    /// A point of the world, in this frame.
    #[track_caller]
    pub fn to_local(self, world: Vec2) -> Vec2 {
        (world - self.position).rotate(-self.facing)
    }
}
