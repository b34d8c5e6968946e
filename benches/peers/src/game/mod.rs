//! `match`: whole ticks of a game, in no engine's types.
//!
//! A director, which is not timed, gives orders and keeps the hit points. Each engine moves the
//! soldiers, flies the shots, finds the hits and the targets, and takes a checksum.

mod director;
pub mod exact;

pub use director::Director;

use crate::clock::{Clock, Row};
use crate::scene::Xy;

/// The columns and rows of fronts in the full match: 10,000 soldiers.
pub const FRONTS: [usize; 2] = [5, 4];
/// How far from its centre a soldier sees an enemy's body.
pub const SIGHT: f64 = 9.0;
pub const SHOT_RADIUS: f64 = 0.125;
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
    /// The shots that fly on, in rising order.
    pub flying: Vec<u64>,
    pub checksum: u64,
}

/// An engine's side of the game.
pub trait Player {
    /// Plays a tick. Only converting the orders and the outcome is left off the clock.
    fn play(&mut self, orders: &Orders, clock: &mut Clock) -> Outcome;

    /// Takes the positions and shots of another engine's outcome for the tick just played.
    fn follow(&mut self, leader: &Outcome);
}

/// Played before the clock starts: by then the first shots have landed.
pub const WARM_UP_TICKS: u32 = 20;

/// Times `ticks` ticks of a match on so many columns and rows of fronts.
pub fn measure(fronts: [usize; 2], ticks: u32) -> Vec<Row> {
    let mut director = Director::new(fronts);
    let (mut player, mut last) = (exact::Hitlock::new(&director.walls()), Outcome::default());
    let mut clock = Clock::after(WARM_UP_TICKS);
    for _ in 0..WARM_UP_TICKS + ticks {
        last = player.play(&director.orders(&last), &mut clock);
        clock.end_tick();
    }
    clock.rows("match", "hitlock", &[("checksum", (last.checksum % 1_000_000) as f64)])
}
