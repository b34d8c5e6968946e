//! Scenes for the limits of the rules, and for corners that chance seldom reaches.

use hitlock::{
    Angle, Command, Fx, Rng, Settings, Shape, Stops, Tags, Unit, UnitId, Vec2, World, fx, vec2,
};

use crate::{assert_reached, play, seeds};

fn world_of(units: impl IntoIterator<Item = Unit>) -> World {
    let mut world = World::new();
    (0..).zip(units).for_each(|(id, unit)| world.insert(UnitId::new(id), unit).unwrap());
    world
}

fn jitter(rng: &mut Rng, most: Fx) -> Vec2 {
    Vec2::new(rng.fx(-most..most), rng.fx(-most..most))
}

fn ball(radius: Fx) -> Unit {
    Unit::circle(radius).unwrap()
}

fn slab(half: Vec2) -> Unit {
    Unit::new(Shape::rect(half).unwrap()).unwrap().with_wall(Stops::ALL)
}

/// A heap of bodies, of a number around each limit, that a unit overlaps.
#[test]
fn heaps() {
    for seed in seeds(12) {
        let rng = &mut Rng::new(seed);
        let (count, body) = match seed % 4 {
            step @ (0 | 1) => (64 + step, ball(fx!(1))),
            step => (254 + step, slab(vec2!(0.5, 0.5)).with_wall(Stops::NONE)),
        };
        let hero = ball(fx!(2)).with_blocked_by(Tags::bit(0)).with_velocity(vec2!(0.5, 0.125));
        let heap = (0..count).map(|_| body.clone().at(vec2!(1.5, 1.5) + jitter(rng, fx!(0.2))));
        let world = world_of([hero].into_iter().chain(heap.map(|it| it.with_tags(Tags::bit(0)))));
        play(seed, world, 1, |_, _| Vec::new());
    }
    assert_reached(&["a jam", "too many limits"]);
}

/// Two long walls that close at a small angle, with units between them.
#[test]
fn scissors() {
    for seed in seeds(20) {
        let rng = &mut Rng::new(seed);
        let (blade, tilt) = (slab(vec2!(40, 0.5)), Angle::from_degrees(rng.fx(fx!(0)..fx!(14))));
        let upper = blade.clone().at(vec2!(0, 1.3)).with_facing(tilt).with_velocity(vec2!(0, -0.2));
        let units = (0..3).map(|_| ball(fx!(0.5)).at(jitter(rng, fx!(0.2))));
        play(seed, world_of(units.chain([upper, blade.at(vec2!(0, -1))])), 6, |_, _| Vec::new());
    }
    assert_reached(&["scissors", "a shove"]);
}

/// A unit in a post that is ringed by a fence, on which a number of small walls stand.
#[test]
fn fences_that_many_walls_touch() {
    for seed in seeds(2) {
        let rng = &mut Rng::new(seed);
        let studs = (0..64 + seed % 2)
            .map(|_| slab(vec2!(0.05, 0.05)).at(vec2!(0.7, 2) + jitter(rng, fx!(0.04))));
        let walls = [
            slab(vec2!(0.3, 9)),
            slab(vec2!(5, 9)).at(vec2!(-5, 0)),
            slab(vec2!(0.01, 3)).at(vec2!(0.7, 0)),
        ];
        let world = world_of([ball(fx!(0.5))].into_iter().chain(walls).chain(studs));
        play(seed, world, 1, |_, _| Vec::new());
    }
    assert_reached(&["a fence that too many walls touch"]);
}

/// So many units, and so fast, that all are near each other.
#[test]
fn too_many_pairs() {
    let rng = &mut Rng::new(0);
    let unit = |_| ball(fx!(0.05)).with_mass(fx!(1)).at(jitter(rng, fx!(12)));
    let world = world_of((0..800).map(unit));
    play(0, world, 1, |world, _| {
        world.units().map(|(id, _)| Command::move_to(id, jitter(rng, fx!(50)))).collect()
    });
    assert_reached(&["ranges that are lowered"]);
}

/// A pile at the map's edge, where velocities lead out of it, with no wall in the world.
#[test]
fn piles_at_the_edge() {
    for seed in seeds(5) {
        let rng = &mut Rng::new(seed);
        let settings = Settings::new().with_bounds(vec2!(-1, -1), vec2!(1, 1));
        let mut world = World::with_settings(settings).unwrap();
        for id in 0..5 {
            let unit = ball(fx!(0.5)).with_mass(fx!(1)).at(vec2!(0.5, 0.5) + jitter(rng, fx!(0.5)));
            world.insert(UnitId::new(id), unit.with_velocity(jitter(rng, fx!(1)))).unwrap();
        }
        play(seed, world, 5, |_, _| Vec::new());
    }
}

