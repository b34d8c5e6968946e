//! Loads whose cost could grow faster than the job.

use hitlock::{
    Command, Event, Filter, Height, Hits, Query, Shape, Sim, Targets, Task, TaskId, Unit, UnitId,
    World,
};

use super::queries::ask;
use super::{BASELINE, Timed, WORK};
use crate::clock::Clock;
use crate::engine::exact::{self, VALID, fx, vec2};
use crate::heap;
use crate::scene::{Kind, Scene, Spread};

const PLAYERS: u64 = 8;

fn circle(radius: f64) -> Query {
    Query::overlap(Shape::circle(fx(radius)).expect(VALID))
}

fn lasting(query: Query) -> Task {
    Task::new(query).with_duration_ticks(Task::FOREVER)
}

fn start_lasting(id: u64) -> Command {
    Command::start(TaskId::new(id), lasting(circle(1.0)))
}

/// Times the second of two steps from an empty world, at both sizes.
fn tenfold(rounds: u32, steps: fn(u64) -> [Vec<Command>; 2]) -> Timed {
    let (mut clock, mut events) = (Clock::after(1), Vec::new());
    for _ in 0..=rounds {
        for (phase, count) in [(WORK, 100_000), (BASELINE, 10_000)] {
            let (mut sim, [first, second]) = (Sim::new(World::new()), steps(count));
            sim.step(&first, &mut events);
            clock.time(phase, || sim.step(&second, &mut events));
            assert!(!events.iter().any(|event| matches!(event, Event::Refused { .. })));
        }
        clock.end_tick();
    }
    Timed(clock, Vec::new())
}

pub fn stop(rounds: u32) -> Timed {
    tenfold(rounds, |count| {
        let stops = (0..count).map(|id| Command::stop(TaskId::new(id)));
        [(0..count).map(start_lasting).collect(), stops.collect()]
    })
}

pub fn ranges(rounds: u32) -> Timed {
    tenfold(rounds, |count| {
        let ids = (0..count).map(|turn| ((turn % PLAYERS) << 32) + turn / PLAYERS);
        [Vec::new(), ids.map(start_lasting).collect()]
    })
}

/// Units stand in rows, each with an aura that holds its neighbours.
pub fn despawn(rounds: u32) -> Timed {
    tenfold(rounds, |count| {
        let spawn = |id: u64| {
            let unit = Unit::point().at(vec2([id % 300, id / 300].map(|place| place as f64)));
            let all = circle(1.0).with_filter(Filter::new().with_targets(Targets::Allies));
            let aura = lasting(all.cast_by(UnitId::new(id))).with_aura(true);
            [Command::spawn(UnitId::new(id), unit), Command::start(TaskId::new(id), aura)]
        };
        let end = |id| [Command::stop(TaskId::new(id)), Command::despawn(UnitId::new(id))];
        [(0..count).flat_map(spawn).collect(), (0..count).flat_map(end).collect()]
    })
}

/// No two share a height, so none is pushed.
pub fn pile(rounds: u32) -> Timed {
    tenfold(rounds, |count| {
        let spawn = |id: u64| {
            let floor = Height::new(fx(id as f64), fx(id as f64 + 0.5)).expect(VALID);
            let unit = Unit::circle(fx(1.0)).expect(VALID).with_mass(fx(1.0)).with_height(floor);
            Command::spawn(UnitId::new(id), unit)
        };
        [(0..count).map(spawn).collect(), Vec::new()]
    })
}

pub fn limit(rounds: u32) -> Timed {
    map_wide(rounds, |query| Task::new(query.with_limit(1)))
}

pub fn max_hits(rounds: u32) -> Timed {
    map_wide(rounds, |query| Task::new(query).with_max_hits(1))
}

/// A thousand of `battle`'s units each start a task that covers all the others, and hits one.
fn map_wide(rounds: u32, task: fn(Query) -> Task) -> Timed {
    let world = exact::world(&Scene::new(Kind::Battle, Spread::Full).units());
    let all = circle(400.0).with_filter(Filter::new().with_targets(Targets::All));
    let cast = |id| all.clone().cast_by(UnitId::new(id));
    let queries: Vec<_> = (0..1000).map(|id| cast(id).with_limit(1)).collect();
    let commands: Vec<_> =
        (0..1000).map(|id| Command::start(TaskId::new(id), task(cast(id)))).collect();
    let (mut clock, mut peak) = (Clock::after(0), 0);
    for _ in 0..rounds {
        let (mut sim, mut events, mut found) = (Sim::new(world.clone()), Vec::new(), 0);
        peak = heap::peak_of(|| clock.time(WORK, || sim.step(&commands, &mut events)));
        clock.time(BASELINE, || found = ask(&world, &queries, &mut Hits::new()));
        clock.end_tick();
        assert_eq!(events.iter().filter(|event| matches!(event, Event::Hit(_))).count(), found);
    }
    Timed(clock, vec![("peak MiB", peak as f64 / f64::from(1 << 20))])
}
