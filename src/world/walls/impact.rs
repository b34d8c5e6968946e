//! Whether a shot that touches a wall is stopped by it, and how it bounces.
//!
//! Flush tiles must act as one wall, but a shot at a seam also touches the next tile's corner, whose
//! normal is tilted. So a body that lies wholly behind the tangent of another that is touched at the
//! same time is *covered*, and only that other counts.

use alloc::vec::Vec;

use crate::id::UnitId;
use crate::math::{Fx, Pose, Vec2};
use crate::narrow::{Contact, Pair, Target};
use crate::shape::{PlacedShape, Shape};
use crate::world::{Moment, Slot, WallFilter};

/// What counts as touching, as flush, and as no motion: 2^-16.
const SKIN: Fx = Fx::from_bits(1 << 16);
/// How far before its contact a shot looks around, 2^-18, so that it is never on a seam itself.
const STEP_BACK: Fx = Fx::from_bits(1 << 14);
/// The most bodies that a bounce takes in, and the most reflections that it is made of.
const MOST_AT_ONCE: usize = 16;

/// A wall beside a shot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touching {
    gap: Fx,
    id: UnitId,
    slot: Slot,
    point: Vec2,
    normal: Vec2,
}

/// A shot at the time that it touches some walls.
pub(crate) struct Approach<'a> {
    moment: Moment<'a>,
    motions: &'a [Vec2],
    shape: PlacedShape,
    /// A whole tick's motion.
    velocity: Vec2,
    /// Whether a rigid shot has flown into the touch, and did not start on it.
    is_arrival: bool,
}

/// What a wall does to a shot that it does not let by.
pub(crate) struct Impact {
    pub(crate) normal: Vec2,
    /// The velocity after a bounce, if there can be one.
    pub(crate) rebound: Option<Vec2>,
}

impl<'a> Approach<'a> {
    /// `motions` are the walls', by slot, or empty if they stand.
    pub(crate) fn new(
        (moment, motions): (Moment<'a>, &'a [Vec2]),
        mut shape: PlacedShape,
        velocity: Vec2,
        is_arrival: bool,
    ) -> Self {
        let back = velocity.with_length(STEP_BACK).filter(|_| is_arrival).unwrap_or_default();
        shape.pose = Pose::new(shape.pose.position() - back, shape.pose.facing());
        Self { moment, motions, shape, velocity, is_arrival }
    }

    fn motion_of(&self, slot: Slot) -> Vec2 {
        self.motions.get(slot as usize).copied().unwrap_or_default()
    }

    /// Lists the walls that it touches, the deepest first.
    pub(crate) fn look_around(&self, walls: &WallFilter, around: &mut Vec<Touching>) {
        let world = self.moment.world;
        let (centre, radius) = self.shape.bounding_circle(self.shape.bounds());
        around.clear();
        world.each_near(walls.among(), centre, radius + SKIN, |slot| {
            let touching = walls.admits(world.get(slot)).then(|| self.touching(slot)).flatten();
            around.extend(touching.filter(|wall| wall.gap <= world.tolerance + SKIN));
        });
        around.sort_unstable_by_key(|wall| (wall.gap, wall.id));
        around.dedup_by_key(|wall| wall.id);
        around.truncate(MOST_AT_ONCE);
    }

    fn touching(&self, slot: Slot) -> Option<Touching> {
        let (world, position) = (self.moment.world, self.moment.position(slot));
        let motion = self.velocity - self.motion_of(slot);
        let from =
            |shape: &PlacedShape| Pair::new(shape, world.hull(slot), position).separation(motion);
        let found = from(&self.shape)?;
        // The shortest way out of a wall that a long shot reaches through is by its far face.
        let origin = || from(&PlacedShape::new(&Shape::point(), self.shape.pose()));
        let near = (found.gap < -SKIN).then(origin).flatten().filter(|origin| origin.gap >= -SKIN);
        let (point, normal) =
            near.map_or((found.point, found.normal), |near| (near.point, near.normal));
        Some(Touching { gap: found.gap, id: world.get(slot).id(), slot, point, normal })
    }

