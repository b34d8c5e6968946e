//! Changes to a state within a tick, with their moves as differences from earlier ones.

use alloc::boxed::Box;

use super::codec::{Format, Input, Output, Wire};
use super::moves::MoveTracker;
use crate::id::UnitId;
use crate::math::Vec2;
use crate::replay::Error;
use crate::replay::delta::Delta;
use crate::replay::error::ensure;
use crate::replay::sorted::join;
use crate::world::UnitChange;

/// The new positions of old units come first, as moves, and are taken out of `change`.
pub(super) fn put_change(tracker: &mut MoveTracker, change: &mut Delta, out: &mut Output) {
    let moves =
        change.units.iter().filter(|(id, unit)| unit.position.is_some() && tracker.follows(*id));
    (moves.count() as u64).put(out);
    change.units.retain_mut(|(id, unit)| {
        unit.position.take_if(|to| tracker.put(&[(*id, *to)], out) == 1).is_none()
            || *unit != UnitChange::new()
    });
    change.put(out);
    follow(tracker, change);
}

/// What a game did to its world between two queries. Often that is to move one unit, which needs a
/// fraction of the room of a [`Delta`].
#[derive(Debug)]
pub(crate) enum Edit {
    Move(UnitId, Vec2),
    Other(Box<Delta>),
}

pub(super) fn put_edits(tracker: &mut MoveTracker, edits: &mut [Edit], out: &mut Output) {
    let mut one_move = Delta::default();
    (edits.len() as u64).put(out);
    for edit in edits {
        match edit {
            Edit::Move(id, to) => {
                one_move.units.clear();
                one_move.units.push((*id, UnitChange::new().at(*to)));
                put_change(tracker, &mut one_move, out);
            }
            Edit::Other(change) => put_change(tracker, change, out),
        }
    }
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
    follow(tracker, &change);
    // If either list is out of order, so is the outcome, which is checked when it is applied.
    let units = join(moves, change.units).map(|(id, to, unit)| {
        let unit = unit.unwrap_or_default();
        ensure(to.is_none() || unit.position.is_none(), "a unit has two new positions")?;
        Ok((id, UnitChange { position: to.or(unit.position), ..unit }))
    });
    Ok(Delta { units: units.collect::<Result<_, Error>>()?, ..change })
}

fn follow(tracker: &mut MoveTracker, change: &Delta) {
    change.removed_units.iter().for_each(|&id| tracker.remove(id));
    for (id, unit) in &change.units {
        tracker.add(*id, Vec2::ZERO);
        unit.position.into_iter().for_each(|position| tracker.teleport(*id, position));
    }
}
