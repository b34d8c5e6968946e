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

use file::PartialFile;
pub use file::replace_file;
pub use options::{Level, Options};
pub use recorder::Recorder;
pub use world_recorder::WorldRecorder;
