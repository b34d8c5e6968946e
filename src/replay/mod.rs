//! Recording a match, and checking or comparing recordings.
//!
//! A replay holds the first state and then each tick's inputs, commands, decisions, events, queries
//! and checksums, and what changed in [the game's own fields](crate::GameFields). It is written
//! and read as a stream, and `docs/replay-format.md` specifies its bytes.
//! This feature also gives [`Snapshot`](crate::Snapshot) its bytes, for saves and late joiners.
//!
//! ```
//! use hitlock::replay::{Options, Recorder, verify};
//! use hitlock::{Command, Sim, Unit, UnitId, World};
//!
//! let (mut sim, mut events) = (Sim::new(World::new()), Vec::new());
//! let mut recorder = Recorder::new(Vec::new(), &sim, Options::new())?;
//! recorder.step(&mut sim, &[Command::spawn(UnitId::new(1), Unit::point())], &mut events)?;
//! let bytes = recorder.finish()?;
//! assert!(verify(&bytes[..]).is_ok());
//! # Ok::<(), hitlock::replay::Error>(())
//! ```

#[macro_use]
mod setters;

mod budget;
mod compare;
mod decisions;
mod delta;
mod error;
mod field_changes;
mod inquest;
mod labels;
mod play;
mod read;
pub(crate) mod record;
mod snapshot;
mod sorted;
mod tick;
mod wire;

pub use budget::Budget;
#[cfg(feature = "debug")]
pub(crate) use compare::check;
pub use compare::{Diff, Difference, Part, Playback, Verification, diff, verify, verify_within};
pub use error::{Error, ErrorKind};
pub use labels::Labels;
pub use read::{Bookmark, Reader};
pub use record::{Level, Options, Recorder, WorldRecorder};
pub use snapshot::{Rewrite, StoredShape};
pub use tick::{RecordedQuery, Tick};

/// The version of the bytes that this build writes. It reads the older ones too.
pub const FORMAT_VERSION: u32 = 2;

#[cfg(doctest)]
#[doc = include_str!("../../docs/replays.md")]
struct Manual;
