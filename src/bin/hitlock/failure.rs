//! How a command fails, and the exit code that says so.

use std::fmt::{self, Display};
use std::io;
use std::process::ExitCode;

use crate::output::{self, BAD};

#[derive(Debug)]
pub struct Failure {
    code: u8,
    message: String,
}

impl Failure {
    /// Exit code 1: an `expect` does not hold, or there is a desync.
    pub fn mismatch(message: impl Display) -> Self {
        Self { code: 1, message: message.to_string() }
    }

    /// Exit code 2: bad usage, or a file that cannot be read or written.
    pub fn unusable(message: impl Display) -> Self {
        Self { code: 2, message: message.to_string() }
    }

    /// Exit code 3: a replay takes more work or memory than its budget allows.
    pub fn over_budget(message: impl Display) -> Self {
        Self { code: 3, message: message.to_string() }
    }

    pub fn report(&self) -> ExitCode {
        output::message(BAD, if self.code == 1 { "mismatch" } else { "error" }, &self.message);
        ExitCode::from(self.code)
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// For writes to [`Out`](output::Out). An error of any other file should name that file.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::unusable(format!("cannot write the output: {error}"))
    }
}

macro_rules! unusable_from {
    ($($error:ty),*) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self::unusable(error)
            }
        }
    )*};
}

unusable_from!(hitlock::Error, hitlock::scene::SceneError, hitlock::debug::tools::Error);
