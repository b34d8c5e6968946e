//! Judges motions among walls, by gaps and sweeps that the big-integer oracle has confirmed.

use hitlock::narrow::{self, Sweep};
use hitlock::{Fx, Outline, PlacedShape, Pose, Shape, Unit, UnitId, Vec2, Walker, World};

use crate::oracle;

/// The default tolerance: a unit that starts farther from a wall stays so.
pub const CLEAR: Fx = Fx::from_bits(1 << 12);
/// 2^-12, within which a unit stops.
pub const NEAR: Fx = Fx::from_bits(1 << 20);

pub fn walker(unit: &Unit) -> Walker {
    let walker = Walker::new(unit.shape(), unit.blocked_by()).unwrap();
    walker.at(unit.position()).with_facing(unit.facing()).with_height(unit.height())
}

/// The living units without a mass that block a unit.
pub fn walls_of(world: &World, unit: &Unit, id: Option<UnitId>) -> Vec<Unit> {
    let blocks = |(other, wall): &(UnitId, Unit)| {
        Some(*other) != id
            && wall.is_alive()
            && wall.mass() == Fx::ZERO
            && wall.tags().intersects(unit.blocked_by())
            && wall.height().overlaps(unit.height())
    };
    world.units().filter(blocks).map(|(_, wall)| wall).collect()
}

/// A query's shape with no area is empty, so such a body is given a radius of [`padding`].
fn placed(unit: &Unit, at: Vec2) -> PlacedShape {
    let body = unit.shape().place_body(Pose::new(at, unit.facing())).unwrap();
    match body.outline() {
        Outline::Rounded { points, .. } if unit.shape().is_empty() => {
            let capsule = Shape::capsule(points[0], points[points.len() - 1], Fx::ULP);
            capsule.unwrap().place(Pose::at(at)).unwrap()
        }
        _ => unit.shape().place(body.pose()).unwrap(),
    }
}

fn padding(unit: &Unit) -> Fx {
    Fx::from_bits(unit.shape().is_empty().into())
}

/// The true gap, rounded up, between a wall and a unit that stands at a point.
pub fn gap(unit: &Unit, at: Vec2, wall: &Unit) -> Fx {
    let body = wall.shape().place_body(wall.pose()).unwrap();
    narrow::separation(&placed(unit, at), &body).unwrap().gap() + padding(unit)
}

pub fn least_gap(unit: &Unit, at: Vec2, walls: &[Unit]) -> Fx {
    walls.iter().map(|wall| gap(unit, at, wall)).min().unwrap_or(Fx::MAX)
}

/// Panics if a unit that goes to `end` comes to overlap a wall, or goes deeper into one, or
/// starts well clear of all and touches one on the straight way there.
pub fn check_motion(unit: &Unit, end: Vec2, walls: &[Unit]) {
    let start = unit.position();
    let is_free = least_gap(unit, start, walls) > Fx::from_bits(1 << 16);
    let motion = Some(end - start).filter(|by| by.x.abs().max(by.y.abs()) <= Fx::LIMIT);
    for wall in walls {
        let (before, after) = (gap(unit, start, wall), gap(unit, end, wall));
        let case = || format!("from {before} to {after} at {end}\n{unit:?}\n{wall:?}");
        assert!(after >= before.min(CLEAR + Fx::ULP), "the gap falls {}", case());
        let body = wall.shape().place_body(wall.pose()).unwrap();
        if after < NEAR {
            oracle::check(&placed(unit, end), &body, Vec2::ZERO, Vec2::ZERO, CLEAR);
        }
        if let Some(motion) = motion.filter(|_| is_free) {
            let hit = narrow::sweep(&placed(unit, start), &body, &Sweep::new(motion), CLEAR);
            assert_eq!(hit, Ok(None), "it passes through, {}", case());
        }
    }
}
