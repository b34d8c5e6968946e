//! Least depths, ranges from a body, and edge distances: against brute force, and as people type them.

use std::cell::Cell;

use hitlock::narrow;
use hitlock::{
    Faction, Fx, Hits, Order, Outline, PlacedBody, Pose, Query, QueryKind, RangeFrom, Reason,
    Shape, ShapeKind, TargetRadius, Unit, UnitId, Vec2, World, fx, vec2,
};

use crate::brute::{ask, rows};
use crate::dice::cases;
use crate::layout::Game;
use crate::oracle;

fn body(unit: &Unit) -> PlacedBody {
    unit.shape().place_body(unit.pose()).unwrap()
}

fn gap(shape: &Shape, pose: Pose, unit: &Unit) -> Option<Fx> {
    narrow::separation(&shape.place(pose).ok()?, &body(unit)).map(|separation| separation.gap())
}

#[test]
fn a_least_depth_agrees_with_brute_force_and_comes_before_the_limit() {
    let shallow = Cell::new(0);
    cases(150, |dice| {
        let game = Game::new(dice, 30);
        for _ in 0..12 {
            let query = game.query(dice).with_target_radius(TargetRadius::Body);
            let QueryKind::Overlap { shape, .. } = query.kind() else { continue };
            let Some(all) = game.model.answer(&query.clone().with_limit(u32::MAX)) else {
                continue;
            };
            if all.is_empty() || matches!(shape.kind(), ShapeKind::Sector { .. }) {
                continue;
            }
            let (pose, tolerance) =
                (game.world.pose_of(&query).unwrap(), game.world.settings().tolerance());
            let depth = |id: UnitId| -gap(shape, pose, &game.model.units[&id]).unwrap();
            let least = depth(dice.pick(&all).0) + tolerance + Fx::from_bits(dice.int(0, 1));
            let least = least.clamp(Fx::ZERO, Fx::LIMIT);
            let is_deep = |id| depth(id) + tolerance >= least && depth(id) + depth(id) >= least;
            let deep = all.iter().copied().filter(|row| is_deep(row.0));
            let deep: Vec<_> = deep.take(query.limit().unwrap_or(u32::MAX) as usize).collect();
            let query = query.clone().with_min_depth(least);
            assert_eq!(ask(&game.world, &query), deep, "{query:?}");
            let explanation = game.world.explain_all(&query).unwrap();
            for row in &all {
                let verdict = explanation.verdict(row.0).unwrap();
                assert_eq!(verdict.reason() == Some(Reason::TooShallow), !is_deep(row.0));
                assert_eq!(verdict.is_hit(), deep.contains(row));
                shallow.set(shallow.get() + usize::from(!is_deep(row.0)));
            }
        }
    });
    assert!(shallow.get() > 200, "{shallow:?}");
}

#[test]
fn buildings_may_stand_flush_and_a_typed_depth_is_deep_enough() {
    let (mut world, plot) = (World::new(), Shape::rect(vec2!(0.15, 0.15)).unwrap());
    let house = UnitId::new(1);
    world.insert(house, Unit::new(plot.clone()).unwrap()).unwrap();
    for tenths in 0..60 {
        let at = |thousandths: i32| {
            Vec2::new(format!("{}e-3", tenths * 100 + thousandths).parse().unwrap(), Fx::ZERO)
        };
        world.set_position(house, at(0)).unwrap();
        let is_taken = |offset, depth| {
            !ask(&world, &Query::overlap(plot.clone()).at(at(offset)).with_min_depth(depth))
                .is_empty()
        };
        assert!(!is_taken(300, fx!(0.001)) && !is_taken(300, fx!(0.0000001)));
        assert!(is_taken(290, fx!(0.01)) && !is_taken(291, fx!(0.01)));
    }
}

