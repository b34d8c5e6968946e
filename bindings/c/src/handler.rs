//! Calling the game's handler, and lending it the step's context for as long as it runs.

use std::cell::RefCell;
use std::ffi::c_void;
use std::sync::atomic::{AtomicUsize, Ordering};

use hitlock as rs;

use crate::handles::{Lent, SPACING};
use crate::results::Strike;
use crate::status::{Failure, HL_STATUS_BAD_HANDLE, HL_STATUS_HANDLER_FAILED, Result};
use crate::words::*;

#[derive(Debug)]
pub struct Context(());

pub type Handler = Option<
    unsafe extern "C" fn(
        context: *mut Context,
        strike: *const Strike,
        user: *mut c_void,
    ) -> Decision,
>;

thread_local! {
    /// The contexts of the running handlers, by handle. One may step another simulation, so there
    /// can be several.
    static CONTEXTS: RefCell<Vec<(usize, *mut rs::Context<'static>)>> = const { RefCell::new(Vec::new()) };
}

static NEXT: AtomicUsize = AtomicUsize::new(SPACING / 2);

/// One step's use of its handlers.
#[derive(Default)]
pub(crate) struct Callback {
    pub(crate) on_hit: Handler,
    pub(crate) on_blocker: Handler,
    pub(crate) user: *mut c_void,
    pub(crate) failure: Option<Failure>,
}

impl Callback {
    pub(crate) fn decide(&mut self, context: &mut rs::Context<'_>) -> rs::Decision {
        let handler = if context.is_blocker() { self.on_blocker } else { self.on_hit };
        let Some(handler) = handler else { return rs::Decision::Accept };
        let strike = Strike::new(context.strike(), context.is_blocker());
        let number = NEXT.fetch_add(SPACING, Ordering::Relaxed);
        CONTEXTS.with_borrow_mut(|all| all.push((number, std::ptr::from_mut(context).cast())));
        // SAFETY: the step's caller vouches for the function.
        let answer =
            unsafe { handler(std::ptr::without_provenance_mut(number), &strike, self.user) };
        CONTEXTS.with_borrow_mut(Vec::pop);
        let why = match answer {
            HL_DECISION_ACCEPT => return rs::Decision::Accept,
            HL_DECISION_DECLINE => return rs::Decision::Decline,
            HL_DECISION_KILL => return rs::Decision::Kill,
            HL_DECISION_DODGE => return context.dodge(),
            HL_DECISION_FAIL => "it failed, and the step was taken back".into(),
            _ => format!("{answer} is no decision, so the step was taken back"),
        };
        self.failure = Some(Failure::new(HL_STATUS_HANDLER_FAILED, format!("handler: {why}")));
        context.fail()
    }
}

pub(crate) fn is_context(number: usize) -> bool {
    number % SPACING == SPACING / 2
}

impl Lent for Context {
    type Value<'a> = rs::Context<'a>;

    unsafe fn write<R>(
        handle: *mut Self,
        body: impl FnOnce(&mut rs::Context<'_>) -> Result<R>,
    ) -> Result<R> {
        let find = |all: &Vec<_>| all.iter().copied().find(|&(number, _)| number == handle.addr());
        let why = "context: it is valid only on the handler's thread, until that returns";
        let found =
            CONTEXTS.with_borrow(find).ok_or_else(|| Failure::new(HL_STATUS_BAD_HANDLE, why));
        // Its step waits further up this thread's stack, and no body calls the game.
        body(&mut *found?.1)
    }
}
