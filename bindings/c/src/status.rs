//! Errors as numbers and messages, and the guard that every call runs under.

use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use hitlock::{replay, scene};

pub(crate) use crate::defs::status::*;

enums! {
    /// How a call went. The numbers never change. A call that fails has changed nothing, unless its
    /// own description says so. Those from 1 to 199 are the engine's.
    Status {
        /// It worked.
        HL_STATUS_OK = 0,
        /// A text does not parse.
        HL_STATUS_BAD_TEXT = 200,
        /// An object is null, freed or of another kind.
        HL_STATUS_BAD_HANDLE = 201,
        /// A value is missing or has no meaning, or a pointer is misaligned.
        HL_STATUS_BAD_ARGUMENT = 202,
        /// An array is too short.
        HL_STATUS_SHORT_BUFFER = 203,
        /// The object is in use, by the step whose handler is calling or by another thread.
        HL_STATUS_BUSY = 204,
        /// The handler failed, and the step was taken back.
        HL_STATUS_HANDLER_FAILED = 205,
        /// A result does not fit, or does not exist.
        HL_STATUS_ARITHMETIC = 206,
        /// A bug in hitlock. An object that was being changed is lost.
        HL_STATUS_PANIC = 207,
        /// In a sync test, a tick came out differently when it was played again.
        HL_STATUS_DESYNC = 208,
    }
}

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

export! {
    /// A function of the maths or the generator that returns its result gives zero if it fails, as on
    /// overflow. This returns the status of this thread's latest such failure, and forgets it: so one
    /// call can check a whole tick's arithmetic.
    fn hl_take_math_error() -> Status { MATH_ERROR.replace(HL_STATUS_OK) }
    /// The cause of this thread's latest failure, in UTF-8. The text lasts until its next one.
    fn hl_last_error() -> *const c_char { MESSAGE.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr()) }
}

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
