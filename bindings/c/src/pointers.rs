//! The caller's memory, checked as far as it can be.

use std::ffi::{CStr, c_char};

use crate::status::{Failure, HL_STATUS_SHORT_BUFFER, Result};

fn check<T>(what: &str, pointer: *const T, count: usize) -> Result {
    let why = match count {
        0 => return Ok(()),
        _ if pointer.is_null() => "it is null",
        _ if !pointer.is_aligned() => "it is misaligned",
        _ if count > isize::MAX as usize / size_of::<T>() => "its count is larger than memory",
        _ => return Ok(()),
    };
    Err(Failure::bad_argument(what, why))
}

/// Every bit pattern must be a `T`: so no `bool` and no enum crosses the boundary.
pub(crate) unsafe fn given<'a, T>(what: &str, pointer: *const T) -> Result<&'a T> {
    check(what, pointer, 1).map(|()| &*pointer)
}

pub(crate) unsafe fn optional<'a, T>(what: &str, pointer: *const T) -> Result<Option<&'a T>> {
    (!pointer.is_null()).then(|| given(what, pointer)).transpose()
}

pub(crate) unsafe fn list<'a, T>(what: &str, pointer: *const T, count: usize) -> Result<&'a [T]> {
    check(what, pointer, count)?;
    Ok(if count == 0 { &[] } else { std::slice::from_raw_parts(pointer, count) })
}

/// Pairs each value with its unit's id, as the core has them.
pub(crate) unsafe fn with_ids<T: Copy, U: From<T>>(
    ids: *const u64,
    values: &[T],
) -> Result<impl Iterator<Item = (hitlock::UnitId, U)>> {
    let pairs = list("ids", ids, values.len())?.iter().zip(values);
    Ok(pairs.map(|(&id, &value)| (id.into(), value.into())))
}

pub(crate) unsafe fn text<'a>(what: &str, pointer: *const c_char) -> Result<&'a str> {
    check(what, pointer, 1)?;
    CStr::from_ptr(pointer).to_str().map_err(|_| Failure::bad_argument(what, "it is not UTF-8"))
}

pub(crate) unsafe fn optional_text<'a>(
    what: &str,
    start: *const c_char,
) -> Result<Option<&'a str>> {
    (!start.is_null()).then(|| text(what, start)).transpose()
}

/// For a parameter that needs no check.
pub(crate) fn plain<T>(_what: &str, value: T) -> Result<T> {
    Ok(value)
}

/// Where a result goes. It is checked before the work begins, and may be uninitialised.
pub(crate) struct Out<T>(*mut T);

pub(crate) unsafe fn out<T>(what: &str, pointer: *mut T) -> Result<Out<T>> {
    check(what, pointer, 1).map(|()| Out(pointer))
}

impl<T> Out<T> {
    /// One that the caller may leave null.
    pub(crate) unsafe fn optional(what: &str, pointer: *mut T) -> Result<Self> {
        check(what, pointer, usize::from(!pointer.is_null())).map(|()| Self(pointer))
    }

    pub(crate) fn put(&self, value: impl Into<T>) {
        if !self.0.is_null() {
            // SAFETY: the constructors' callers vouch for it.
            unsafe { self.0.write(value.into()) };
        }
    }
}

/// Where a list of results goes.
pub(crate) struct Buffer<T> {
    what: &'static str,
    start: *mut T,
    pub(crate) capacity: usize,
    count: Out<usize>,
}

pub(crate) unsafe fn buffer<T>(
    what: &'static str,
    start: *mut T,
    capacity: usize,
    count: *mut usize,
) -> Result<Buffer<T>> {
    Ok(Buffer { count: out("count", count)?, ..Buffer::exact(what, start, capacity)? })
}

impl<T> Buffer<T> {
    /// One for as many results as there were inputs.
    pub(crate) unsafe fn exact(what: &'static str, start: *mut T, capacity: usize) -> Result<Self> {
        check(what, start, capacity)?;
        Ok(Self { what, start, capacity, count: Out(std::ptr::null_mut()) })
    }

    /// Tells the caller the count, and refuses it unless there is room.
    pub(crate) fn reserve(&self, count: usize) -> Result {
        self.count.put(count);
        let Self { what, capacity, .. } = self;
        if count > *capacity {
            let message = format!("{what}: the buffer holds {capacity}, and {count} are needed");
            return Err(Failure::new(HL_STATUS_SHORT_BUFFER, message));
        }
        Ok(())
    }

    pub(crate) fn fill(&self, values: impl ExactSizeIterator<Item = T>) -> Result {
        self.reserve(values.len())?;
        for (index, value) in (0..self.capacity).zip(values) {
            // SAFETY: within the capacity, which the constructors' callers vouch for.
            unsafe { self.start.add(index).write(value) };
        }
        Ok(())
    }
}

impl Buffer<c_char> {
    pub(crate) fn print(&self, value: impl ToString) -> Result {
        self.fill((value.to_string() + "\0").bytes().map(|byte| byte as c_char))
    }
}
