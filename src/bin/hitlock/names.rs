//! What to call units and tasks.

use hitlock::debug::{Look, Moment};
use hitlock::replay::Labels;
use hitlock::scene::{Scene, SceneTask};
use hitlock::{Stops, TaskId, TaskVerdict, UnitId, Verdict, World};

use crate::failure::Failure;

/// A source of names, such as a scene.
pub trait Names {
    fn of_unit(&self, id: UnitId) -> Option<&str>;

    fn of_task(&self, id: TaskId) -> Option<&str>;

    /// `creep 7`, or without a name `unit 7`.
    fn unit_label(&self, id: UnitId) -> String {
        format!("{} {id}", self.of_unit(id).unwrap_or("unit"))
    }

    /// A verdict's sentence, with the name of any wall that is in the way.
    fn sentence(&self, verdict: &Verdict, look: &Look) -> String {
        let burst = if look.is_by_burst(verdict.unit()) { " (the burst)" } else { "" };
        self.naming(verdict.blocker(), verdict.to_string()) + burst
    }

    /// The same for a task's whole life.
    fn whole_sentence(&self, verdict: &TaskVerdict) -> String {
        self.naming(verdict.blocker(), verdict.to_string())
    }

    /// A sentence of the engine's, which knows no names, with that of the one unit in it.
    fn naming(&self, unit: Option<UnitId>, text: String) -> String {
        let name = |text: String, id| text.replace(&format!("unit {id}"), &self.unit_label(id));
        unit.into_iter().fold(text, name)
    }

    /// Its name, or without one `task-3`.
    fn task_label(&self, id: TaskId) -> String {
        self.of_task(id).map_or_else(|| format!("task-{id}"), String::from)
    }
}

impl Names for Scene {
    fn of_unit(&self, id: UnitId) -> Option<&str> {
        self.unit_name(id).or_else(|| wall(self.world(), id))
    }

    fn of_task(&self, id: TaskId) -> Option<&str> {
        self.task(id).map(SceneTask::name)
    }
}

impl Names for Moment {
    fn of_unit(&self, id: UnitId) -> Option<&str> {
        self.labels().unit(id).or_else(|| wall(self.after().world(), id))
    }

    fn of_task(&self, id: TaskId) -> Option<&str> {
        self.labels().task(id)
    }
}

/// The name of a wall that has none.
fn wall(world: &World, id: UnitId) -> Option<&'static str> {
    world.unit(id).filter(|unit| unit.wall() != Stops::NONE).map(|_| "wall")
}

impl Names for Labels {
    fn of_unit(&self, id: UnitId) -> Option<&str> {
        self.unit(id)
    }

    fn of_task(&self, id: TaskId) -> Option<&str> {
        self.task(id)
    }
}

/// The failure for a name that no query or task has. It lists the nearest that there are.
pub fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Failure {
    const SHOWN: usize = 8;
    let mut known: Vec<_> = known.collect();
    known.sort_by_cached_key(|other| strsim::osa_distance(name, other));
    let hint = match known.len() {
        0 => "there are none".into(),
        1..=SHOWN => format!("try {}", known.join(", ")),
        _ => format!("the nearest are {}", known[..SHOWN].join(", ")),
    };
    Failure::unusable(format!("no {kind} is named \"{name}\": {hint}"))
}
