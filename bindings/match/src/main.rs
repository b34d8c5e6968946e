//! The match of README.md, which every other host must reproduce.

use std::error::Error;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{env, fs};

use hitlock::replay::{Options, Recorder};
use hitlock::{
    Angle, Command, Context, Decision, Event, Faction, Filter, Fx, Hits, Query, Rng, Sim, Snapshot,
    Tags, Task, TaskId, Unit, UnitChange, UnitId, Vec2, World, fx, scene, vec2,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const WALL: Tags = Tags::bit(0);
const SOLDIER: Tags = Tags::bit(1);
const SOLDIERS: u64 = 1000;
const SQUADS: u64 = 20;
const TICKS: u64 = 600;
const CONTENT: u64 = 1;
const SPEED: Fx = fx!(0.125);

/// The game's own state, which it rolls back itself.
#[derive(Clone)]
struct State {
    health: Vec<Fx>,
    score: Fx,
    rng: Rng,
}

struct Game<'a> {
    abilities: &'a [(String, Task)],
    sim: Sim,
    state: State,
    recorder: Recorder<Vec<u8>>,
    ids: Vec<UnitId>,
    positions: Vec<Vec2>,
    hits: Hits,
    commands: Vec<Command>,
    events: Vec<Event>,
}

fn arena() -> Result<World> {
    let mut world = World::new();
    for id in 0..SOLDIERS {
        let soldier = Unit::circle(fx!(0.5))?.with_faction(Faction::new((id % 2) as u8));
        let soldier = soldier.with_tags(SOLDIER).with_blocked_by(WALL).with_mass(Fx::ONE);
        world.insert(UnitId::new(id), soldier.with_alive(false))?;
    }
    let is_wall = |x, y| x % 31 == 0 || y % 31 == 0 || (x % 6 == 3 && y % 8 > 3);
    let walls = Unit::walls_from_grid(vec2!(-64, -64), fx!(4), [32, 32], is_wall)?;
    for (id, wall) in (SOLDIERS..).zip(walls) {
        world.insert(UnitId::new(id), wall.with_tags(WALL))?;
    }
    Ok(world)
}

impl State {
    fn decide(&mut self, context: &mut Context<'_>) -> Decision {
        if context.is_blocker() {
            return Decision::Accept;
        }
        if self.rng.chance(fx!(0.125)) {
            return context.dodge();
        }
        let strike = context.strike();
        let damage = Fx::from_int(strike.task_user() as i32) * self.rng.fx(fx!(0.5)..fx!(1.5));
        let health = &mut self.health[strike.unit().get() as usize];
        *health -= if strike.is_burst() { damage / fx!(3) } else { damage };
        if *health > Fx::ZERO { Decision::Accept } else { Decision::Kill }
    }
}

