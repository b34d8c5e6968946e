//! The maps and units that the tests share.

use hitlock::{
    Angle, Command, Event, Fx, Rules, Shape, Sim, Stops, Tags, Unit, UnitId, Vec2, Walk, World, fx,
};
use test_support::dice::{Dice, LIMIT, in_range, vector};
use test_support::walls::walker;

pub const WALL: Tags = Tags::bit(0);
pub const SOLDIER: Tags = Tags::bit(1);

pub fn id(number: usize) -> UnitId {
    UnitId::new(number as u64)
}

/// The units get the ids 0, 1 and so on.
pub fn world_of<'a>(units: impl IntoIterator<Item = &'a Unit>) -> World {
    filled(World::new(), units)
}

pub fn old_world_of<'a>(units: impl IntoIterator<Item = &'a Unit>) -> World {
    filled(World::with_rules(Rules::V2), units)
}

pub fn filled<'a>(mut world: World, units: impl IntoIterator<Item = &'a Unit>) -> World {
    for (number, unit) in units.into_iter().enumerate() {
        world.insert(id(number), unit.clone()).unwrap();
    }
    world
}

pub fn wall(shape: Shape, at: Vec2) -> Unit {
    Unit::new(shape).unwrap().at(at).with_tags(WALL)
}

/// A wall that needs no tag.
pub fn slab(half_extents: Vec2, at: Vec2) -> Unit {
    Unit::new(Shape::rect(half_extents).unwrap()).unwrap().at(at).with_wall(Stops::ALL)
}

pub fn hero(at: Vec2) -> Unit {
    Unit::circle(fx!(0.5)).unwrap().at(at)
}

/// A number as it is typed with so many decimals.
pub fn typed(value: f64, decimals: usize) -> Fx {
    format!("{value:.decimals$}").parse().unwrap()
}

pub fn step(sim: &mut Sim, commands: &[Command]) -> Vec<Event> {
    let mut events = Vec::new();
    sim.step(commands, &mut events);
    events
}

/// The ids in the `crushed` events.
pub fn crushed(events: &[Event]) -> Vec<u64> {
    let unit = |event: &Event| match event {
        Event::Crushed { unit, .. } => Some(unit.get()),
        _ => None,
    };
    events.iter().filter_map(unit).collect()
}

pub fn tile(half: Fx, at: Vec2) -> Unit {
    wall(Shape::rect(Vec2::new(half, half)).unwrap(), at)
}

/// A wall of no thickness.
pub fn fence(at: Vec2, from: Vec2, to: Vec2) -> Unit {
    wall(Shape::capsule(from, to, Fx::ZERO).unwrap(), at)
}

pub fn ball(radius: Fx, at: Vec2) -> Unit {
    Unit::circle(radius).unwrap().at(at).with_blocked_by(WALL)
}

pub fn soldier(at: Vec2) -> Unit {
    ball(fx!(0.5), at).with_mass(Fx::ONE).with_tags(SOLDIER)
}

pub fn point(x: i32, y: i32) -> Vec2 {
    Vec2::new(x.into(), y.into())
}

pub fn degrees(whole: i64) -> Angle {
    Angle::from_degrees(Fx::from_bits(whole << 32))
}

pub fn slide(world: &World, unit: &Unit, motion: Vec2) -> Vec2 {
    world.slide(&walker(unit), motion, &mut Walk::new()).unwrap()
}

pub fn run(sim: &mut Sim, ticks: usize) {
    for _ in 0..ticks {
        sim.step(&[] as &[Command], &mut Vec::new());
    }
}

pub fn positions(world: &World) -> Vec<Vec2> {
    world.units().map(|(_, unit)| unit.position()).collect()
}

/// The origin, or a spot `margin` units from a corner of the map.
pub fn site(dice: &mut Dice, margin: i64) -> Vec2 {
    let far = LIMIT - (margin << 32) - dice.int(0, 1 << 32);
    if dice.one_in(2) {
        Vec2::ZERO
    } else {
        vector(far * dice.pick(&[-1, 1]), far * dice.pick(&[-1, 1]))
    }
}

/// A point, a circle, a box, a capsule or a polygon, within about a unit of its position.
pub fn any_walker(dice: &mut Dice) -> Unit {
    let shape = if dice.one_in(2) { dice.shape_of(1, 31) } else { dice.body(31) };
    Unit::new(shape).unwrap().with_facing(dice.angle()).with_blocked_by(WALL)
}

/// Bodies of every kind, thrown around a point.
pub fn rubble(dice: &mut Dice, centre: Vec2, scale: i64, count: i64) -> Vec<Unit> {
    let mut piece = |_| {
        let at = in_range(centre + dice.vector(scale + 2));
        wall(dice.body(scale), at).with_facing(dice.angle())
    };
    (0..count).map(&mut piece).collect()
}
