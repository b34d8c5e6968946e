//! The change from one state to another. A whole state is its change from an empty one.

use alloc::vec;
use alloc::vec::Vec;

use super::Error;
use super::error::ensure;
use super::sorted::{changes, patched};
use crate::error::require;
use crate::id::{TaskId, UnitId};
use crate::math::{Fx, Vec2};
use crate::movement::{Gait, Route};
use crate::shape::Bounds;
use crate::sim::{Flight, Mark, Owner, Progress, SharedTask, Sim, Snapshot, TaskState};
use crate::world::{Alliances, Faction, Rules, Unit, UnitChange, UnitRef, World};

/// A task's state, without the task itself if that is as before.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct TaskChange {
    pub(super) id: TaskId,
    pub(super) task: Option<SharedTask>,
    pub(super) first_tick: u64,
    pub(super) hits: u64,
    pub(super) caster: Option<UnitId>,
    pub(super) target: Option<UnitId>,
    pub(super) flight: Option<Flight>,
    pub(super) progress: Progress,
}

impl TaskChange {
    pub(super) fn new(old: Option<&TaskState>, new: &TaskState) -> Self {
        let TaskState { id, first_tick, hits, caster, target, flight, progress, .. } = *new;
        let task = old.is_none_or(|old| old.shared != new.shared).then(|| new.shared.clone());
        Self { id, task, first_tick, hits, caster, target, flight, progress }
    }

    fn applied_to(&self, old: Option<&TaskState>, rules: Rules) -> Result<TaskState, Error> {
        let Self { id, task, first_tick, hits, caster, target, flight, progress } = self.clone();
        let task = task.or_else(|| Some(old?.shared.clone()));
        let task =
            task.ok_or_else(|| Error::invalid(format_args!("task {id} is not described")))?;
        let new = TaskState::new(id, task, 0, rules);
        Ok(TaskState { first_tick, hits, caster, target, flight, progress, ..new })
    }
}

/// A unit's gait, without its route if that is as before.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct GaitChange {
    pub(super) route: Option<Route>,
    pub(super) keeps_route: bool,
    pub(super) passed: u32,
    pub(super) reached: u32,
    pub(super) has_arrived: bool,
    pub(super) turn: Fx,
    pub(super) slack: Fx,
    pub(super) coast: Vec2,
    pub(super) restless: u32,
}

impl GaitChange {
    pub(super) fn new(old: Option<&Gait>, new: &Gait) -> Self {
        let Gait { id: _, route, passed, reached, has_arrived, turn, slack, coast, restless } =
            new.clone();
        let keeps_route = route.is_some() && old.is_some_and(|old| old.route == route);
        let route = route.filter(|_| !keeps_route);
        Self { route, keeps_route, passed, reached, has_arrived, turn, slack, coast, restless }
    }

    fn applied_to(&self, id: UnitId, old: Option<&Gait>) -> Result<Gait, Error> {
        let Self { route, keeps_route, passed, reached, has_arrived, turn, slack, coast, restless } =
            self.clone();
        let kept = old.filter(|_| keeps_route && route.is_none()).and_then(|old| old.route.clone());
        ensure(keeps_route == kept.is_some(), format_args!("unit {id} has no route to keep"))?;
        Ok(Gait {
            id,
            route: route.or(kept),
            passed,
            reached,
            has_arrived,
            turn,
            slack,
            coast,
            restless,
        })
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
    pub(super) bounds: Option<Bounds>,
    pub(super) event_digest: Option<u64>,
    pub(super) removed_gaits: Vec<UnitId>,
    pub(super) gaits: Vec<(UnitId, GaitChange)>,
}

impl Delta {
    pub(super) fn whole(state: &Snapshot) -> Self {
        Self { tolerance: Some(state.world.tolerance), ..Self::between(&Sim::default(), state) }
    }

    pub(super) fn between(old: &Sim, new: &Snapshot) -> Self {
        let (removed_units, units) = changed_units(&old.world, new.world.stored());
        let (removed_tasks, tasks) = changes(old.tasks(), &new.tasks, TaskState::id, |old, new| {
            (old != Some(new)).then(|| TaskChange::new(old, new))
        });
        let (removed_marks, marks) =
            changes(&*old.marks(), &*new.marks(), Mark::key, |old, new| {
                (old != Some(new)).then_some(*new)
            });
        let (removed_gaits, gaits) = changes(
            &old.gaits,
            &new.gaits,
            |gait| gait.id,
            |old, new| (old != Some(new)).then(|| (new.id, GaitChange::new(old, new))),
        );
        let settings = Self::of_settings(
            &old.world,
            (new.world.tolerance, new.world.bounds),
            &new.world.allies,
        );
        let event_digest = (old.event_digest != new.event_digest).then_some(new.event_digest);
        Self {
            removed_units,
            units,
            removed_tasks,
            tasks,
            removed_marks,
            marks,
            event_digest,
            removed_gaits,
            gaits,
            ..settings
        }
    }

