//! Short ways to set up a fight and to read what happened in it.

use hitlock::{
    Command, Decision, Event, Faction, Fx, Query, Settings, Shape, Sim, Strike, Task, TaskId, Unit,
    UnitChange, UnitId, Vec2, World,
};

pub const RED: Faction = Faction::new(1);

/// A simulation with no tolerance, so that values are exact. Units are numbered from 1.
pub fn arena(units: impl IntoIterator<Item = Unit>) -> Sim {
    let mut world = World::with_settings(Settings::new().with_tolerance(Fx::ZERO)).unwrap();
    for (id, unit) in (1..).zip(units) {
        world.insert(UnitId::new(id), unit).unwrap();
    }
    Sim::new(world)
}

pub fn point(x: i32, y: i32) -> Vec2 {
    Vec2::new(x.into(), y.into())
}

/// A red unit of radius 1.
pub fn foe(x: i32, y: i32) -> Unit {
    Unit::circle(Fx::ONE).unwrap().at(point(x, y)).with_faction(RED)
}

pub fn circle(radius: i32) -> Query {
    Query::overlap(Shape::circle(radius.into()).unwrap())
}

/// A point that flies from the origin along +x.
pub fn shot(speed: i32, range: i32) -> Task {
    Task::new(Query::overlap(Shape::point()))
        .with_velocity(point(speed, 0))
        .with_range(range.into())
}

pub fn start(id: u64, task: Task) -> Command {
    Command::start(TaskId::new(id), task)
}

pub fn set(id: u64, change: impl FnOnce(UnitChange) -> UnitChange) -> Command {
    Command::set(UnitId::new(id), change(UnitChange::new()))
}

/// Such as `hit t1 u2 at 0.5`. A time of 1 is left out.
fn describe(event: &Event) -> String {
    let parts = [
        Some(event.kind().to_owned()),
        event.task().map(|task| format!("t{task}")),
        event.unit().map(|unit| format!("u{unit}")),
        event.reason().map(str::to_owned),
        (event.time() != Fx::ONE).then(|| format!("at {}", event.time())),
        match event {
            Event::End { position: Some(position), .. } => Some(position.to_string()),
            _ => None,
        },
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

pub fn step_with(
    sim: &mut Sim,
    commands: &[Command],
    handler: impl FnMut(&Strike, &World) -> Decision,
) -> Vec<String> {
    let mut events = Vec::new();
    sim.step_with(commands, &mut events, handler);
    events.iter().map(describe).collect()
}

pub fn step(sim: &mut Sim, commands: &[Command]) -> Vec<String> {
    step_with(sim, commands, |_, _| Decision::Accept)
}

/// Plays until no task is left, and puts each event's tick before it.
pub fn play(sim: &mut Sim, mut commands: &[Command]) -> Vec<String> {
    let mut log = Vec::new();
    for _ in 0..1000 {
        let events = step(sim, std::mem::take(&mut commands));
        log.extend(events.iter().map(|event| format!("{}: {event}", sim.tick())));
        if sim.tasks().len() == 0 {
            return log;
        }
    }
    panic!("the tasks never end: {log:?}");
}

pub const NOTHING: [&str; 0] = [];
