//! Checking a replay.

use std::ffi::c_char;
use std::fs::File;
use std::io::BufReader;

use hitlock::replay::{self, Difference, Verification};

use crate::pointers::{Out, list, text};
use crate::results::VerifiedTicks;
use crate::status::{Failure, HL_STATUS_INVALID_FILE, HL_STATUS_IO, Result, Status, guard};

fn report(found: &Verification, out: &Out<VerifiedTicks>) -> Result {
    out.put(VerifiedTicks {
        first_tick: found.first_tick().into(),
        last_tick: found.last_tick().into(),
        checksum: found.checksum().into(),
        mismatch_tick: found.mismatch().map(Difference::tick).into(),
        reserved: Default::default(),
    })?;
    match (found.mismatch(), found.error()) {
        (Some(mismatch), _) => Err(Failure::new(HL_STATUS_INVALID_FILE, mismatch)),
        (None, Some(error)) => Err(error.clone().into()),
        (None, None) => Ok(()),
    }
}

/// Plays a replay again, and compares all that it recorded. It fails with the first desync, as
/// HL_STATUS_INVALID_FILE with a `mismatch_tick`, or else with what is wrong with the bytes. `ticks`,
/// which may be null, is filled in then too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_replay_verify(
    bytes: *const u8,
    size: usize,
    ticks: *mut VerifiedTicks,
) -> Status {
    guard(|| {
        let (bytes, out) = (list("bytes", bytes, size)?, Out::optional("ticks", ticks)?);
        report(&replay::verify(bytes), &out)
    })
}

/// The same for a file, which is read as a stream.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_replay_verify_file(
    path: *const c_char,
    ticks: *mut VerifiedTicks,
) -> Status {
    guard(|| {
        let (path, out) = (text("path", path)?, Out::optional("ticks", ticks)?);
        let file =
            File::open(path).map_err(|error| Failure::new(HL_STATUS_IO, error).of("file", path))?;
        report(&replay::verify(BufReader::new(file)), &out)
    })
}
