//! What walls do to sight, areas and shots. What they do to units is in `movement`.

mod cover;
mod filter;
mod impact;
mod inside;
mod sight;
mod sweep;

pub(crate) use filter::WallFilter;
pub(crate) use impact::{Approach, Impact, Touching};
pub(crate) use sight::{Eye, Sight};
pub(crate) use sweep::WalledSweep;
