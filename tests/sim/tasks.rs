//! Attacks that stay with their caster: delays, intervals, groups, limits, auras and dashes.

use hitlock::{Command, Decision, Faction, Fx, Task, Unit, fx};

use crate::arena::{NOTHING, RED, arena, circle, foe, play, point, set, start, step, step_with};

fn lasting(radius: i32) -> Task {
    Task::new(circle(radius)).with_duration_ticks(Task::FOREVER)
}

#[test]
fn a_wind_up_hits_where_the_units_are_when_it_ends() {
    let mut sim =
        arena([foe(2, 0).with_velocity(point(1, 0)), foe(7, 0).with_velocity(point(-1, 0))]);
    let slam = Task::new(circle(3)).with_delay_ticks(2);
    assert_eq!(play(&mut sim, &[start(1, slam)]), ["3: hit t1 u2", "3: end t1 duration"]);
}

#[test]
fn units_that_wait_out_the_interval_use_up_no_limit() {
    let spin = Task::new(circle(9).with_limit(1)).with_duration_ticks(9).with_interval_ticks(3);
    assert_eq!(
        play(&mut arena([foe(5, 0), foe(2, 0)]), &[start(1, spin.with_max_hits(4))]),
        [
            "1: hit t1 u2 at 0",
            "2: hit t1 u1 at 0",
            "4: hit t1 u2 at 0",
            "5: hit t1 u1 at 0",
            "5: end t1 max_hits at 0"
        ]
    );
}

#[test]
fn a_group_remembers_while_any_of_its_tasks_is_left() {
    let (mut sim, wave) = (arena([foe(2, 0)]), Task::new(circle(3)).with_group(7));
    assert_eq!(
        play(&mut sim, &[start(1, wave.clone()), start(2, wave.clone().with_delay_ticks(2))]),
        ["1: hit t1 u1", "1: end t1 duration", "3: end t2 duration"]
    );
    assert_eq!(play(&mut sim, &[start(2, wave)]), ["4: hit t2 u1", "4: end t2 duration"]);
}

#[test]
fn a_restarted_task_and_a_reused_unit_id_start_clean() {
    let mut sim = arena([foe(2, 0)]);
    assert_eq!(step(&mut sim, &[start(1, lasting(3))]), ["hit t1 u1 at 0"]);
    assert_eq!(step(&mut sim, &[]), NOTHING);
    let restart = [Command::stop(1.into()), start(1, lasting(3))];
    assert_eq!(step(&mut sim, &restart), ["end t1 stopped at 0", "hit t1 u1 at 0"]);
    let respawn = [Command::despawn(1.into()), Command::spawn(1.into(), foe(2, 0))];
    assert_eq!(step(&mut sim, &respawn), ["hit t1 u1 at 0"]);
}

#[test]
fn a_mirrored_duel_is_a_draw() {
    let mut sim = arena([foe(-1, 0).with_faction(Faction::new(0)), foe(1, 0)]);
    let swings = [1, 2].map(|id| start(id, Task::new(circle(2).cast_by(id.into()))));
    assert_eq!(
        step_with(&mut sim, &swings, |_, _| Decision::Kill),
        ["hit t1 u2", "hit t2 u1", "end t1 duration", "end t2 duration"]
    );
    assert!(sim.world().units().all(|(_, unit)| !unit.is_alive()));
}

#[test]
fn a_new_unit_with_the_casters_id_is_not_the_caster() {
    let mut sim = arena([Unit::point()]);
    step(&mut sim, &[start(1, Task::new(circle(3).cast_by(1.into())).with_duration_ticks(9))]);
    let respawn = [Command::despawn(1.into()), Command::spawn(1.into(), Unit::point())];
    assert_eq!(step(&mut sim, &respawn), ["end t1 caster_missing at 0"]);
}

#[test]
fn a_declined_hit_uses_nothing_up_and_is_offered_again() {
    let mut sim = arena([foe(1, 0), foe(2, 0)]);
    let task = Task::new(circle(3).with_limit(1)).with_duration_ticks(2);
    let events = step_with(&mut sim, &[start(1, task)], |strike, _| match strike.unit().get() {
        1 => Decision::Decline,
        _ => Decision::Accept,
    });
    assert_eq!(events, ["hit t1 u2 at 0"]);
    assert_eq!(step(&mut sim, &[]), ["hit t1 u1 at 0", "end t1 duration"]);
}

