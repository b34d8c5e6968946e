//! Writing a replay.

#[macro_use]
mod calls;

mod file;
mod log;
mod mirror;
mod options;
mod pending;
mod recorder;
mod world_recorder;
mod writer;

pub(super) use file::PartialFile;
pub use options::{Level, Options};
pub use recorder::Recorder;
pub use world_recorder::WorldRecorder;
