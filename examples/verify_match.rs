//! A server checks a submitted match, by playing its inputs through the game's own code.
//!
//! The replay of a client that gave itself points is sound as a file, and its hits all happened.
//! Only the game knows what they are worth.

use std::error::Error;

use hitlock::replay::{Labels, Options, Playback, Reader, Recorder, Verification, verify};
use hitlock::{
    Angle, Command, Decision, Event, Faction, Fx, GameFields, Query, Rng, Shape, Sim, Task, TaskId,
    Unit, UnitId, World, fx,
};

type Outcome<T> = Result<T, Box<dyn Error>>;

const ARCHER: UnitId = UnitId::new(0);
const PLAYER: u32 = 0;

/// An archer in a ring of targets. An input is one byte: the direction of a shot, in steps of 2°.
struct Game {
    sim: Sim,
    events: Vec<Event>,
    /// By id, from 1.
    hit_points: Vec<i32>,
    score: u32,
}

impl Game {
    /// The header is the map's seed.
    fn new(header: &[u8]) -> Outcome<Self> {
        let mut rng = Rng::new(u64::from_le_bytes(header.try_into()?));
        let mut world = World::new();
        world.insert(ARCHER, Unit::point())?;
        for id in 1..=12 {
            let direction = Angle::from_degrees(rng.fx(fx!(0)..fx!(360))).direction();
            let target = Unit::circle(fx!(1))?.at(direction * rng.fx(fx!(6)..fx!(12)));
            world.insert(UnitId::new(id), target.with_faction(Faction::new(1)))?;
        }
        Ok(Self { sim: Sim::new(world), events: Vec::new(), hit_points: vec![3; 12], score: 0 })
    }

    /// Both client and server run this. A submitted input may be anything.
    fn advance(&mut self, input: &[u8], recorder: Option<&mut Recorder<Vec<u8>>>) -> Outcome<()> {
        let shot = input.first().map(|&steps| {
            let aim = Angle::from_degrees(Fx::from_int(2 * i32::from(steps))).direction();
            let arrow = Task::new(Query::overlap(Shape::point()).cast_by(ARCHER));
            let arrow = arrow.with_velocity(aim * fx!(3)).with_range(fx!(15)).with_max_hits(1);
            Command::start(TaskId::new(self.sim.tick()), arrow)
        });
        let Self { sim, events, hit_points, score } = self;
        let handler = |strike: &hitlock::Strike, _: &World| {
            let left = &mut hit_points[strike.unit().get() as usize - 1];
            *left -= 1;
            *score += if *left == 0 { 50 } else { 10 };
            if *left == 0 { Decision::Kill } else { Decision::Accept }
        };
        match recorder {
            Some(recorder) => recorder.step_with(sim, shot.as_slice(), events, handler)?,
            None => sim.step_with(shot.as_slice(), events, handler),
        }
        Ok(())
    }

    fn fields(&self) -> GameFields {
        let mut fields = GameFields::new();
        fields.game().set("score", self.score);
        for (id, &left) in (1..).zip(&self.hit_points) {
            fields.unit(UnitId::new(id)).set("hp", left);
        }
        fields
    }
}

/// The client. `cheat` may change the game after each tick.
fn play(cheat: impl Fn(&mut Game)) -> Outcome<Vec<u8>> {
    let header = 2024_u64.to_le_bytes();
    let (mut game, mut player) = (Game::new(&header)?, Rng::new(1));
    let labels = (1..=12).fold(Labels::new(), |all, id| all.with_unit(UnitId::new(id), "target"));
    let options = Options::new().with_game_header(header).with_labels(labels);
    let mut recorder = Recorder::new(Vec::new(), &game.sim, options)?;
    for _ in 0..120 {
        let input = [player.int(0..=179) as u8];
        recorder.input(PLAYER, &input)?;
        game.advance(&input, Some(&mut recorder))?;
        cheat(&mut game);
        recorder.end_tick_with(None, &game.fields())?;
    }
    Ok(recorder.finish()?)
}

/// The server: what it found, and the score that it computed.
fn judge(replay: &[u8]) -> Outcome<(Verification, u32)> {
    let mut playback = Playback::new(Reader::new(replay)?);
    let mut game = Game::new(playback.reader().game_header())?;
    while let Some(tick) = playback.next() {
        game.advance(tick.input(PLAYER).unwrap_or_default(), None)?;
        playback.check(&game.sim, None, &game.fields());
    }
    Ok((playback.finish(), game.score))
}

fn add_points(game: &mut Game) {
    if game.sim.tick() == 77 {
        game.score += 500;
    }
}

fn main() -> Outcome<()> {
    for (client, replay) in [("honest", play(|_| ())?), ("tampered", play(add_points)?)] {
        let is_sound = verify(&replay[..]).is_ok();
        println!("{client}: {} bytes; it verifies without the game: {is_sound}", replay.len());
        let (found, score) = judge(&replay)?;
        match (found.mismatch(), found.error()) {
            (Some(mismatch), _) => println!("  rejected: {mismatch}"),
            (_, Some(error)) => println!("  rejected: {error}"),
            (None, None) => println!("  accepted, with a score of {score}"),
        }
    }
    Ok(())
}

#[test]
fn the_tampered_score_is_caught() {
    let (found, score) = judge(&play(|_| ()).unwrap()).unwrap();
    assert!(found.is_ok() && found.last_tick() == Some(120) && score > 0);

    let tampered = play(add_points).unwrap();
    assert!(verify(&tampered[..]).is_ok());
    let (found, score) = judge(&tampered).unwrap();
    let sentence = format!("tick 77, score: {} against {score}", score + 500);
    assert_eq!((found.mismatch().unwrap().to_string(), found.last_tick()), (sentence, Some(76)));
}
