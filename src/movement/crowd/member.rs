//! The units that take part in a tick's motion, copied so that neighbours are near in memory too.

use super::xy::Xy;
use crate::math::{Fx, ceil_sqrt};
use crate::movement::body::is_wall;
use crate::shape::Hull;
use crate::world::{Faction, Height, Slot, Tags, UnitRef, World};

/// An index that stands for none.
pub(super) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Role {
    /// It has no wish.
    #[default]
    Stands,
    /// By a velocity, a `move_to` or a `walk_to`.
    Moves,
    Knocked,
}

/// What is settled about a unit before it meets any other. Its index is its *place*.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Member {
    pub(super) position: Xy,
    /// Of the circle around its body.
    pub(super) radius: i64,
    /// No motion of its is longer.
    pub(super) range: i64,
    /// How far beyond its body a walker sees others.
    pub(super) look: i64,
    pub(super) height: Height,
    /// The length and direction of its wish.
    pub(super) speed: i64,
    pub(super) way: Xy,
    /// Before it is steered.
    pub(super) wish: Xy,
    /// Zero unless it is in the crowd.
    pub(super) mass: i64,
    pub(super) slot: Slot,
    /// Its index among the gaits, and among the walkers.
    pub(super) gait: u32,
    pub(super) walker: u32,
    pub(super) faction: Faction,
    /// Whether its link to any other such member of its faction is soft, as most are.
    pub(super) is_soft: bool,
    pub(super) role: Role,
    pub(super) holds: bool,
    /// Whether it has a `blocked_by`.
    pub(super) has_blockers: bool,
    /// Whether it may block another member by a tag, or be blocked so.
    pub(super) has_tags: bool,
    /// Whether it has too many on its very centre to tell a way out.
    pub(super) is_lost: bool,
}

/// Whether a unit is in the crowd.
#[inline]
pub(super) fn is_in_crowd(unit: UnitRef<'_>) -> bool {
    !is_wall(unit) && unit.mass() > Fx::ZERO && unit.is_alive()
}

/// Of the least circle around a unit's position that holds its body, rounded up.
#[inline(always)]
pub(super) fn radius_around(world: &World, slot: Slot) -> i64 {
    let unit = world.get(slot);
    if unit.is_round() { unit.radius().to_bits() } else { radius_around_hull(world.hull(slot)) }
}

#[inline(never)]
fn radius_around_hull(hull: Hull<'_>) -> i64 {
    let square = hull.points.iter().map(|point| point.wide_square() as u128).max().unwrap_or(0);
    ceil_sqrt(square) as i64 + hull.radius.to_bits()
}

/// Of a length, which is not negative.
#[inline(always)]
fn tenth(length: i64) -> i64 {
    (length as u64 / 10) as i64
}

impl Member {
    /// One that stands, until it [sets off](Self::set_off).
    #[inline(always)]
    pub(super) fn new(world: &World, slot: Slot, wish: Xy, [gait, walker]: [u32; 2]) -> Self {
        let (unit, radius) = (world.get(slot), radius_around(world, slot));
        let mut member = Self {
            position: unit.position().into(),
            radius,
            range: 0,
            look: if walker == NONE { 0 } else { 2 * radius },
            height: unit.height(),
            mass: if is_in_crowd(unit) { unit.mass().to_bits() } else { 0 },
            wish,
            speed: 0,
            way: Xy::ZERO,
            slot,
            gait,
            walker,
            faction: unit.faction(),
            is_soft: is_in_crowd(unit) & (radius > 0) & !unit.holds(),
            role: Role::Stands,
            holds: unit.holds(),
            has_blockers: unit.blocked_by() != Tags::NONE,
            has_tags: false,
            is_lost: false,
        };
        member.range = member.reach().max(member.parting_pace());
        member
    }

    /// `way` is the direction of its wish.
    #[inline(always)]
    pub(super) fn set_off(&mut self, way: Xy, role: Role) {
        (self.way, self.speed, self.role) = (way, way.dot(self.wish), role);
        self.range = self.range.max(self.reach());
        self.is_soft &= role != Role::Knocked;
    }

    /// At least the length of its wish. Rounding can make that 2 more than its speed.
    #[inline(always)]
    pub(super) fn reach(&self) -> i64 {
        self.drive() + 2
    }

    /// How far a push may take it, or those whom it pushes.
    #[inline]
    pub(super) fn drive(&self) -> i64 {
        self.speed + tenth(self.speed)
    }

    /// How far it may go to part from one that it overlaps.
    #[inline]
    pub(super) fn parting_pace(&self) -> i64 {
        tenth(self.radius) * 3
    }

    /// The gap below which two are neighbours.
    #[inline]
    pub(super) fn sight(&self, other: &Self) -> i64 {
        (self.range + other.range).max(self.look).max(other.look)
    }

    /// Whether a push can move it.
    #[inline]
    pub(super) fn yields(&self) -> bool {
        self.mass > 0 && !self.holds && self.role != Role::Knocked
    }

    pub(super) fn scatter(&self, world: &World) -> Xy {
        super::scatter(world.get(self.slot).id()).into()
    }

    /// Two neighbours are nearer than the sum of their extents.
    #[inline]
    pub(super) fn extent(&self) -> i64 {
        self.radius + self.range.max(self.look)
    }

    /// `square` is that of the distance between them.
    #[inline(always)]
    pub(super) fn is_near_at(&self, other: &Self, square: i128) -> bool {
        square < super::xy::squared(self.radius + other.radius + self.sight(other))
            && self.height.overlaps(other.height)
    }

    #[inline]
    pub(super) fn is_ally(&self, other: &Self, world: &World) -> bool {
        world.are_allied(self.faction, other.faction)
    }

    /// Whether either is `blocked_by` the other.
    #[inline]
    pub(super) fn is_blocked_with(&self, other: &Self, world: &World) -> bool {
        self.has_tags && other.has_tags && {
            let [a, b] = [self.slot, other.slot].map(|slot| world.get(slot));
            let blocks = |a: UnitRef<'_>, b: UnitRef<'_>| {
                a.is_alive() && a.tags().intersects(b.blocked_by())
            };
            blocks(a, b) || blocks(b, a)
        }
    }
}
