//! Taking out of a draft all that its claim does not need.

use std::collections::BTreeSet;
use std::ops::Range;

use super::claim::Case;
use super::draft::Draft;
use crate::debug::prelude::*;
use crate::fields::Record;
use crate::{Angle, Filter, Fx, Height, Query, Reason, Shape, Tags, Task, Unit, Vec2};

/// Two or three do as a rule.
const MOST_ROUNDS: usize = 8;
/// All attempts together may cost this much, and [`WORK_PER_COST`] times the first draft. A miss by
/// a limit of 5,000 needs 5,000 units, and proving that of each would take 5,000 attempts.
const LEAST_WORK: usize = 40_000;
const WORK_PER_COST: usize = 40;

struct Shrinker<'a> {
    draft: Draft,
    case: &'a Case<'a>,
    work_left: usize,
    has_shrunk: bool,
}

pub(super) fn shrink(draft: Draft, case: &Case<'_>) -> Draft {
    let work_left = LEAST_WORK + WORK_PER_COST * draft.cost();
    let mut shrinker = Shrinker { draft, case, work_left, has_shrunk: true };
    let suspects = case.suspects();
    shrinker.attempt(|draft| {
        draft.units.retain(|(id, _)| suspects.contains(id));
        draft.commands.retain(|(_, own)| own.unit_id().is_none_or(|id| suspects.contains(&id)));
    });
    // One thing going can free another: an option, say, and the unit that it names.
    for _ in 0..MOST_ROUNDS {
        if !std::mem::take(&mut shrinker.has_shrunk) {
            break;
        }
        shrinker.thin(|draft| &mut draft.units);
        shrinker.thin(|draft| &mut draft.commands);
        shrinker.thin(|draft| &mut draft.allies);
        shrinker.simplify_task();
        shrinker.simplify_units();
    }
    shrinker.draft
}

/// Offers ever shorter runs of a list for removal, so that a large one takes few attempts.
/// `remove` tells whether it has taken that run out.
pub(super) fn remove_runs(mut len: usize, mut remove: impl FnMut(Range<usize>) -> bool) {
    for power in (0..=len.next_power_of_two().ilog2()).rev() {
        let mut start = 0;
        while start < len {
            let end = len.min(start + (1 << power));
            if remove(start..end) { len -= end - start } else { start = end }
        }
    }
}

impl Shrinker<'_> {
    fn attempt(&mut self, change: impl FnOnce(&mut Draft)) -> bool {
        let Some(work_left) = self.work_left.checked_sub(self.draft.cost()) else { return false };
        self.work_left = work_left;
        let mut smaller = self.draft.clone();
        change(&mut smaller);
        let holds = smaller.holds(self.case);
        if holds {
            (self.draft, self.has_shrunk) = (smaller, true);
        }
        holds
    }

    /// It leaves half of the work that is left to what comes after it.
    fn thin<T>(&mut self, list: fn(&mut Draft) -> &mut Vec<T>) {
        let reserve = self.work_left / 2;
        remove_runs(list(&mut self.draft).len(), |run| {
            self.work_left > reserve && self.attempt(|draft| drop(list(draft).drain(run)))
        });
    }

    fn simplify_task(&mut self) {
        let ids: BTreeSet<_> = self.draft.ids().collect();
        let Some(Task { query: Query { filter, .. }, .. }) = &mut self.draft.task else { return };
        let excluded = filter.excluded_units().iter().copied().filter(|id| ids.contains(id));
        *filter = filter.clone().with_excluded_units(excluded);
        // Later options depend on earlier ones, so they go first.
        for row in (0..Task::FIELDS.len()).rev() {
            self.try_task(|task| without(row, task, Task::new(task.query.clone())));
        }
        for row in (0..Query::FIELDS.len()).rev() {
            self.try_task(|task| {
                let blank = Query::overlap(task.query.shape().cloned().unwrap_or(Shape::point()));
                Task { query: without(row, &task.query, blank), ..task.clone() }
            });
        }
        for row in 0..Filter::FIELDS.len() {
            self.try_task(|task| {
                let filter = without(row, &task.query.filter, Filter::new());
                task.clone().with_query(task.query.clone().with_filter(filter))
            });
        }
    }

    fn try_task(&mut self, plainer: impl Fn(&Task) -> Task) {
        let task = self.draft.task.as_ref().map(plainer);
        if task != self.draft.task {
            self.attempt(|draft| draft.task = task);
        }
    }

    /// Factions stay, and so do tags that are the reason: a plainer unit could miss for another cause.
    fn simplify_units(&mut self) {
        let plainer: [fn(Unit) -> Unit; 10] = [
            |unit| unit.with_tags(Tags::NONE),
            |unit| unit.with_user(0),
            |unit| unit.with_velocity(Vec2::ZERO),
            |unit| unit.with_facing(Angle::ZERO),
            |unit| unit.with_height(Height::ANY),
            |unit| unit.with_invulnerable(false),
            |unit| unit.with_blocked_by(Tags::NONE),
            |unit| unit.with_through_walls(Tags::NONE),
            |unit| unit.with_holds(false),
            |unit| unit.with_mass(Fx::ZERO),
        ];
        let plainer = &plainer[usize::from(self.case.reason() == Some(Reason::Tags))..];
        let count = self.draft.units.len();
        for places in std::iter::once(0..count).chain((0..count).map(|place| place..place + 1)) {
            for change in plainer {
                if self.draft.units[places.clone()]
                    .iter()
                    .any(|(_, unit)| change(unit.clone()) != *unit)
                {
                    self.attempt(|draft| {
                        draft.units[places.clone()]
                            .iter_mut()
                            .for_each(|(_, unit)| *unit = change(unit.clone()));
                    });
                }
            }
        }
    }
}

/// `blank`, with all fields of `old` but the one in this row of their table.
fn without<R: Record>(row: usize, old: &R, mut blank: R) -> R {
    for (_, field) in R::FIELDS.iter().enumerate().filter(|&(own, _)| own != row) {
        if let Some(value) = field.given(old) {
            (field.set)(&mut blank, value).expect("a field takes its own value");
        }
    }
    blank
}
