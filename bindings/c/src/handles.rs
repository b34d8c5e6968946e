//! Objects by number. A number is not given out twice, so a destroyed handle is told from a live one.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock, TryLockError, TryLockResult};

use crate::api::*;
use crate::pointers::Out;
use crate::status::{Failure, HL_STATUS_BAD_HANDLE, HL_STATUS_BUSY, HL_STATUS_PANIC, Result};

/// What a handle stands for.
pub(crate) trait Object: Send + Sync + Sized + 'static {
    const NAME: &'static str;
}

/// What a function can have as a `Ref` or a `Mut`.
pub(crate) trait Lent: Sized {
    type Value<'a>;

    unsafe fn read<R>(
        handle: *const Self,
        body: impl FnOnce(&Self::Value<'_>) -> Result<R>,
    ) -> Result<R> {
        Self::write(handle.cast_mut(), |value| body(value))
    }

    unsafe fn write<R>(
        handle: *mut Self,
        body: impl FnOnce(&mut Self::Value<'_>) -> Result<R>,
    ) -> Result<R>;
}

/// The generator reads these rows too. After `through` comes the module that lends it, if not this.
macro_rules! objects {
    ($($(#[$doc:meta])* $name:ident in $module:ident $(through $lender:ident)?,)*) => {$(
        impl Object for $module::$name {
            const NAME: &'static str = stringify!($module);
        }

        impl Lent for $module::$name {
            type Value<'a> = Self;

            unsafe fn read<R>(handle: *const Self, body: impl FnOnce(&Self) -> Result<R>) -> Result<R> {
                $($lender::)?read(handle, body)
            }

            unsafe fn write<R>(handle: *mut Self, body: impl FnOnce(&mut Self) -> Result<R>) -> Result<R> {
                $($lender::)?write(handle, body)
            }
        }
    )*};
}

objects! {
    /// Units, which answer queries. One of the game's own can be changed; that of a simulation or a
    /// context can only be read. Any number of threads may read one at once.
    World in world through world,
    /// A world that moves tick by tick, with the tasks that run in it.
    Sim in sim,
    /// The changes for one step, in order. A definition that makes no sense by itself is refused when it
    /// is added. A command that the step cannot apply changes nothing, and becomes a refused event.
    Commands in commands,
    /// All of a simulation at one tick. For rollback, keep a ring of them and save into those.
    Snapshot in snapshot,
    /// Follows one task through its whole life, and then says for each unit why it was hit or missed.
    Inquest in inquest,
    /// Writes a replay. The recording stops, and the game can go on, if writing fails, if too many ticks
    /// wait to be confirmed, or if the simulation is put in a state that it has not seen.
    Recorder in recorder,
    /// A replay's ticks, for a game that plays its inputs back.
    Replay in replay,
    /// The named tasks of a file.
    Abilities in abilities,
    /// Plays each tick, rolls back some ticks, plays them again and compares. So one machine finds state
    /// that the game forgot to save.
    SyncTest in sync_test,
}

struct Table {
    last: usize,
    objects: BTreeMap<usize, Arc<dyn Any + Send + Sync>>,
}

static TABLE: RwLock<Table> = RwLock::new(Table { last: 0, objects: BTreeMap::new() });

/// Handles look aligned, since C may convert only such pointers. Those of objects are multiples of
/// this, and contexts have the numbers half-way between.
pub(crate) const SPACING: usize = 16;

impl<T: Object> Out<*mut T> {
    /// Gives the caller a new object.
    pub(crate) fn create(&self, object: T) {
        self.put(std::ptr::without_provenance_mut(add(object)));
    }
}

/// Gives its number.
pub(crate) fn add<T: Object>(object: T) -> usize {
    let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
    // Only a 32-bit machine ever comes round, after 2^28 handles.
    let number = loop {
        table.last = table.last.wrapping_add(SPACING);
        if table.last != 0 && !table.objects.contains_key(&table.last) {
            break table.last;
        }
    };
    table.objects.insert(number, Arc::new(RwLock::new(object)));
    number
}

pub(crate) fn find<T: Object>(handle: *const T) -> Option<Arc<RwLock<T>>> {
    let table = TABLE.read().unwrap_or_else(PoisonError::into_inner);
    Arc::clone(table.objects.get(&handle.addr())?).downcast().ok()
}

fn need<T: Object>(handle: *const T) -> Result<Arc<RwLock<T>>> {
    let why = if handle.is_null() { "is null" } else { "is destroyed, or is of another kind" };
    let missing = || Failure::new(HL_STATUS_BAD_HANDLE, format!("{}: the handle {why}", T::NAME));
    find(handle).ok_or_else(missing)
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
