//! Steps so long that threads share them.

use std::collections::BTreeSet;
use std::thread;

use hitlock::{
    Command, CommandKind, Decision, Event, Faction, Fx, Query, Rng, Rules, Shape, Sim, Task,
    TaskId, Unit, Vec2, World, fx, vec2,
};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use test_support::random::Dice;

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

/// Without a handler, each thread plays whole tasks, unless they share a memory.
#[test]
fn threads_change_no_event_of_any_kind_of_task() {
    let (pools, mut kinds) = ([1, 2, 5].map(pool), BTreeSet::new());
    for seed in 0..6 {
        let (mut dice, rules) = (Dice::new(seed), [Rules::LATEST, Rules::LATEST, Rules::V2]);
        let mut world = World::with_rules(rules[seed as usize / 2]);
        for id in 1000..3100 {
            let bystander = Unit::point().at(Vec2::new(Fx::from_int(id), fx!(500)));
            world.insert((id as u64).into(), bystander).unwrap();
        }
        let mut sims = [(); 3].map(|()| Sim::new(world.clone()));
        let is_alone = |task: &Task| task.group().is_none() && !task.is_shielding();
        for tick in 1..=7 {
            let mut commands = dice.commands(tick);
            commands.retain(|it| !matches!(it.kind(), CommandKind::Start { .. }));
            for number in 0..700 {
                let id = TaskId::new(dice.up_to(3000));
                commands.push(match number % 50 {
                    0 => Command::stop(id),
                    1 if tick == 6 => Command::start(id, dice.task_with(|task| !is_alone(task))),
                    _ => Command::start(id, dice.task_with(is_alone)),
                });
            }
            let [alone, others @ ..] = [0, 1, 2].map(|at| {
                let (sim, mut events) = (&mut sims[at], Vec::new());
                pools[at].install(|| sim.step(&commands, &mut events));
                (events, sim.checksum())
            });
            assert!(others.iter().all(|other| *other == alone), "seed {seed}, tick {tick}");
            kinds.extend(alone.0.iter().map(Event::kind));
        }
    }
    assert!(["hit", "enter", "exit", "bounce", "end"].iter().all(|kind| kinds.contains(kind)));
}
