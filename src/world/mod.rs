//! Units, and the queries that find them: all that a game with its own ECS needs.

mod attributes;
mod change;
mod explain;
mod meter;
mod moment;
#[cfg(test)]
mod moment_tests;
mod positions;
mod query;
mod settings;
mod state;
mod storage;
mod unit;
mod walls;

pub(crate) use attributes::Memo;
pub use attributes::{Faction, Height, Stops, Tags};
pub use change::UnitChange;
pub use explain::*;
pub(crate) use meter::{Meter, work};
pub(crate) use moment::Moment;
pub use query::*;
pub use settings::Settings;
pub use state::World;
#[cfg(feature = "scene")]
pub(crate) use state::check_alliance;
pub(crate) use state::{Alliances, WorldState};
pub(crate) use storage::*;
pub(crate) use unit::Body;
pub use unit::Unit;
pub(crate) use walls::*;

pub use crate::rules::Rules;
