//! What a crowd promises of every tick, checked pair by pair in floats.

use hitlock::{Faction, Fx, ShapeKind, Stops, Unit, Vec2, World};

fn float(value: Fx) -> f64 {
    value.to_bits() as f64
}

fn parts(vector: Vec2) -> [f64; 2] {
    [float(vector.x), float(vector.y)]
}

/// The radius of a round unit that is in the crowd.
fn radius(unit: &Unit) -> Option<f64> {
    let is_member = unit.mass() > Fx::ZERO && unit.is_alive() && !is_wall(unit);
    match unit.shape().kind() {
        ShapeKind::Circle { radius, .. } if is_member => Some(float(radius)),
        ShapeKind::Point if is_member => Some(0.0),
        _ => None,
    }
}

fn is_wall(unit: &Unit) -> bool {
    unit.wall() != Stops::NONE || unit.faction() == Faction::NONE
}

/// How far apart two positions are at the start of the tick, and at their nearest.
fn distances(a: &Unit, b: &Unit) -> [f64; 2] {
    let ([x, y], [u, v]) = (parts(a.position() - b.position()), parts(a.velocity() - b.velocity()));
    let time = (-(x * u + y * v) / (u * u + v * v).max(1.0)).clamp(0.0, 1.0);
    [x.hypot(y), (x + u * time).hypot(y + v * time)]
}

/// Whether a unit may be in a pile, where pushes come before promises.
fn may_be_piled(world: &World, unit: &Unit, own: f64) -> bool {
    let is_deep = |(_, other): &(_, Unit)| {
        let depth = |theirs: f64| own + theirs - distances(unit, other)[0] - 0.39 * own.min(theirs);
        radius(other).map_or(!is_wall(other) && other.is_alive() && other.mass() > Fx::ZERO, |it| {
            depth(it) >= 0.0
        })
    };
    world.units().filter(is_deep).count() > 1
}

/// Takes a [preview's world](hitlock::Preview::world), in which each velocity is a real motion. At no
/// time of the tick do enemies or holders get into each other, or allies over a fifth of a diameter.
///
/// # Panics
/// If they do, although no wall moves and neither is in a pile.
pub fn check_motions(world: &World) {
    let units: Vec<_> = world.units().collect();
    if units.iter().any(|(_, unit)| is_wall(unit) && unit.velocity() != Vec2::ZERO) {
        return;
    }
    let members: Vec<_> =
        units.iter().filter_map(|(id, unit)| Some((id, unit, radius(unit)?))).collect();
    for (index, &(id, a, own)) in members.iter().enumerate() {
        for &(other, b, theirs) in
            members[..index].iter().filter(|it| it.1.height().overlaps(a.height()))
        {
            let ([start, least], reach) = (distances(a, b), own + theirs);
            let is_soft = world.are_allied(a.faction(), b.faction()) && !a.holds() && !b.holds();
            let nearest = reach - if is_soft { 0.4 * own.min(theirs) } else { 0.0 };
            let rounding = 64.0 + reach * 5e-7 + start * 1e-12;
            if start >= nearest - rounding / 2.0 && least < nearest - rounding {
                let is_excused = may_be_piled(world, a, own) || may_be_piled(world, b, theirs);
                assert!(is_excused, "{id} and {other} get from {start} to {least} ULP, of {reach}");
            }
        }
    }
}