impl Game<'_> {
    fn think(&mut self, id: UnitId) -> Result<()> {
        let (State { health, rng, .. }, index) = (&mut self.state, id.get() as usize);
        if health[index] <= Fx::ZERO {
            health[index] = fx!(100);
            let spot = Vec2::new(rng.fx(fx!(-58)..fx!(58)), rng.fx(fx!(-58)..fx!(58)));
            self.commands.push(Command::set(id, UnitChange::new().with_alive(true)));
            self.commands.push(Command::place(id, spot, fx!(8)));
            return Ok(());
        }
        let look = Query::nearest(fx!(6)).cast_by(id).with_occluded_by(WALL);
        let look = look.with_filter(Filter::new().with_required_tags(SOLDIER));
        self.sim.world().query(&look, &mut self.hits)?;
        let velocity = match self.hits.first().map(|hit| hit.id()) {
            None => Angle::from_degrees(rng.fx(fx!(0)..fx!(360))).direction() * SPEED,
            Some(target) => {
                let (ability, aim) = (rng.int(0..=4), self.positions[target.get() as usize]);
                let task = self.abilities[ability as usize].1.clone().cast_by(id).aimed_at(aim);
                let task = if ability == 0 { task.with_homing(target) } else { task };
                let task_id = TaskId::new(self.sim.tick() * SOLDIERS + id.get());
                self.commands.push(Command::start(task_id, task));
                (aim - self.positions[index]).clamp_length(SPEED)
            }
        };
        self.commands.push(Command::set(id, UnitChange::new().with_velocity(velocity)));
        Ok(())
    }

    fn tick(&mut self) -> Result<()> {
        self.commands.clear();
        self.sim.world().read_positions(&self.ids, &mut self.positions)?;
        for id in (self.sim.tick() % SQUADS..SOLDIERS).step_by(SQUADS as usize) {
            self.think(UnitId::new(id))?;
        }
        let Self { sim, state, recorder, commands, events, .. } = self;
        recorder.step_with_context(sim, commands, events, |context| state.decide(context))?;
        for event in events.iter() {
            if let Event::Hit(strike) = event {
                state.score += strike.time();
            }
        }
        Ok(recorder.end_tick(Some(state.rng.to_bits()))?)
    }

    /// Plays five ticks on a wrong guess, and takes them back.
    fn mispredict(&mut self) -> Result<()> {
        let (snapshot, state) = (self.sim.snapshot(), self.state.clone());
        self.state.rng.next_u32();
        (0..5).try_for_each(|_| self.tick())?;
        self.sim.restore(&snapshot);
        self.state = state;
        Ok(())
    }

    fn checksum(&self) -> u64 {
        let State { health, score, rng } = &self.state;
        let fold = |sum: u64, value: &Fx| sum.wrapping_mul(31).wrapping_add(value.to_bits() as u64);
        health.iter().chain([score]).fold(self.sim.checksum() ^ rng.to_bits(), fold)
    }
}

/// The checksum, the replay and the last state.
fn play(abilities: &[(String, Task)]) -> Result<(u64, Vec<u8>, Snapshot)> {
    let sim = Sim::new(arena()?);
    let options = Options::new().with_content(CONTENT).with_rollback(true);
    let health = vec![Fx::ZERO; SOLDIERS as usize];
    let mut game = Game {
        abilities,
        recorder: Recorder::new(Vec::new(), &sim, options)?,
        sim,
        state: State { health, score: Fx::ZERO, rng: Rng::new(16) },
        ids: (0..SOLDIERS).map(UnitId::new).collect(),
        positions: vec![Vec2::ZERO; SOLDIERS as usize],
        hits: Hits::new(),
        commands: Vec::new(),
        events: Vec::new(),
    };
    for tick in 0..TICKS {
        if tick % 100 == 50 {
            game.mispredict()?;
        }
        game.tick()?;
        game.recorder.confirm(tick + 1)?;
    }
    Ok((game.checksum(), game.recorder.finish()?, game.sim.snapshot()))
}

fn resume(bytes: &[u8]) -> Result<u64> {
    let mut sim = Sim::from(&Snapshot::from_bytes(bytes, CONTENT)?);
    (0..10).for_each(|_| sim.step(&[], &mut Vec::new()));
    Ok(sim.checksum())
}

fn main() -> Result<()> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or("usage: hitlock-match FOLDER")?);
    let text = fs::read(folder.join("abilities.toml"))?;
    let abilities = scene::parse_abilities(text, &["wall", "soldier"])?;
    let runs: u32 = env::var("HITLOCK_MATCH_RUNS").map_or(Ok(1), |runs| runs.parse())?;
    let (mut best, mut checksum) = (Duration::MAX, 0);
    for _ in 0..runs {
        let start = Instant::now();
        let (sum, replay, snapshot) = play(&abilities)?;
        (best, checksum) = (best.min(start.elapsed()), sum);
        fs::write(folder.join("rust.hlr"), replay)?;
        fs::write(folder.join("rust.hls"), snapshot.to_bytes(CONTENT))?;
    }
    let resumed = resume(&fs::read(folder.join("rust.hls"))?)?;
    println!("rust {checksum:016x} {resumed:016x} {}", best.as_micros());
    Ok(())
}
