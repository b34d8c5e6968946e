//! A small MOBA fight at 30 ticks a second. It knows nothing of the network.

use std::collections::BTreeMap;

use hitlock::{
    Command, Decision, Error, Faction, Fx, Hits, Query, Rng, Shape, Sim, Snapshot, Stops, Task,
    Unit, UnitChange, UnitId, Vec2, World, fx, vec2,
};
use serde::{Deserialize, Serialize};

const HEROES: [UnitId; 2] = [UnitId::new(1), UnitId::new(2)];
const ROCK: UnitId = UnitId::new(3);
const WAVE_TICKS: u64 = 90;

// The keys of the abilities.
const HOOK: u8 = 1;
const CONE: u8 = 2;
const ORB: u8 = 3;
const SPIN: u8 = 4;

/// What one player does in one tick. GGRS splits a packet evenly among its players, so every input
/// must serialise to the same size: no `Option`, `Vec` or enum with data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// Where to walk, in hundreds of units.
    pub goal: (i8, i8),
    /// The key pressed in this tick, or 0.
    pub cast: u8,
}

impl Input {
    /// Stands in for a person: a new goal every second, and now and then an ability.
    pub fn scripted(player: usize, tick: u64) -> Self {
        let dice = |time: u64| Rng::new(2 * time + player as u64);
        let (mut walk, key) = (dice(tick / 30), dice(tick).int(1..=60) as u8);
        Self {
            goal: (walk.int(-4..=4) as i8, walk.int(-4..=4) as i8),
            cast: if key <= SPIN { key } else { 0 },
        }
    }
}

/// What a key casts, if anything: the other peer can send any byte. A task's user value is its damage.
fn ability(key: u8) -> Result<Option<Task>, Error> {
    let task = |shape| Task::new(Query::overlap(shape));
    Ok(Some(match key {
        HOOK => task(Shape::circle(fx!(50))?)
            .with_velocity(vec2!(53.3, 0))
            .with_range(fx!(1300))
            .with_max_hits(1)
            .with_user(150),
        CONE => task(Shape::sector(fx!(500), fx!(140))?).with_delay_ticks(6).with_user(80),
        ORB => task(Shape::circle(fx!(10))?)
            .with_velocity(vec2!(28.3, 0))
            .with_duration_ticks(150)
            .with_chain(10, fx!(550))
            .with_user(60),
        SPIN => task(Shape::circle(fx!(260))?)
            .with_duration_ticks(150)
            .with_interval_ticks(6)
            .with_user(10),
        _ => return Ok(None),
    }))
}

/// All that the game keeps outside the simulation, and so must save and checksum itself.
#[derive(Clone, Debug)]
pub struct Ledger {
    health: BTreeMap<UnitId, i64>,
    rng: Rng,
    last_id: u64,
    pub hits: u64,
    pub kills: u64,
}

impl Ledger {
    fn new_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    /// Not by `std::hash`, whose values may differ between builds.
    fn checksum(&self) -> u64 {
        let health = self.health.iter().flat_map(|(id, &health)| [id.get(), health as u64]);
        let words = health.chain([self.rng.to_bits(), self.last_id, self.hits, self.kills]);
        words.fold(0, |sum, word| Rng::new(sum ^ word).next_u64())
    }
}

pub type Saved = (Snapshot, Ledger);

pub struct Game {
    pub sim: Sim,
    pub ledger: Ledger,
    /// A planted fault: the tick in which this copy moves the rock by 2^-32.
    pub fault_tick: Option<u64>,
}

fn side(player: usize) -> (Faction, Vec2) {
    [(Faction::new(0), vec2!(-600, 0)), (Faction::new(1), vec2!(600, 0))][player]
}

impl Game {
    pub fn new() -> Result<Self, Error> {
        let mut world = World::new();
        for (player, hero) in HEROES.into_iter().enumerate() {
            let (faction, base) = side(player);
            world.insert(hero, Unit::circle(fx!(24))?.at(base).with_faction(faction))?;
        }
        let rock = Unit::new(Shape::rect(vec2!(40, 120))?)?.at(vec2!(0, 200));
        world.insert(ROCK, rock.with_wall(Stops::ALL))?;
        let health = HEROES.map(|hero| (hero, 900)).into();
        let ledger = Ledger { health, rng: Rng::new(7), last_id: ROCK.get(), hits: 0, kills: 0 };
        Ok(Self { sim: Sim::new(world), ledger, fault_tick: None })
    }

