//! States, and changes to them.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::codec::{Format, Input, Output, Wire};
use super::mask::{PutFields, TakeFields};
use super::moves::MoveTracker;
use crate::id::UnitId;
use crate::math::{Angle, Pose, Vec2};
use crate::replay::Error;
use crate::replay::delta::{Delta, TaskChange};
use crate::replay::error::ensure;
use crate::replay::sorted::join;
use crate::sim::{Flight, Mark, Owner};
use crate::world::UnitChange;

type Units = Vec<(UnitId, UnitChange)>;

variants!(Owner, "owner", 2, {
    0 => Task(id),
    1 => Group(group),
});

stored_as!(Mark, (Owner, UnitId, u64), |mark| (mark.owner, mark.unit, mark.tick), |parts| {
    Ok(Mark { owner: parts.0, unit: parts.1, tick: parts.2 })
});

stored_as!(Pose, (Vec2, Angle), |pose| (pose.position(), pose.facing()), |(position, facing)| {
    Ok(Pose::new(position, facing))
});

record!(Flight, "flight", 2, { pose; faction: option, range_left: option });

record!(TaskChange, "running task", 5, {
    id, first_tick;
    spec: option, hits: nonzero, caster: option, target: option, flight: option, progress: nonzero,
});

impl Wire for Delta {
    fn put(&self, out: &mut Output) {
        put_state(self, &self.units, out);
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        let mut fields = TakeFields::new(input, "state", [8; 2])?;
        Ok(Self {
            tolerance: fields.option()?,
            allies: fields.nonzero()?,
            removed_units: fields.nonzero()?,
            units: fields.with(take_units)?.unwrap_or_default(),
            removed_tasks: fields.nonzero()?,
            tasks: fields.nonzero()?,
            removed_marks: fields.nonzero()?,
            marks: fields.nonzero()?,
        })
    }
}

/// With `units` in place of its own.
fn put_state(state: &Delta, units: &[(UnitId, UnitChange)], out: &mut Output) {
    PutFields::new(out)
        .option(&state.tolerance)
        .nonzero(&state.allies)
        .nonzero(&state.removed_units)
        .with(!units.is_empty(), |out| put_units(units, out))
        .nonzero(&state.removed_tasks)
        .nonzero(&state.tasks)
        .nonzero(&state.removed_marks)
        .nonzero(&state.marks);
}

fn put_units(units: &[(UnitId, UnitChange)], out: &mut Output) {
    let mut before = 0;
    out.list(units, |(id, unit), out| {
        out.step(core::mem::replace(&mut before, id.get()), id.get());
        unit.put(out);
    });
}

fn take_units(input: &mut Input<'_>) -> Result<Units, Error> {
    let mut id = 0;
    input.list(|input| {
        id = if input.format == Format::One { input.take()? } else { input.step(id)? };
        Ok((UnitId::new(id), input.take()?))
    })
}

/// A change within a tick. The new positions of old units come first, as moves.
pub(super) fn put_change(tracker: &mut MoveTracker, change: &Delta, out: &mut Output) {
    let moves =
        change.units.iter().filter(|(id, unit)| unit.position.is_some() && tracker.follows(*id));
    (moves.count() as u64).put(out);
    let mut rest = Vec::new();
    for (id, unit) in &change.units {
        let has_moved = unit.position.is_some_and(|to| tracker.put(*id, to, out));
        let unit = UnitChange { position: unit.position.filter(|_| !has_moved), ..unit.clone() };
        if !has_moved || unit != UnitChange::new() {
            rest.push((*id, unit));
        }
    }
    put_state(change, &rest, out);
    follow(tracker, &change.removed_units, &rest);
}

/// What a game did to its world between two queries. Often that is to move one unit, which needs a
/// fraction of the room of a [`Delta`].
#[derive(Debug)]
pub(crate) enum Edit {
    Move(UnitId, Vec2),
    Other(Box<Delta>),
}

pub(super) fn put_edits(tracker: &mut MoveTracker, edits: &[Edit], out: &mut Output) {
    let mut one_move = Delta::default();
    out.list(edits, |edit, out| match edit {
        Edit::Move(id, to) => {
            one_move.units.clear();
            one_move.units.push((*id, UnitChange::new().at(*to)));
            put_change(tracker, &one_move, out);
        }
        Edit::Other(change) => put_change(tracker, change, out),
    });
}

pub(super) fn take_change(
    tracker: &mut MoveTracker,
    input: &mut Input<'_>,
) -> Result<Delta, Error> {
    if input.format == Format::One {
        return input.take();
    }
    let moves = input.runs(|input, moves| tracker.take(input, |id, to| moves.push((id, to))))?;
    input.hold::<UnitChange>(moves.len())?;
    let change: Delta = input.take()?;
    follow(tracker, &change.removed_units, &change.units);
    Ok(Delta { units: merged(moves, change.units)?, ..change })
}

fn follow(tracker: &mut MoveTracker, removed: &[UnitId], units: &[(UnitId, UnitChange)]) {
    removed.iter().for_each(|&id| tracker.remove(id));
    for (id, unit) in units {
        tracker.add(*id, Vec2::ZERO);
        unit.position.into_iter().for_each(|position| tracker.teleport(*id, position));
    }
}

/// If either list is out of order, so is the outcome, which is checked when it is applied.
fn merged(moves: Vec<(UnitId, Vec2)>, rest: Units) -> Result<Units, Error> {
    let units = join(moves, rest).map(|(id, to, unit)| {
        let unit = unit.unwrap_or_default();
        ensure(to.is_none() || unit.position.is_none(), "a unit has two new positions")?;
        Ok((id, UnitChange { position: to.or(unit.position), ..unit }))
    });
    units.collect()
}
