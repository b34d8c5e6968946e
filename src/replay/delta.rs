//! The change from one state to another. A whole state is its change from an empty one.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use super::Error;
use super::error::ensure;
use crate::error::check_size;
use crate::id::{TaskId, UnitId};
use crate::math::Fx;
use crate::sim::{Flight, Mark, Owner, Sim, Snapshot, Spec, TaskState};
use crate::world::{Alliances, Cold, Faction, Hot, Rules, Unit, UnitChange, World};

/// The parts of a state, wherever it is kept.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    tolerance: Fx,
    allies: &'a Alliances,
    hot: &'a [Hot],
    cold: &'a [Cold],
    tasks: &'a [TaskState],
    marks: &'a [Mark],
}

impl<'a> From<&'a World> for View<'a> {
    fn from(world: &'a World) -> Self {
        let (hot, cold) = (&world.store.hot, &world.store.cold);
        Self {
            tolerance: world.tolerance,
            allies: &world.allies,
            hot,
            cold,
            tasks: &[],
            marks: &[],
        }
    }
}

impl<'a> From<&'a Snapshot> for View<'a> {
    fn from(Snapshot { world, tasks, marks, .. }: &'a Snapshot) -> Self {
        let (hot, cold) = (&world.hot, &world.cold);
        Self { tolerance: world.tolerance, allies: &world.allies, hot, cold, tasks, marks }
    }
}

/// A task's state, without the task itself if that is as before.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct TaskChange {
    pub(super) id: TaskId,
    pub(super) spec: Option<Arc<Spec>>,
    pub(super) first_tick: u64,
    pub(super) hits: u64,
    pub(super) caster: Option<UnitId>,
    pub(super) target: Option<UnitId>,
    pub(super) flight: Option<Flight>,
    pub(super) progress: crate::sim::Progress,
}

impl TaskChange {
    pub(super) fn new(old: Option<&TaskState>, new: &TaskState) -> Self {
        let TaskState { id, spec, first_tick, hits, caster, target, flight, progress } =
            new.clone();
        let spec = old.is_none_or(|old| old.spec != spec).then_some(spec);
        Self { id, spec, first_tick, hits, caster, target, flight, progress }
    }

    fn applied_to(&self, old: Option<&TaskState>) -> Result<TaskState, Error> {
        let Self { id, spec, first_tick, hits, caster, target, flight, progress } = self.clone();
        let spec = spec.or_else(|| Some(old?.spec.clone()));
        let spec =
            spec.ok_or_else(|| Error::invalid(format_args!("task {id} is not described")))?;
        Ok(TaskState { id, spec, first_tick, hits, caster, target, flight, progress })
    }
}

/// Each list is in ascending order of its keys.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Delta {
    pub(super) tolerance: Option<Fx>,
    pub(super) allies: Vec<(Faction, u64)>,
    pub(super) removed_units: Vec<UnitId>,
    pub(super) units: Vec<(UnitId, UnitChange)>,
    pub(super) removed_tasks: Vec<TaskId>,
    pub(super) tasks: Vec<TaskChange>,
    pub(super) removed_marks: Vec<(Owner, UnitId)>,
    pub(super) marks: Vec<Mark>,
}