    pub fn save(&self) -> Saved {
        (self.sim.snapshot(), self.ledger.clone())
    }

    pub fn restore(&mut self, (snapshot, ledger): &Saved) {
        self.sim.restore(snapshot);
        self.ledger.clone_from(ledger);
    }

    pub fn checksum(&self) -> u128 {
        u128::from(self.sim.checksum()) << 64 | u128::from(self.ledger.checksum())
    }

    pub fn advance(&mut self, inputs: [Input; 2]) -> Result<(), Error> {
        let mut commands = Vec::new();
        for (player, input) in inputs.into_iter().enumerate() {
            self.control(player, input, &mut commands)?;
            if self.sim.tick().is_multiple_of(WAVE_TICKS) {
                self.send_wave(player, &mut commands)?;
            }
        }
        self.clear_creeps(&mut commands);
        if self.fault_tick == Some(self.sim.tick() + 1) {
            commands.push(Command::set(ROCK, UnitChange::new().at(Vec2::new(Fx::ULP, fx!(200)))));
        }
        let ledger = &mut self.ledger;
        self.sim.step_with(&commands, &mut Vec::new(), |strike, _| {
            let health = ledger.health.get_mut(&strike.unit()).expect("a wall is no one's target");
            *health -= strike.task_user() as i64 + ledger.rng.int(0..=9);
            ledger.hits += 1;
            ledger.kills += u64::from(*health <= 0);
            if *health <= 0 { Decision::Kill } else { Decision::Accept }
        });
        Ok(())
    }

    /// Walks a hero, and casts at the nearest enemy. A dead one comes back at its base.
    fn control(
        &mut self,
        player: usize,
        input: Input,
        commands: &mut Vec<Command>,
    ) -> Result<(), Error> {
        let (hero, world) = (HEROES[player], self.sim.world());
        if !world.unit(hero).is_some_and(|unit| unit.is_alive()) {
            self.ledger.health.insert(hero, 900);
            commands
                .push(Command::set(hero, UnitChange::new().with_alive(true).at(side(player).1)));
            return Ok(());
        }
        let goal = Vec2::new(i32::from(input.goal.0).into(), i32::from(input.goal.1).into());
        commands.push(Command::walk_to(hero, goal * 100, fx!(10), &[]));

        let Some(ability) = ability(input.cast)? else { return Ok(()) };
        let mut hits = Hits::new();
        world.query(&Query::nearest(fx!(1300)).cast_by(hero), &mut hits)?;
        if let Some(target) = hits.ids().next().and_then(|id| world.position(id)) {
            let task = ability.cast_by(hero).aimed_at(target);
            commands.push(Command::start(self.ledger.new_id().into(), task));
        }
        Ok(())
    }

    fn send_wave(&mut self, player: usize, commands: &mut Vec<Command>) -> Result<(), Error> {
        let (faction, base) = side(player);
        for _ in 0..4 {
            let place = base + Vec2::Y * self.ledger.rng.fx(fx!(-300)..fx!(300));
            let creep = Unit::circle(fx!(16))?.at(place).with_velocity(base / fx!(-100));
            let id = UnitId::new(self.ledger.new_id());
            self.ledger.health.insert(id, 200);
            commands.push(Command::spawn(id, creep.with_faction(faction)));
        }
        Ok(())
    }

    /// Removes the creeps that have died or walked off the lane.
    fn clear_creeps(&mut self, commands: &mut Vec<Command>) {
        for (id, unit) in self.sim.world().units().filter(|(id, _)| *id > ROCK) {
            if !unit.is_alive() || unit.position().x.abs() > fx!(700) {
                self.ledger.health.remove(&id);
                commands.push(Command::despawn(id));
            }
        }
    }
}
