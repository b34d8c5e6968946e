//! Refused input names its cause and changes nothing.

use hitlock::{
    Error, Faction, Filter, Fx, Hits, Query, Settings, Shape, Space, TargetRadius, Targets, Unit,
    UnitChange, UnitId, Vec2, World, fx,
};

use crate::brute::ask;
use crate::dice::{LIMIT, cases, vector};
use crate::layout::Game;

const ABSENT: UnitId = UnitId::new(1 << 40);

#[test]
fn a_refused_change_changes_nothing() {
    cases(12, |dice| {
        let mut game = Game::new(dice, 30);
        let (before, id) = (game.world.clone(), game.model.any_id(dice).unwrap());
        let beyond = dice.pick(&[LIMIT + 1, -LIMIT - 1, i64::MAX, i64::MIN]);
        let bad = dice.pick(&[vector(beyond, 0), vector(0, beyond)]);
        let (world, change) = (&mut game.world, UnitChange::new().with_faction(Faction::new(9)));
        let refusals = [
            (world.insert(id, Unit::point()), "id"),
            (world.insert(ABSENT, Unit::point().at(bad)), "position"),
            (world.insert(ABSENT, Unit::point().with_velocity(bad)), "velocity"),
            (world.set_position(id, bad), "position"),
            (world.set_position(ABSENT, Vec2::ZERO), "id"),
            (world.update(id, &change.clone().at(bad)), "position"),
            (world.update(id, &change.clone().at(Vec2::X).with_velocity(bad)), "velocity"),
            (world.update(ABSENT, &change), "id"),
            (world.remove(ABSENT).map(drop), "id"),
            (world.set_allied(Faction::new(1), Faction::new(1), false), "factions"),
        ];
        for (result, what) in refusals {
            assert_eq!(result.unwrap_err().what(), what);
        }
        assert!(game.world.units().eq(before.units()));
        for _ in 0..10 {
            let query = game.query(dice);
            assert_eq!(ask(&game.world, &query), ask(&before, &query));
        }
    });
}

#[test]
fn a_refused_query_leaves_no_hits() {
    let (mut world, mut hits, id) = (World::new(), Hits::new(), UnitId::new(1));
    world.insert(id, Unit::point()).unwrap();
    let (overlap, nearest) = (|| Query::overlap(Shape::point()), || Query::nearest(fx!(5)));
    let refused = [
        (overlap().cast_by(ABSENT), "caster"),
        (overlap().at(vector(0, i64::MIN)), "offset"),
        (overlap().with_space(Space::Caster), "space"),
        (overlap().with_target_radius(TargetRadius::Fixed(-Fx::ULP)), "target_radius"),
        (overlap().with_target_radius(TargetRadius::AtLeast(Fx::MAX)), "target_radius"),
        (overlap().with_filter(Filter::new().with_targets(Targets::Enemies)), "targets"),
        (overlap().with_filter(Filter::new().with_targets(Targets::Caster)), "targets"),
        (overlap().with_moving_targets(true), "moving_targets"),
        (overlap().with_min_range(Fx::ONE), "min_range"),
        (nearest().with_skip_separating(true), "skip_separating"),
        (nearest().with_min_range(fx!(6)), "min_range"),
        (Query::nearest(Fx::MIN), "range"),
        (Query::ray(vector(LIMIT + 1, 0)), "sweep"),
    ];
    for (query, what) in refused {
        world.query(&overlap(), &mut hits).unwrap();
        assert_eq!(hits.len(), 1);
        let error = world.query(&query, &mut hits).unwrap_err();
        assert_eq!((error.what(), hits.len()), (what, 0));
        assert_eq!(world.query_traced(&query, &mut hits), Err(error.clone()));
        assert_eq!(world.explain(&query, id), Err(error));
    }
    assert!(matches!(world.explain(&overlap(), ABSENT), Err(Error::UnknownUnit { .. })));
}

#[test]
fn bad_settings_are_refused() {
    let what = |settings| World::with_settings(settings).unwrap_err().what();
    for bad in [-Fx::ULP, Fx::LIMIT + Fx::ULP] {
        assert_eq!(what(Settings::new().with_tolerance(bad)), "tolerance");
        assert_eq!(what(Settings::new().with_cell_size(bad)), "cell_size");
    }
    assert_eq!(what(Settings::new().with_cell_size(Fx::ZERO)), "cell_size");
}
