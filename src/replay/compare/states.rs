//! The first field in which two states differ.

use alloc::format;

use super::describe::{bits, briefly};
use super::value::{Describe, Value};
use super::{Difference, Part};
use crate::game::{Disagreement, GameFields};
use crate::replay::delta::{GaitChange, TaskChange};
use crate::replay::sorted::join;
use crate::replay::tick::FieldsChecksum;
use crate::sim::{Owner, Sim};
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

/// The first difference: in the settings, then by unit, by gait, by task and by mark.
pub(super) fn of_states(sims: [&Sim; 2]) -> Option<Difference> {
    let digests = || sims.map(|sim| Value::hex(sim.event_digest));
    of_worlds(sims.map(Sim::world))
        .or_else(|| of_gaits(sims))
        .or_else(|| of_tasks(sims))
        .or_else(|| of_marks(sims))
        .or_else(|| Difference::of(Part::State, "event_digest", digests()))
}

pub(super) fn of_worlds(worlds: [&World; 2]) -> Option<Difference> {
    Difference::of(Part::State, "tolerance", worlds.map(|world| world.tolerance.describe()))
        .or_else(|| {
            Difference::of(Part::State, "bounds", worlds.map(|world| world.bounds.describe()))
        })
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

fn of_gaits(sims: [&Sim; 2]) -> Option<Difference> {
    let [left, right] = sims.map(|sim| sim.gaits.iter().map(|gait| (gait.id, gait)));
    let (id, a, b) = join(left, right).find(|(_, a, b)| a != b)?;
    let values = [a, b].map(|gait| gait.map(|gait| GaitChange::new(None, gait)).describe());
    Some(Difference::of(Part::State, "gait", values)?.about((None, Some(id))))
}

fn of_tasks(sims: [&Sim; 2]) -> Option<Difference> {
    let [left, right] = sims.map(|sim| sim.tasks().map(|state| (state.id, state)));
    join(left, right).filter(|(_, a, b)| a != b).find_map(|(id, a, b)| {
        let in_both = a.is_some() && b.is_some();
        // Of a task that only one side has, the progress says enough.
        let values = [a, b].map(|state| {
            state.map(|own| TaskChange::new(state.filter(|_| !in_both), own)).describe()
        });
        let name = if in_both { "" } else { "task" };
        Some(Difference::of(Part::State, name, values)?.about((Some(id), None)))
    })
}

fn of_marks(sims: [&Sim; 2]) -> Option<Difference> {
    let lists = sims.map(Sim::marks);
    let [left, right] = lists.each_ref().map(|all| all.iter().map(|mark| (mark.key(), mark.tick)));
    let (key, a, b) = join(left, right).find(|(_, a, b)| a != b)?;
    let (task, name) = match key.0 {
        Owner::Task(id) => (Some(id), "last_hit".into()),
        Owner::Group(group) => (None, format!("group[{group}].last_hit")),
    };
    Some(
        Difference::of(Part::State, &name, [a.describe(), b.describe()])?
            .about((task, Some(key.1))),
    )
}
