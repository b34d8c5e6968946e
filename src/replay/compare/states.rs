//! The first field in which two states differ.

use alloc::format;

use super::describe::{bits, briefly};
use super::value::{Describe, Value};
use super::{Difference, Part};
use crate::game::{Disagreement, GameFields};
use crate::replay::delta::TaskChange;
use crate::replay::tick::FieldsChecksum;
use crate::sim::{Mark, Owner, Sim, TaskState};
use crate::world::World;

pub(super) fn of_checksums(checksums: [u64; 2]) -> Option<Difference> {
    Difference::of(Part::Checksum, "checksum", checksums.map(Value::hex))
}

pub(super) fn of_game_checksums(checksums: [Option<u64>; 2]) -> Option<Difference> {
    let values = checksums.map(|checksum| checksum.map_or(Value::None, Value::hex));
    Difference::of(Part::GameChecksum, "game_checksum", values)
}

pub(super) fn of_fields_checksum(
    recorded: FieldsChecksum,
    fields: &GameFields,
) -> Option<Difference> {
    let sums = || [Some(recorded), FieldsChecksum::of(fields)].map(|own| Some(own?.sum));
    of_game_checksums((!recorded.matches(fields)).then(sums)?)
}

/// The first difference: the match's fields, then by unit and by name.
pub(super) fn of_game_fields([left, right]: [&GameFields; 2]) -> Option<Difference> {
    let Disagreement { unit, name, values } = left.first_difference(right)?;
    Some(Difference::new(Part::GameField, name, values).about((None, unit)))
}

/// The first difference: in the settings, then by unit, by task and by mark.
pub(super) fn of_states(sims: [&Sim; 2]) -> Option<Difference> {
    of_worlds(sims.map(Sim::world)).or_else(|| of_tasks(sims)).or_else(|| of_marks(sims))
}

pub(super) fn of_worlds(worlds: [&World; 2]) -> Option<Difference> {
    Difference::of(Part::State, "tolerance", worlds.map(|world| world.tolerance.describe()))
        .or_else(|| of_alliances(worlds))
        .or_else(|| of_units(worlds))
}

fn of_alliances(worlds: [&World; 2]) -> Option<Difference> {
    let faction = worlds[0].allies.iter().zip(worlds[1].allies).position(|(a, b)| *a != b)?;
    let rows = worlds.map(|world| bits(world.allies[faction]));
    Difference::of(Part::State, &format!("allies[{faction}]"), rows)
}

fn of_units(worlds: [&World; 2]) -> Option<Difference> {
    let ids = worlds.iter().flat_map(|world| world.stored()).map(|unit| unit.id());
    let id = ids.filter(|&id| worlds[0].unit(id) != worlds[1].unit(id)).min()?;
    let difference = match worlds.map(|world| world.unit(id)) {
        [Some(left), Some(right)] => {
            Difference::of(Part::State, "", [left.describe(), right.describe()])
        }
        units => {
            Difference::of(Part::State, "unit", units.map(|unit| unit.map_or(Value::None, briefly)))
        }
    };
    Some(difference?.about((None, Some(id))))
}

fn of_tasks(sims: [&Sim; 2]) -> Option<Difference> {
    let ids = sims.iter().flat_map(|sim| sim.tasks()).map(TaskState::id);
    let differences = ids.filter(|&id| sims[0].task(id) != sims[1].task(id)).filter_map(|id| {
        let states = sims.map(|sim| sim.task(id));
        let in_both = states.iter().all(Option::is_some);
        // Of a task that only one side has, the progress says enough.
        let values = states.map(|state| {
            state.map(|own| TaskChange::new(state.filter(|_| !in_both), own)).describe()
        });
        Some(
            Difference::of(Part::State, if in_both { "" } else { "task" }, values)?
                .about((Some(id), None)),
        )
    });
    differences.min_by_key(Difference::task)
}

fn of_marks(sims: [&Sim; 2]) -> Option<Difference> {
    let lists = sims.map(Sim::marks);
    let same = lists[0].iter().zip(lists[1].iter()).take_while(|(a, b)| a == b).count();
    let marks = lists.each_ref().map(|marks| marks.get(same));
    let key = marks.into_iter().flatten().map(Mark::key).min()?;
    let ticks =
        marks.map(|mark| mark.filter(|mark| mark.key() == key).map(|mark| mark.tick).describe());
    let (task, name) = match key.0 {
        Owner::Task(id) => (Some(id), "last_hit".into()),
        Owner::Group(group) => (None, format!("group[{group}].last_hit")),
    };
    Some(Difference::of(Part::State, &name, ticks)?.about((task, Some(key.1))))
}
