//! Units, and the queries that find them: all that a game with its own ECS needs.

mod attributes;
#[cfg(feature = "rayon")]
mod batch;
mod candidates;
mod cast;
mod change;
mod explain;
mod filter;
mod fixtures;
mod hits;
mod indexes;
mod journal;
mod lookup;
mod meter;
mod moment;
#[cfg(test)]
mod moment_tests;
mod nearest;
mod options;
mod plan;
mod positions;
mod query;
mod record;
mod search;
mod settings;
mod sieve;
mod sight;
mod slot_set;
mod sort;
mod sources;
mod state;
mod store;
mod stored;
mod turned;
mod unit;
mod verdict;

pub use attributes::{Faction, Height, Tags};
pub(crate) use candidates::Among;
pub(crate) use cast::{Cast, Motion};
pub use change::UnitChange;
pub use explain::Explanation;
pub(crate) use filter::IdSet;
pub use filter::{Filter, Targets};
pub use hits::{Hit, HitIter, Hits};
#[cfg(feature = "replay")]
pub(crate) use journal::JournalPosition;
pub(crate) use meter::{Meter, work};
pub(crate) use moment::Moment;
pub(crate) use nearest::Nearest;
pub(crate) use options::Sizing;
pub use options::{Order, RangeFrom, Space, TargetRadius};
pub(crate) use plan::Plan;
pub use query::{Query, QueryKind};
pub(crate) use record::{Cold, Hot};
pub use settings::Settings;
pub(crate) use sieve::Sieve;
pub(crate) use sight::Sight;
pub use state::World;
pub(crate) use state::{Alliances, WorldState};
pub(crate) use store::Slot;
pub(crate) use stored::Stored;
pub(crate) use unit::Body;
pub use unit::Unit;
pub use verdict::{Funnel, Reason, Stage, Verdict};

pub use crate::rules::Rules;
