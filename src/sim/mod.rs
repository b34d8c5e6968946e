//! The tick simulation: commands, tasks, events, snapshots and checksums.

mod checksum;
mod command;
mod context;
mod event;
mod inquest;
#[cfg(feature = "replay")]
mod invariants;
mod memory;
mod merge;
mod orders;
mod preview;
mod projectile;
mod reasons;
#[cfg(feature = "debug")]
mod resume;
mod running;
mod scratch_map;
mod shields;
mod snapshot;
mod state;
mod step;
mod strike;
mod stroke;
mod sync_test;
mod task;
mod tick;
mod waiting;

pub use command::{Command, CommandKind};
pub use context::Context;
pub use event::Event;
pub use inquest::{Cause, Inquest, TaskVerdict};
pub use preview::{Course, Preview};
pub use reasons::{Decision, EndReason, ExitReason, Refusal};
pub use running::TaskState;
pub use snapshot::Snapshot;
pub use state::Sim;
pub use step::Step;
pub use strike::{Bump, Strike};
pub use sync_test::{SyncError, SyncTest};
pub use task::{Blockers, OnLost, SharedTask, Task};
#[cfg(any(feature = "replay", feature = "scene", feature = "serde"))]
pub(crate) use {command::Action, running::Progress};
#[cfg(feature = "replay")]
pub(crate) use {
    command::PackedChange,
    context::Act,
    memory::{Mark, Owner},
    projectile::Flight,
    step::of_hits,
    strike::Manner,
    tick::TaskTrace,
};
