//! Steps so long that threads share them.

use std::thread;

use hitlock::{
    Command, Decision, Event, Faction, Fx, Query, Rng, Shape, Sim, Task, Unit, Vec2, fx, vec2,
};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

fn spawn(id: u64) -> Command {
    let at = Vec2::new(Fx::from_int(id as i32 % 50), Fx::from_int(id as i32 / 50));
    let unit = Unit::circle(fx!(0.4)).unwrap().with_mass(fx!(1)).at(at);
    Command::spawn(id.into(), unit.with_faction(Faction::new(id as u8 % 2)))
}

/// All events of a few ticks, and the last checksum.
fn play() -> (Vec<Event>, u64) {
    let (mut sim, mut rng, mut all) = (Sim::default(), Rng::new(1), Vec::new());
    let (mut commands, home) = (Vec::from_iter((0..2500).map(spawn)), thread::current().id());
    let area = Task::new(Query::overlap(Shape::circle(fx!(2)).unwrap()));
    for _ in 0..4 {
        commands.extend((0..900).map(|number| {
            let (unit, task) = (rng.int(0..=2499) as u64, rng.int(0..=1999) as u64);
            let area = area.clone().cast_by(unit.into());
            match number % 30 {
                0 => Command::despawn(unit.into()),
                1 => spawn(unit),
                2 => Command::knock_back_to(unit.into(), vec2!(25, 25)),
                3 if number < 100 => Command::stop(task.into()),
                4..=7 => Command::walk_to(unit.into(), vec2!(60, 25), fx!(0.125), &[]),
                8 => Command::halt(unit.into()),
                9 => Command::start(task.into(), area),
                _ => Command::start(task.into(), area.with_aura(true).with_delay_ticks(task % 2)),
            }
        }));
        let mut events = Vec::new();
        sim.step_with(&std::mem::take(&mut commands), &mut events, |strike, _| {
            assert_eq!(thread::current().id(), home);
            if strike.unit().get() % 8 == 0 { Decision::Kill } else { Decision::Accept }
        });
        all.append(&mut events);
    }
    (all, sim.checksum())
}

#[test]
fn threads_change_no_event_wherever_a_step_is_called_from() {
    let alone = pool(1).install(play);
    for kind in ["refused", "hit", "exit", "end", "bump"] {
        assert!(alone.0.iter().any(|event| event.kind() == kind), "{kind}");
    }
    assert!(alone == play());
    // A thread that waits for one game's step then takes parts of another's.
    assert!(pool(3).install(|| (0..2).into_par_iter().all(|_| alone == play())));
}
