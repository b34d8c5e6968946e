//! Recording a match, and checking or comparing recordings.
//!
//! A replay holds the first state and then each tick's inputs, commands, decisions, events, queries
//! and checksums, and what changed in [the game's own fields](crate::GameFields). It is written
//! and read as a stream, and `docs/replay-format.md` specifies its bytes.
//! This feature also gives [`Snapshot`](crate::Snapshot) its bytes, for saves and late joiners.
//!
//! ```
//! use hitlock::replay::{Options, Recorder, verify};
//! use hitlock::{Command, Rules, Sim, Unit, UnitId, World};
//!
//! let (mut sim, mut events) = (Sim::new(World::with_rules(Rules::V2)), Vec::new());
//! let mut recorder = Recorder::new(Vec::new(), &sim, Options::new())?;
//! recorder.step(&mut sim, &[Command::spawn(UnitId::new(1), Unit::point())], &mut events)?;
//! let bytes = recorder.finish()?;
//! assert!(verify(&bytes[..]).is_ok());
//! # Ok::<(), hitlock::replay::Error>(())
//! ```

mod compare;
mod delta;
mod error;
mod field_changes;
mod labels;
mod play;
mod read;
mod record;
mod resume;
mod rulings;
mod snapshot;
mod tick;
mod wire;

#[cfg(feature = "debug")]
pub(crate) use compare::check;
pub use compare::{Diff, Difference, Part, Playback, Side, Verification, diff, verify};
pub use error::{Error, ErrorKind};
pub use labels::Labels;
pub use read::{Bookmark, Reader};
pub use record::{Level, Options, Recorder, WorldRecorder};
pub use snapshot::{Rewrite, StoredShape};
pub use tick::{RecordedQuery, Tick};

/// The newest version of the bytes that this build reads and writes. A match under rules 1 is
/// recorded in format 1.
pub const FORMAT_VERSION: u32 = 2;

#[cfg(doctest)]
#[doc = include_str!("../../docs/replays.md")]
struct Manual;
