//! Calling the game's handler, and lending it the step's context for as long as it runs.

use std::cell::RefCell;
use std::ffi::c_void;
use std::sync::atomic::{AtomicUsize, Ordering};

use hitlock as rs;

use crate::handles::SPACING;
use crate::results::Strike;
use crate::status::{Failure, HL_STATUS_BAD_HANDLE, HL_STATUS_HANDLER_FAILED, Result};

/// What a handler makes of a strike.
pub type Decision = u32;
/// The hit lands.
pub const HL_DECISION_ACCEPT: Decision = 0;
/// It is as if they had not touched. If they still touch at the next tick, the handler is asked again.
pub const HL_DECISION_DECLINE: Decision = 1;
/// The hit lands and the unit is dead from now on, so later shots are not spent on it.
pub const HL_DECISION_KILL: Decision = 2;
/// There is no hit, but the contact is spent, and a shot for that unit alone ends. It needs rules 2.
pub const HL_DECISION_DODGE: Decision = 3;
/// The handler cannot go on. It is not asked again, and the whole step is taken back.
pub const HL_DECISION_FAIL: Decision = 4;

/// The simulation at a strike's time. It is valid on the handler's thread, until that returns.
#[derive(Debug)]
pub struct Context(());

/// Decides on each hit as it is about to land, and under rules 2 on each blocker that a projectile
/// reaches. It must return: it may not throw or jump out.
pub type Handler = Option<
    unsafe extern "C" fn(
        context: *mut Context,
        strike: *const Strike,
        user: *mut c_void,
    ) -> Decision,
>;

/// What a running handler has been lent. Rules 1 have no context.
#[derive(Clone, Copy)]
enum Loan {
    Context(*mut rs::Context<'static>),
    World(*const rs::World),
}

thread_local! {
    /// By handle. A handler may step another simulation, so there can be several.
    static LOANS: RefCell<Vec<(usize, Loan)>> = const { RefCell::new(Vec::new()) };
}

static NEXT: AtomicUsize = AtomicUsize::new(SPACING / 2);

/// One step's use of a handler.
pub(crate) struct Asker {
    pub(crate) handler: Handler,
    pub(crate) user: *mut c_void,
    pub(crate) failure: Option<Failure>,
}

impl Asker {
    pub(crate) fn ask(&mut self, context: &mut rs::Context<'_>) -> rs::Decision {
        let strike = Strike::new(context.strike(), context.is_blocker());
        match self.call(&strike, Loan::Context(std::ptr::from_mut(context).cast())) {
            HL_DECISION_DODGE => context.dodge(),
            answer => self.decision(answer),
        }
    }

    pub(crate) fn ask_plainly(&mut self, strike: &rs::Strike, world: &rs::World) -> rs::Decision {
        let answer = self.call(&Strike::new(strike, false), Loan::World(world));
        self.decision(answer)
    }

    fn call(&mut self, strike: &Strike, loan: Loan) -> Decision {
        let Some(handler) = self.handler.filter(|_| self.failure.is_none()) else {
            return HL_DECISION_ACCEPT;
        };
        let number = NEXT.fetch_add(SPACING, Ordering::Relaxed);
        LOANS.with_borrow_mut(|loans| loans.push((number, loan)));
        // SAFETY: the step's caller vouches for the function.
        let answer =
            unsafe { handler(std::ptr::without_provenance_mut(number), strike, self.user) };
        LOANS.with_borrow_mut(Vec::pop);
        answer
    }

    fn decision(&mut self, answer: Decision) -> rs::Decision {
        let failed = |why| Failure::new(HL_STATUS_HANDLER_FAILED, format!("handler: {why}"));
        self.failure = Some(match answer {
            HL_DECISION_ACCEPT => return rs::Decision::Accept,
            HL_DECISION_DECLINE => return rs::Decision::Decline,
            HL_DECISION_KILL => return rs::Decision::Kill,
            HL_DECISION_DODGE => needs_rules_2("a dodge"),
            HL_DECISION_FAIL => failed("it failed, and the step was taken back".into()),
            _ => failed(format!("{answer} is no decision, so the step was taken back")),
        });
        rs::Decision::Accept
    }
}

pub(crate) fn needs_rules_2(what: &str) -> Failure {
    Failure::new(crate::status::HL_STATUS_NEEDS_RULES, format!("{what}: it needs rules 2"))
}

fn loan(handle: *const Context) -> Result<Loan> {
    let find = |loans: &Vec<_>| loans.iter().copied().find(|&(number, _)| number == handle.addr());
    let why = "context: it is valid only on the handler's thread, until that returns";
    let (_, loan) =
        LOANS.with_borrow(find).ok_or_else(|| Failure::new(HL_STATUS_BAD_HANDLE, why))?;
    Ok(loan)
}

pub(crate) fn is_context(number: usize) -> bool {
    number % SPACING == SPACING / 2
}

pub(crate) fn with_context<R>(
    handle: *const Context,
    body: impl FnOnce(&mut rs::Context<'_>) -> Result<R>,
) -> Result<R> {
    match loan(handle)? {
        // SAFETY: its lender waits further up this thread's stack, and no body calls the game.
        Loan::Context(context) => body(unsafe { &mut *context }),
        Loan::World(_) => Err(needs_rules_2("context")),
    }
}

pub(crate) fn with_world<R>(
    handle: *const Context,
    body: impl FnOnce(&rs::World) -> Result<R>,
) -> Result<R> {
    // SAFETY: as above.
    body(match loan(handle)? {
        Loan::Context(context) => unsafe { (*context).world() },
        Loan::World(world) => unsafe { &*world },
    })
}