#[test]
fn an_aura_says_why_each_unit_exits() {
    let mut sim = arena([foe(1, 0), foe(2, 0), foe(3, 0), foe(4, 0)]);
    assert_eq!(
        step(&mut sim, &[start(1, lasting(5).with_aura(true))]),
        ["enter t1 u1", "enter t1 u2", "enter t1 u3", "enter t1 u4"]
    );
    let changes = [
        set(1, |it| it.at(point(7, 0))),
        set(2, |it| it.with_alive(false)),
        Command::despawn(3.into()),
    ];
    assert_eq!(
        step(&mut sim, &changes),
        ["exit t1 u3 despawned at 0", "exit t1 u1 left", "exit t1 u2 dead"]
    );
    assert_eq!(
        step(&mut sim, &[Command::stop(1.into())]),
        ["exit t1 u4 ended at 0", "end t1 stopped at 0"]
    );
}

#[test]
fn an_aura_follows_alliances_and_puts_death_before_faction() {
    let (mut sim, blue) = (arena([Unit::point(), foe(2, 0)]), Faction::new(0));
    let aura = Task::new(circle(5).cast_by(1.into())).with_duration_ticks(9).with_aura(true);
    assert_eq!(step(&mut sim, &[start(1, aura)]), ["enter t1 u2"]);
    assert_eq!(step(&mut sim, &[Command::set_allied(RED, blue, true)]), ["exit t1 u2 left"]);
    assert_eq!(step(&mut sim, &[Command::set_allied(blue, RED, false)]), ["enter t1 u2"]);
    let corpse = set(2, |it| it.with_alive(false).with_faction(blue));
    assert_eq!(step(&mut sim, &[corpse]), ["exit t1 u2 dead"]);
}

#[test]
fn a_dash_sweeps_a_move_but_not_a_teleport() {
    let dash = start(1, Task::new(circle(1).cast_by(1.into())).with_swept(true));
    let hero = Unit::point().with_velocity(point(0, 1));
    let mut sim = arena([hero.clone(), foe(7, 0)]);
    assert_eq!(
        step(&mut sim, &[Command::move_to(1.into(), point(20, 0)), dash.clone()]),
        ["hit t1 u2 at 0.25", "end t1 duration"]
    );
    assert_eq!(sim.world().unit(1.into()), Some(hero.at(point(20, 0))));
    assert_eq!(step(&mut sim, &[set(1, |it| it.at(point(0, 0))), dash]), ["end t1 duration"]);
    assert_eq!(sim.world().position(1.into()), Some(point(0, 1)));
}

#[test]
fn growth_starts_after_the_first_tick_and_stops_at_its_most() {
    let just_beyond = foe(0, 0).at(point(7, 0) + hitlock::Vec2::new(Fx::ULP, Fx::ZERO));
    let mut sim = arena([foe(2, 0), foe(4, 0), foe(7, 0), just_beyond]);
    let nova = lasting(1)
        .with_duration_ticks(9)
        .with_growth(fx!(2))
        .with_max_growth(fx!(5))
        .with_swept(false);
    assert_eq!(
        play(&mut sim, &[start(1, nova)]),
        ["1: hit t1 u1", "2: hit t1 u2", "4: hit t1 u3", "9: end t1 duration"]
    );
}

#[test]
fn each_refusal_names_its_cause() {
    let commands = [
        Command::spawn(1.into(), foe(0, 0)),
        Command::despawn(2.into()),
        Command::move_to(1.into(), point(1 << 25, 0)),
        Command::stop(1.into()),
        start(1, lasting(1).with_range(fx!(5))),
        start(2, lasting(1)),
        start(2, lasting(9)),
    ];
    assert_eq!(
        step(&mut arena([foe(5, 0)]), &commands),
        [
            "refused u1 duplicate_id at 0",
            "refused u2 unknown_id at 0",
            "refused u1 bad_value at 0",
            "refused t1 unknown_id at 0",
            "refused t1 bad_value at 0",
            "refused t2 duplicate_id at 0",
        ]
    );
}

#[test]
fn a_task_with_a_bad_growth_still_has_a_shape() {
    let circle = hitlock::Shape::circle(hitlock::fx!(1)).unwrap();
    let task = hitlock::Task::new(hitlock::Query::overlap(circle.clone()));
    assert_eq!(task.with_growth(hitlock::Fx::MIN).shape_at(u64::MAX), circle);
}