#[test]
fn a_range_from_the_body_agrees_with_brute_force() {
    let found = Cell::new(0);
    cases(150, |dice| {
        let game = Game::new(dice, 40);
        for _ in 0..12 {
            let query =
                game.query(dice).with_target_radius(TargetRadius::Body).with_order(Order::Distance);
            let (&QueryKind::Nearest { range, .. }, Some(caster)) = (query.kind(), query.caster())
            else {
                continue;
            };
            let (caster, tolerance) =
                (&game.model.units[&caster], game.world.settings().tolerance());
            let pose = Pose::new(game.world.pose_of(&query).unwrap().position(), caster.facing());
            let Ok(own) = caster.shape().place(pose) else { continue };
            // A body with no size is empty as a shape, and two points have an exact distance.
            let is_point = matches!(own.outline(), Outline::Rounded { points: [_], radius, .. } if radius == Fx::ZERO);
            if is_point || own.outline() == Outline::Empty {
                continue;
            }
            let allowed =
                query.min_range().map_or(Fx::MIN, |min| min - tolerance)..=range + tolerance;
            let passing = game.model.units.iter().filter(|(id, _)| game.model.passes(&query, **id));
            let gaps =
                passing.map(|(&id, unit)| (id, gap(&caster.shape(), pose, unit).unwrap(), None));
            let mut expected: Vec<_> = gaps.filter(|row| allowed.contains(&row.1)).collect();
            expected.sort_by_key(|row| (row.1, row.0));
            expected.truncate(query.limit().unwrap() as usize);
            let query = query.with_range_from(RangeFrom::Body);
            assert_eq!(ask(&game.world, &query), expected, "{query:?}");
            if let Some(&(id, distance, _)) = expected.first() {
                oracle::check(
                    &own,
                    &body(&game.model.units[&id]),
                    Vec2::ZERO,
                    Vec2::ZERO,
                    tolerance,
                );
                let verdict = game.world.explain(&query, id).unwrap();
                assert_eq!((verdict.is_hit(), verdict.distance()), (true, distance));
                found.set(found.get() + 1);
            }
        }
    });
    assert!(found.get() > 80, "{found:?}");
}

#[test]
fn a_melee_range_is_from_edge_to_edge() {
    let (mut world, [biter, prey]) = (World::new(), [1, 2].map(UnitId::new));
    world.insert(biter, Unit::circle(fx!(0.375)).unwrap()).unwrap();
    world.insert(prey, Unit::circle(fx!(0.625)).unwrap().with_faction(Faction::new(1))).unwrap();
    let bite = Query::nearest(fx!(0.1)).cast_by(biter).with_range_from(RangeFrom::Body);
    world.set_position(prey, vec2!(0.66, 0.88)).unwrap();
    assert_eq!(ask(&world, &bite).len(), 1);
    world.set_position(prey, vec2!(1.11, 0)).unwrap();
    assert_eq!(world.explain(&bite, prey).unwrap().to_string(), "missed: 0.01 too far");
}

#[test]
fn every_hit_gives_its_edge_distance_if_the_buffer_asks() {
    let measured = Cell::new(0);
    cases(40, |dice| {
        let (game, mut hits, mut plain) =
            (Game::new(dice, 30), Hits::with_edge_distances(), Hits::new());
        for _ in 0..10 {
            let query = game.query(dice);
            game.world.query(&query, &mut hits).unwrap();
            game.world.query(&query, &mut plain).unwrap();
            assert_eq!(rows(&hits), rows(&plain));
            assert!(plain.iter().all(|hit| hit.edge_distance().is_none()));
            let origin = game.world.pose_of(&query).unwrap();
            for hit in &hits {
                let Some(gap) = gap(&Shape::point(), origin, &game.model.units[&hit.id()]) else {
                    continue;
                };
                assert_eq!(hit.edge_distance(), Some(gap), "{query:?}");
                measured.set(measured.get() + 1);
            }
        }
    });
    assert!(measured.get() > 500, "{measured:?}");
}
