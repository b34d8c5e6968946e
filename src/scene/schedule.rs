//! Which commands go to which step.

use std::collections::{BTreeMap, BTreeSet};
use std::prelude::rust_2024::*;

use super::{Scene, SceneTask};
use crate::sim::Action;
use crate::{Command, TaskId};

pub(super) fn of(scene: &Scene) -> BTreeMap<u64, Vec<Command>> {
    let mut group_ticks = BTreeMap::<u64, u64>::new();
    for (_, entry) in scene.tasks() {
        if let Some(group) = entry.task().group() {
            let first = group_ticks.entry(group).or_insert(u64::MAX);
            *first = entry.start_tick().min(*first);
        }
    }
    let due = |entry: &SceneTask| {
        entry.task().group().map_or(entry.start_tick(), |group| group_ticks[&group])
    };

    let mut commands: Vec<_> = scene.commands.iter().collect();
    commands.sort_by_key(|(tick, _)| tick);
    let (mut steps, mut started) = (BTreeMap::<u64, Vec<Command>>::new(), BTreeSet::new());
    for &(tick, ref command) in commands {
        let step = steps.entry(tick).or_default();
        if let Action::Stop(id) = command.0
            && let Some(entry) = scene.task(id)
            && tick <= due(entry)
            && started.insert(id)
        {
            step.push(start(id, entry, tick));
        }
        step.push(command.clone());
    }
    for (id, entry) in scene.tasks().filter(|(id, _)| !started.contains(id)) {
        steps.entry(due(entry)).or_default().push(start(id, entry, due(entry)));
    }
    steps
}

fn start(id: TaskId, entry: &SceneTask, tick: u64) -> Command {
    Command::start(id, entry.task().clone().with_delay_ticks(entry.start_tick() - tick))
}
