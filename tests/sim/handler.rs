//! The handler that gets a context.

use hitlock::{Context, Decision, Hits, Query, Shape, Task, Unit, fx};

use crate::arena::*;

#[test]
fn a_query_sees_the_units_at_the_time_of_the_strike() {
    let mut sim =
        arena([foe(3, 0), Unit::point().at(point(2, -4)).with_velocity(point(0, 16)), foe(6, 0)]);
    let (mut hits, mut asked) = (Hits::new(), 0);
    let log = step_in_context(&mut sim, &[start(1, shot(8, 8))], |context| {
        asked += 1;
        assert_eq!(context.position(2.into()), Some(point(2, 0)));
        assert_eq!(context.world().position(2.into()), Some(point(2, 12)));
        context.query(&Query::overlap(Shape::point()).at(point(2, 0)), &mut hits).unwrap();
        assert!(hits.ids().eq([2, 1].map(Into::into)));
        assert!(context.kill(9.into()).is_err());
        [1, 2, 3].into_iter().for_each(|unit| context.kill(unit.into()).unwrap());
        Decision::Accept
    });
    assert_eq!((asked, log), (1, vec!["hit t1 u1 at 0.25".into(), "end t1 range (8, 0)".into()]));
}

#[test]
fn it_ends_any_task_at_the_time_of_the_strike() {
    let mut sim = arena([foe(3, 0)]);
    let aura = Task::new(circle(9)).with_aura(true).with_duration_ticks(9);
    step(&mut sim, &[start(1, aura), start(4, Task::new(circle(9)).with_delay_ticks(5))]);
    let log =
        step_in_context(&mut sim, &[start(2, shot(8, 99)), start(3, shot(4, 99))], |context| {
            (1..=4).for_each(|task| context.end_task(task.into()).unwrap());
            assert!(context.end_task(5.into()).is_err());
            Decision::Accept
        });
    let expected = [
        "hit t2 u1 at 0.25",
        "exit t1 u1 ended at 0.25",
        "end t1 stopped at 0.25",
        "end t2 stopped at 0.25 (2, 0)",
        "end t3 stopped at 0.25 (1, 0)",
        "end t4 stopped at 0.25",
    ];
    assert_eq!((log, sim.tasks().len()), (expected.map(String::from).into(), 0));
}

#[test]
fn a_group_forgets_once_it_has_ended_the_last_of_its_waiting_tasks() {
    let (mut sim, wave) = (arena([foe(3, 0)]), Task::new(circle(9)).with_group(1));
    step(&mut sim, &[start(1, wave.clone()), start(2, wave.clone().with_delay_ticks(9))]);
    step_in_context(&mut sim, &[start(3, Task::new(circle(9)))], |context| {
        context.end_task(2.into()).map(|()| Decision::Accept).unwrap()
    });
    assert_eq!(step(&mut sim, &[start(1, wave)]), ["hit t1 u1", "end t1 duration"]);
}

#[test]
fn it_decides_what_a_wall_does() {
    type Handler = fn(&mut Context<'_>) -> Decision;
    let cases: [(Handler, &str, bool); 4] = [
        (|_| Decision::Accept, "end t1 u1 blocked at 0.25 (2, 0)", true),
        (|_| Decision::Kill, "end t1 u1 blocked at 0.25 (2, 0)", false),
        (|_| Decision::Decline, "end t1 range (8, 0)", true),
        (
            |context| context.kill(1.into()).map(|()| Decision::Decline).unwrap(),
            "end t1 range (8, 0)",
            false,
        ),
    ];
    for (handler, end, stands) in cases {
        let mut sim = arena([wall(point(3, 0), point(1, 1))]);
        let log =
            step_in_context(&mut sim, &[start(1, shot(8, 8).with_blocked_by(WALL))], |context| {
                assert!(context.is_blocker());
                handler(context)
            });
        assert_eq!(log, [end]);
        assert_eq!(sim.world().unit(1.into()).unwrap().is_alive(), stands);
    }
}

#[test]
fn a_dodge_is_asked_once_and_uses_no_hit() {
    let big = Unit::circle(fx!(3)).unwrap().at(point(4, 0));
    let (mut sim, mut asked, mut log) = (arena([big, foe(11, 0)]), Vec::new(), Vec::new());
    let mut commands = vec![start(1, shot(1, 99).with_max_hits(1).with_homing(1.into()))];
    for _ in 0..10 {
        log.extend(step_in_context(&mut sim, &std::mem::take(&mut commands), |context| {
            asked.push(context.strike().unit().get());
            if asked.len() == 1 { context.dodge() } else { Decision::Accept }
        }));
    }
    assert_eq!(
        (asked, log),
        (vec![1, 2], vec!["hit t1 u2".into(), "end t1 max_hits (10, 0)".into()])
    );
    let locked = shot(4, 99).with_homing(1.into()).with_target_only(true).with_burst(circle(9));
    let log =
        step_in_context(&mut arena([foe(3, 0)]), &[start(1, locked)], |context| context.dodge());
    assert_eq!(log, ["end t1 dodged at 0.5 (2, 0)"]);
}

/// A task queues only its first few contacts, and must search again for the rest.
#[test]
fn declines_and_deaths_reach_the_last_of_many_contacts() {
    let line = || (1..=700).map(|x| Unit::point().at(point(x, 0)));
    let blast = Task::new(circle(999).with_limit(1));
    for task in [blast, shot(999, 999).with_max_hits(1), Task::new(circle(999)).with_max_hits(1)] {
        let (mut asked, commands) = (0, [start(1, task.clone())]);
        let log = step_with(&mut arena(line()), &commands, |strike, _| {
            asked += 1;
            assert_eq!(strike.unit().get(), asked);
            if asked < 700 { Decision::Decline } else { Decision::Accept }
        });
        assert!(log[0].starts_with("hit t1 u700"), "{log:?}");
        let commands: Vec<_> = (1..=60).map(|id| start(id, task.clone())).collect();
        let log = step_with(&mut arena(line()), &commands, |_, _| Decision::Kill);
        assert!(log.iter().any(|line| line.starts_with("hit t60 u60")), "{log:?}");
    }
}
