//! The index against brute force, while units come, move, change and go.

use std::cell::Cell;

use hitlock::TargetRadius::{AtLeast, Body, Center, Fixed};
use hitlock::{
    Faction, Filter, Fx, Height, Hit, Hits, Query, Settings, Shape, Stops, Tags, Targets, Unit,
    UnitId, Vec2, World, fx, vec2,
};

use crate::brute::{Model, ask, rows};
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

/// Points and circles against one army of round units take a path of their own, and searches that
/// start far from any unit another.
#[test]
fn camps_of_round_units_agree_with_brute_force() {
    let (with_hits, from_afar) = (Cell::new(0), Cell::new(0));
    cases(40, |dice| {
        let size = dice.pick(&[24, 32, 32, 40]);
        let (spread, apart) = (size + dice.int(2, 6), (size + dice.pick(&[7, 10, 14, 24])).min(55));
        let camps: Vec<_> = (0..5).map(|_| dice.vector(apart)).collect();
        let spot = |dice: &mut Dice| dice.pick(&camps) + dice.vector(spread);
        let mut settings = Settings::new();
        if dice.one_in(4) {
            settings = settings.with_cell_size(Fx::from_bits(1 << (size + dice.int(-5, 3))));
        }
        let mut model = Model::new(settings.tolerance());
        let mut world = World::with_settings(settings).unwrap();
        for id in (0..400).map(UnitId::new) {
            let radius = Fx::from_bits(dice.int(1 << (size - 1), 1 << size));
            let unit = (Unit::circle(radius).unwrap().at(spot(dice)).with_facing(dice.angle()))
                .with_velocity(if dice.one_in(4) { dice.vector(size - 2) } else { Vec2::ZERO })
                .with_faction(Faction::new(dice.pick(&[0, 1])))
                .with_tags(Tags::bit(dice.pick(&[0, 1])))
                .with_alive(!dice.one_in(12));
            world.insert(id, unit.clone()).unwrap();
            model.units.insert(id, unit);
        }
        let mut hits = Hits::new();
        for _ in 0..60 {
            let (id, to) = (model.any_id(dice).unwrap(), spot(dice));
            world.set_position(id, to).unwrap();
            model.units.insert(id, model.units[&id].clone().at(to));

            let (near, far) = (dice.size(size + 3), dice.size(apart + 1));
            let circle = Shape::circle(dice.pick(&[near, near, far])).unwrap();
            let motion = dice.pick(&[size + 3, apart]);
            let sweep =
                Query::sweep(dice.pick(&[Shape::point(), circle.clone()]), dice.vector(motion));
            let query = match dice.int(0, 5) {
                0 => Query::overlap(circle),
                1 => sweep.with_limit(dice.pick(&[1, 9])).with_skip_separating(dice.one_in(3)),
                2 => Query::nearest(Fx::LIMIT).with_limit(3),
                _ => Query::nearest(dice.pick(&[near, far, Fx::LIMIT])),
            };
            let filter =
                Filter::new().with_targets(dice.pick(&[Targets::Enemies, Targets::Allies]));
            let filters = [
                filter.clone(),
                filter.clone().with_required_tags(Tags::bit(0)),
                filter.with_include_dead(true),
            ];
            let rules = [Body, Body, Center, Fixed(near), AtLeast(dice.size(size))];
            let mut query = (query.cast_by(id).with_filter(dice.pick(&filters)))
                .with_target_radius(dice.pick(&rules));
            if dice.one_in(2) {
                query = query.at(dice.vector(apart));
            }
            world.query(&query, &mut hits).unwrap();
            if let Some(expected) = model.answer(&query) {
                assert_eq!(rows(&hits), expected, "{query:?}");
                let is_far = |hit: Hit| hit.distance().to_bits() > 8 << spread;
                with_hits.set(with_hits.get() + usize::from(!hits.is_empty()));
                from_afar.set(from_afar.get() + usize::from(hits.first().is_some_and(is_far)));
            }
        }
    });
    assert!(with_hits.get() > 1000 && from_afar.get() > 200, "{with_hits:?}, {from_afar:?}");
}

