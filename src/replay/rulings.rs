//! What a game's handler decided, noted so that a replay needs no game.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;

use crate::id::{TaskId, UnitId};
use crate::sim::{Act, Context, Decision, Strike};

/// What a handler is asked about: a task, a unit, and whether that is a blocker.
type Question = (TaskId, UnitId, bool);

/// An answer that was more than a plain accept.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Ruling {
    pub(super) task: TaskId,
    pub(super) unit: UnitId,
    pub(super) is_blocker: bool,
    /// A bounce or a burst can raise a question twice in a tick. This counts its plain accepts
    /// since its last ruling.
    pub(super) passed: u64,
    pub(super) decision: Decision,
    pub(super) acts: Vec<Act>,
}

impl Ruling {
    pub(super) const fn question(&self) -> Question {
        (self.task, self.unit, self.is_blocker)
    }
}

/// A handler's answers in one step.
#[derive(Debug, Default)]
pub(super) struct Minutes {
    /// Each question, and whether it had a ruling.
    asked: Vec<(Question, bool)>,
    rulings: Vec<Ruling>,
}

impl Minutes {
    #[inline]
    pub(super) fn note(&mut self, context: &Context<'_>, decision: Decision) {
        let Strike { task, unit, .. } = *context.strike();
        let (is_blocker, acts) = (context.is_blocker(), context.acts());
        let is_ruling = decision != Decision::Accept || !acts.is_empty();
        self.asked.push(((task, unit, is_blocker), is_ruling));
        if is_ruling {
            self.rulings.push(Ruling {
                task,
                unit,
                is_blocker,
                passed: 0,
                decision,
                acts: acts.into(),
            });
        }
    }

    /// Gives the rulings, and begins again.
    pub(super) fn close(&mut self) -> Vec<Ruling> {
        let mut rulings = core::mem::take(&mut self.rulings);
        let mut passed: BTreeMap<_, _> = rulings.iter().map(|own| (own.question(), 0)).collect();
        let mut next = rulings.iter_mut();
        for (question, is_ruling) in self.asked.drain(..) {
            let Some(passed) = passed.get_mut(&question) else { continue };
            match is_ruling.then(|| next.next()).flatten() {
                Some(ruling) => ruling.passed = core::mem::take(passed),
                None => *passed += 1,
            }
        }
        rulings
    }
}

/// Answers for a handler. They go by the question, so one that is never asked holds up no other.
pub(super) struct Script<'a> {
    /// For each question: its plain accepts since the last ruling, and the rulings to come.
    waiting: BTreeMap<Question, (u64, VecDeque<&'a Ruling>)>,
    pub(super) used: Vec<Ruling>,
}

impl<'a> Script<'a> {
    pub(super) fn new(rulings: &'a [Ruling]) -> Self {
        let mut waiting = BTreeMap::<_, (_, VecDeque<_>)>::new();
        rulings.iter().for_each(|own| waiting.entry(own.question()).or_default().1.push_back(own));
        Self { waiting, used: Vec::new() }
    }

    pub(super) fn answer(&mut self, context: &mut Context<'_>) -> Decision {
        let Some(ruling) = self.next(context.strike(), context.is_blocker()) else {
            return Decision::Accept;
        };
        // What cannot be done again shows as a difference from the recorded ruling.
        ruling.acts.iter().for_each(|&act| _ = context.redo(act));
        self.used.push(Ruling { acts: context.acts().into(), ..*ruling });
        ruling.decision
    }

    /// `None` for a plain accept.
    fn next(&mut self, strike: &Strike, is_blocker: bool) -> Option<&'a Ruling> {
        let (passed, rulings) = self.waiting.get_mut(&(strike.task, strike.unit, is_blocker))?;
        if *passed < rulings.front()?.passed {
            *passed += 1;
            return None;
        }
        *passed = 0;
        rulings.pop_front()
    }
}
