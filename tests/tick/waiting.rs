//! Tasks that wait out a delay, which a simulation keeps apart from the others.

use std::collections::BTreeMap;

use hitlock::{Command, Decision, Event, Query, Shape, Sim, Task, TaskId, Unit, World, fx};
use test_support::dice::cases;
use test_support::heap::peak_bytes;

fn blast() -> Task {
    Task::new(Query::overlap(Shape::circle(fx!(1)).unwrap()))
}

/// A step that visited them would also keep a turn for each, of some hundred bytes.
#[test]
fn a_step_does_not_visit_waiting_tasks() {
    let mut world = World::new();
    world.insert(0.into(), Unit::point()).unwrap();
    let start = |id: u64| Command::start(id.into(), blast().with_group(1).with_delay_ticks(id));
    let (mut sim, mut events) = (Sim::new(world), Vec::new());
    sim.step(&(0..8000).map(start).collect::<Vec<_>>(), &mut events);
    assert!(matches!(events[..], [Event::Hit(_), Event::End { .. }]));

    let mut sim = Sim::from(&sim.snapshot());
    let ((), peak) = peak_bytes(|| {
        for id in 1..8000 {
            sim.step(&[], &mut events);
            // The group remembers the unit for as long as any of its tasks waits.
            assert!(matches!(events[..], [Event::End { task, .. }] if task.get() == id));
        }
    });
    assert!(peak < 8000, "{peak} bytes");
}

#[test]
fn waiting_tasks_are_listed_stopped_and_summed_like_the_others() {
    cases(60, |dice| {
        let mut world = World::new();
        world.insert(0.into(), Unit::point()).unwrap();
        let (mut sim, mut events) = (Sim::new(world), Vec::new());
        // Each task's last tick.
        let mut model = BTreeMap::<TaskId, u64>::new();
        for tick in 1..=60 {
            let mut commands = Vec::new();
            for _ in 0..dice.int(0, 4) {
                let (id, delay) = (TaskId::new(dice.int(0, 30) as u64), dice.int(0, 12) as u64);
                if model.remove(&id).is_some() {
                    commands.push(Command::stop(id));
                }
                if !dice.one_in(4) {
                    commands.push(Command::start(
                        id,
                        blast().with_delay_ticks(delay).with_duration_ticks(2),
                    ));
                    model.insert(id, tick + delay + 1);
                }
            }
            let victim = TaskId::new(dice.int(0, 30) as u64);
            let outcome = sim.step_with_context(&commands, &mut events, |context| {
                assert_eq!(context.end_task(victim).is_ok(), model.remove(&victim).is_some());
                Decision::Accept
            });
            outcome.unwrap();
            model.retain(|_, last| *last > tick);
            assert!(!events.iter().any(|event| matches!(event, Event::Refused { .. })));
            assert!(
                sim.tasks().map(|state| (state.id(), state.first_tick() + 1)).eq(model.clone())
            );
            assert_eq!(sim.checksum(), sim.snapshot().checksum());
            if dice.one_in(8) {
                sim.restore(&sim.snapshot());
            }
        }
    });
}
