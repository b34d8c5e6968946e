//! Writing a replay.

mod draft;
mod file;
mod log;
mod mirror;
mod options;
mod recorder;
mod world_recorder;
mod writer;

pub(super) use file::Partial;
pub use options::{Level, Options};
pub use recorder::Recorder;
pub use world_recorder::WorldRecorder;
