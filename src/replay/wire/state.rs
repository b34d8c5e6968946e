//! States, and changes to them.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::codec::{Format, Input, Output, Wire, stored_as};
use super::mask::{PutFields, TakeFields};
use super::motions::Motions;
use crate::id::{TaskId, UnitId};
use crate::math::{Pose, Vec2};
use crate::replay::Error;
use crate::replay::delta::{Delta, TaskChange};
use crate::replay::error::ensure;
use crate::sim::{Flight, Mark, Owner};
use crate::world::UnitChange;

type Units = Vec<(UnitId, UnitChange)>;

impl Wire for Owner {
    fn put(&self, out: &mut Output) {
        match *self {
            Self::Task(id) => (0_u8, id).put(out),
            Self::Group(group) => (1_u8, group).put(out),
        }
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        match input.take()? {
            0 => input.take::<TaskId>().map(Self::Task),
            1 => input.take().map(Self::Group),
            code => Err(input.unknown("owner", code)),
        }
    }
}

stored_as!(Mark, (Owner, UnitId, u64), |mark| (mark.owner, mark.unit, mark.tick), |parts| {
    Ok(Mark { owner: parts.0, unit: parts.1, tick: parts.2 })
});

impl Wire for Flight {
    fn put(&self, out: &mut Output) {
        (self.pose.position(), self.pose.facing()).put(out);
        PutFields::new(out).option(&self.faction).option(&self.range_left);
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        let pose = Pose::new(input.take()?, input.take()?);
        let mut fields = TakeFields::new(input, "a flight", [2; 2])?;
        Ok(Self { pose, faction: fields.option()?, range_left: fields.option()? })
    }
}

impl Wire for TaskChange {
    fn put(&self, out: &mut Output) {
        (self.id, self.first_tick).put(out);
        PutFields::new(out)
            .option(&self.spec)
            .nonzero(&self.hits)
            .option(&self.caster)
            .option(&self.target)
            .option(&self.flight)
            .nonzero(&self.progress);
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        let (id, first_tick) = input.take()?;
        let mut fields = TakeFields::new(input, "a running task", [5, 6])?;
        Ok(Self {
            id,
            first_tick,
            spec: fields.option()?,
            hits: fields.nonzero()?,
            caster: fields.option()?,
            target: fields.option()?,
            flight: fields.option()?,
            progress: fields.nonzero()?,
        })
    }
}

impl Wire for Delta {
    fn put(&self, out: &mut Output) {
        put_state(self, &self.units, out);
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        let mut fields = TakeFields::new(input, "a state", [8; 2])?;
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
        match out.format {
            Format::One => id.put(out),
            Format::Two => out.step(core::mem::replace(&mut before, id.get()), id.get()),
        }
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

/// A change within a tick. Format 2 tells the new positions of old units first, as moves.
pub(super) fn put_change(motions: &mut Motions, change: &Delta, out: &mut Output) {
    if out.format == Format::One {
        return change.put(out);
    }
    let moves =
        change.units.iter().filter(|(id, unit)| unit.position.is_some() && motions.follows(*id));
    (moves.count() as u64).put(out);
    let mut rest = Vec::new();
    for (id, unit) in &change.units {
        let has_moved = unit.position.is_some_and(|to| motions.put(*id, to, out));
        let unit = UnitChange { position: unit.position.filter(|_| !has_moved), ..unit.clone() };
        if !has_moved || unit != UnitChange::new() {
            rest.push((*id, unit));
        }
    }
    put_state(change, &rest, out);
    follow(motions, &change.removed_units, &rest);
}

/// What a game did to its world between two queries. Often that is to move one unit, which needs a
/// fraction of the room of a [`Delta`].
#[derive(Debug)]
pub(crate) enum Edit {
    Move(UnitId, Vec2),
    Other(Box<Delta>),
}

pub(super) fn put_edits(motions: &mut Motions, edits: &[Edit], out: &mut Output) {
    let mut one_move = Delta::default();
    out.list(edits, |edit, out| match edit {
        Edit::Move(id, to) => {
            one_move.units.clear();
            one_move.units.push((*id, UnitChange::new().at(*to)));
            put_change(motions, &one_move, out);
        }
        Edit::Other(change) => put_change(motions, change, out),
    });
}

pub(super) fn take_change(motions: &mut Motions, input: &mut Input<'_>) -> Result<Delta, Error> {
    if input.format == Format::One {
        return input.take();
    }
    let moves = input.runs(|input, moves| motions.take(input, |id, to| moves.push((id, to))))?;
    let change: Delta = input.take()?;
    follow(motions, &change.removed_units, &change.units);
    Ok(Delta { units: merged(moves, change.units)?, ..change })
}

fn follow(motions: &mut Motions, removed: &[UnitId], units: &[(UnitId, UnitChange)]) {
    removed.iter().for_each(|&id| motions.remove(id));
    for (id, unit) in units {
        motions.add(*id, Vec2::ZERO);
        unit.position.into_iter().for_each(|position| motions.teleport(*id, position));
    }
}

/// If either list is out of order, so is the outcome, which is checked when it is applied.
fn merged(moves: Vec<(UnitId, Vec2)>, rest: Units) -> Result<Units, Error> {
    let (mut units, mut rest) = (Vec::with_capacity(moves.len()), rest.into_iter().peekable());
    for (id, position) in moves {
        units.extend(core::iter::from_fn(|| rest.next_if(|other| other.0 < id)));
        let unit = rest.next_if(|other| other.0 == id).map(|(_, unit)| unit).unwrap_or_default();
        ensure(unit.position.is_none(), "a unit has two new positions")?;
        units.push((id, unit.at(position)));
    }
    units.extend(rest);
    Ok(units)
}
