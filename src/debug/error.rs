//! Why something cannot be shown.

use std::fmt;

use super::prelude::*;
use crate::replay;
use crate::scene::SceneError;

/// Why a tick cannot be reached, edited or reproduced. It prints as a sentence.
#[derive(Clone, Debug)]
pub struct Error {
    message: String,
    replay: Option<replay::Error>,
}

impl Error {
    pub(super) fn new(message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), replay: None }
    }

    /// The replay's own error, if it could not be read.
    pub const fn replay_error(&self) -> Option<&replay::Error> {
        self.replay.as_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl core::error::Error for Error {}

impl From<replay::Error> for Error {
    fn from(error: replay::Error) -> Self {
        Self { message: error.to_string(), replay: Some(error) }
    }
}

impl From<SceneError> for Error {
    fn from(error: SceneError) -> Self {
        Self::new(error)
    }
}

impl From<crate::Error> for Error {
    fn from(error: crate::Error) -> Self {
        Self::new(error)
    }
}