/// In a crowd, the index guesses how far the nearest edge is from rounded centres and sizes. Here a few
/// edges tie, or nearly, and the nearest centre is often not the answer.
#[test]
fn near_ties_in_a_melee_agree_with_brute_force() {
    let (ties, misses) = (Cell::new(0), Cell::new(0));
    let [ground, air] = [fx!(0), fx!(5)].map(|low| Height::new(low, low + Fx::ONE).unwrap());
    cases(24, |dice| {
        let settings = Settings::new().with_cell_size(dice.pick(&[fx!(4), fx!(6.5), fx!(12)]));
        let mut model = Model::new(settings.tolerance());
        let mut world = World::with_settings(settings).unwrap();
        // The second camp has the same 16-bit coordinates in the cells of 4.
        let spot = |dice: &mut Dice| dice.vector(36) + dice.pick(&[vec2!(0, 0), vec2!(0, 512)]);
        let speed = dice.pick(&[fx!(0), fx!(0.1), fx!(0.5)]);
        let radius = |id: UnitId| [fx!(0.25), fx!(0.5), fx!(0.7), fx!(1)][id.get() as usize % 4];
        for id in (0..120).map(UnitId::new) {
            let unit = (Unit::circle(radius(id)).unwrap().at(spot(dice)))
                .with_velocity(Vec2::new(speed * dice.pick(&[0, 1]), Fx::ZERO))
                .with_alive(!dice.one_in(12))
                .with_invulnerable(dice.one_in(12))
                .with_height(if dice.one_in(4) { air } else { Height::ANY });
            world.insert(id, unit.clone()).unwrap();
            model.units.insert(id, unit);
        }
        for _ in 0..100 {
            let (origin, gap, rule) = (spot(dice), dice.size(34), dice.pick(&[Body, Body, Center]));
            let about = |dice: &mut Dice| (gap + Fx::from_bits(dice.int(-1, 1))).max(Fx::ZERO);
            for _ in 0..dice.pick(&[0, 1, 2, 3, 3]) {
                let id = model.any_id(dice).unwrap();
                let radius = if rule == Body { radius(id) } else { Fx::ZERO };
                let way = dice.angle().direction().with_length(about(dice) + radius);
                let to = origin + way.unwrap();
                world.set_position(id, to).unwrap();
                model.units.insert(id, model.units[&id].clone().at(to));
            }
            let edge = (about(dice) - world.settings().tolerance()).max(Fx::ZERO);
            let query = Query::nearest(dice.pick(&[edge, fx!(1), fx!(8), Fx::LIMIT]));
            let filter = Filter::new()
                .with_include_dead(dice.one_in(12))
                .with_include_invulnerable(dice.one_in(12))
                .with_height(if dice.one_in(12) { ground } else { Height::ANY })
                .with_excluded_units((0..40 * u64::from(dice.one_in(12))).map(UnitId::new));
            let query = query.at(origin).with_target_radius(rule).with_filter(filter);
            let found = ask(&world, &query);
            assert_eq!(Some(&found), model.answer(&query).as_ref(), "{query:?}");
            let mut two = Hits::new();
            world.query(&query.with_limit(2), &mut two).unwrap();
            let lead = two.get(1).map(|second| second.distance() - two.first().unwrap().distance());
            ties.set(ties.get() + usize::from(lead.is_some_and(|lead| lead.to_bits() < 3)));
            misses.set(misses.get() + usize::from(found.is_empty()));
        }
    });
    assert!(ties.get() > 200 && misses.get() > 50, "{ties:?}, {misses:?}");
}

/// A few camps or more than the index lists, some wider than one area and some piled on one spot.
/// All is on whole numbers, so distances tie and units stand on the edges of cells.
#[test]
fn the_nearest_of_many_camps_agree_with_brute_force() {
    cases(16, |dice| {
        let settings = Settings::new().with_cell_size(dice.pick(&[fx!(0.5), fx!(1), fx!(4)]));
        let mut model = Model::new(settings.tolerance());
        let mut world = World::with_settings(settings).unwrap();
        let spot = |dice: &mut Dice, reach: i64| {
            Vec2::new(
                (dice.int(-reach, reach) as i32).into(),
                (dice.int(-reach, reach) as i32).into(),
            )
        };
        let (count, apart) = (dice.pick(&[2, 12, 40]), dice.pick(&[60, 400, 100_000]));
        let camps: Vec<_> =
            (0..count).map(|_| (spot(dice, apart), dice.pick(&[0, 3, 8, 30]))).collect();
        let shapes = [Shape::point(), Shape::circle(fx!(0.25)).unwrap()];
        for id in (0..1200).map(UnitId::new) {
            let (centre, reach) = dice.pick(&camps);
            let unit = (Unit::new(dice.pick(&shapes)).unwrap().at(centre + spot(dice, reach)))
                .with_tags(if dice.one_in(200) { Tags::bit(0) } else { Tags::NONE });
            world.insert(id, unit.clone()).unwrap();
            model.units.insert(id, unit);
        }
        for _ in 0..30 {
            let (centre, reach) = (dice.pick(&camps).0, dice.pick(&[20, 2 * apart]));
            let tags = dice.pick(&[Tags::NONE, Tags::NONE, Tags::bit(0)]);
            let query = (Query::nearest(Fx::LIMIT).at(centre + spot(dice, reach)))
                .with_limit(dice.pick(&[1, 1, 5, 100]))
                .with_filter(Filter::new().with_required_tags(tags))
                .with_target_radius(dice.pick(&[Body, Center]));
            assert_eq!(Some(ask(&world, &query)), model.answer(&query), "{query:?}");
        }
    });
}

