//! The match of README.md, which every other host must reproduce.

use hitlock::replay::Recorder;
use hitlock::{
    Command, Context, Decision, Event, Fx, HitLists, Sim, Snapshot, Step, Task, UnitChange, UnitId,
    World, scene,
};
use hitlock_match::{Result, SOLDIERS, State, TICKS};

struct Game<'a> {
    abilities: &'a [(String, Task)],
    sim: Sim,
    state: State,
    health: Vec<Fx>,
    recorder: Recorder<Vec<u8>>,
    seen: HitLists,
    commands: Vec<Command>,
    events: Vec<Event>,
}

impl Game<'_> {
    fn tick(&mut self) -> Result<()> {
        let Self { abilities, sim, state, health, recorder, seen, commands, events } = self;
        commands.clear();
        for (id, target) in hitlock_match::look(sim, seen)? {
            let health = &mut health[id.get() as usize];
            if *health > Fx::ZERO {
                state.think((id, target), abilities.iter().map(|(_, task)| task), sim, commands)?;
            } else {
                commands.push(Command::set(id, UnitChange::new().with_alive(true)));
                commands.push(state.revive(id, health));
            }
        }
        let mut decide = |context: &mut Context<'_>| {
            if context.is_blocker() {
                return Decision::Accept;
            }
            let health = &mut health[context.strike().unit().get() as usize];
            state.wound(context.strike(), health).unwrap_or_else(|| context.dodge())
        };
        recorder.run(sim, Step::new(commands).with_handler(&mut decide), events)?;
        events.iter().for_each(|event| state.count(event));
        Ok(recorder.end_tick(Some(state.rng.to_bits()))?)
    }

    /// Plays five ticks on a wrong guess, and takes them back.
    fn mispredict(&mut self) -> Result<()> {
        let (snapshot, own) = (self.sim.snapshot(), (self.state.clone(), self.health.clone()));
        self.state.rng.next_u32();
        (0..5).try_for_each(|_| self.tick())?;
        self.sim.restore(&snapshot);
        (self.state, self.health) = own;
        Ok(())
    }
}

fn play(abilities: &[(String, Task)]) -> Result<(u64, Vec<u8>, Snapshot)> {
    let mut world = World::new();
    for (id, unit) in (0..).zip(hitlock_match::units()?) {
        world.insert(UnitId::new(id), unit)?;
    }
    let sim = Sim::new(world);
    let mut game = Game {
        abilities,
        recorder: Recorder::new(Vec::new(), &sim, hitlock_match::recorder_options())?,
        sim,
        state: State::default(),
        health: vec![Fx::ZERO; SOLDIERS as usize],
        seen: HitLists::new(),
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
    let checksum = game.state.checksum(&game.sim, game.health.into_iter());
    Ok((checksum, game.recorder.finish()?, game.sim.snapshot()))
}

fn resume(mut sim: Sim) -> u64 {
    (0..10).for_each(|_| sim.step(&[], &mut Vec::new()));
    sim.checksum()
}

fn main() -> Result<()> {
    hitlock_match::host("rust", scene::parse_abilities, |abilities| play(abilities), resume)
}
