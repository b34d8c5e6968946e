//! What a task or a unit does when nothing more is said, beside what rules 2 still do.

use hitlock::{
    Command, Decision, Filter, Fx, Height, Query, Rules, Settings, Shape, Sim, Tags, Targets, Task,
    Unit, fx, vec2,
};

use crate::arena::*;

fn arena_2(units: impl IntoIterator<Item = Unit>) -> Sim {
    arena_of(Settings::new().with_rules(Rules::V2).with_tolerance(Fx::ZERO), units)
}

fn bursts(mut sim: Sim, task: Task) -> Vec<u64> {
    let log = events_of(&mut sim, task);
    let strikes = log.iter().filter_map(|(_, event)| event.strike());
    strikes.filter(|strike| strike.is_burst()).map(|strike| strike.unit().get()).collect()
}

#[test]
fn a_burst_has_its_tasks_filter_but_for_the_keys_that_it_gives() {
    const FLYING: Tags = Tags::bit(1);
    let (low, high) = (Height::new(fx!(0), fx!(1)).unwrap(), Height::new(fx!(5), fx!(6)).unwrap());
    let ally = |y| Unit::point().at(point(6, y));
    let units = || {
        [Unit::point(), ally(1), foe(6, -3), ally(3).with_tags(FLYING), ally(4).with_height(high)]
    };
    let filter =
        Filter::new().with_targets(Targets::Allies).with_excluded_tags(FLYING).with_height(low);
    let heal = shot(6, 6).cast_by(1.into());
    let heal = heal.clone().with_query(heal.query().clone().with_filter(filter));
    let with = |own: Filter| heal.clone().with_burst(circle(5).with_filter(own));
    assert_eq!(bursts(arena_2(units()), with(Filter::new())), [3]);
    for (own, expected) in [
        (Filter::new(), &[2][..]),
        (Filter::new().with_targets(Targets::Enemies), &[3]),
        (Filter::new().with_excluded_tags(Tags::NONE), &[2, 4]),
        (Filter::new().with_height(Height::ANY), &[2, 5]),
        (Filter::new().with_height(Height::ANY).with_excluded_units([2.into()]), &[5]),
    ] {
        assert_eq!(bursts(arena(units()), with(own.clone())), expected, "{own:?}");
        #[cfg(feature = "serde")]
        {
            let sent = serde_json::to_string(&with(own)).unwrap();
            let loaded: Task = serde_json::from_str(&sent).unwrap();
            let renewed = heal.clone().with_burst(loaded.burst().unwrap().clone());
            for task in [loaded, renewed] {
                assert_eq!(bursts(arena(units()), task), expected, "{sent}");
            }
        }
    }
}

#[test]
fn the_dead_lie_still_unless_they_are_moved() {
    let corpse = || [foe(0, 0).with_velocity(point(1, 0)).with_alive(false)];
    for (mut sim, x) in [(arena(corpse()), 0), (arena_2(corpse()), 1)] {
        step(&mut sim, &[]);
        assert_eq!(sim.world().position(1.into()), Some(point(x, 0)));
        step(&mut sim, &[Command::move_to(1.into(), point(5, 5))]);
        assert_eq!(sim.world().position(1.into()), Some(point(5, 5)));
    }
}

#[test]
fn what_is_attached_to_a_caster_ends_after_the_tick_of_its_death() {
    let (units, own) = (|| [Unit::point(), foe(2, 0)], |task: Task| task.cast_by(1.into()));
    let tasks = [
        start(1, own(Task::new(circle(3)).with_aura(true).with_duration_ticks(9))),
        start(2, own(Task::new(circle(3)).with_delay_ticks(5))),
        start(3, own(shot(1, 9).with_delay_ticks(5))),
        start(4, own(shot(-1, 9))),
        start(5, own(Task::new(circle(1).at(point(9, 9))).with_delay_ticks(5))),
    ];
    let (mut sim, mut old) = (arena(units()), arena_2(units()));
    assert_eq!(
        (step(&mut sim, &tasks), step(&mut old, &tasks).len()),
        (vec!["enter t1 u2".into()], 1)
    );
    let blow = [start(6, Task::new(circle(3).cast_by(2.into())))];
    assert_eq!(
        step_with(&mut sim, &blow, |_, _| Decision::Kill),
        [
            "hit t6 u1",
            "exit t1 u2 ended",
            "end t1 caster_dead",
            "end t6 duration",
            "end t2 caster_dead",
            "end t3 caster_dead"
        ]
    );
    assert!(sim.tasks().map(|state| state.id().get()).eq([4, 5]));
    step_with(&mut old, &blow, |_, _| Decision::Kill);
    assert_eq!(old.tasks().len(), 5);
}

