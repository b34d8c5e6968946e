//! Why a replay or snapshot could not be read or written.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use core::fmt;
use std::io;

use crate::accessors::getters;
use crate::words::words;

words! {
    /// What kind of [`Error`] it is. None of them is a desync.
    ErrorKind "status" {
        /// The system failed to read or write.
        Io = 0 "io",
        /// It is some other kind of file.
        WrongFile = 1 "wrong_file",
        /// It ends early. All before the cut can be used.
        Truncated = 2 "truncated",
        /// Its bytes do not match their checksums. All before the damage can be used.
        Damaged = 3 "damaged",
        /// Its checksums hold, but its content is impossible: a faulty tool wrote it.
        Invalid = 4 "invalid",
        /// Its format or rules version is newer than this build.
        Newer = 5 "newer",
        /// A snapshot is of another content version than was expected.
        Content = 6 "content",
        /// The calls do not make a sequence of ticks, or ask for what this replay cannot have.
        Usage = 7 "usage",
        /// A recorded step's handler failed. No step was taken, and the recording goes on.
        HandlerFailed = 8 "handler_failed",
        /// Checking it takes more work or memory than its [`Budget`](super::Budget) allows.
        OverBudget = 9 "over_budget",
    }
}

getters! {
    /// Why a replay or snapshot could not be read or written.
    #[derive(Clone, Debug)]
    pub struct Error {
        /// Its kind.
        kind: ErrorKind,
        /// The last tick that was read, or written, whole.
        last_good_tick: Option<u64>,
        /// The system's own error, for [`ErrorKind::Io`].
        io_error: Option<Arc<io::Error>> as Option<&io::Error> = as_deref,
    }
    private { pub(super) message: String, }
}

impl Error {
    pub(super) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), last_good_tick: None, io_error: None }
    }

    pub(super) fn invalid(why: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Invalid, format!("invalid: {why}"))
    }

    pub(super) fn usage(why: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Usage, why.to_string())
    }

    pub(super) fn after(self, last_good_tick: Option<u64>) -> Self {
        Self { last_good_tick, ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.last_good_tick.map_or(Ok(()), |tick| write!(f, "; the last good tick is {tick}"))
    }
}

impl core::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        let plain = Self::new(ErrorKind::Io, error.to_string());
        Self { io_error: Some(Arc::new(error)), ..plain }
    }
}

/// Refuses stored data, with the reason `why`, unless `holds`.
pub(super) fn ensure(holds: bool, why: impl fmt::Display) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::invalid(why)) }
}
