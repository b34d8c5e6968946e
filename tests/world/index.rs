//! The index against brute force, while units come, move, change and go.

use std::cell::Cell;

use hitlock::{Fx, Hits, Query, Settings, Shape, TargetRadius, Unit, UnitId, Vec2, World};

use crate::brute::{ask, rows};
use crate::dice::{Dice, cases, in_range};
use crate::layout::{Game, Layout};

/// Gives the number of queries that hit something.
fn compare(game: &Game, dice: &mut Dice, queries: usize) -> usize {
    // One buffer for all, so that whatever a query leaves in it shows.
    let mut hits = Hits::new();
    let mut with_hits = 0;
    for _ in 0..queries {
        let query = game.query(dice);
        game.world.query(&query, &mut hits).unwrap();
        if let Some(expected) = game.model.answer(&query) {
            assert_eq!(rows(&hits), expected, "{query:?} in {:?}", game.layout);
            with_hits += usize::from(!hits.is_empty());
        }
    }
    with_hits
}

#[test]
fn small_worlds_agree_with_brute_force() {
    let with_hits = Cell::new(0);
    cases(120, |dice| {
        let units = dice.pick(&[0, 3, 12, 40]);
        let mut game = Game::new(dice, units);
        for _ in 0..8 {
            (0..dice.int(1, 30)).for_each(|_| game.mutate(dice));
            with_hits.set(with_hits.get() + compare(&game, dice, 4));
        }
        assert!(game.world.units().eq(game.model.units));
    });
    assert!(with_hits.get() > 1000, "only {with_hits:?} queries hit anything");
}

#[test]
fn crowds_that_grow_migrate_and_die_agree_with_brute_force() {
    cases(10, |dice| {
        let mut game = Game::new(dice, 600);
        compare(&game, dice, 12);
        (0..600).for_each(|_| game.mutate(dice));
        compare(&game, dice, 12);
        game.layout = Layout::new(dice);
        (0..1500).for_each(|_| game.mutate(dice));
        compare(&game, dice, 12);
        while game.world.len() > 30 {
            game.remove(dice);
        }
        compare(&game, dice, 12);
        assert!(game.world.units().eq(game.model.units));
    });
}

/// The index rounds to its own steps, so it is most likely to lose a unit that barely touches.
#[test]
fn a_unit_that_barely_touches_is_found() {
    cases(30, |dice| {
        let game = Game::new(dice, 100);
        let all = hitlock::Filter::new().with_include_dead(true).with_include_invulnerable(true);
        for _ in 0..30 {
            let (id, origin) = (game.model.any_id(dice).unwrap(), game.query(dice));
            let origin = in_range(game.world.pose_of(&origin).unwrap().position());
            let rule = dice.pick(&[TargetRadius::Body, TargetRadius::Center]);
            let aim =
                |query: Query| query.at(origin).with_target_radius(rule).with_filter(all.clone());
            let way = dice.pick(&[Vec2::ZERO, game.model.units[&id].position() - origin]);
            let motion = in_range(way + dice.vector(36));
            let gap = game.world.explain(&aim(Query::ray(motion)), id).unwrap().gap().unwrap();
            let radius = (gap - game.world.settings().tolerance()).max(Fx::ULP);
            let Ok(circle) = Shape::circle(radius) else { continue };
            let mut queries = vec![Query::sweep(circle, motion)];
            let range = game.world.explain(&aim(Query::nearest(Fx::ZERO)), id).unwrap().distance();
            if let Ok(circle) = Shape::circle(range.max(Fx::ULP)) {
                queries.push(Query::overlap(circle));
                queries.push(Query::nearest(range.max(Fx::ZERO)).with_limit(u32::MAX));
            }
            let query = aim(dice.pick(&queries));
            assert!(ask(&game.world, &query).iter().any(|row| row.0 == id), "{id}: {query:?}");
        }
    });
}

#[test]
fn the_index_spares_most_of_a_large_map() {
    let mut world = World::new();
    for i in 0..2500 {
        let position = Vec2::new((i % 50 * 3).into(), (i / 50 * 3).into());
        world.insert(UnitId::new(i as u64), Unit::circle(Fx::ONE).unwrap().at(position)).unwrap();
    }
    let queries = [
        Query::overlap(Shape::circle(4.into()).unwrap()),
        Query::ray(Vec2::new(500.into(), 490.into())).with_limit(1),
        Query::nearest(Fx::LIMIT).with_limit(3),
    ];
    for query in queries {
        let query = query.at(Vec2::new(70.into(), 71.into()));
        let funnel = world.query_traced(&query, &mut Hits::new()).unwrap();
        assert!(funnel.hit() > 0 && funnel.visited() < 40, "{funnel:?} for {query:?}");
    }
}

/// The cells that this query shares with the units have a billion rows and no column.
#[test]
fn a_query_beside_a_tall_column_of_units_ends() {
    let mut world = World::with_settings(Settings::new().with_cell_size(Fx::ULP)).unwrap();
    for (id, y) in [(1, -Fx::LIMIT), (2, Fx::LIMIT)] {
        world.insert(UnitId::new(id), Unit::point().at(Vec2::new(Fx::ZERO, y))).unwrap();
    }
    let strip = Query::overlap(Shape::rect(Vec2::new(Fx::ONE, Fx::LIMIT)).unwrap());
    for x in 1..1000 {
        let found = ask(&world, &strip.clone().at(Vec2::new(x.into(), Fx::ZERO)));
        assert_eq!(found.len(), if x == 1 { 2 } else { 0 });
    }
}
