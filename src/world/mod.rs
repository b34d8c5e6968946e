//! Units, and the queries that find them: all that a game with its own ECS needs.

#[cfg(feature = "rayon")]
mod batch;
mod cast;
mod change;
mod explain;
mod filter;
mod hits;
mod lookup;
mod nearest;
mod plan;
mod query;
mod record;
mod search;
mod settings;
mod sort;
mod state;
mod store;
mod traits;
mod unit;
mod verdict;

pub(crate) use cast::{Cast, Motion};
pub use change::UnitChange;
pub use explain::Explanation;
pub(crate) use filter::Screen;
pub use filter::{Filter, Targets};
pub use hits::{Hit, HitIter, Hits};
pub(crate) use nearest::Nearest;
pub(crate) use plan::Plan;
pub(crate) use query::Sizing;
pub use query::{Order, Query, QueryKind, Space, TargetRadius};
pub(crate) use record::{Cold, Hot};
pub use settings::{Rules, Settings};
pub use state::World;
pub(crate) use state::{Alliances, WorldState};
pub(crate) use store::Slot;
pub use traits::{Faction, Height, Tags};
pub use unit::Unit;
pub(crate) use verdict::words;
pub use verdict::{Funnel, Reason, Stage, Verdict};
