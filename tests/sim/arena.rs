//! Short ways to set up a fight and to read what happened in it.

use hitlock::{
    Command, Context, Decision, Event, Faction, Fx, Query, Settings, Shape, Sim, Strike, Tags,
    Task, TaskId, Unit, UnitChange, UnitId, Vec2, World,
};

pub const RED: Faction = Faction::new(1);

/// A simulation with no tolerance, so that values are exact. Units are numbered from 1.
pub fn arena(units: impl IntoIterator<Item = Unit>) -> Sim {
    arena_of(Settings::new().with_tolerance(Fx::ZERO), units)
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

pub const WALL: Tags = Tags::bit(0);

pub fn arena_of(settings: Settings, units: impl IntoIterator<Item = Unit>) -> Sim {
    let mut world = World::with_settings(settings).unwrap();
    for (id, unit) in (1..).zip(units) {
        world.insert(UnitId::new(id), unit).unwrap();
    }
    Sim::new(world)
}

/// A box with the wall's tag, in the faction of a plain caster.
pub fn wall(centre: Vec2, half_extents: Vec2) -> Unit {
    Unit::new(Shape::rect(half_extents).unwrap()).unwrap().at(centre).with_tags(WALL)
}

pub fn step_in_context(
    sim: &mut Sim,
    commands: &[Command],
    handler: impl FnMut(&mut Context<'_>) -> Decision,
) -> Vec<String> {
    let mut events = Vec::new();
    sim.step_with_context(commands, &mut events, handler).unwrap();
    events.iter().map(describe).collect()
}

/// Plays one task to its end, and gives each event with its tick.
pub fn events_of(sim: &mut Sim, task: Task) -> Vec<(u64, Event)> {
    let (mut commands, mut events, mut log) = (vec![start(1, task)], Vec::new(), Vec::new());
    while !commands.is_empty() || sim.tasks().len() > 0 {
        sim.step(&std::mem::take(&mut commands), &mut events);
        log.extend(events.iter().map(|event| (sim.tick(), event.clone())));
        assert!(sim.tick() < 5000, "it never ends");
    }
    log
}

/// Where the last event left a projectile.
pub fn end_of(log: &[(u64, Event)]) -> Vec2 {
    match log.last() {
        Some((_, Event::End { position: Some(position), .. })) => *position,
        last => panic!("{last:?} is no projectile's end"),
    }
}

pub fn float(vector: Vec2) -> [f64; 2] {
    [vector.x.to_f64(), vector.y.to_f64()]
}

pub fn distance_to_segment(point: [f64; 2], from: [f64; 2], to: [f64; 2]) -> f64 {
    let [edge, offset] = [to, point].map(|end| [end[0] - from[0], end[1] - from[1]]);
    let square = (edge[0] * edge[0] + edge[1] * edge[1]).max(f64::MIN_POSITIVE);
    let along = ((offset[0] * edge[0] + offset[1] * edge[1]) / square).clamp(0.0, 1.0);
    (offset[0] - along * edge[0]).hypot(offset[1] - along * edge[1])
}
