//! Queries: as values, and on their way from the indexes to hits.

#[cfg(feature = "rayon")]
mod batch;
mod candidates;
pub(super) mod cast;
mod cast_search;
mod circles;
mod definition;
mod each;
mod filter;
pub(super) mod hits;
mod lanes;
mod nearest;
mod options;
mod plan;
mod resolved_filter;
mod shared_search;
mod sort;
mod sources;

pub(crate) use candidates::{Among, SweptCircle};
pub(crate) use cast::{Cast, Motion};
pub(crate) use definition::Stance;
pub use definition::{Query, QueryKind};
pub use each::HitLists;
pub(crate) use filter::IdSet;
pub use filter::{Filter, Targets};
#[cfg(feature = "replay")]
pub(crate) use hits::LazyDistance;
pub use hits::{Hit, HitIter, Hits};
pub(crate) use nearest::Nearest;
pub(crate) use options::Sizing;
pub use options::{Order, RangeFrom, Space, TargetRadius};
pub(crate) use plan::{Plan, Vantage};
pub(crate) use resolved_filter::ResolvedFilter;
