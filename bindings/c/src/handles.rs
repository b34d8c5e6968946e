//! Objects by number. A number is not given out twice, so a destroyed handle is told from a live one.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock, TryLockError, TryLockResult};

use crate::pointers::Out;
use crate::status::{Failure, HL_STATUS_BAD_HANDLE, HL_STATUS_BUSY, HL_STATUS_PANIC, Result};

/// What a handle stands for.
pub(crate) trait Object: Send + Sync + Sized + 'static {
    const NAME: &'static str;
}

struct Table {
    last: usize,
    objects: BTreeMap<usize, Arc<dyn Any + Send + Sync>>,
}

static TABLE: RwLock<Table> = RwLock::new(Table { last: 0, objects: BTreeMap::new() });

/// Handles look aligned, since C may convert only such pointers. Those of objects are multiples of
/// this, and contexts have the numbers half-way between.
pub(crate) const SPACING: usize = 16;

pub(crate) fn create<T: Object>(object: T, out: &Out<*mut T>) -> Result {
    let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
    // Only a 32-bit machine ever comes round, after 2^28 handles.
    let number = loop {
        table.last = table.last.wrapping_add(SPACING);
        if table.last != 0 && !table.objects.contains_key(&table.last) {
            break table.last;
        }
    };
    table.objects.insert(number, Arc::new(RwLock::new(object)));
    out.put(std::ptr::without_provenance_mut(number))
}

pub(crate) fn find<T: Object>(handle: *const T) -> Option<Arc<RwLock<T>>> {
    let table = TABLE.read().unwrap_or_else(PoisonError::into_inner);
    Arc::clone(table.objects.get(&handle.addr())?).downcast().ok()
}

pub(crate) fn missing(name: &str, is_null: bool) -> Failure {
    let why = if is_null { "is null" } else { "is destroyed, or is of another kind" };
    Failure::new(HL_STATUS_BAD_HANDLE, format!("{name}: the handle {why}"))
}

fn need<T: Object>(handle: *const T) -> Result<Arc<RwLock<T>>> {
    find(handle).ok_or_else(|| missing(T::NAME, handle.is_null()))
}

/// Never waits: a handler that called back into its own step would wait for ever.
pub(crate) fn locked<G>(name: &str, attempt: TryLockResult<G>) -> Result<G> {
    attempt.map_err(|error| match error {
        TryLockError::WouldBlock => Failure::new(
            HL_STATUS_BUSY,
            format!(
                "{name}: it is in use, by a step or another thread: a handler uses its context"
            ),
        ),
        TryLockError::Poisoned(_) => {
            Failure::new(HL_STATUS_PANIC, format!("{name}: a panic broke it: destroy it"))
        }
    })
}

pub(crate) fn read<T: Object, R>(
    handle: *const T,
    body: impl FnOnce(&T) -> Result<R>,
) -> Result<R> {
    body(&*locked(T::NAME, need(handle)?.try_read())?)
}

pub(crate) fn write<T: Object, R>(
    handle: *mut T,
    body: impl FnOnce(&mut T) -> Result<R>,
) -> Result<R> {
    body(&mut *locked(T::NAME, need(handle)?.try_write())?)
}

/// Like `free`, it takes null.
pub(crate) fn destroy<T: Object>(handle: *mut T) -> Result {
    if handle.is_null() {
        return Ok(());
    }
    let object = need(handle)?;
    let _unused = match object.try_write() {
        Err(TryLockError::Poisoned(broken)) => broken.into_inner(),
        attempt => locked(T::NAME, attempt)?,
    };
    TABLE.write().unwrap_or_else(PoisonError::into_inner).objects.remove(&handle.addr());
    Ok(())
}
