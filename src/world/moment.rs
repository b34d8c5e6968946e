//! A tick's motion as a value, and the world at any time of that tick.

use super::{Slot, UnitRef, World};
use crate::math::{Fx, Pose, Vec2};
use crate::narrow::Target;

/// A world, and where its units stand.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment<'a> {
    pub(crate) world: &'a World,
    /// By slot, the way that each unit came. Empty if they stand where they are stored.
    motions: &'a [Vec2],
    time: Fx,
    /// Whether moving targets move by `motions`, in place of their velocities.
    retraces: bool,
}

impl World {
    /// Moves each unit by the motion in its slot, which must keep it in range. Until the next
    /// change other than a death, searches find a unit anywhere on the way that it came.
    pub(crate) fn advance(&mut self, motions: &[Vec2]) {
        assert_eq!(motions.len(), self.len(), "one motion for each unit");
        self.store.advance(motions);
    }

    /// How far a unit's velocity would take it in a tick.
    #[inline]
    pub(crate) fn drift(&self, unit: UnitRef<'_>) -> Vec2 {
        if unit.is_alive() || !self.rules.stills_the_dead() { unit.velocity() } else { Vec2::ZERO }
    }

    /// The units where they are.
    #[inline]
    pub(crate) fn now(&self) -> Moment<'_> {
        self.at(&[], Fx::ONE)
    }

    /// The units at a time, from 0 to 1, of the latest [`advance`](Self::advance).
    #[inline]
    pub(crate) fn at<'a>(&'a self, motions: &'a [Vec2], time: Fx) -> Moment<'a> {
        let motions = if time == Fx::ONE { &[] } else { motions };
        Moment { world: self, motions, time, retraces: false }
    }

    /// The units before the latest [`advance`](Self::advance), which moving targets then repeat.
    #[inline]
    pub(crate) fn during<'a>(&'a self, motions: &'a [Vec2]) -> Moment<'a> {
        Moment { retraces: true, ..self.at(motions, Fx::ZERO) }
    }
}

impl<'a> From<&'a World> for Moment<'a> {
    #[inline]
    fn from(world: &'a World) -> Self {
        world.now()
    }
}

#[inline(never)]
fn on_the_way(end: Vec2, motion: Vec2, time: Fx) -> Vec2 {
    end - motion + motion * time
}

impl Moment<'_> {
    /// Whether each unit stands where it is stored.
    #[inline]
    pub(super) fn is_now(self) -> bool {
        self.motions.is_empty()
    }

    #[inline]
    pub(crate) fn position(self, slot: Slot) -> Vec2 {
        self.rewound(slot, self.world.store.units.hot[slot as usize].position)
    }

    /// Where a unit stands that is stored at `end`.
    #[inline(always)]
    pub(super) fn rewound(self, slot: Slot, end: Vec2) -> Vec2 {
        match self.motions.get(slot as usize) {
            None => end,
            Some(&motion) if self.time == Fx::ZERO => end - motion,
            Some(&motion) => on_the_way(end, motion, self.time),
        }
    }

    #[inline]
    pub(crate) fn pose(self, slot: Slot) -> Pose {
        Pose::new(self.position(slot), self.world.get(slot).facing())
    }

    /// How far a moving target goes.
    #[inline]
    pub(super) fn target_motion(self, slot: Slot) -> Vec2 {
        if self.retraces {
            self.motions.get(slot as usize).copied().unwrap_or_default()
        } else {
            self.world.drift(self.world.get(slot))
        }
    }

    /// How far a moving target can get beyond its entry, which covers its motion or its velocity
    /// but not one after the other.
    #[inline]
    pub(super) fn overrun(self) -> Fx {
        if self.retraces || self.is_now() { Fx::ZERO } else { self.world.store.longest_motion }
    }

    /// The signed distance from a point to a unit's body, rounded up.
    pub(crate) fn edge_distance(self, origin: Vec2, slot: Slot) -> Fx {
        Target { hull: self.world.hull(slot), at: self.position(slot) - origin }.distance()
    }
}
