//! Checking a replay.

use std::fs::File;
use std::io::BufReader;

use hitlock::replay::{self, Verification};

use crate::pointers::Out;
use crate::results::VerifiedTicks;
use crate::status::{Failure, HL_STATUS_INVALID_FILE, HL_STATUS_IO, Result};

fn report(found: &Verification, out: &Out<VerifiedTicks>) -> Result {
    out.put(VerifiedTicks::new(found))?;
    match (found.mismatch(), found.error()) {
        (Some(mismatch), _) => Err(Failure::new(HL_STATUS_INVALID_FILE, mismatch)),
        (None, Some(error)) => Err(error.clone().into()),
        (None, None) => Ok(()),
    }
}

export!(
    /// Plays a replay again, and compares all that it recorded. It fails with the first desync, as
    /// HL_STATUS_INVALID_FILE with a `mismatch_tick`, or else with what is wrong with the bytes, or with
    /// HL_STATUS_OVER_BUDGET. `ticks`, which may be null, is filled in then too.
    fn hl_replay_verify(bytes: &[u8], ticks: *mut VerifiedTicks) {
        let out = Out::optional("ticks", ticks)?;
        report(&replay::verify(bytes), &out)
    }

    /// The same for a file, which is read as a stream.
    fn hl_replay_verify_file(path: &str, ticks: *mut VerifiedTicks) {
        let out = Out::optional("ticks", ticks)?;
        let unread = |error| Failure::new(HL_STATUS_IO, error).of("file", path);
        report(&replay::verify(BufReader::new(File::open(path).map_err(unread)?)), &out)
    }
);
