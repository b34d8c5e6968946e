//! What can go wrong.

use std::fmt;

use hitlock::{UnitId, replay};

/// Why something was refused or has failed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// The simulation refused a body, an edit or an order.
    Sim(hitlock::Error),
    /// Several entities have a body with this id. One that had it before keeps it.
    SharedId(UnitId),
    /// No ability has this name.
    UnknownAbility(String),
    /// The hit handler failed for this reason, and the step was taken back.
    Handler(String),
    /// The recording failed. The game goes on.
    Recording(replay::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sim(error) => error.fmt(f),
            Self::SharedId(id) => write!(f, "several entities have a body with the id {id}"),
            Self::UnknownAbility(name) => write!(f, "no ability is named {name:?}"),
            Self::Handler(cause) => write!(
                f,
                "the hit handler, which cannot take `Hitlock` or `Recording`, failed, and the step \
                 was taken back: {cause}"
            ),
            Self::Recording(error) => write!(f, "the recording failed: {error}"),
        }
    }
}

impl std::error::Error for Error {}