    /// `dirty` are the only units that may differ, by id; without them, any may.
    pub(super) fn of_worlds(old: &World, new: &World, dirty: Option<&[UnitId]>) -> Self {
        let (removed_units, units) = match dirty {
            Some(ids) => changed_among(old, new, ids),
            None => changed_units(old, new.stored()),
        };
        Self {
            removed_units,
            units,
            ..Self::of_settings(old, (new.tolerance, new.bounds), &new.allies)
        }
    }

    fn of_settings(
        old: &World,
        (tolerance, bounds): (Fx, Option<Bounds>),
        allies: &Alliances,
    ) -> Self {
        let rows = (0..Faction::COUNT).map(Faction::new).zip(*allies);
        let rows = rows.filter(|&(of, row)| old.allies[usize::from(of.get())] != row);
        let allies = if old.allies == *allies { Vec::new() } else { rows.collect() };
        Self {
            tolerance: (old.tolerance != tolerance).then_some(tolerance),
            bounds: bounds.filter(|_| old.bounds != bounds),
            allies,
            ..Self::default()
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
        let old = sim.tasks().map(|state| (state.id, state));
        let new = self.tasks.iter().map(|change| (change.id, change));
        let tasks = patched(old, &self.removed_tasks, new, |change, old| {
            change.applied_to(old, sim.world.rules)
        })?;
        let old = sim.marks();
        let [old, new] = [&old[..], &self.marks].map(|all| all.iter().map(|own| (own.key(), own)));
        sim.set_tasks(tasks, patched(old, &self.removed_marks, new, |mark, _| Ok(*mark))?);
        let old = sim.gaits.iter().map(|gait| (gait.id, gait));
        let new = self.gaits.iter().map(|(id, change)| (*id, (*id, change)));
        sim.gaits = patched(old, &self.removed_gaits, new, |(id, it), old| it.applied_to(id, old))?;
        sim.event_digest = self.event_digest.unwrap_or(sim.event_digest);
        sim.check_state().map_err(Error::invalid)
    }

    pub(super) fn apply_to_world(&self, world: &mut World) -> Result<(), crate::Error> {
        (world.tolerance, world.bounds) =
            (self.tolerance.unwrap_or(world.tolerance), self.bounds.or(world.bounds));
        world.settings().check()?;
        for &(faction, row) in &self.allies {
            require(faction != Faction::NONE, "factions", "an alliance needs two factions")?;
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
            ("removed gaits", self.removed_gaits.is_sorted_by(|a, b| a < b)),
            ("gaits", self.gaits.is_sorted_by(|a, b| a.0 < b.0)),
        ]
        .into_iter()
        .try_for_each(|(what, holds)| {
            ensure(holds, format_args!("the {what} are out of order, or one is there twice"))
        })
    }
}

/// The units that are gone, and those that are new or different.
type UnitChanges = (Vec<UnitId>, Vec<(UnitId, UnitChange)>);

fn unit_change(old: Option<UnitRef<'_>>, new: UnitRef<'_>) -> Option<(UnitId, UnitChange)> {
    (old != Some(new)).then(|| {
        let old = old.map_or(Unit::point(), UnitRef::to_unit);
        (new.id(), UnitChange::between(&old, &new.to_unit()))
    })
}

fn changed_units<'a>(old: &World, new: impl Iterator<Item = UnitRef<'a>>) -> UnitChanges {
    let mut is_kept = vec![false; old.len()];
    let changed = new.filter_map(|unit| {
        let slot = old.find(unit.id()).inspect(|&slot| is_kept[slot as usize] = true);
        unit_change(slot.map(|slot| old.get(slot)), unit)
    });
    let mut units =
        Vec::with_capacity(changed.size_hint().1.unwrap_or(0).saturating_sub(old.len()));
    units.extend(changed);
    let gone = old.stored().zip(is_kept).filter(|(_, is_kept)| !is_kept);
    let mut removed: Vec<UnitId> = gone.map(|(unit, _)| unit.id()).collect();
    removed.sort_unstable();
    units.sort_unstable_by_key(|(id, _)| *id);
    (removed, units)
}

fn changed_among(old: &World, new: &World, ids: &[UnitId]) -> UnitChanges {
    let (mut removed, mut units) = (Vec::new(), Vec::with_capacity(ids.len()));
    for &id in ids {
        match [old, new].map(|world| world.find(id).map(|slot| world.get(slot))) {
            [old, Some(new)] => units.extend(unit_change(old, new)),
            [old, None] => removed.extend(old.map(UnitRef::id)),
        }
    }
    (removed, units)
}
