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

mod compare;
mod delta;
mod error;
mod frame;
mod labels;
mod read;
mod record;
mod resume;
mod snapshot;
mod tick;
mod wire;

pub use compare::{Diff, Difference, Part, Side, Verification, diff, verify};
pub use error::{Error, ErrorKind};
pub use labels::Labels;
pub use read::Reader;
pub use record::{Level, Options, Recorder, WorldRecorder};
pub use snapshot::{Rewrite, StoredShape};
pub use tick::{RecordedQuery, Tick};

/// The version of the bytes that this build writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 1;
