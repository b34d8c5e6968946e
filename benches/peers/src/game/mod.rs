//! `match`: whole ticks of a game, in no engine's types.
//!
//! A director, which is not timed, gives orders and keeps the hit points. Each engine moves the
//! soldiers, flies the shots, finds the hits and the targets, and takes a checksum.

mod check;
mod director;
pub mod exact;
#[cfg(feature = "peers")]
mod float;

pub use director::Director;

use crate::clock::{Clock, Row};
use crate::run::turns;
use crate::scene::{Block, Xy};
use check::Likeness;

/// The columns and rows of fronts in the full match: 10,000 soldiers.
pub const FRONTS: [usize; 2] = [5, 4];
/// How far from its centre a soldier sees an enemy's body.
pub const SIGHT: f64 = 9.0;
/// Of the fastest soldiers, for each tick.
pub const TOP_SPEED: f64 = 2.953125 / 16.0;
pub const SHOT_RADIUS: f64 = 0.125;
pub const SHOT_SPEED: f64 = 0.75;
pub const AURA_RADIUS: f64 = 6.0;

/// A soldier that takes a seat. Whoever had the seat has died, and its aura with it.
#[derive(Clone, Copy, Debug)]
pub struct Recruit {
    pub seat: u32,
    /// Never used again.
    pub id: u64,
    /// Always the same for one seat.
    pub faction: u8,
    pub position: Xy,
    pub radius: f64,
    pub mass: f64,
    /// The task of its aura, which reports the other allies as they come and go.
    pub aura: Option<u64>,
}

/// Flies straight from its caster until it meets an enemy or a wall, or its range runs out.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub task: u64,
    pub seat: u32,
    pub velocity: Xy,
    pub range: f64,
    /// The radius in which it then hits the enemies that no wall hides, as they stand at that time.
    pub burst: Option<f64>,
}

/// Hits the enemies in a circle that no wall hides from its centre, at the end of this tick.
#[derive(Clone, Copy, Debug)]
pub struct Blow {
    pub task: u64,
    pub seat: u32,
    pub centre: Xy,
    pub radius: f64,
}

/// What the director wants of a tick, in this order.
#[derive(Clone, Debug, Default)]
pub struct Orders {
    pub recruits: Vec<Recruit>,
    /// Seats and their new velocities.
    pub courses: Vec<(u32, Xy)>,
    pub shots: Vec<Shot>,
    pub blows: Vec<Blow>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Hit,
    Burst,
    Enter,
    Exit,
}

/// What a task did to the soldier in a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Touch {
    pub effect: Effect,
    pub task: u64,
    pub seat: u32,
}

/// What came of a tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// By seat.
    pub positions: Vec<Xy>,
    /// By seat, the seat of the nearest enemy in sight.
    pub targets: Vec<Option<u32>>,
    pub touches: Vec<Touch>,
    /// How many shots and auras live on.
    pub tasks: usize,
    pub checksum: u64,
}

/// An engine's side of the game.
pub trait Player {
    /// Plays a tick. Only converting numbers and the outcome is left off the clock.
    fn play(&mut self, orders: &Orders, clock: &mut Clock) -> Outcome;

    /// Takes the positions of another engine's outcome for the tick just played.
    fn follow(&mut self, leader: &Outcome);
}

/// Played before the clock starts: by then the first shots have landed.
pub const WARM_UP_TICKS: u32 = 20;

/// An engine's name, and how it starts on a map.
pub type Entrant = (&'static str, fn(&[Block]) -> Box<dyn Player>);

/// hitlock comes first, since it can follow no other.
pub const ENTRANTS: &[Entrant] = &[
    ("hitlock", |walls| Box::new(exact::Hitlock::new(walls))),
    #[cfg(feature = "peers")]
    ("parry2d", |walls| Box::new(float::Game::<float::parry::Parry>::new(walls))),
    #[cfg(feature = "peers")]
    ("box2d", |walls| Box::new(float::Game::<float::box2d::Box2d>::new(walls))),
];

/// Times `ticks` ticks of a match on so many columns and rows of fronts. The director sees the first
/// engine's outcome, and the others start each tick from its positions, so that all play one match.
///
/// # Errors
/// Says which engine's results differ from the first's, if by more than rounding explains.
pub fn measure(fronts: [usize; 2], entrants: &[Entrant], ticks: u32) -> Result<Vec<Row>, String> {
    let mut director = Director::new(fronts);
    let mut players: Vec<_> = entrants.iter().map(|(_, start)| start(&director.walls())).collect();
    let mut clocks: Vec<_> = entrants.iter().map(|_| Clock::after(WARM_UP_TICKS)).collect();
    let mut outcomes = vec![Outcome::default(); entrants.len()];
    let mut likenesses = vec![Likeness::default(); entrants.len()];
    let mut load = [("tasks", 0.0), ("events", 0.0), ("deaths", 0.0)];
    for tick in 0..WARM_UP_TICKS + ticks {
        let orders = director.orders(&outcomes[0]);
        for index in turns(tick, players.len()) {
            outcomes[index] = players[index].play(&orders, &mut clocks[index]);
            clocks[index].end_tick();
        }
        for index in 1..players.len() {
            likenesses[index].add(&outcomes[0], &outcomes[index]);
            players[index].follow(&outcomes[0]);
        }
        if tick >= WARM_UP_TICKS {
            let counts = [outcomes[0].tasks, outcomes[0].touches.len(), orders.recruits.len()];
            load.iter_mut()
                .zip(counts)
                .for_each(|(sum, count)| sum.1 += count as f64 / f64::from(ticks));
        }
    }
    // Enough of it to show that a change of code or flags left the match as it was.
    let digits = [("checksum", (outcomes[0].checksum % 1_000_000) as f64)];
    let mut rows = clocks[0].rows("match", entrants[0].0, &[&load[..], &digits].concat());
    for (((name, _), clock), likeness) in entrants.iter().zip(clocks).zip(likenesses).skip(1) {
        let fault = |cause| format!("match: between {} and {name}, {cause}", entrants[0].0);
        let unlike = likeness.verdict().map_err(fault)?;
        rows.extend(clock.rows("match", name, &[("percent unlike", 100.0 * unlike)]));
    }
    Ok(rows)
}
