//! Layouts that the index's coarse, wrapping coordinates and the sort's short keys could get wrong.

use hitlock::{Fx, Order, Query, Settings, Shape, TargetRadius, Unit, UnitId, Vec2, World, narrow};

use crate::brute::ask;
use crate::dice::{Dice, cases, vector};

fn world_of(settings: Settings, units: &[(u64, Vec2)]) -> World {
    let mut world = World::with_settings(settings).unwrap();
    for &(id, position) in units {
        world.insert(UnitId::new(id), Unit::point().at(position)).unwrap();
    }
    world
}

fn ids(world: &World, query: &Query) -> Vec<u64> {
    ask(world, query).iter().map(|row| row.0.get()).collect()
}

fn square(of: Vec2) -> i128 {
    i128::from(of.x.to_bits()).pow(2) + i128::from(of.y.to_bits()).pow(2)
}

fn nearest_centre(origin: Vec2, range: Fx) -> Query {
    Query::nearest(range).at(origin).with_target_radius(TargetRadius::Center)
}

fn within(dice: &mut Dice, bits: u32) -> Vec2 {
    vector(dice.int(-(1 << bits), 1 << bits), dice.int(-(1 << bits), 1 << bits))
}

#[test]
fn the_nearest_centre_in_a_crowd_is_the_true_one() {
    cases(20, |dice| {
        let units: Vec<_> = (0..200).map(|id| (id, within(dice, 36))).collect();
        // From one unit in four cells to four in each.
        let cell_size = Fx::from_bits(dice.int(1 << 32, 9 << 31));
        let world = world_of(Settings::new().with_cell_size(cell_size), &units);
        for _ in 0..400 {
            // Half of the origins are all but as near to one unit as to its neighbour.
            let (_, one) = dice.pick(&units);
            let others = units.iter().map(|unit| unit.1).filter(|&other| other != one);
            let other = others.min_by_key(|&other| square(other - one)).unwrap();
            let middle = one.lerp(other, Fx::from_bits(1 << 31)) + within(dice, 22);
            let origin = if dice.one_in(2) { middle } else { within(dice, 36) };
            let [min, range] = [dice.int(0, 1 << 31), dice.int(1 << 31, 1 << 34)];
            let allowed = i128::from(min).pow(2)..=i128::from(range).pow(2);
            let all = units.iter().map(|&(id, at)| (square(at - origin), id));
            let expected = all.filter(|(square, _)| allowed.contains(square)).min();
            let query =
                nearest_centre(origin, Fx::from_bits(range)).with_min_range(Fx::from_bits(min));
            assert_eq!(
                ids(&world, &query),
                Vec::from_iter(expected.map(|unit| unit.1)),
                "{query:?}"
            );
        }
    });
}

#[test]
fn a_far_unit_whose_coordinates_wrap_does_not_hide_a_near_one() {
    for far in (1..=16).map(|laps| Vec2::new((64 * laps).into(), Fx::ZERO)) {
        let units = [(1, far), (2, vector(1 << 30, 0))];
        let world = world_of(Settings::new().with_cell_size(Fx::ONE), &units);
        assert_eq!(ids(&world, &nearest_centre(Vec2::ZERO, 2000.into())), [2], "{far:?}");
    }
}

#[test]
fn points_on_the_rim_of_a_sector_are_found_whatever_the_cells() {
    let found = std::cell::Cell::new(0);
    cases(200, |dice| {
        let (radius, arc) = (Fx::from_bits(dice.int(1 << 30, 1 << 36)), dice.int(1, 200) as i32);
        let (sector, facing) = (Shape::sector(radius, arc.into()).unwrap(), dice.angle());
        let rim = (-4..=4).map(|eighths| {
            let turn = hitlock::Angle::from_degrees(Fx::from_bits(i64::from(arc * eighths) << 29));
            Vec2::new(radius - Fx::from_bits(dice.int(0, 40)), Fx::ZERO).rotate(facing + turn)
        });
        let units: Vec<_> = (0..).zip(rim.chain([Vec2::ZERO])).collect();
        let world = world_of(Settings::new().with_cell_size(Fx::ONE), &units);
        let query = Query::overlap(sector.clone()).with_rotation(facing).with_order(Order::Id);
        let placed = sector.place(world.pose_of(&query).unwrap()).unwrap();
        let is_hit = |unit: &&(u64, Vec2)| {
            let body = Shape::point().place_body(Unit::point().at(unit.1).pose()).unwrap();
            narrow::overlaps(&placed, &body, world.settings().tolerance()).unwrap()
        };
        let expected: Vec<_> = units.iter().filter(is_hit).map(|unit| unit.0).collect();
        assert_eq!(ids(&world, &query), expected, "{query:?}");
        found.set(found.get() + expected.len());
    });
    assert!(found.get() > 1500, "{found:?}");
}

#[test]
fn hits_are_in_order_whichever_bits_their_keys_differ_in() {
    cases(300, |dice| {
        let (base, shift) = (dice.int(i64::MIN, i64::MAX) as u64, dice.int(0, 56));
        let bits = dice.pick(&[2, 16, 31, 36]);
        let mut units: Vec<_> = (0..dice.int(2, 70) as u64)
            .map(|i| (base.wrapping_add((i * 37 % 71) << shift), within(dice, bits)))
            .collect();
        let world = world_of(Settings::new(), &units);
        let query = Query::overlap(Shape::circle(100.into()).unwrap());
        for (order, weight) in [(Order::Id, 0), (Order::Distance, 1)] {
            units.sort_by_key(|&(id, at)| (weight * square(at), id));
            let expected: Vec<_> = units.iter().map(|unit| unit.0).collect();
            assert_eq!(ids(&world, &query.clone().with_order(order)), expected);
        }
    });
}