    /// What comes of a contact with one wall. `None` if the shot goes by.
    pub(crate) fn impact(
        &self,
        slot: Slot,
        contact: Contact,
        around: &[Touching],
    ) -> Option<Impact> {
        let own = self.touching(slot)?;
        if self.holds_origin(&own, around) {
            return Some(Impact { normal: contact.normal, rebound: None });
        }
        let is_open = |wall: &&Touching| !around.iter().any(|other| self.covers(other, wall));
        let met = if !is_open(&&own) {
            let mut covers = around.iter().filter(|other| self.covers(other, &own));
            *covers.find(|other| self.moves_into(other, self.velocity))?
        } else if self.is_arrival {
            Touching { normal: contact.normal, ..own }
        } else {
            self.moves_into(&own, self.velocity).then_some(own)?
        };
        let others = around.iter().filter(|wall| wall.id != met.id).filter(is_open);
        let rebound = rebound(self.velocity, [&met].into_iter().chain(others));
        let escapes = !self.moves_into(&met, rebound);
        Some(Impact { normal: met.normal, rebound: escapes.then_some(rebound) })
    }

    fn moves_into(&self, wall: &Touching, velocity: Vec2) -> bool {
        (velocity - self.motion_of(wall.slot)).wide_dot(wall.normal) < -(SKIN.wide() << 32)
    }

    /// Whether the shot's origin is inside a wall, or in the seam between it and another.
    fn holds_origin(&self, wall: &Touching, around: &[Touching]) -> bool {
        let distance = |wall: &Touching| {
            let at = self.moment.position(wall.slot) - self.shape.pose().position();
            Target { hull: self.moment.world.hull(wall.slot), at }.distance()
        };
        let is_across = |other: &Touching| {
            (other.normal + wall.normal).wide_square() <= SKIN.wide_square()
                && distance(other) <= SKIN
        };
        let own = distance(wall);
        own < -SKIN || own <= SKIN && around.iter().any(is_across)
    }

    fn covers(&self, wall: &Touching, other: &Touching) -> bool {
        if wall.id == other.id {
            return false;
        }
        let beyond = self.protrusion(other, wall);
        beyond <= SKIN && beyond + Fx::from_bits(4) < self.protrusion(wall, other)
    }

    /// How far a wall reaches beyond the tangent of another, less what a rounded normal can add.
    fn protrusion(&self, wall: &Touching, tangent: &Touching) -> Fx {
        let (hull, at) = (self.moment.world.hull(wall.slot), self.moment.position(wall.slot));
        let beyond = |&corner: &Vec2| {
            let offset = at + corner - tangent.point;
            let rounding = (offset.x.abs() + offset.y.abs()).to_bits() >> 30;
            offset.dot(tangent.normal) - Fx::from_bits(rounding)
        };
        hull.points.iter().map(beyond).fold(Fx::MIN, Fx::max) + hull.radius
    }
}

/// A velocity, reflected by the wall that it runs most into until it runs into none. If it runs
/// equally into two that face different ways, it has met their corner squarely, and is reversed.
/// So it is in a gap too tight for reflections to settle.
fn rebound<'a>(incoming: Vec2, walls: impl Iterator<Item = &'a Touching> + Clone) -> Vec2 {
    let (mut velocity, slop) = (incoming, incoming.length().wide() << 16);
    for reflections in 0..=MOST_AT_ONCE {
        let inward = walls.clone().map(|wall| (velocity.wide_dot(wall.normal), wall.normal));
        let inward = inward.filter(|&(dot, _)| dot < 0);
        let Some((least, normal)) = inward.clone().min_by_key(|&(dot, _)| dot) else {
            return velocity;
        };
        let is_rival = |(dot, other): (i128, Vec2)| {
            dot - least <= slop && (other - normal).wide_square() > 1 << 48
        };
        let is_square = reflections == 0 && inward.clone().any(is_rival);
        velocity = if is_square { -velocity } else { velocity.reflect(normal) };
    }
    -incoming
}
