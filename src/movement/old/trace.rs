//! The walls that one straight motion meets first.

use alloc::vec::Vec;

use super::ray::{Entry, Ray};
use super::walls::{Wall, Walls};
use super::{CONTACT_GAP, SKIN};
use crate::math::{Fx, Vec2};
use crate::movement::ROUNDING;
use crate::movement::planes::Plane;
use crate::world::{Slot, Tags};

/// 2^-6. How far past its end a slide looks. Short steps would otherwise creep through the skin.
pub(super) const LOOK_AHEAD: Fx = Fx::from_bits(1 << 26);
/// 2^-17. Below this gap, the next seam may be met.
pub(super) const LOW_GAP: Fx = Fx::from_bits(1 << 15);
/// 2^-13. A wall within this gap is at hand.
const AT_HAND: Fx = Fx::from_bits(1 << 19);
/// A walker in contact with more bodies than this is jammed, which bounds the work in a pile. Tiles
/// do not count, since a large walker may lie along any number.
const MAX_CONTACTS: usize = 64;

/// A wall that a motion meets.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    pub(super) slot: Slot,
    pub(super) has_mass: bool,
    pub(super) plane: Plane,
}

/// What a motion meets, and the buffers to find that out.
#[derive(Clone, Debug, Default)]
pub(super) struct Trace {
    /// All at the least distance. One may repeat.
    pub(super) hits: Vec<Hit>,
    pub(super) distance: Fx,
    /// The motion, if there are hits.
    pub(super) ray: Option<Ray>,
    /// The least gap at the start from a wall without a mass, up to `LOW_GAP`.
    pub(super) least_gap: Fx,
    /// The walls that it starts in contact with, if they are round or have `blocked_by`.
    contacts: Vec<Slot>,
    corners: Vec<Vec2>,
}

impl Trace {
    pub(super) fn is_jammed(&self) -> bool {
        self.contacts.len() > MAX_CONTACTS
    }

    /// Follows a motion. It looks past the end for the walls that `looks_ahead` accepts.
    pub(super) fn run(
        &mut self,
        walls: &Walls<'_>,
        start: Vec2,
        motion: Vec2,
        looks_ahead: impl Fn(Slot) -> bool,
    ) {
        self.hits.clear();
        self.contacts.clear();
        (self.distance, self.ray, self.least_gap) = (Fx::MAX, None, LOW_GAP);
        if motion == Vec2::ZERO {
            return;
        }
        let (margin, probe) = (LOW_GAP + ROUNDING, lengthened(motion));
        let around = walls.body.bounds.moved(start).padded(margin);
        walls.each_along(start, probe, margin, |wall, latest| {
            let (before, is_near) = (self.distance, around.overlaps(wall.bounds));
            self.meet(walls, wall, (start, motion), is_near, looks_ahead(wall.slot));
            if self.is_jammed() {
                *latest = -Fx::ONE;
            } else if let Some(ray) = self.ray.filter(|_| self.distance < before) {
                // The probe is longer than the ray, so this is late enough.
                let time = (self.distance + SKIN).saturating_div(ray.length.max(LOOK_AHEAD));
                *latest = time.saturating_add(Fx::ULP).min(*latest);
            }
        });
    }

    fn meet(
        &mut self,
        walls: &Walls<'_>,
        &Wall { slot, has_mass, .. }: &Wall,
        (start, motion): (Vec2, Vec2),
        is_near: bool,
        looks_ahead: bool,
    ) {
        let obstacle = walls.obstacle(slot, start, &mut self.corners);
        let gap = if is_near { obstacle.gap_up_to(AT_HAND + Fx::ULP) } else { LOW_GAP };
        if !has_mass {
            self.least_gap = self.least_gap.min(gap);
        }
        let is_touched = gap <= CONTACT_GAP + ROUNDING;
        if !is_touched && obstacle.points().all(|corner| corner.wide_dot(motion) <= 0) {
            return;
        }
        let ray = *self.ray.get_or_insert_with(|| Ray::new(motion));
        let reach = self.distance.min(ray.length + if looks_ahead { LOOK_AHEAD } else { Fx::ZERO });
        let mut keep = |distance: Fx, plane: Plane| {
            if distance < self.distance {
                self.distance = distance;
                self.hits.clear();
            }
            // Repeats from the index change no result, but would grow the buffers after a rollback.
            let is_same = |hit: &Hit| (hit.slot, hit.plane.normal) == (slot, plane.normal);
            if distance == self.distance && !self.hits.iter().take(16).any(is_same) {
                self.hits.push(Hit { slot, has_mass, plane });
            }
        };
        if is_touched {
            obstacle.resist(motion, |normal| keep(Fx::ZERO, Plane { normal, room: Fx::ZERO }));
            let unit = walls.world.get(slot);
            let piles_up = unit.is_round() || unit.blocked_by() != Tags::NONE;
            if piles_up && !self.is_jammed() && !self.contacts.contains(&slot) {
                self.contacts.push(slot);
            }
            return;
        }
        ray.enter(&obstacle, reach, |Entry { distance, normal, height }| {
            let mut room = (height - SKIN).max(Fx::ZERO);
            // The line of a wall that is grazed far ahead passes close by, and must not pin it.
            let half = Fx::from_bits((height - CONTACT_GAP).to_bits() / 2);
            if half > room
                && (if is_near { gap } else { obstacle.gap_up_to(AT_HAND + Fx::ULP) }) > AT_HAND
            {
                room = half;
            }
            keep(distance, Plane { normal, room });
        });
    }
}

/// The motion, made at least `LOOK_AHEAD` longer. Its direction is off by under 2 ULP at its end.
#[inline]
fn lengthened(motion: Vec2) -> Vec2 {
    let longer = motion.x.abs().max(motion.y.abs()).to_bits();
    // A power of two takes the longer part to between once and twice `LOOK_AHEAD`.
    let shift = LOOK_AHEAD.to_bits().ilog2() as i32 - longer.ilog2() as i32;
    let part = |value: i64| if shift < 0 { value >> -shift } else { value << shift };
    motion + Vec2::from_bits(part(motion.x.to_bits()), part(motion.y.to_bits()))
}