#[test]
fn what_holds_repeats_or_grows_lasts_until_it_is_stopped() {
    let plain = Task::new(circle(1));
    for task in [
        plain.clone().with_aura(true),
        plain.clone().with_interval_ticks(2),
        plain.clone().with_pulse_ticks(2),
        plain.clone().with_growth(fx!(0.1)),
    ] {
        let (mut sim, commands) = (arena([]), [start(1, task)]);
        step(&mut sim, &commands);
        (0..99).for_each(|_| assert_eq!(step(&mut sim, &[]), NOTHING));
        assert_eq!(step(&mut arena_2([]), &commands), ["end t1 duration"]);
    }
    assert_eq!(step(&mut arena([]), &[start(1, plain)]), ["end t1 duration"]);
}

#[test]
fn no_one_jumps_over_a_trap() {
    let runner = || [foe(-4, 0).with_velocity(point(8, 0))];
    let trap = Task::new(circle(1)).with_duration_ticks(3);
    assert_eq!(step(&mut arena(runner()), &[start(1, trap.clone())]), ["hit t1 u1 at 0.25"]);
    assert_eq!(step(&mut arena_2(runner()), &[start(1, trap.clone())]), NOTHING);
    let deep = trap.clone().with_query(circle(1).with_min_depth(fx!(0.1)));
    for sampled in [trap.clone().with_aura(true), trap.with_pulse_ticks(1), deep] {
        assert_eq!(step(&mut arena(runner()), &[start(1, sampled)]), NOTHING);
    }
}

#[test]
fn peers_that_disagree_on_a_hit_never_agree_again() {
    let sums = |mut sim: Sim, decision| {
        step_with(&mut sim, &[start(1, Task::new(circle(3)))], |_, _| decision);
        let first = sim.checksum();
        step(&mut sim, &[]);
        assert_eq!(Sim::from(&sim.snapshot()).checksum(), sim.checksum());
        [first, sim.checksum()]
    };
    let units = || [foe(0, 0).at(vec2!(1, 1))];
    let [hit, missed] = [Decision::Accept, Decision::Decline].map(|it| sums(arena(units()), it));
    assert!(hit[0] != missed[0] && hit[1] != missed[1]);
    assert_eq!(sums(arena_2(units()), Decision::Accept), sums(arena_2(units()), Decision::Decline));
}

#[test]
fn rules_2_still_refuse_a_bounce_that_names_no_wall() {
    let ball = [start(1, shot(1, 9).with_bounces(1))];
    assert_eq!(step(&mut arena([]), &ball), NOTHING);
    assert_eq!(step(&mut arena_2([]), &ball), ["refused t1 bad_value at 0"]);
}

#[test]
fn a_shot_that_slows_down_bursts_when_its_time_is_up() {
    let fused = Task::new(Query::overlap(Shape::point()))
        .with_velocity(vec2!(1.5, 0))
        .with_duration_ticks(5)
        .with_burst(circle(5));
    let grenade = fused.clone().with_acceleration(fx!(-0.5));
    assert_eq!(bursts(arena([foe(4, 2)]), grenade.clone()), [1]);
    assert_eq!(bursts(arena_2([foe(4, 2)]), grenade), [0; 0]);
    assert_eq!(bursts(arena([foe(4, 2)]), fused), [0; 0]);
}
