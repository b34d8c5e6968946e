//! Queries share what they have in common with earlier ones, and each must still be read back as it was.

use hitlock::replay::{Options, Recorder, verify};
use hitlock::{
    Angle, Command, Faction, Filter, Height, Hits, Order, Query, RangeFrom, Shape, Space, Tags,
    TargetRadius, Targets, UnitId, fx, vec2,
};
use hitlock_recording::{Army, Drill};

use crate::matches::ticks;
use crate::random::Dice;

/// Plays a tick for each list, in which a third of the units move, and reads all back.
fn round_trip(lists: &[Vec<Query>]) {
    let (mut sim, mut hits) = (Army::numbered(Drill::Steady, 30).sim, Hits::new());
    let options = Options::new().with_keyframe_ticks(7);
    let (mut recorder, mut asked) = (Recorder::new(Vec::new(), &sim, options).unwrap(), Vec::new());
    for queries in lists {
        let movers = sim.world().units().step_by(3);
        let moves =
            movers.map(|(id, unit)| Command::move_to(id, unit.position() + vec2!(0.3, 0.1)));
        let moves = Vec::from_iter(moves);
        recorder.step(&mut sim, &moves, &mut Vec::new()).unwrap();
        for query in queries {
            let is_refused = recorder.query(&sim, query, &mut hits).is_err();
            asked.push((query.clone(), is_refused, Vec::from_iter(hits.ids())));
        }
    }
    let replay = recorder.finish().unwrap();
    assert!(verify(&replay[..]).is_ok());
    let ticks = ticks(&replay);
    let read = ticks.iter().flat_map(|tick| tick.queries());
    let read = read.map(|it| (it.query().clone(), it.is_refused(), Vec::from_iter(it.ids())));
    assert_eq!(Vec::from_iter(read), asked);
}

#[test]
fn a_query_that_differs_from_the_last_in_one_key_keeps_it() {
    let (plain, filter, tag) = (|| Query::nearest(fx!(6)), Filter::new, Tags::bit(1));
    let filters = [
        filter().with_targets(Targets::All),
        Filter::enemies_of(Faction::new(1)),
        filter().with_required_tags(tag),
        filter().with_excluded_tags(tag),
        filter().with_any_tags(tag),
        filter().with_excluded_units([UnitId::new(3)]),
        filter().with_include_dead(true),
        filter().with_include_invulnerable(true),
        filter().with_height(Height::new(fx!(0), fx!(1)).unwrap()),
        filter().with_include_walls(true),
    ];
    let others = [
        Query::nearest(fx!(7)),
        plain().cast_by(UnitId::new(0)),
        plain().with_space(Space::World),
        plain().with_offset(vec2!(1, 0)),
        plain().with_rotation(Angle::from_degrees(fx!(5))),
        plain().with_target_radius(TargetRadius::Center),
        plain().with_order(Order::Id),
        plain().with_limit(2),
        plain().with_min_range(fx!(1)),
        plain().with_moving_targets(true),
        plain().with_skip_separating(true),
        plain().with_occluded_by(tag),
        plain().with_min_depth(fx!(1)),
        plain().with_range_from(RangeFrom::Body),
        plain().aimed_at(vec2!(1, 1)),
        plain().with_through_walls(tag),
    ];
    for other in filters.map(|filter| plain().with_filter(filter)).into_iter().chain(others) {
        round_trip(&[vec![plain(), other.clone()], vec![other, plain()]]);
    }
}

#[test]
fn an_army_that_mostly_asks_as_before_keeps_every_hit() {
    let kinds = [
        Query::nearest(fx!(3)),
        Query::overlap(Shape::circle(fx!(4)).unwrap()),
        Query::ray(vec2!(20, 1)),
        Query::nearest(fx!(3)).with_offset(vec2!(1, 0)),
    ];
    for seed in 0..40 {
        let mut dice = Dice::new(seed);
        // The last two casters are missing.
        let mut ask = |id| {
            let kind = if dice.one_in(20) { dice.up_to(3) } else { seed % 4 };
            (!dice.one_in(20)).then(|| kinds[kind as usize].clone().cast_by(UnitId::new(id)))
        };
        round_trip(&Vec::from_iter((0..20).map(|_| (0..32).filter_map(&mut ask).collect())));
    }
}
