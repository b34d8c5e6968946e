//! Two armies on the march, which the benchmark and the replay tests record.

use std::io::Write;

use hitlock::replay::{Options, Recorder, WorldRecorder};
use hitlock::{
    Angle, Command, Event, Faction, Fx, Hits, Query, Rng, Sim, Unit, UnitId, Vec2, World, fx,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Drill {
    /// Each unit repeats its motion.
    Steady,
    /// Each has a wholly new motion in each tick.
    Turning,
    /// Steady, and each looks for its nearest enemy.
    Querying,
}

pub struct Army {
    pub sim: Sim,
    drill: Drill,
    /// Each with its motion.
    units: Vec<(UnitId, Vec2)>,
    rng: Rng,
    commands: Vec<Command>,
    events: Vec<Event>,
    hits: Hits,
    /// How many the queries have had.
    pub found: usize,
}

fn motion(rng: &mut Rng) -> Vec2 {
    Angle::from_degrees(rng.fx(fx!(0)..fx!(360))).direction() * fx!(0.1)
}

fn acquisition(id: UnitId) -> Query {
    Query::nearest(fx!(6)).cast_by(id)
}

impl Army {
    /// There are 16 square units of ground for each.
    pub fn new(drill: Drill, ids: impl ExactSizeIterator<Item = u64>) -> Self {
        let (mut world, mut rng) = (World::new(), Rng::new(1));
        let side = Fx::from_int(4 * ids.len().isqrt() as i32);
        let units = ids.enumerate().map(|(index, id)| {
            let position = Vec2::new(rng.fx(fx!(0)..side), rng.fx(fx!(0)..side));
            let unit =
                Unit::circle(fx!(0.375)).unwrap().with_faction(Faction::new(index as u8 % 2));
            world.insert(UnitId::new(id), unit.at(position)).unwrap();
            (UnitId::new(id), motion(&mut rng))
        });
        let (units, commands, events) = (units.collect(), Vec::new(), Vec::new());
        Self {
            sim: Sim::new(world),
            drill,
            units,
            rng,
            commands,
            events,
            hits: Hits::new(),
            found: 0,
        }
    }

    pub fn numbered(drill: Drill, units: usize) -> Self {
        Self::new(drill, (0..units).map(|id| id as u64))
    }

    fn target(&mut self, world: Option<&World>, index: usize) -> (UnitId, Vec2) {
        let (id, own) = self.units[index];
        let from = world.unwrap_or(self.sim.world()).position(id).unwrap();
        let to = match self.drill {
            Drill::Steady | Drill::Querying => from + own,
            Drill::Turning => from + motion(&mut self.rng),
        };
        (id, to)
    }

    pub fn tick<W: Write>(&mut self, mut recorder: Option<&mut Recorder<W>>) {
        self.commands.clear();
        for index in 0..self.units.len() {
            let (id, to) = self.target(None, index);
            self.commands.push(Command::move_to(id, to));
        }
        let Self { sim, commands, events, hits, .. } = self;
        match &mut recorder {
            Some(recorder) => recorder.step(sim, commands, events).unwrap(),
            None => sim.step(commands, events),
        }
        for &(id, _) in self.units.iter().filter(|_| self.drill == Drill::Querying) {
            match &mut recorder {
                Some(recorder) => recorder.query(sim, &acquisition(id), hits).unwrap(),
                None => sim.world().query(&acquisition(id), hits).unwrap(),
            }
            self.found += hits.len();
        }
        recorder.into_iter().for_each(|recorder| recorder.end_tick(None).unwrap());
    }

    /// A tick of a game that has only a world. It moves `batch` units, lets them look, and so on.
    pub fn edit<W: Write>(
        &mut self,
        world: &mut World,
        batch: usize,
        recorder: &mut WorldRecorder<W>,
    ) {
        for first in (0..self.units.len()).step_by(batch) {
            let some = first..self.units.len().min(first + batch);
            for index in some.clone() {
                let (id, to) = self.target(Some(world), index);
                world.set_position(id, to).unwrap();
            }
            for index in some.filter(|_| self.drill == Drill::Querying) {
                recorder.query(world, &acquisition(self.units[index].0), &mut self.hits).unwrap();
            }
        }
        recorder.end_tick(world, None).unwrap();
    }

    pub fn record(&mut self, ticks: u64, options: Options) -> Vec<u8> {
        let mut recorder = Recorder::new(Vec::new(), &self.sim, options).unwrap();
        (0..ticks).for_each(|_| self.tick(Some(&mut recorder)));
        recorder.finish().unwrap()
    }

    pub fn record_world(&mut self, ticks: u64, batch: usize, options: Options) -> Vec<u8> {
        let mut world = self.sim.world().clone();
        let mut recorder = WorldRecorder::new(Vec::new(), &world, options).unwrap();
        (0..ticks).for_each(|_| self.edit(&mut world, batch, &mut recorder));
        recorder.finish().unwrap()
    }
}
