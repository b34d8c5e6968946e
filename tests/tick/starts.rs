//! Starts are applied apart from the other commands, which must not show.

use hitlock::{Command, Event, Query, Shape, Sim, Task, Unit, fx};

fn aura(caster: u64) -> Task {
    Task::new(Query::overlap(Shape::circle(fx!(2)).unwrap())).cast_by(caster.into()).with_aura(true)
}

#[test]
fn refusals_and_stops_come_in_the_order_of_their_commands() {
    let (start, unknown) = (|| Command::start(1.into(), aura(1)), || Command::halt(9.into()));
    let commands = [
        Command::spawn(1.into(), Unit::point()),
        start(),
        start(),
        unknown(),
        start(),
        Command::stop(1.into()),
        unknown(),
        start(),
        unknown(),
        start(),
        unknown(),
    ];
    let mut events = Vec::new();
    Sim::default().step(&commands, &mut events);
    let number = |event: &Event| match *event {
        Event::Refused { command, .. } => Some(command),
        _ => None,
    };
    let numbers = Vec::from_iter(events.iter().map(number));
    assert_eq!(numbers, [Some(2), Some(3), Some(4), None, Some(6), Some(8), Some(9), Some(10)]);
}

#[test]
fn a_task_keeps_the_caster_that_had_the_id_at_its_start() {
    let (spawn, despawn) =
        (|| Command::spawn(1.into(), Unit::point()), || Command::despawn(1.into()));
    let start = |id: u64| Command::start(id.into(), aura(1));
    let commands = [spawn(), start(1), despawn(), spawn(), start(2), despawn(), spawn(), start(3)];
    let mut sim = Sim::default();
    sim.step(&commands, &mut Vec::new());
    assert!(sim.tasks().map(|task| task.id().get()).eq([3]));
}
