// The program of tutorial.md. It writes three replays into the current folder.

use hitlock::replay::{Labels, Options, Recorder};
use hitlock::{Command, Decision, Faction, GameFields, Query, Rng, Shape, Sim};
use hitlock::{Task, TaskId, Unit, UnitChange, UnitId, Vec2, World, fx, vec2};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const HEROES: [UnitId; 2] = [UnitId::new(0), UnitId::new(1)];
const MAP: [&str; 8] = [
    "..............",
    "..............",
    "......##......",
    "......##......",
    "......##......",
    "......##......",
    "..............",
    "..............",
];

fn arena() -> Outcome<World> {
    let mut world = World::new();
    for (id, wall) in (100..).zip(Unit::walls_from_rows(Vec2::ZERO, fx!(1), &MAP)?) {
        world.insert(UnitId::new(id), wall)?;
    }
    let hero = Unit::circle(fx!(0.5))?;
    world.insert(HEROES[0], hero.clone().at(vec2!(2.5, 4)).with_faction(Faction::new(1)))?;
    world.insert(HEROES[1], hero.at(vec2!(11.5, 4)).with_faction(Faction::new(2)))?;
    Ok(world)
}

fn look() -> Outcome {
    let world = arena()?;
    for range in [fx!(8), fx!(12)] {
        let blast = Query::overlap(Shape::circle(range)?).cast_by(HEROES[0]);
        println!("range {range}: {}", world.explain(&blast, HEROES[1])?);
    }
    Ok(())
}

#[derive(Clone, Copy, Default)]
struct Input {
    walk: Vec2,
    fire: bool,
}

fn inputs(tick: u64) -> [Input; 2] {
    let walk = if tick <= 30 { vec2!(0.25, 0.125) } else { Vec2::ZERO };
    [Input { walk, fire: tick.is_multiple_of(8) }, Input { walk: Vec2::ZERO, fire: tick % 8 == 4 }]
}

fn commands(sim: &Sim, inputs: [Input; 2]) -> Outcome<Vec<Command>> {
    let mut commands = Vec::new();
    for (player, input) in inputs.into_iter().enumerate() {
        let (hero, foe) = (HEROES[player], HEROES[1 - player]);
        commands.push(Command::set(hero, UnitChange::new().with_velocity(input.walk)));
        if input.fire {
            let bolt = Task::new(Query::overlap(Shape::circle(fx!(0.1))?).cast_by(hero))
                .aimed_at(sim.world().position(foe).ok_or("no foe")?)
                .with_velocity(vec2!(2, 0))
                .with_range(fx!(12))
                .with_max_hits(1);
            // An id must come from the state, so that every peer gives the same.
            commands.push(Command::start(TaskId::new(sim.tick() * 2 + player as u64), bolt));
        }
    }
    Ok(commands)
}

#[derive(Clone)]
struct State {
    health: [i64; 2],
    dice: Rng,
}

struct Peer {
    sim: Sim,
    state: State,
    recorder: Recorder<std::fs::File>,
}

impl Peer {
    fn new(replay: &str) -> Outcome<Self> {
        let sim = Sim::new(arena()?);
        let mut recorder = Recorder::create(replay, &sim, Options::new().with_rollback(true))?;
        recorder.add_labels(Labels::new().with_unit(HEROES[0], "red").with_unit(HEROES[1], "blue"));
        Ok(Self { sim, state: State { health: [100; 2], dice: Rng::new(7) }, recorder })
    }

    fn play(&mut self, inputs: [Input; 2]) -> Outcome {
        let (commands, State { health, dice }) = (commands(&self.sim, inputs)?, &mut self.state);
        self.recorder.step_with(&mut self.sim, &commands, &mut Vec::new(), |strike, _| {
            let health = &mut health[strike.unit().get() as usize];
            *health -= dice.int(10..=20);
            if *health > 0 { Decision::Accept } else { Decision::Kill }
        })?;
        let mut fields = GameFields::new();
        for (hero, health) in HEROES.into_iter().zip(*health) {
            fields.unit(hero).set("health", health);
        }
        Ok(self.recorder.end_tick_with(None, &fields)?)
    }

    /// Plays a tick whose inputs have all arrived.
    fn settle(&mut self, tick: u64) -> Outcome {
        self.play(inputs(tick))?;
        Ok(self.recorder.confirm(tick)?)
    }

    fn finish(self) -> Outcome {
        println!("health {:?}, checksum {:016x}", self.state.health, self.sim.checksum());
        self.recorder.finish()?;
        Ok(())
    }
}

fn duel() -> Outcome {
    let mut peer = Peer::new("red.hlr")?;
    (1..=48).try_for_each(|tick| peer.settle(tick))?;
    peer.finish()
}

fn predict() -> Outcome {
    let mut peer = Peer::new("blue.hlr")?;
    let mut snapshot = peer.sim.snapshot();
    for tick in 1..=48 {
        peer.settle(tick)?;
        peer.sim.save(&mut snapshot);
        let saved = peer.state.clone();
        for ahead in 1..=3 {
            peer.play([Input::default(), inputs(tick + ahead)[1]])?;
        }
        // A game draws its frame here.
        peer.sim.restore(&snapshot);
        peer.state = saved;
    }
    peer.finish()
}

fn sparkle() -> Outcome {
    let mut peer = Peer::new("sparks.hlr")?;
    for tick in 1..=48 {
        if tick == 10 {
            let _spark_angle = peer.state.dice.int(0..=359);
        }
        peer.settle(tick)?;
    }
    peer.finish()
}

fn main() -> Outcome {
    look()?;
    duel()?;
    predict()?;
    sparkle()
}
