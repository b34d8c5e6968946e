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
    /// With their numbers.
    given: Vec<(UnitId, usize, Change)>,
    /// Whether any is a new walk. Until then, only the units that have a gait matter.
    has_walks: bool,
    merged: Vec<Gait>,
}

impl NewOrders {
    #[inline]
    pub(super) fn note(&mut self, unit: UnitId, change: Change, gaits: &[Gait]) {
        self.has_walks |= matches!(change, Change::Walk(_));
        if self.has_walks || gaits.binary_search_by_key(&unit, |gait| gait.id).is_ok() {
            self.given.push((unit, self.given.len(), change));
        }
    }

    pub(super) fn merge_into(&mut self, gaits: &mut Vec<Gait>) {
        if self.given.is_empty() {
            return;
        }
        self.has_walks = false;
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
