//! Checking each `expect`, in memory that does not grow with the run.

use std::collections::{BTreeMap, BTreeSet};

use hitlock::debug::tools::hits_in;
use hitlock::scene::{Scene, SceneQuery};
use hitlock::{Event, Hits, Sim, TaskId, UnitId, Vec2, World};

use crate::names::Names;

/// How many entries a message shows on each side of the first difference.
const CONTEXT: usize = 8;

/// Compares a run of a scene with what the scene expects.
pub struct Checks<'a> {
    scene: &'a Scene,
    /// Each task's hits, up to a few more than it expects.
    hits: BTreeMap<TaskId, Vec<(u64, UnitId)>>,
    mismatches: Vec<String>,
}

impl<'a> Checks<'a> {
    /// Checks with nothing seen yet.
    pub fn new(scene: &'a Scene) -> Self {
        let checked = scene.tasks().filter(|(_, task)| task.expect().is_some());
        let hits = checked.map(|(id, _)| (id, Vec::new())).collect();
        Self { scene, hits, mismatches: Vec::new() }
    }

    /// How many expects the scene has.
    pub fn total(&self) -> u64 {
        let queries = self.scene.queries().iter().filter(|query| query.expect().is_some());
        (queries.count() + self.hits.len() + self.scene.unit_expects().len()) as u64
    }

    /// Takes the hits of one of the scene's queries.
    pub fn query(&mut self, entry: &SceneQuery, hits: &Hits) {
        let Some(expected) = entry.expect() else { return };
        let got: Vec<_> = hits.ids().collect();
        if let Some(difference) = difference(expected, &got, UnitId::to_string) {
            let why = self.why(entry, expected, &got);
            self.mismatches.push(format!("query \"{}\": {difference}; {why}", entry.name()));
        }
    }

    /// The verdict on a unit that is in only one of the lists.
    fn why(&self, entry: &SceneQuery, expected: &[UnitId], got: &[UnitId]) -> String {
        let [expected, got] = [expected, got].map(BTreeSet::from_iter);
        let Some(&&id) = expected.difference(&got).chain(got.difference(&expected)).next() else {
            return "the units are the same, but not their order or number".into();
        };
        match self.scene.world().explain(entry.query(), id) {
            Ok(verdict) => format!("{} {verdict}", self.scene.unit_label(id)),
            Err(error) => error.to_string(),
        }
    }

    /// Takes the events of one tick.
    pub fn events(&mut self, tick: u64, events: &[Event]) {
        for (task, unit) in hits_in(events) {
            if let Some(hits) = self.hits.get_mut(&task)
                && let Some(expected) = self.scene.task(task).and_then(|task| task.expect())
                && hits.len() <= expected.len() + CONTEXT
            {
                hits.push((tick, unit));
            }
        }
    }

    /// A sentence for each expect that does not hold. Tasks and units are judged only if the
    /// simulation has come to the scene's last tick. In a scene without ticks, theirs all fail.
    pub fn finish(mut self, sim: &Sim) -> Vec<String> {
        if sim.tick() < self.scene.ticks() {
            return self.mismatches;
        }
        if self.scene.ticks() == 0 {
            let tasks = self.scene.tasks().filter(|(_, task)| task.expect().is_some());
            let tasks = tasks.map(|(_, task)| format!("task \"{}\"", task.name()));
            let units = self.scene.unit_expects().map(|(id, _)| self.scene.unit_label(id));
            let why =
                "its `expect` is never checked, as the scene has no `ticks`: say how many to play";
            self.mismatches.extend(tasks.chain(units).map(|name| format!("{name}: {why}")));
            return self.mismatches;
        }
        for (id, task) in self.scene.tasks() {
            let (Some(expected), Some(got)) = (task.expect(), self.hits.get(&id)) else { continue };
            let show = |(tick, unit): &(u64, UnitId)| format!("[{tick}, {unit}]");
            if let Some(difference) = difference(expected, got, show) {
                let hint = first_apart(expected, got).map_or_else(String::new, |(tick, unit)| {
                    format!("; to see why, explain the task with --tick {tick} --unit {unit}")
                });
                self.mismatches.push(format!("task \"{}\": {difference}{hint}", task.name()));
            }
        }
        for (id, expected) in self.scene.unit_expects() {
            let name = self.scene.unit_label(id);
            self.mismatches
                .extend(astray(sim.world(), id, expected).map(|how| format!("{name}: {how}")));
        }
        self.mismatches
    }
}

fn astray(world: &World, id: UnitId, expected: Vec2) -> Option<String> {
    let show = |point: Vec2| format!("[{}, {}]", point.x, point.y);
    let Some(got) = world.position(id) else {
        return Some(format!("expected {}, but it is not there", show(expected)));
    };
    (!got.is_within(expected, Scene::EXPECT_MARGIN)).then(|| {
        format!(
            "expected {}, got {}, which is {} away",
            show(expected),
            show(got),
            got.distance(expected)
        )
    })
}

/// The earlier of the two hits at the place where the lists part.
fn first_apart(expected: &[(u64, UnitId)], got: &[(u64, UnitId)]) -> Option<(u64, UnitId)> {
    let common = common_start(expected, got);
    expected.get(common).into_iter().chain(got.get(common)).copied().min_by_key(|hit| hit.0)
}

fn common_start<T: PartialEq>(expected: &[T], got: &[T]) -> usize {
    expected.iter().zip(got).take_while(|(a, b)| a == b).count()
}

/// Both lists around the place where they part, if they do.
fn difference<T: PartialEq>(expected: &[T], got: &[T], show: fn(&T) -> String) -> Option<String> {
    let common = common_start(expected, got);
    let (start, end) = (common.saturating_sub(CONTEXT), common + CONTEXT);
    let excerpt = |list: &[T]| {
        let shown: Vec<_> = list[start..end.min(list.len())].iter().map(show).collect();
        let before = if start > 0 { "…, " } else { "" };
        format!("[{before}{}{}]", shown.join(", "), if list.len() > end { ", …" } else { "" })
    };
    (expected != got).then(|| format!("expected {}, got {}", excerpt(expected), excerpt(got)))
}
