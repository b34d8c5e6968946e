//! Playing a replay up to the disputed tick.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

use hitlock::replay::{Labels, Reader, Tick};
use hitlock::scene::Scene;
use hitlock::{
    Command, Decision, Event, Explanation, Reason, Sim, Task, TaskId, TaskState, UnitId, Verdict,
};

use crate::failure::Failure;
use crate::names::{self, Names};
use crate::output::{self, WARNING};
use crate::replays::{open, unreadable};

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
    pub fn find(path: &Path, name: &str, number: u64, unit: UnitId) -> Result<Self, Failure> {
        let mut reader = open(path)?;
        if reader.is_world_only() {
            return Err(Failure::unusable("the replay has no tasks: it is of a world alone"));
        }
        let (before, tick) = play_up_to(&mut reader, path, number)?;
        let labels = reader.labels().clone();
        let mut explained =
            ids_named(name, &labels, &before, &tick)?.into_iter().filter_map(|id| {
                let (mut sim, mut events) = (before.clone(), Vec::new());
                let explanation = tick.explain_task(&mut sim, &mut events, id)?;
                Some((id, tick.resumed_task(&before, id)?, explanation, sim.checksum(), events))
            });
        let (id, task, explanation, checksum, events) = explained.next().ok_or_else(|| {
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
        if checksum != tick.checksum() {
            let text =
                "this machine has desynced from the replay by this tick; the verdict is its own";
            output::message(WARNING, "warning", text);
        }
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

/// The tick with this number, and the simulation before it.
fn play_up_to(
    reader: &mut Reader<impl Read>,
    path: &Path,
    number: u64,
) -> Result<(Sim, Tick), Failure> {
    let (mut sim, mut events) = (reader.start(), Vec::new());
    if number <= sim.tick() {
        let first = sim.tick() + 1;
        return Err(Failure::unusable(format!(
            "no task acts in tick {number}: the first step is tick {first}"
        )));
    }
    for tick in reader {
        let tick = tick.map_err(|error| unreadable(path, &error))?;
        if tick.number() == number {
            return Ok((sim, tick));
        }
        tick.play(&mut sim, &mut events);
    }
    Err(Failure::unusable(format!(
        "there is no tick {number}: the replay ends with tick {}",
        sim.tick()
    )))
}

/// The tasks that may act in this tick and have this name, or else this id.
fn ids_named(
    name: &str,
    labels: &Labels,
    before: &Sim,
    tick: &Tick,
) -> Result<BTreeSet<TaskId>, Failure> {
    let running = before.tasks().map(TaskState::id);
    let present = running.chain(tick.commands().iter().filter_map(Command::task_id));
    if labels.tasks().any(|(_, own)| own == name) {
        return Ok(present.filter(|&id| labels.task(id) == Some(name)).collect());
    }
    if let Ok(number) = name.strip_prefix("task-").unwrap_or(name).parse() {
        return Ok([TaskId::new(number)].into());
    }
    let named = labels.tasks().map(|(id, _)| id);
    let known: BTreeSet<String> = present.chain(named).map(|id| labels.task_label(id)).collect();
    Err(names::unknown("task", name, known.iter().map(String::as_str)))
}
