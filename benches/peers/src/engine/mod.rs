//! The engines under test.

#[cfg(feature = "peers")]
pub(crate) mod box2d;
pub(crate) mod exact;
#[cfg(feature = "peers")]
mod grid;
#[cfg(feature = "peers")]
pub(crate) mod parry;
mod plain;
#[cfg(feature = "peers")]
pub(crate) mod single;

use crate::run::{Entrant, PHASES};
use crate::scene::{self, Kind, Spread, Unit};

/// Every engine, in the order of the report.
pub const ENTRANTS: &[Entrant] = &[
    Entrant::of::<exact::Hitlock>(),
    #[cfg(feature = "peers")]
    Entrant::of::<parry::Parry>(),
    #[cfg(feature = "peers")]
    Entrant::of::<box2d::Box2d>(),
    #[cfg(feature = "peers")]
    Entrant::of::<grid::Grid>(),
    Entrant::of::<plain::Loop>(),
];

/// A spatial index with its narrow phase. The `From` conversions and `new` are not timed.
pub trait Engine: 'static {
    /// The name in reports and on the command line.
    const NAME: &str;
    /// `Full` if the engine's numbers can hold the true positions of `sparse`.
    const SPREAD: Spread;
    /// The scenes that the engine plays.
    const SCENES: &[Kind] = &Kind::ALL;
    /// The phases that it plays. Without all of them it has no figure for a tick.
    const PHASES: &[&str] = &PHASES;

    type Move: From<scene::Move>;
    type Overlap: From<scene::Overlap>;
    type Sweep: From<scene::Sweep>;
    type Nearest: From<scene::Nearest>;
    /// What a sweep finds: the unit, time, point and normal.
    type Contact;

    /// Builds the index. A unit's id is its position in `units`.
    fn new(units: &[Unit]) -> Self;

    /// Makes a tick's moves at once, with whatever upkeep the index needs.
    fn update(&mut self, moves: &[Self::Move]);

    /// Makes one move, which the next query must see.
    fn move_one(&mut self, step: &Self::Move);

    /// Upkeep after a tick of `move_one` calls, timed with the `nearest` phase.
    fn tidy(&mut self) {}

    /// The ids that are hit, in rising order.
    fn overlap(&mut self, query: &Self::Overlap) -> impl Iterator<Item = u32>;

    /// The first contact.
    fn sweep(&mut self, query: &Self::Sweep) -> Option<Self::Contact>;

    /// The id of the closest enemy.
    fn nearest(&mut self, query: &Self::Nearest) -> Option<u32>;

    /// A contact's time, from 0 to 1. Only the check uses it.
    fn time(contact: &Self::Contact) -> f64;
}
