//! Writing a replay.

mod file;
mod log;
mod options;
mod recorder;
mod world_recorder;

pub(super) use file::Partial;
pub use options::{Level, Options};
pub use recorder::Recorder;
pub use world_recorder::WorldRecorder;
