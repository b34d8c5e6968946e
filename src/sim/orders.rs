//! The units' walking orders, and what a tick's commands do to them.

use alloc::vec::Vec;

use super::Sim;
use crate::id::UnitId;
use crate::movement::{Gait, Route, WalkOrder};

#[derive(Clone, Debug)]
pub(super) enum Change {
    Walk(Route),
    /// The unit forgets its order, and all else of its gait.
    End,
    /// The same, unless it has arrived: those who follow must still rest around it.
    Hold,
}

/// The orders that a tick's commands give and end. Merging them at once keeps that linear.
#[derive(Clone, Debug, Default)]
pub(super) struct NewOrders {
    /// The units whose gaits end, until a command does anything else. Each new velocity is one.
    ended: Vec<UnitId>,
    /// All from then on, with their numbers.
    given: Vec<(UnitId, usize, Change)>,
    merged: Vec<Gait>,
}

impl NewOrders {
    #[inline]
    pub(super) fn note(&mut self, unit: UnitId, change: Change, gaits: &[Gait]) {
        match change {
            Change::End | Change::Hold if self.given.is_empty() && gaits.is_empty() => {}
            Change::End if self.given.is_empty() => self.ended.push(unit),
            _ => self.given.push((unit, self.given.len(), change)),
        }
    }

    /// It may leave blank gaits, which the crowd drops.
    pub(super) fn merge_into(&mut self, gaits: &mut Vec<Gait>) {
        self.ended.sort_unstable();
        let (mut at, mut next) = (0, 0);
        while let (Some(gait), Some(&unit)) = (gaits.get_mut(at), self.ended.get(next)) {
            if gait.id == unit {
                *gait = Gait::new(unit, None);
            }
            (at, next) = (at + usize::from(gait.id < unit), next + usize::from(gait.id >= unit));
        }
        self.ended.clear();
        if self.given.is_empty() {
            return;
        }
        self.given.sort_unstable_by_key(|&(unit, number, _)| (unit, number));
        let mut old = gaits.drain(..).peekable();
        for (unit, _, change) in self.given.drain(..) {
            self.merged.extend(core::iter::from_fn(|| old.next_if(|gait| gait.id <= unit)));
            let before = self.merged.pop_if(|gait| gait.id == unit);
            self.merged.extend(match change {
                Change::Walk(route) => Some(renewed(unit, route, before)),
                Change::End => None,
                Change::Hold => before.filter(|gait| gait.has_arrived),
            });
        }
        self.merged.extend(old);
        core::mem::swap(gaits, &mut self.merged);
    }
}

/// A chaser gets a new order in every tick, and must still get around what is in its way.
fn renewed(unit: UnitId, route: Route, before: Option<Gait>) -> Gait {
    let (goal, mut gait) = (route.goal, Gait::new(unit, Some(route)));
    if let Some(before) = before {
        gait.turn = before.turn;
        gait.restless =
            if before.route.is_some() && !before.has_arrived { before.restless } else { 0 };
        if before.route.is_some_and(|route| route.goal == goal) {
            gait.slack = before.slack;
        }
    }
    gait
}

impl Sim {
    /// A unit's [`walk_to`](crate::Command::walk_to). It stays once the unit has arrived, until
    /// something ends it.
    pub fn walk_order(&self, unit: UnitId) -> Option<WalkOrder> {
        self.gaits[self.gaits.binary_search_by_key(&unit, |gait| gait.id).ok()?].order()
    }

    /// Each unit that has a [`walk_order`](Self::walk_order), by id.
    pub fn walk_orders(&self) -> impl Iterator<Item = (UnitId, WalkOrder)> {
        self.gaits.iter().filter_map(|gait| Some((gait.id, gait.order()?)))
    }
}
