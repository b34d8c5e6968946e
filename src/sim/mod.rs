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
mod running;
mod snapshot;
mod state;
mod sync_test;
mod task;
mod turn;

#[cfg(any(feature = "replay", feature = "scene", feature = "serde"))]
pub(crate) use command::Action;
pub use command::Command;
pub use event::{Decision, EndReason, Event, ExitReason, Refusal, Strike};
pub use preview::Preview;
pub use running::TaskState;
pub use snapshot::Snapshot;
pub use state::Sim;
pub use sync_test::{SyncError, SyncTest};
pub use task::Task;
#[cfg(feature = "replay")]
pub(crate) use {
    memory::{Mark, Owner},
    running::{Flight, Spec},
    task::Chain,
};
