//! Judges motions among walls, by gaps and sweeps that the big-integer oracle has confirmed.

use hitlock::narrow::{self, Sweep};
use hitlock::{
    Faction, Fx, Outline, PlacedShape, Pose, Shape, Stops, Tags, Unit, UnitId, Vec2, Walker, World,
};

use crate::oracle;

/// The default tolerance: a unit that starts farther from a wall stays so.
pub const CLEAR: Fx = Fx::from_bits(1 << 12);
/// 2^-12, within which a unit stops.
pub const NEAR: Fx = Fx::from_bits(1 << 20);
/// 2^-11. No unit gets deeper into a wall, and a thinner body is padded to this.
pub const DEEP: Fx = Fx::from_bits(1 << 21);
/// 2^-13. A narrower crack beside a wall is not the open.
pub const CAULK: Fx = Fx::from_bits(1 << 19);

pub fn walker(unit: &Unit) -> Walker {
    let walker = Walker::new(unit.shape(), unit.blocked_by()).unwrap();
    let walker = walker.with_through_walls(unit.through_walls());
    walker.at(unit.position()).with_facing(unit.facing()).with_height(unit.height())
}

/// The living walls, and other units without a mass, that block a unit.
pub fn walls_of(world: &World, unit: &Unit, id: Option<UnitId>) -> Vec<Unit> {
    let is_wall = unit.wall() != Stops::NONE || unit.faction() == Faction::NONE;
    let passes = |wall: &Unit| {
        is_wall || unit.through_walls() == Tags::ALL || wall.tags().intersects(unit.through_walls())
    };
    let blocks = |(other, wall): &(UnitId, Unit)| {
        Some(*other) != id
            && wall.is_alive()
            && wall.height().overlaps(unit.height())
            && (wall.wall().intersects(Stops::UNITS) && !passes(wall)
                || wall.mass() == Fx::ZERO && wall.tags().intersects(unit.blocked_by()))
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

/// How deep a unit's position lies in its own body. `None` if it lies outside.
pub fn thickness(unit: &Unit) -> Option<Fx> {
    let depth = -gap(&Unit::point(), Vec2::ZERO, &unit.clone().at(Vec2::ZERO));
    (depth >= Fx::ZERO).then_some(depth)
}

fn within_range(motion: Vec2) -> Option<Vec2> {
    Some(motion).filter(|by| by.x.abs().max(by.y.abs()) <= Fx::LIMIT)
}

/// When a unit that goes from one point to another first comes within some gap of a wall.
fn touch_time(unit: &Unit, [from, to]: [Vec2; 2], wall: &Unit, gap: Fx) -> Option<Fx> {
    let (body, motion) = (wall.shape().place_body(wall.pose()).unwrap(), within_range(to - from)?);
    let contact = narrow::sweep(&placed(unit, from), &body, &Sweep::new(motion), gap).unwrap();
    contact.map(|contact| contact.time())
}

/// The least gap on a straight way, which is a convex function of the time.
fn least_gap_between(unit: &Unit, [from, to]: [Vec2; 2], wall: &Unit) -> Fx {
    let (mut early, mut late, mut least) = (Fx::ZERO, Fx::ONE, Fx::MAX);
    for _ in 0..20 {
        let times = [early + (late - early) / 3, late - (late - early) / 3];
        let [first, second] = times.map(|time| gap(unit, from.lerp(to, time), wall));
        (early, late) = if first < second { (early, times[1]) } else { (times[0], late) };
        least = least.min(first).min(second);
    }
    least
}

/// Panics if, anywhere on its straight way to `end`, a unit is over 2^-11 deep in a wall and deeper than
/// it began, or if its position touches a wall that it began clear of.
pub fn check_motion(unit: &Unit, end: Vec2, walls: &[Unit]) {
    let (way, thickness) = ([unit.position(), end], thickness(unit));
    for wall in walls {
        let [before, after] = way.map(|at| gap(unit, at, wall));
        let case = || format!("from {before} to {after} at {end}\n{unit:?}\n{wall:?}");
        assert!(after >= before.min(-DEEP), "the gap falls {}", case());
        if after < NEAR {
            let body = wall.shape().place_body(wall.pose()).unwrap();
            oracle::check(&placed(unit, end), &body, Vec2::ZERO, Vec2::ZERO, CLEAR);
        }
        if touch_time(unit, way, wall, Fx::ZERO).is_some() {
            let least = least_gap_between(unit, way, wall) + Fx::from_bits(2);
            assert!(least >= before.min(-DEEP), "it passes {least} deep, {}", case());
        }
        if thickness.is_some_and(|thickness| before + thickness.min(DEEP) >= CLEAR * 8) {
            let touch = touch_time(&Unit::point(), way, wall, CLEAR);
            assert_eq!(touch, None, "its position touches, {}", case());
        }
    }
}

/// Whether a straight way enters a wall from the open, if each wall is grown by `caulk`.
pub fn is_fenced(walls: &[Unit], [from, to]: [Vec2; 2], caulk: Fx) -> bool {
    let time = |way, wall| touch_time(&Unit::point(), way, wall, caulk);
    let span = |wall| Some((time([from, to], wall)?, Fx::ONE - time([to, from], wall)?));
    let mut spans: Vec<_> = walls.iter().filter_map(span).collect();
    spans.sort();
    let mut covered = Fx::ZERO;
    spans.into_iter().any(|(entry, exit)| {
        let is_open = entry > covered;
        covered = covered.max(exit);
        is_open
    })
}

/// Under rules 1 and 2: panics if a unit that goes to `end` comes to overlap a wall, or goes deeper
/// into one, or starts well clear of all and touches one on the straight way there.
pub fn check_old_motion(unit: &Unit, end: Vec2, walls: &[Unit]) {
    let start = unit.position();
    let is_free = least_gap(unit, start, walls) > Fx::from_bits(1 << 16);
    let motion = within_range(end - start);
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
