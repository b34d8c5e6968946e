//! Matches to record.

use std::io::Write;

use hitlock::replay::{Diff, Labels, Level, Options, Reader, Recorder, Tick, diff};
use hitlock::{
    Command, Event, Faction, Fx, Hits, Query, Rules, Shape, Sim, Task, TaskId, Unit, UnitChange,
    UnitId, Vec2, World, vec2,
};

use crate::bytes::{File, fx, le, swap};
use crate::random::{Dice, decide};

pub const LEVELS: [Level; 3] = [Level::Checksums, Level::Keyframes, Level::Changes];
pub const HERO: UnitId = UnitId::new(1);
pub const CREEP: UnitId = UnitId::new(2);
pub const BOLT: TaskId = TaskId::new(1);

pub fn options(level: Level) -> Options {
    Options::new().with_level(level).with_keyframe_ticks(5)
}

pub fn compare(a: &[u8], b: &[u8]) -> Diff {
    diff(&mut Reader::new(a).unwrap(), &mut Reader::new(b).unwrap())
}

pub fn ticks(replay: &[u8]) -> Vec<Tick> {
    Reader::new(replay).unwrap().collect::<Result<_, _>>().unwrap()
}

/// One tick of random commands, decisions and queries. It depends on nothing but its arguments.
pub fn random_tick<W: Write>(
    seed: u64,
    recorder: &mut Recorder<W>,
    sim: &mut Sim,
) -> (Vec<Command>, Vec<Event>) {
    let (tick, mut hits, mut events) = (sim.tick() + 1, Hits::new(), Vec::new());
    // A multiple of 18 keeps the kind of match that the seed stands for.
    let mut dice = Dice::new(seed + 18_000 * tick);
    let commands = dice.commands(tick);
    _ = recorder.query(sim, &dice.query(), &mut hits);
    recorder.step_with(sim, &commands, &mut events, |hit, _| decide(tick, (*hit).into())).unwrap();
    _ = recorder.query(sim, &dice.query(), &mut hits);
    recorder.end_tick(Some(seed ^ tick)).unwrap();
    (commands, events)
}

pub fn random(seed: u64, ticks: u64, options: Options) -> Vec<u8> {
    let mut sim = Dice::new(seed).empty_sim();
    let mut recorder = Recorder::new(Vec::new(), &sim, options).unwrap();
    recorder.end_tick(None).unwrap();
    (0..ticks).for_each(|_| _ = random_tick(seed, &mut recorder, &mut sim));
    recorder.finish().unwrap()
}

pub fn duel_world() -> World {
    pinned(Rules::LATEST)
}

/// The duel's world under these rules.
pub fn pinned(rules: Rules) -> World {
    let mut world = World::with_rules(rules);
    world.insert(HERO, Unit::point()).unwrap();
    let creep =
        Unit::circle(hitlock::fx!(0.5)).unwrap().at(vec2!(10, 0)).with_faction(Faction::new(1));
    world.insert(CREEP, creep).unwrap();
    world
}

pub fn bolt() -> Task {
    let query = Query::overlap(Shape::point()).cast_by(HERO);
    Task::new(query).with_velocity(vec2!(2, 0)).with_range(hitlock::fx!(30))
}

/// A bolt that starts in tick 2 and hits the creep in tick 6, at time 0.75 less the tolerance.
#[derive(Clone)]
pub struct Duel {
    pub options: Options,
    pub ticks: u64,
    /// In this tick, this machine gets the hero's position wrong by one bit.
    pub fault: Option<u64>,
    pub extra: Option<(u64, Command)>,
    pub game_checksum: fn(u64) -> Option<u64>,
}

impl Duel {
    pub fn new(level: Level) -> Self {
        let labels = Labels::new().with_unit(HERO, "hero").with_task(BOLT, "bolt");
        let options = options(level).with_labels(labels);
        Self { options, ticks: 12, fault: None, extra: None, game_checksum: |_| None }
    }

    pub fn with_fault(self, tick: u64) -> Self {
        Self { fault: Some(tick), ..self }
    }

    pub fn record(&self) -> Vec<u8> {
        let (mut sim, mut events) = (Sim::new(duel_world()), Vec::new());
        let mut recorder = Recorder::new(Vec::new(), &sim, self.options.clone()).unwrap();
        for tick in 1..=self.ticks {
            let mut commands = Vec::from_iter((tick == 2).then(|| Command::start(BOLT, bolt())));
            commands
                .extend(self.extra.clone().filter(|extra| extra.0 == tick).map(|extra| extra.1));
            let slip = UnitChange::new().at(Vec2::new(Fx::ULP, Fx::ZERO));
            commands.extend((self.fault == Some(tick)).then(|| Command::set(HERO, slip)));
            recorder.step(&mut sim, &commands, &mut events).unwrap();
            recorder.end_tick((self.game_checksum)(tick)).unwrap();
        }
        let mut file = File::parse(&recorder.finish().unwrap());
        if let Some(tick) = self.fault.filter(|&tick| tick <= self.ticks) {
            // The list of that one command becomes empty, so the state changes for no reason.
            swap(file.tick(tick), &le![vec![1, 2, 1, 2], fx(1), fx(0)], &[0]);
        }
        file.seal()
    }
}
