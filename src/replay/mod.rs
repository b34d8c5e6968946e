//! Recording a match, and checking or comparing recordings.
//!
//! A replay holds the first state and then each tick's commands, decisions, events, queries and
//! checksum. It is written and read as a stream, and `docs/replay-format.md` specifies its bytes.
//! This feature also gives [`Snapshot`](crate::Snapshot) its bytes, for saves and late joiners.
//!
//! ```
//! use hitlock::replay::{Options, Recorder, verify};
//! use hitlock::{Command, Sim, Unit, UnitId};
//!
//! let (mut sim, mut events) = (Sim::default(), Vec::new());
//! let mut recorder = Recorder::new(Vec::new(), &sim, Options::new())?;
//! recorder.step(&mut sim, &[Command::spawn(UnitId::new(1), Unit::point())], &mut events)?;
//! let bytes = recorder.finish()?;
//! assert!(verify(&bytes[..]).is_ok());
//! # Ok::<(), hitlock::replay::Error>(())
//! ```

mod delta;
mod describe;
mod diff;
mod difference;
mod error;
mod file;
mod frame;
mod labels;
mod log;
mod options;
mod possible;
mod reader;
mod recorder;
mod resume;
mod snapshot;
mod tick;
mod value;
mod verify;
mod wire;
mod world_recorder;

pub use diff::{Diff, Side, diff};
pub use difference::{Difference, Part};
pub use error::{Error, ErrorKind};
pub use labels::Labels;
pub use options::{Level, Options};
pub use reader::Reader;
pub use recorder::Recorder;
pub use snapshot::{Rewrite, StoredShape};
pub use tick::{RecordedQuery, Tick};
pub use verify::{Verification, verify};
pub use world_recorder::WorldRecorder;

/// The version of the bytes that this build writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 1;
