//! What a game's handler decided, noted so that a replay needs no game.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;

use crate::id::{TaskId, UnitId};
use crate::sim::{Act, Context, Decision};

/// What a handler is asked about: a task, a unit, and whether that is a blocker.
type Key = (TaskId, UnitId, bool);

const fn key_of(context: &Context<'_>) -> Key {
    (context.strike().task, context.strike().unit, context.is_blocker())
}

/// A decision that was more than a plain accept.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct RecordedDecision {
    pub(super) task: TaskId,
    pub(super) unit: UnitId,
    pub(super) is_blocker: bool,
    /// A bounce or a burst can raise the same contact twice in a tick. This counts its plain accepts
    /// since its last recorded.
    pub(super) passed: u64,
    pub(super) decision: Decision,
    pub(super) acts: Vec<Act>,
}

impl RecordedDecision {
    pub(super) const fn key(&self) -> Key {
        (self.task, self.unit, self.is_blocker)
    }
}

/// A handler's decisions in one step.
#[derive(Debug, Default)]
pub(super) struct DecisionLog {
    /// Each contact, and whether it is in `decisions`.
    contacts: Vec<(Key, bool)>,
    decisions: Vec<RecordedDecision>,
}

impl DecisionLog {
    #[inline]
    pub(super) fn note(&mut self, context: &Context<'_>, decision: Decision) {
        let key @ (task, unit, is_blocker) = key_of(context);
        let is_kept = decision != Decision::Accept || !context.acts().is_empty();
        self.contacts.push((key, is_kept));
        if is_kept {
            let acts = context.acts().into();
            let kept = RecordedDecision { task, unit, is_blocker, passed: 0, decision, acts };
            self.decisions.push(kept);
        }
    }

    /// Gives the decisions, and begins again.
    pub(super) fn take(&mut self) -> Vec<RecordedDecision> {
        let mut decisions = core::mem::take(&mut self.decisions);
        let mut passed: BTreeMap<_, _> = decisions.iter().map(|own| (own.key(), 0)).collect();
        let mut next = decisions.iter_mut();
        for (key, is_kept) in self.contacts.drain(..) {
            let Some(passed) = passed.get_mut(&key) else { continue };
            match is_kept.then(|| next.next()).flatten() {
                Some(decision) => decision.passed = core::mem::take(passed),
                None => *passed += 1,
            }
        }
        decisions
    }
}

/// A handler that decides as the game's did, and adds each recorded decision to `used` when it is
/// asked for. It goes by key, so a contact that never comes holds up no other.
pub(super) fn recorded_handler(
    decisions: &[RecordedDecision],
    used: &mut Vec<RecordedDecision>,
) -> impl FnMut(&mut Context<'_>) -> Decision {
    // For each key: its plain accepts since its last decision, and the decisions to come.
    let mut waiting = BTreeMap::<Key, (u64, VecDeque<&RecordedDecision>)>::new();
    decisions.iter().for_each(|own| waiting.entry(own.key()).or_default().1.push_back(own));
    move |context| {
        let Some((passed, to_come)) = waiting.get_mut(&key_of(context)) else {
            return Decision::Accept;
        };
        let Some(&recorded) = to_come.front().filter(|next| next.passed <= *passed) else {
            *passed += 1;
            return Decision::Accept;
        };
        (*passed, _) = (0, to_come.pop_front());
        // What cannot be done again shows as a difference from the recorded decision.
        recorded.acts.iter().for_each(|&act| _ = context.redo(act));
        used.push(RecordedDecision { acts: context.acts().into(), ..*recorded });
        recorded.decision
    }
}
