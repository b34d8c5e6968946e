//! The tick simulation: commands, tasks, events, snapshots and checksums.

mod apply;
mod checksum;
mod command;
mod deliver;
mod event;
mod find;
mod finish;
mod flight;
mod memory;
mod movement;
mod preview;
mod reasons;
mod running;
mod snapshot;
mod state;
mod strike;
mod sync_test;
mod task;
mod turn;

#[cfg(any(feature = "replay", feature = "scene", feature = "serde"))]
pub(crate) use command::Action;
pub use command::{Command, CommandKind};
pub use event::Event;
pub use preview::Preview;
pub use reasons::{Decision, EndReason, ExitReason, Refusal};
pub use running::TaskState;
pub use snapshot::Snapshot;
pub use state::Sim;
pub(crate) use strike::Manner;
pub use strike::{Bump, Strike};
pub use sync_test::{SyncError, SyncTest};
pub use task::{Blockers, OnLost, Task};
#[cfg(feature = "replay")]
pub(crate) use {
    memory::{Mark, Owner},
    running::{Flight, Progress, Spec},
};
