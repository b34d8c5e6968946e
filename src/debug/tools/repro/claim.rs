//! What a small scene must bear out.

use std::collections::BTreeSet;

use crate::debug::Moment;
use crate::debug::prelude::*;
use crate::scene::Scene;
use crate::{Contact, Course, Decision, Explanation, Reason, Sim, TaskId, UnitId, Verdict};

pub(super) enum Claim {
    /// The task's verdict on this unit.
    Verdict(UnitId),
    /// Whom the task hits, and with true also when and where.
    Hits(bool),
    /// Where each unit ends the tick.
    Moves,
    Move(UnitId, Course),
}

pub(super) struct Case<'a> {
    pub(super) moment: &'a Moment,
    pub(super) task: Option<(TaskId, &'a Explanation)>,
    pub(super) claim: Claim,
}

/// Whether a miss is the doing of the game's handler, which a scene does not have.
pub(super) fn is_by_handler(verdict: &Verdict) -> bool {
    matches!(verdict.reason(), Some(Reason::Declined | Reason::Dodged | Reason::Stopped))
}

impl Case<'_> {
    pub(super) fn verdict(&self) -> Option<&Verdict> {
        let Claim::Verdict(unit) = self.claim else { return None };
        self.task?.1.verdict(unit)
    }

    pub(super) fn reason(&self) -> Option<Reason> {
        self.verdict()?.reason()
    }

    pub(super) fn unit(&self) -> Option<UnitId> {
        match &self.claim {
            Claim::Verdict(unit) => Some(*unit),
            Claim::Hits(_) | Claim::Moves => None,
            Claim::Move(unit, _) => Some(*unit),
        }
    }

    /// The units that are likely to matter.
    pub(super) fn suspects(&self) -> BTreeSet<UnitId> {
        let mut ids = BTreeSet::from_iter(self.unit());
        if let Claim::Move(_, course) = &self.claim {
            ids.extend(course.meetings().iter().map(|meeting| meeting.unit()));
        }
        if let Some((id, _)) = self.task {
            let own = self.moment.events().iter().filter(|event| event.task() == Some(id));
            ids.extend(own.filter_map(|event| event.unit()));
            let state = self.moment.state_of(id);
            ids.extend(
                state
                    .into_iter()
                    .flat_map(|own| [own.target(), own.task().query().caster()])
                    .flatten(),
            );
            ids.extend(self.verdict().and_then(Verdict::blocker));
        }
        ids
    }

    pub(super) fn failure(&self) -> String {
        match (&self.claim, self.verdict()) {
            (_, Some(verdict)) => format!("no scene was found that gives this verdict ({verdict})"),
            (Claim::Move(..), _) => "no scene was found that gives this move".into(),
            (Claim::Moves, _) => "no scene was found that gives these moves".into(),
            _ => "no scene was found that gives these hits".into(),
        }
    }

    /// Whether it holds in the last tick of a scene, for the last task.
    pub(super) fn recurs_in(&self, scene: &Scene) -> bool {
        let (mut sim, mut events) = (Sim::new(scene.world().clone()), Vec::new());
        (1..scene.ticks()).for_each(|tick| sim.step(scene.commands(tick), &mut events));
        let commands = scene.commands(scene.ticks());
        if let Claim::Move(unit, course) = &self.claim {
            let preview = sim.preview(commands);
            return preview.world().position(*unit) == self.moment.start().position(*unit)
                && preview.course(*unit).as_ref() == Some(course);
        }
        if matches!(self.claim, Claim::Moves) {
            sim.step(commands, &mut events);
            let mut units = self.moment.after().world().units();
            return units.all(|(id, unit)| sim.world().position(id) == Some(unit.position()));
        }
        let id = TaskId::new(scene.tasks().len() as u64);
        let own = sim.step_explained(commands, &mut events, |_, _| Decision::Accept, id);
        own.zip(self.task).is_some_and(|(own, (_, original))| self.agrees(&own, original))
    }

    fn agrees(&self, own: &Explanation, original: &Explanation) -> bool {
        let Claim::Verdict(unit) = self.claim else {
            let is_exact = matches!(self.claim, Claim::Hits(true));
            return hits(own, is_exact).eq(hits(original, is_exact));
        };
        let measures = |v: &Verdict| (v.local(), v.distance(), v.angle(), v.contact());
        match (own.verdict(unit), original.verdict(unit)) {
            (Some(own), Some(original)) if is_by_handler(original) => {
                // A task that was stopped has not come all the way.
                let is_as_near =
                    own.gap() == original.gap() || self.reason() == Some(Reason::Stopped);
                own.is_hit() && is_as_near && measures(own) == measures(original)
            }
            (own, original) => own == original,
        }
    }
}

fn hits(
    explanation: &Explanation,
    with_contacts: bool,
) -> impl Iterator<Item = (UnitId, Option<Contact>)> {
    let verdicts = explanation.verdicts().iter();
    verdicts
        .filter(|verdict| verdict.is_hit())
        .map(move |it| (it.unit(), it.contact().filter(|_| with_contacts)))
}
