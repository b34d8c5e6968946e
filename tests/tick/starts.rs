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

/// So many units and tasks that one thread starts the tasks while another moves the units.
#[cfg(feature = "rayon")]
#[test]
fn threads_change_no_event() {
    use hitlock::{Faction, Fx, Rng, Vec2, vec2};

    let play = |threads: usize| {
        let (mut sim, mut rng, mut all) = (Sim::default(), Rng::new(1), Vec::new());
        let spawn = |id: i64| {
            let at = Vec2::new(Fx::from_int(id as i32 % 50), Fx::from_int(id as i32 / 50));
            let unit = Unit::circle(fx!(0.4)).unwrap().with_mass(fx!(1)).at(at);
            Command::spawn((id as u64).into(), unit.with_faction(Faction::new(id as u8 % 2)))
        };
        let mut commands = Vec::from_iter((0..2500).map(spawn));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        for _ in 0..4 {
            commands.extend((0..900).map(|number| {
                let (unit, task) = (rng.int(0..=2499), rng.int(0..=1999) as u64);
                match number % 30 {
                    0 => Command::despawn((unit as u64).into()),
                    1 => spawn(unit),
                    2 => Command::knock_back_to((unit as u64).into(), vec2!(25, 25)),
                    3 if number < 100 => Command::stop(task.into()),
                    _ => Command::start(task.into(), aura(unit as u64).with_delay_ticks(task % 2)),
                }
            }));
            let mut events = Vec::new();
            pool.install(|| sim.step(&std::mem::take(&mut commands), &mut events));
            all.append(&mut events);
        }
        (all, sim.checksum())
    };
    let alone = play(1);
    for kind in ["refused", "exit", "end", "bump"] {
        assert!(alone.0.iter().any(|event| event.kind() == kind), "{kind}");
    }
    assert!(alone == play(3));
}
