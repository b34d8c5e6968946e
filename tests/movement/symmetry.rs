//! No one has precedence: ids, slots, the index and the handedness of the map change nothing.

use hitlock::{Angle, Fx, Rules, Settings, Shape, ShapeKind, Sim, Unit, Vec2, World, fx, vec2};
use test_support::dice::{Dice, cases};

use crate::maps::*;

/// Walls, walkers of every kind and a crowd. Round numbers make many ties. No two share a centre.
pub fn melee(dice: &mut Dice, soldiers: i32, spread: i64) -> Vec<Unit> {
    let mut units = rubble(dice, Vec2::ZERO, 32, 6);
    units.extend((-4..=4).map(|x| tile(fx!(0.5), point(x, 3))));
    let blocked_by = dice.pick(&[WALL, WALL | SOLDIER]);
    for at in 0..soldiers {
        let unit = if at % 5 == 0 { any_walker(dice) } else { soldier(Vec2::ZERO) };
        let position = dice.vector(spread);
        if units.iter().all(|other| other.position() != position) {
            units
                .push(unit.at(position).with_blocked_by(blocked_by).with_velocity(dice.vector(32)));
        }
    }
    units
}

/// The units' positions after each tick, until two centres meet, which may part by id.
fn play(world: World, ticks: usize) -> Vec<Vec<Vec2>> {
    let mut sim = Sim::new(world);
    let mut history = Vec::new();
    while history.len() < ticks {
        run(&mut sim, 1);
        history.push(positions(sim.world()));
        let crowd = sim.world().units().filter(|(_, unit)| unit.mass() > Fx::ZERO);
        let mut centres: Vec<_> =
            crowd.map(|(_, unit)| (unit.position().x, unit.position().y)).collect();
        centres.sort();
        if centres.windows(2).any(|two| two[0] == two[1]) {
            break;
        }
    }
    history
}

#[test]
fn renumbering_and_the_cell_size_change_nothing_in_an_old_crowd() {
    cases(30, |dice| {
        // Now and then so dense that each is pushed by its nearest only.
        let (soldiers, spread) = dice.pick(&[(30, 34), (30, 34), (120, 31)]);
        let units = melee(dice, soldiers, spread);
        let settings =
            Settings::new().with_rules(Rules::V2).with_cell_size(dice.pick(&[fx!(0.1), fx!(50)]));
        let mut world = World::with_settings(settings).unwrap();
        let mut order: Vec<_> = (0..units.len()).collect();
        order.sort_by_cached_key(|_| dice.int(0, 999));
        for at in order {
            world.insert(id(5000 - at), units[at].clone()).unwrap();
        }
        let mut history = play(world, 8);
        history.iter_mut().for_each(|tick| tick.reverse());
        assert_eq!(history, play(old_world_of(&units), 8));
    });
}

/// Mirrors in the x axis, and then turns by quarters.
fn mirrored(vector: Vec2, quarters: i64) -> Vec2 {
    (0..quarters).fold(Vec2::new(vector.x, -vector.y), |vector, _| vector.perp())
}

fn mirrored_unit(unit: &Unit, quarters: i64) -> Unit {
    let flip = |point: Vec2| mirrored(point, 0);
    let shape = match unit.shape().kind() {
        ShapeKind::Capsule { from, to, radius, .. } => {
            Shape::capsule(flip(from), flip(to), radius).unwrap()
        }
        ShapeKind::Polygon { points, .. } => {
            Shape::polygon(&points.iter().copied().map(flip).collect::<Vec<_>>()).unwrap()
        }
        _ => unit.shape(),
    };
    let facing: Angle = degrees(90 * quarters) - unit.facing();
    let turned = unit.clone().with_shape(shape).unwrap().with_facing(facing);
    turned
        .at(mirrored(unit.position(), quarters))
        .with_velocity(mirrored(unit.velocity(), quarters))
}

#[test]
fn a_mirrored_old_crowd_plays_mirrored() {
    cases(60, |dice| {
        let (soldiers, spread) = dice.pick(&[(30, 34), (30, 34), (30, 33), (80, 31)]);
        let (units, quarters) = (melee(dice, soldiers, spread), dice.int(0, 3));
        let twins: Vec<_> = units.iter().map(|unit| mirrored_unit(unit, quarters)).collect();
        let mut history = play(old_world_of(&twins), 8);
        history.iter_mut().flatten().for_each(|at| *at = mirrored(*at, quarters));
        assert_eq!(history, play(old_world_of(&units), 8));
    });
}

#[test]
fn a_slide_is_the_same_in_any_order_of_walls_and_turned_by_quarters() {
    cases(400, |dice| {
        let mut walls = rubble(dice, Vec2::ZERO, 32, 8);
        walls.extend((-4..=4).map(|x| tile(fx!(0.5), point(x, 3))));
        let (mut unit, quarters) = (any_walker(dice).at(dice.vector(34)), dice.int(0, 3));
        let turn = |vector: Vec2| mirrored(mirrored(vector, 0), quarters);
        let turned = |unit: &Unit| {
            unit.clone()
                .at(turn(unit.position()))
                .with_facing(unit.facing() + degrees(90 * quarters))
        };
        let settings = Settings::new().with_cell_size(dice.pick(&[fx!(0.1), fx!(50)]));
        let twins: Vec<_> = walls.iter().rev().map(turned).collect();
        let (world, twin) =
            (world_of(&walls), filled(World::with_settings(settings).unwrap(), &twins));
        for _ in 0..8 {
            let wish = dice.vector(33);
            let end = slide(&world, &unit, wish);
            assert_eq!(slide(&twin, &turned(&unit), turn(wish)), turn(end));
            unit = unit.at(end);
        }
    });
}

#[test]
fn a_unit_on_the_axis_of_a_mirrored_map_stays_on_it() {
    cases(200, |dice| {
        let mut walls = rubble(dice, Vec2::ZERO, 32, 3);
        walls.extend(walls.clone().iter().map(|wall| mirrored_unit(wall, 0)));
        let start = Vec2::new(dice.vector(35).x, Fx::ZERO);
        let (world, mut unit) = (world_of(&walls), ball(dice.size(32) + fx!(0.01), start));
        let motion = Vec2::new(dice.vector(34).x, Fx::ZERO);
        for _ in 0..6 {
            unit = unit.clone().at(slide(&world, &unit, motion));
            assert_eq!(unit.position().y, Fx::ZERO);
        }
    });
}

#[cfg(feature = "rayon")]
#[test]
fn threads_change_no_bit() {
    let mut units: Vec<_> = (0..60).map(|x| tile(fx!(0.5), point(x, -1))).collect();
    let at = |number: i32| point(number % 60, number / 60) * fx!(0.9);
    units.extend((0..3000).map(|number| soldier(at(number)).with_velocity(vec2!(0.1, -0.2))));
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| play(old_world_of(&units), 4))
    });
    assert!(one.len() == 4 && one == three);
}
