//! The game of README.md, for the two hosts that are written in Rust.

use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{env, fs};

use hitlock::replay::Options;
use hitlock::scene::SceneError;
use hitlock::{
    Angle, Command, Decision, Event, Faction, Filter, Fx, HitLists, Query, Rng, Sim, Snapshot,
    Strike, Tags, Task, TaskId, Unit, UnitId, Vec2, fx, vec2,
};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub const SOLDIERS: u64 = 1000;
pub const SQUADS: u64 = 20;
pub const TICKS: u64 = 600;
const SOLDIER: Tags = Tags::bit(0);
const CONTENT: u64 = 1;
const SPEED: Fx = fx!(0.125);

/// The soldiers and then the walls, in the order of their ids from 0.
pub fn units() -> Result<Vec<Unit>> {
    let soldier = Unit::circle(fx!(0.5))?.with_tags(SOLDIER).with_mass(Fx::ONE).with_alive(false);
    let soldiers = (0..SOLDIERS).map(|id| soldier.clone().with_faction(Faction::new(id as u8 % 2)));
    let is_wall = |x, y| x % 31 == 0 || y % 31 == 0 || (x % 6 == 3 && y % 8 > 3);
    let walls = Unit::walls_from_grid(vec2!(-64, -64), fx!(4), [32, 32], is_wall)?;
    Ok(soldiers.chain(walls).collect())
}

/// The soldiers whose turn it is, each with the enemy that it sees.
pub fn look(sim: &Sim, seen: &mut HitLists) -> Result<Vec<(UnitId, Option<UnitId>)>> {
    let squad =
        Vec::from_iter((sim.tick() % SQUADS..SOLDIERS).step_by(SQUADS as usize).map(UnitId::new));
    let look = Query::nearest(fx!(6)).with_filter(Filter::new().with_required_tags(SOLDIER));
    sim.world().query_each(&look, &squad, seen)?;
    Ok(squad.into_iter().zip(seen.iter().map(|mut hits| hits.next().map(|hit| hit.id()))).collect())
}

pub fn recorder_options() -> Options {
    Options::new().with_content(CONTENT).with_rollback(true)
}

/// The game's own state besides health, which it rolls back itself.
#[derive(Clone)]
pub struct State {
    pub score: Fx,
    pub rng: Rng,
}

impl Default for State {
    fn default() -> Self {
        Self { score: Fx::ZERO, rng: Rng::new(16) }
    }
}

impl State {
    /// The command for a dead soldier, which the host brings back to life.
    pub fn revive(&mut self, id: UnitId, health: &mut Fx) -> Command {
        *health = fx!(100);
        let spot = Vec2::new(self.rng.fx(fx!(-58)..fx!(58)), self.rng.fx(fx!(-58)..fx!(58)));
        Command::place(id, spot, fx!(8))
    }

    /// Gives a living soldier its commands.
    pub fn think<'a>(
        &mut self,
        (id, target): (UnitId, Option<UnitId>),
        mut abilities: impl Iterator<Item = &'a Task>,
        sim: &Sim,
        commands: &mut impl Extend<Command>,
    ) -> Result<()> {
        let position = |id| sim.world().position(id).ok_or("a soldier is in the world");
        let Some(target) = target else {
            let way = Angle::from_degrees(self.rng.fx(fx!(0)..fx!(360))).direction() * fx!(2);
            commands.extend([Command::walk_to(id, position(id)? + way, SPEED, &[])]);
            return Ok(());
        };
        let (number, aim) = (self.rng.int(0..=4) as usize, position(target)?);
        let task = abilities.nth(number).ok_or("too few abilities")?.clone();
        let task = if number == 0 { task.with_homing(target) } else { task };
        let task_id = TaskId::new(sim.tick() * SOLDIERS + id.get());
        let order =
            if number == 0 { Command::halt(id) } else { Command::walk_to(id, aim, SPEED, &[]) };
        commands.extend([Command::start(task_id, task.cast_by(id).aimed_at(aim)), order]);
        Ok(())
    }

    pub fn count(&mut self, event: &Event) {
        if matches!(event, Event::Hit(_) | Event::Arrived { .. }) {
            self.score += event.time();
        }
    }

    /// Deals a strike's damage, unless the soldier dodges.
    pub fn wound(&mut self, strike: &Strike, health: &mut Fx) -> Option<Decision> {
        if self.rng.chance(fx!(0.125)) {
            return None;
        }
        let damage = Fx::from_int(strike.task_user() as i32) * self.rng.fx(fx!(0.5)..fx!(1.5));
        *health -= if strike.is_burst() { damage / 3 } else { damage };
        Some(if *health > Fx::ZERO { Decision::Accept } else { Decision::Kill })
    }

    pub fn checksum(&self, sim: &Sim, healths: impl Iterator<Item = Fx>) -> u64 {
        let fold = |sum: u64, value: Fx| sum.wrapping_mul(31).wrapping_add(value.to_bits() as u64);
        healths.chain([self.score]).fold(sim.checksum() ^ self.rng.to_bits(), fold)
    }
}

/// Does all that a host does. `play` gives the checksum, the replay and the last state, and
/// `resume` a simulation's checksum after ten steps.
pub fn host<A>(
    name: &str,
    parse: impl Fn(Vec<u8>, &[&str]) -> std::result::Result<A, SceneError>,
    play: impl Fn(&A) -> Result<(u64, Vec<u8>, Snapshot)>,
    resume: impl Fn(Sim) -> u64,
) -> Result<()> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or("give the match's folder")?);
    let abilities = parse(fs::read(folder.join("abilities.toml"))?, &["soldier"])?;
    let runs: u32 = env::var("HITLOCK_MATCH_RUNS").map_or(Ok(1), |runs| runs.parse())?;
    let (mut best, mut checksum) = (Duration::MAX, 0);
    for _ in 0..runs {
        let start = Instant::now();
        let (sum, replay, snapshot) = play(&abilities)?;
        (best, checksum) = (best.min(start.elapsed()), sum);
        fs::write(folder.join(format!("{name}.hlr")), replay)?;
        fs::write(folder.join(format!("{name}.hls")), snapshot.to_bytes(CONTENT))?;
    }
    let saved = Snapshot::from_bytes(&fs::read(folder.join("rust.hls"))?, CONTENT)?;
    println!("{name} {checksum:016x} {:016x} {}", resume(Sim::from(&saved)), best.as_micros());
    Ok(())
}
