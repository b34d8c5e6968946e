//! The disputed verdict, as the replay gives it.

use hitlock::replay::{Labels, Tick};
use hitlock::scene::Scene;
use hitlock::{Decision, Event, Explanation, Reason, Sim, Task, TaskId, UnitId, Verdict};

use crate::failure::Failure;
use crate::seek::Stop;

/// A task's verdict on a unit, and all that went into it.
pub struct Moment {
    pub id: TaskId,
    /// The task as if it started in this tick.
    pub task: Task,
    pub explanation: Explanation,
    pub verdict: Verdict,
    pub before: Sim,
    pub tick: Tick,
    pub events: Vec<Event>,
    pub labels: Labels,
}

impl Moment {
    pub fn find(stop: Stop, name: &str, unit: UnitId) -> Result<Self, Failure> {
        let (ids, number) = (stop.tasks_named(name)?, stop.tick.number());
        let Stop { tick, before, labels } = stop;
        let mut explained = ids.into_iter().filter_map(|id| {
            let mut events = Vec::new();
            let explanation = tick.explain_task(&mut before.clone(), &mut events, id)?;
            Some((id, tick.resumed_task(&before, id)?, explanation, events))
        });
        let (id, task, explanation, events) = explained.next().ok_or_else(|| {
            Failure::unusable(format!("task \"{name}\" does not act in tick {number}"))
        })?;
        if let Some((other, ..)) = explained.next() {
            let hint = format!("pick one by its id, as task-{id} or task-{other}");
            return Err(Failure::unusable(format!(
                "several tasks named \"{name}\" act in tick {number}: {hint}"
            )));
        }
        let verdict = explanation.verdict(unit).cloned().ok_or_else(|| {
            Failure::unusable(format!("there is no unit {unit} in tick {number}"))
        })?;
        Ok(Self { id, task, explanation, verdict, before, tick, events, labels })
    }

    /// Whether the last task of a scene gives this verdict in tick 1, to the bit.
    pub fn recurs_in(&self, scene: &Scene) -> bool {
        let (mut sim, accept) = (Sim::new(scene.world().clone()), |_: &_, _: &_| Decision::Accept);
        let id = TaskId::new(scene.tasks().len() as u64);
        let explanation = sim.step_explained(scene.commands(1), &mut Vec::new(), accept, id);
        let Some(own) = explanation.as_ref().and_then(|all| all.verdict(self.verdict.unit()))
        else {
            return false;
        };
        let measures = |v: &Verdict| (v.gap(), v.local(), v.distance(), v.angle(), v.contact());
        match self.verdict.reason() {
            Some(Reason::Declined) => own.is_hit() && measures(own) == measures(&self.verdict),
            _ => *own == self.verdict,
        }
    }
}
