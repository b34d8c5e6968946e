//! A moment answers as a new world would with the units there, and candidates miss nothing.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::{Among, Faction, Hits, Query, Tags, TargetRadius, Unit, World};
use crate::id::UnitId;
use crate::math::{Fx, Rng, Vec2};
use crate::shape::{Bounds, Shape};

fn vector(rng: &mut Rng, reach: i32) -> Vec2 {
    let [x, y] = [(); 2].map(|()| rng.fx(Fx::from(-reach)..Fx::from(reach)));
    Vec2::new(x, y)
}

/// Mostly none or short, and now and then across the map.
fn motion(rng: &mut Rng) -> Vec2 {
    match rng.int(0..=19) {
        0 => vector(rng, 60),
        1..=9 => vector(rng, 2),
        _ => Vec2::ZERO,
    }
}

fn shape(rng: &mut Rng) -> Shape {
    let size = vector(rng, 2);
    match rng.int(0..=3) {
        0 => Shape::rect(Vec2::new(size.x.abs(), size.y.abs())),
        1 => Shape::capsule(size, vector(rng, 5), Fx::ZERO),
        _ => Shape::circle(size.x.abs()),
    }
    .unwrap()
}

fn crowd(rng: &mut Rng) -> World {
    let mut world = World::new();
    for id in 0..150 {
        let unit = Unit::new(shape(rng)).unwrap().at(vector(rng, 30)).with_velocity(motion(rng));
        let unit = unit
            .with_faction(Faction::new(id % 2))
            .with_tags(Tags::from_bits(rng.int(0..=2) as u64));
        world.insert(UnitId::new(id.into()), unit).unwrap();
    }
    world
}

fn copy(world: &World, change: impl Fn(usize, Unit) -> Unit) -> World {
    let mut copy = World::new();
    for (slot, unit) in world.stored().enumerate() {
        copy.insert(unit.id(), change(slot, unit.to_unit())).unwrap();
    }
    copy
}

fn query(rng: &mut Rng) -> Query {
    let walls = Tags::from_bits(rng.int(0..=1) as u64);
    let query = match rng.int(0..=2) {
        0 => Query::overlap(shape(rng)).with_occluded_by(walls),
        1 => Query::nearest(9.into()).with_limit(rng.int(1..=3) as u32).with_occluded_by(walls),
        _ => Query::sweep(shape(rng), vector(rng, 9)).with_moving_targets(rng.int(0..=1) == 0),
    };
    let rules = [TargetRadius::Body, TargetRadius::Center, TargetRadius::AtLeast(Fx::ONE)];
    query
        .cast_by(UnitId::new(rng.int(0..=149) as u64))
        .with_target_radius(rules[rng.int(0..=2) as usize])
}

#[test]
fn a_moment_answers_as_a_world_with_the_units_there() {
    let (rng, mut found) = (&mut Rng::new(1), 0);
    let (mut world, mut hits, mut expected) =
        (crowd(rng), Hits::with_edge_distances(), Hits::with_edge_distances());
    for _ in 0..12 {
        let (before, time) = (world.clone(), rng.fx(Fx::ZERO..Fx::ONE));
        let motions: Vec<Vec2> = world.slots().map(|_| motion(rng)).collect();
        world.advance(&motions);
        let moved = |time: Fx| {
            copy(&before, |slot, unit| unit.clone().at(unit.position() + motions[slot] * time))
        };
        let moving = copy(&before, |slot, unit| unit.with_velocity(motions[slot]));
        let pairs = [
            (world.now(), moved(Fx::ONE)),
            (world.at(&motions, time), moved(time)),
            (world.during(&motions), moving),
        ];
        for (moment, same) in &pairs {
            for _ in 0..40 {
                let query = query(rng);
                moment.query(&query, None, &mut hits).unwrap();
                same.query(&query, &mut expected).unwrap();
                assert_eq!(hits, expected, "{query:?}");
                found += hits.len();
            }
            let query = query(rng);
            assert_eq!(
                moment.explain_all(&query).unwrap().verdicts(),
                same.explain_all(&query).unwrap().verdicts()
            );
        }
    }
    assert!(found > 500, "{found}");
}

#[test]
fn candidates_hold_every_unit_that_is_touched_on_its_way() {
    let (rng, mut found) = (&mut Rng::new(2), 0);
    let (mut world, mut hits) = (crowd(rng), Hits::new());
    for _ in 0..8 {
        let motions: Vec<Vec2> = world.slots().map(|_| motion(rng)).collect();
        world.advance(&motions);
        for _ in 0..40 {
            let (centre, radius, by) = (vector(rng, 30), rng.fx(Fx::ULP..3.into()), motion(rng));
            let among = Among::tagged(Tags::from_bits(rng.int(0..=3) as u64));
            let is_wanted = |&slot: &u32| {
                among.any_tags == Tags::NONE || world.get(slot).tags().intersects(among.any_tags)
            };
            let mut proposed = [(); 3].map(|()| BTreeSet::new());
            let [along, near, inside] = &mut proposed;
            world.each_along(among, centre, radius, by, |slot, _| _ = along.insert(slot));
            world.each_near(among, centre, radius, |slot| _ = near.insert(slot));
            world.each_in(among, Bounds::around(centre, radius).swept(by), |slot| {
                _ = inside.insert(slot)
            });
            for (proposed, by) in proposed.iter().zip([by, Vec2::ZERO, by]) {
                let query = Query::sweep(Shape::circle(radius).unwrap(), by)
                    .at(centre)
                    .with_moving_targets(true);
                world.during(&motions).query(&query, None, &mut hits).unwrap();
                assert!(hits.slots().filter(is_wanted).all(|slot| proposed.contains(&slot)));
                assert!(proposed.iter().all(is_wanted));
                found += hits.len();
            }
        }
    }
    assert!(found > 500, "{found}");
}

#[test]
fn a_search_in_a_pile_stops_when_it_is_told_to() {
    let (mut world, mut visits) = (World::new(), 0);
    (0..999).for_each(|id| world.insert(UnitId::new(id), Unit::point()).unwrap());
    world.try_each_near(Among::tagged(Tags::NONE), Vec2::ZERO, Fx::ONE, |_| {
        visits += 1;
        ControlFlow::Break(())
    });
    world.each_along(Among::tagged(Tags::NONE), -Vec2::X, Fx::ONE, Vec2::X, |_, latest| {
        (visits, *latest) = (visits + 1, -Fx::ULP)
    });
    assert_eq!(visits, 2);
}