impl Delta {
    pub(super) fn whole<'a>(state: impl Into<View<'a>>) -> Self {
        let state = state.into();
        Self { tolerance: Some(state.tolerance), ..Self::between(&Sim::default(), state) }
    }

    pub(super) fn between<'a>(old: &Sim, new: impl Into<View<'a>>) -> Self {
        let new = new.into();
        let (removed_units, units) = changed_units(&old.world, new);
        let (removed_tasks, tasks) = changed(&old.tasks, new.tasks, TaskState::id, TaskChange::new);
        let (removed_marks, marks) =
            changed(&old.memory.marks, new.marks, Mark::key, |_, new| *new);
        let allies = (0..Faction::COUNT).map(Faction::new).zip(*new.allies);
        Self {
            tolerance: (old.world.tolerance != new.tolerance).then_some(new.tolerance),
            allies: allies
                .filter(|&(of, row)| old.world.allies[usize::from(of.get())] != row)
                .collect(),
            removed_units,
            units,
            removed_tasks,
            tasks,
            removed_marks,
            marks,
        }
    }

    /// The simulation that a whole state describes.
    pub(super) fn to_sim(&self, rules: Rules, tick: u64) -> Result<Sim, Error> {
        ensure(self.tolerance.is_some(), "a state has no tolerance")?;
        let mut sim = Sim::default();
        (sim.world.rules, sim.tick) = (rules, tick);
        self.apply(&mut sim)?;
        Ok(sim)
    }

    /// Makes the change, and checks the outcome. After an error `sim` must not be used.
    pub(super) fn apply(&self, sim: &mut Sim) -> Result<(), Error> {
        self.check_order()?;
        self.apply_to_world(&mut sim.world).map_err(Error::invalid)?;
        let mut tasks = without(&sim.tasks, TaskState::id, &self.removed_tasks)?;
        for change in &self.tasks {
            tasks.insert(change.id, change.applied_to(tasks.get(&change.id))?);
        }
        let mut marks = without(&sim.memory.marks, Mark::key, &self.removed_marks)?;
        marks.extend(self.marks.iter().map(|mark| (mark.key(), *mark)));
        (sim.tasks, sim.memory.marks) =
            (tasks.into_values().collect(), marks.into_values().collect());
        sim.check_state().map_err(Error::invalid)
    }

    pub(super) fn apply_to_world(&self, world: &mut World) -> Result<(), crate::Error> {
        if let Some(tolerance) = self.tolerance {
            check_size("tolerance", tolerance)?;
            world.tolerance = tolerance;
        }
        for &(faction, row) in &self.allies {
            world.allies[usize::from(faction.get())] = row;
        }
        for &id in &self.removed_units {
            world.remove(id)?;
        }
        for (id, change) in &self.units {
            if world.contains(*id) {
                world.update(*id, change)?;
            } else {
                world.insert(*id, change.applied_to(Unit::point()))?;
            }
        }
        Ok(())
    }

    fn check_order(&self) -> Result<(), Error> {
        [
            ("alliances", self.allies.is_sorted_by(|a, b| a.0 < b.0)),
            ("removed units", self.removed_units.is_sorted_by(|a, b| a < b)),
            ("units", self.units.is_sorted_by(|a, b| a.0 < b.0)),
            ("removed tasks", self.removed_tasks.is_sorted_by(|a, b| a < b)),
            ("tasks", self.tasks.is_sorted_by(|a, b| a.id < b.id)),
            ("removed marks", self.removed_marks.is_sorted_by(|a, b| a < b)),
            ("marks", self.marks.is_sorted_by(|a, b| a.key() < b.key())),
        ]
        .into_iter()
        .try_for_each(|(what, holds)| {
            ensure(holds, format_args!("the {what} are out of order, or one is there twice"))
        })
    }
}

/// The fields of `new` that are not as in `old`.
pub(super) fn unit_change(old: &Unit, new: Unit) -> UnitChange {
    UnitChange::between(old, &new)
}

fn changed_units(old: &World, new: View<'_>) -> (Vec<UnitId>, Vec<(UnitId, UnitChange)>) {
    let (store, mut units) = (&old.store, Vec::new());
    let mut is_kept = vec![false; old.len()];
    for (hot, cold) in new.hot.iter().zip(new.cold) {
        let before = store.find(hot.id).map(|slot| {
            is_kept[slot as usize] = true;
            (&store.hot[slot as usize], &store.cold[slot as usize])
        });
        if before != Some((hot, cold)) {
            let before = before.map_or(Unit::point(), |(hot, cold)| Unit::join(hot, cold));
            units.push((hot.id, unit_change(&before, Unit::join(hot, cold))));
        }
    }
    let gone = store.hot.iter().zip(is_kept).filter(|(_, is_kept)| !is_kept);
    let mut removed: Vec<UnitId> = gone.map(|(hot, _)| hot.id).collect();
    removed.sort_unstable();
    units.sort_unstable_by_key(|(id, _)| *id);
    (removed, units)
}

/// For two sorted lists: the keys that are gone, and the items that are new or different.
fn changed<T: PartialEq, K: Ord, C>(
    old: &[T],
    new: &[T],
    key: impl Fn(&T) -> K + Copy,
    change: impl Fn(Option<&T>, &T) -> C,
) -> (Vec<K>, Vec<C>) {
    let removed = old.iter().map(key).filter(|own| new.binary_search_by_key(own, key).is_err());
    let changes = new.iter().filter_map(|item| {
        let before = old.binary_search_by_key(&key(item), key).ok().map(|place| &old[place]);
        (before != Some(item)).then(|| change(before, item))
    });
    (removed.collect(), changes.collect())
}

fn without<T: Clone, K: Ord>(
    items: &[T],
    key: impl Fn(&T) -> K,
    removed: &[K],
) -> Result<BTreeMap<K, T>, Error> {
    let mut items: BTreeMap<K, T> = items.iter().map(|item| (key(item), item.clone())).collect();
    let were_there = removed.iter().all(|key| items.remove(key).is_some());
    ensure(were_there, "a change removes a task or mark that is not there").map(|()| items)
}
