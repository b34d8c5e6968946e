//! Errors as numbers and messages, and the guard that every call runs under.

use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use hitlock::{replay, scene};

/// How a call went. The numbers never change. A call that fails has changed nothing, unless its
/// own description says so.
pub type Status = u32;
/// It worked.
pub const HL_STATUS_OK: Status = 0;
/// A coordinate, size or motion is beyond 2^24.
pub const HL_STATUS_OUT_OF_RANGE: Status = 1;
/// A size is below zero.
pub const HL_STATUS_NEGATIVE: Status = 2;
/// A value is above another that bounds it.
pub const HL_STATUS_ABOVE: Status = 3;
/// A count or an index is above its limit.
pub const HL_STATUS_TOO_MANY: Status = 4;
/// A value cannot be used, or not with the others.
pub const HL_STATUS_INVALID: Status = 5;
/// No unit has the id.
pub const HL_STATUS_UNKNOWN_UNIT: Status = 6;
/// A unit has the id already.
pub const HL_STATUS_DUPLICATE_UNIT: Status = 7;
/// The caster is not in the world.
pub const HL_STATUS_MISSING_CASTER: Status = 8;
/// No task has the id.
pub const HL_STATUS_UNKNOWN_TASK: Status = 9;
/// A task has the id already.
pub const HL_STATUS_DUPLICATE_TASK: Status = 10;
/// This build does not know that version of the rules.
pub const HL_STATUS_UNKNOWN_RULES: Status = 11;
/// There is no room within the range.
pub const HL_STATUS_NO_ROOM: Status = 13;
/// The system failed to read or write.
pub const HL_STATUS_IO: Status = 100;
/// The bytes are some other kind of file.
pub const HL_STATUS_WRONG_FILE: Status = 101;
/// A replay or snapshot ends early.
pub const HL_STATUS_TRUNCATED: Status = 102;
/// A replay or snapshot does not match its checksums.
pub const HL_STATUS_DAMAGED: Status = 103;
/// A replay or snapshot holds something impossible, such as a result that this machine does not get.
pub const HL_STATUS_INVALID_FILE: Status = 104;
/// A replay, snapshot or definition is newer than this build.
pub const HL_STATUS_NEWER: Status = 105;
/// A snapshot is of another content version.
pub const HL_STATUS_CONTENT: Status = 106;
/// The calls to a recorder do not make a sequence of ticks.
pub const HL_STATUS_USAGE: Status = 107;
/// A replay asks for more work than any real match, and was refused.
pub const HL_STATUS_OVER_BUDGET: Status = 109;
/// A text does not parse.
pub const HL_STATUS_BAD_TEXT: Status = 200;
/// A handle is null, destroyed or of another kind.
pub const HL_STATUS_BAD_HANDLE: Status = 201;
/// A pointer is null or misaligned, or a value has no meaning.
pub const HL_STATUS_BAD_ARGUMENT: Status = 202;
/// A buffer is too short. The count says what is needed.
pub const HL_STATUS_SHORT_BUFFER: Status = 203;
/// The object is in use, by the step whose handler is calling or by another thread.
pub const HL_STATUS_BUSY: Status = 204;
/// The handler failed, and the step was taken back.
pub const HL_STATUS_HANDLER_FAILED: Status = 205;
/// A result does not fit, or does not exist.
pub const HL_STATUS_ARITHMETIC: Status = 206;
/// A bug in hitlock. An object that was being changed can now only be destroyed.
pub const HL_STATUS_PANIC: Status = 207;

#[derive(Debug)]
pub(crate) struct Failure {
    pub(crate) status: Status,
    message: String,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl Failure {
    #[cold]
    pub(crate) fn new(status: Status, message: impl ToString) -> Self {
        Self { status, message: message.to_string() }
    }

    pub(crate) fn bad_argument(what: &str, why: &str) -> Self {
        Self::new(HL_STATUS_BAD_ARGUMENT, format!("{what}: {why}"))
    }

    /// Says which of several values is at fault.
    pub(crate) fn of(self, kind: &str, which: impl std::fmt::Display) -> Self {
        Self::new(self.status, format!("{kind} {which}: {}", self.message))
    }

    fn report(self) -> Status {
        let message = CString::new(self.message.replace('\0', "\\0")).unwrap_or_default();
        // A thread that is ending has no one to tell.
        _ = MESSAGE.try_with(|last| last.replace(message));
        self.status
    }
}

impl From<hitlock::Error> for Failure {
    fn from(error: hitlock::Error) -> Self {
        Self::new(error.code(), error)
    }
}

impl From<replay::Error> for Failure {
    fn from(error: replay::Error) -> Self {
        Self::new(HL_STATUS_IO + Status::from(error.kind().code()), error)
    }
}

impl From<scene::SceneError> for Failure {
    fn from(error: scene::SceneError) -> Self {
        Self::new(HL_STATUS_BAD_TEXT, error)
    }
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
    static MATH_ERROR: Cell<Status> = const { Cell::new(HL_STATUS_OK) };
}

/// Runs a call's body, and gives a panic the status `of_panic`.
fn caught<T>(of_panic: Status, body: impl FnOnce() -> Result<T>) -> Result<T> {
    // Whatever was being changed is behind a lock, which the panic poisons.
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| panic.downcast_ref::<&str>().copied());
        Err(Failure::new(of_panic, text.unwrap_or("a panic")))
    })
}

pub(crate) fn guard(body: impl FnOnce() -> Result) -> Status {
    caught(HL_STATUS_PANIC, body).map_or_else(Failure::report, |()| HL_STATUS_OK)
}

/// The result, or else zero and an error to take. The core's vectors report overflow by a panic.
pub(crate) fn compute<T: Default>(body: impl FnOnce() -> Result<T>) -> T {
    caught(HL_STATUS_ARITHMETIC, body).unwrap_or_else(|failure| {
        MATH_ERROR.set(failure.report());
        T::default()
    })
}

export!(
    /// A function of the maths or the generator that returns its result gives zero if it fails, as on
    /// overflow. This returns the status of this thread's latest such failure, and forgets it: so one
    /// call can check a whole tick's arithmetic.
    fn hl_take_math_error() -> Status {
        Ok(MATH_ERROR.replace(HL_STATUS_OK))
    }

    /// The cause of this thread's latest failure, in UTF-8. The text lasts until its next one.
    fn hl_last_error() -> *const c_char {
        Ok(MESSAGE.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr()))
    }
);

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;

    #[test]
    fn a_panic_becomes_a_status() {
        assert_eq!(guard(|| panic!("planted {}", line!() / line!())), HL_STATUS_PANIC);
        assert_eq!(unsafe { CStr::from_ptr(hl_last_error()) }, c"planted 1");
    }
}