/// A door crushes a unit, and stops. A plank is knocked flat against it.
#[test]
fn a_door_that_stops() {
    let (door, plank) = (UnitId::new(0), UnitId::new(1));
    let flat = Unit::new(Shape::rect(vec2!(0.25, 0)).unwrap()).unwrap().at(vec2!(-0.25, 2));
    let walls = [slab(vec2!(0.5, 0.5)), flat, slab(vec2!(0.5, 9)).at(vec2!(2, 0))];
    let world = world_of(walls.into_iter().chain([ball(fx!(0.5)).at(vec2!(1, 0))]));
    play(0, world, 3, |_, tick| match tick {
        1 => vec![Command::knock_back_to(plank, vec2!(-0.25, 0))],
        2 => vec![Command::move_to(door, vec2!(0.25, 0))],
        _ => vec![Command::move_to(door, vec2!(0.5, 0)), Command::halt(door)],
    });
    assert_reached(&["a shove without a way out", "searches for room"]);
}

/// Units are pressed into a wedge, and one of them starts a little too deep in it.
#[test]
fn wedges() {
    for seed in seeds(30) {
        let rng = &mut Rng::new(seed);
        let axis = Angle::from_degrees(rng.fx(fx!(0)..fx!(360)));
        let half = Angle::from_degrees(rng.fx(fx!(5)..fx!(60)));
        let walls = [axis + half, axis - half].map(|facing| slab(vec2!(20, 0)).with_facing(facing));
        let snug = axis.direction() * (fx!(0.5) / half.direction().y);
        let units = [fx!(0.0004), fx!(0.5)].map(|aside| {
            let velocity = jitter(rng, fx!(0.2)) - axis.direction();
            ball(fx!(0.5)).at(snug + jitter(rng, aside)).with_velocity(velocity)
        });
        play(seed, world_of(walls.into_iter().chain(units)), 4, |_, _| Vec::new());
    }
    assert_reached(&["a lift", "a lift that does not stand"]);
}

/// A walker whose goal is straight behind a round wall.
#[test]
fn posts() {
    for seed in seeds(6) {
        let rng = &mut Rng::new(seed);
        let way = [Vec2::X, vec2!(0.6, -0.8), vec2!(-1, -1)][seed as usize % 3];
        let walker = ball(fx!(0.5)).at(way * fx!(-3)).with_mass(Fx::from_int(seed as i32 % 2));
        let world = world_of([walker, ball(rng.fx(fx!(0)..fx!(1))).with_wall(Stops::ALL)]);
        let order = Command::walk_to(UnitId::new(0), way * fx!(3), fx!(0.25), &[]);
        play(seed, world, 40, |_, tick| Vec::from_iter((tick == 1).then(|| order.clone())));
    }
    assert_reached(&["a walker that meets a post head-on"]);
}

/// About as many units on one point as it takes to be lost.
#[test]
fn piles_on_one_point() {
    for seed in seeds(4) {
        let rng = &mut Rng::new(seed);
        let unit = |_| ball(rng.fx(fx!(0.3)..fx!(0.6))).with_mass(fx!(1));
        play(seed, world_of((0..16 + seed % 4).map(unit)), 10, |_, _| Vec::new());
    }
    assert_reached(&["a lost member"]);
}

/// Light and heavy units in a pen that is too small for them. Few such scenes jostle until weary.
#[test]
fn pens() {
    for seed in seeds(1).map(|seed| seed + 5) {
        let rng = &mut Rng::new(seed);
        let sides = [vec2!(3.5, 0), vec2!(0, 3.5), vec2!(-3.5, 0), vec2!(0, -3.5)];
        let pen = sides.map(|side| slab(vec2!(2, 2)).at(side));
        let masses = [fx!(1), fx!(1000)].into_iter().cycle().take(16);
        let units = masses.map(|mass| ball(fx!(0.5)).with_mass(mass).at(jitter(rng, fx!(1))));
        play(seed, world_of(units.chain(pen)), 150, |_, _| Vec::new());
    }
    assert_reached(&["a weary member", "a crammed member"]);
}