/// The index rounds to its own steps, so it is most likely to lose a unit that barely touches.
#[test]
fn a_unit_that_barely_touches_is_found() {
    cases(30, |dice| {
        let game = Game::new(dice, 100);
        let all = Filter::new().with_include_dead(true).with_include_invulnerable(true);
        for _ in 0..30 {
            let (id, origin) = (game.model.any_id(dice).unwrap(), game.query(dice));
            let origin = in_range(game.world.pose_of(&origin).unwrap().position());
            let rule = dice.pick(&[Body, Center]);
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

/// How many entries the index proposes, for a query that must hit something.
fn visited(world: &World, query: &Query) -> usize {
    let funnel = world.query_traced(query, &mut Hits::new()).unwrap();
    assert!(funnel.hit() > 0, "{query:?}");
    funnel.visited()
}

fn world_of(units: impl IntoIterator<Item = Unit>) -> World {
    let mut world = World::new();
    (0..).zip(units).for_each(|(id, unit)| world.insert(UnitId::new(id), unit).unwrap());
    world
}

/// Points two apart, in rows of 30.
fn camp(corner: Vec2, count: i32) -> impl Iterator<Item = Unit> {
    (0..count).map(move |i| {
        Unit::point().at(corner + Vec2::new((i % 30 * 2).into(), (i / 30 * 2).into()))
    })
}

#[test]
fn long_searches_skip_the_ground_between_bases() {
    let corners = [vec2!(0, 0), vec2!(9000, 300), vec2!(-700, 12000), vec2!(16000000, -16000000)];
    let world = world_of(corners.into_iter().flat_map(|corner| camp(corner, 900)));
    let from = vec2!(4000, 5000);
    assert!(visited(&world, &Query::nearest(Fx::LIMIT).at(from)) < 100);
    let shot = Query::sweep(Shape::circle(Fx::ONE).unwrap(), vec2!(5010, -4690)).at(from);
    assert!(visited(&world, &shot) < 100);
}

#[test]
fn a_wall_hides_the_nearest_of_one_army() {
    let soldier = |at| Unit::circle(Fx::ONE).unwrap().at(at);
    let wall = Unit::new(Shape::rect(vec2!(0.5, 2)).unwrap()).unwrap().at(vec2!(3, 0));
    let world = world_of([soldier(vec2!(6, 0)), soldier(vec2!(0, 9)), wall.with_wall(Stops::ALL)]);
    let nearest =
        |range, at| ask(&world, &Query::nearest(range).at(at)).first().map(|row| row.0.get());
    assert_eq!(nearest(fx!(20), vec2!(0, 0)), Some(1));
    assert_eq!(nearest(fx!(7), vec2!(0, 0)), None);
    assert_eq!(nearest(fx!(20), vec2!(4, 0)), Some(0));
}

#[test]
fn a_filter_that_includes_walls_finds_one_beside_one_army() {
    let water = Unit::new(Shape::rect(vec2!(1, 1)).unwrap()).unwrap().with_wall(Stops::UNITS);
    let world = world_of([Unit::point().at(vec2!(6, 0)), water.at(vec2!(3, 0))]);
    let nearest = |filter| ask(&world, &Query::nearest(fx!(9)).with_filter(filter))[0].0.get();
    assert_eq!([Filter::new(), Filter::new().with_include_walls(true)].map(nearest), [0, 1]);
}

#[test]
fn units_parked_on_one_spot_do_not_slow_the_rest() {
    let parked = (0..400).map(|_| Unit::point().at(vec2!(-9999, -9999)));
    let world = world_of(parked.chain(camp(Vec2::ZERO, 900)));
    assert!(
        visited(&world, &Query::overlap(Shape::circle(fx!(3)).unwrap()).at(vec2!(20, 20))) < 20
    );
    assert!(visited(&world, &Query::nearest(fx!(50)).at(vec2!(20.5, 20))) < 5);
}

#[test]
fn a_search_by_tags_skips_soldiers_of_the_same_faction_as_the_walls() {
    let (wall, soldier) = (Tags::bit(0), Tags::bit(1));
    let walls = [Shape::circle(fx!(0.1)), Shape::rect(vec2!(0.1, 0.1))];
    let walls = walls.map(|shape| {
        let tower = Unit::new(shape.unwrap()).unwrap().at(vec2!(21, 21)).with_tags(wall);
        tower.with_faction(Faction::new(0)).with_wall(Stops::UNITS)
    });
    let mut world =
        world_of(camp(Vec2::ZERO, 900).map(|unit| unit.with_tags(soldier)).chain(walls));
    for id in (0..900).map(UnitId::new) {
        world.set_position(id, world.position(id).unwrap() + vec2!(0.1, 0)).unwrap();
    }
    let blast = Query::overlap(Shape::circle(fx!(20)).unwrap()).at(vec2!(20, 20));
    assert_eq!(visited(&world, &blast.clone().with_filter(Filter::new().with_any_tags(wall))), 2);
    // A wall that moves is still found.
    world.set_position(UnitId::new(900), vec2!(25, 25)).unwrap();
    assert_eq!(ask(&world, &blast.with_filter(Filter::new().with_required_tags(wall))).len(), 2);
}
