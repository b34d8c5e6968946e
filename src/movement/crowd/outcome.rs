//! What came of the islands, and how that gets into the motions and the gaits.

use alloc::vec::Vec;

use super::member::{is_in_crowd, radius_around};
use super::xy::{Xy, squared};
use super::{Crowd, Stop};
use crate::id::UnitId;
use crate::math::{Fx, Vec2};
use crate::movement::Gait;
use crate::movement::direction::root;
use crate::world::{Slot, World};

/// That of one thread's islands.
#[derive(Clone, Debug, Default)]
pub(super) struct Outcome {
    /// Those that are not their wishes.
    pub(super) motions: Vec<(Slot, Xy)>,
    /// With the index of the gait, or the id of a unit that has none yet.
    pub(super) coasts: Vec<(u32, Coast)>,
    pub(super) new_coasts: Vec<(UnitId, Coast)>,
    pub(super) walks: Vec<Progress>,
    pub(super) stops: Vec<Stop>,
    /// Those that may fall asleep.
    pub(super) at_ease: Vec<Slot>,
    /// Then all members must be solved together, and the rest is void.
    pub(super) has_too_many_pairs: bool,
}

/// A gait's `coast` and `restless`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Coast {
    pub(super) motion: Xy,
    pub(super) restless: u32,
}

/// How far a walker has got.
#[derive(Clone, Copy, Debug)]
pub(super) struct Progress {
    pub(super) slot: Slot,
    pub(super) gait: u32,
    pub(super) turn: i64,
    pub(super) passed: u32,
    pub(super) reached: u32,
    pub(super) arrival: Arrival,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Arrival {
    NotYet,
    There,
    /// It touches an ally that has arrived. `far` is the square of its way to their goal, and it was held back by `lost`.
    Joins {
        goal: Xy,
        far: i128,
        lost: i64,
    },
}

#[derive(Clone, Debug, Default)]
pub(super) struct Merger {
    pub(super) stops: Vec<Stop>,
    pub(super) arrivals: Vec<Slot>,
    /// The goals of the walkers that join others, with the squared radii of all who have arrived there.
    groups: Vec<([i64; 2], i128)>,
    new_coasts: Vec<(UnitId, Coast)>,
    gaits: Vec<Gait>,
}

impl Outcome {
    pub(super) fn clear(&mut self) {
        self.motions.clear();
        self.coasts.clear();
        self.new_coasts.clear();
        self.walks.clear();
        self.stops.clear();
        self.at_ease.clear();
        self.has_too_many_pairs = false;
    }
}

impl Coast {
    #[inline]
    fn store(self, gait: &mut Gait) {
        (gait.coast, gait.restless) = (self.motion.into(), self.restless);
    }
}

impl Crowd {
    #[inline(never)]
    pub(super) fn merge(&mut self, world: &World, gaits: &mut [Gait], motions: &mut [Vec2]) {
        self.weigh_groups(world, gaits);
        let merger = &mut self.merger;
        merger.stops.clear();
        merger.arrivals.clear();
        for outcome in self.solvers.iter().map(|solver| &solver.outcome) {
            outcome.motions.iter().for_each(|&(slot, to)| motions[slot as usize] = to.into());
            outcome.coasts.iter().for_each(|&(gait, it)| it.store(&mut gaits[gait as usize]));
            outcome
                .walks
                .iter()
                .for_each(|it| merger.walk(world, it, &mut gaits[it.gait as usize]));
            merger.new_coasts.extend(&outcome.new_coasts);
            merger.stops.extend(&outcome.stops);
        }
        let id = |slot: Slot| world.get(slot).id();
        merger.arrivals.sort_unstable_by_key(|&slot| id(slot));
        // Of a wall and a neighbour that stop a knockback, the earlier counts.
        merger.stops.sort_unstable_by_key(|it| (id(it.slot), it.contact.time, id(it.blocker)));
        merger.stops.dedup_by_key(|stop| stop.slot);
    }

    /// Drops the gaits that hold nothing, and adds the new ones. It must follow each
    /// [`resolve`](Self::resolve), but needs no world.
    pub(crate) fn renew_gaits(&mut self, gaits: &mut Vec<Gait>) {
        self.merger.renew(gaits);
    }

    fn weigh_groups(&mut self, world: &World, gaits: &[Gait]) {
        let groups = &mut self.merger.groups;
        groups.clear();
        for progress in self.solvers.iter().flat_map(|solver| &solver.outcome.walks) {
            if let Arrival::Joins { goal, .. } = progress.arrival {
                groups.push(([goal.x, goal.y], 0));
            }
        }
        groups.sort_unstable();
        groups.dedup();
        if groups.is_empty() {
            return;
        }
        for &slot in &self.roster.listed {
            let gait = gaits.get(self.roster.memories[slot as usize][0] as usize);
            if let Some(route) = gait.filter(|it| it.has_arrived).and_then(|it| it.route.as_ref())
                && let Xy { x, y } = route.goal.into()
                && let Ok(at) = groups.binary_search_by_key(&[x, y], |group| group.0)
                && is_in_crowd(world.get(slot))
            {
                groups[at].1 = groups[at].1.saturating_add(squared(radius_around(world, slot)));
            }
        }
    }
}

impl Merger {
    fn walk(&mut self, world: &World, progress: &Progress, gait: &mut Gait) {
        let Progress { slot, turn, passed, reached, arrival, .. } = *progress;
        (gait.turn, gait.passed, gait.reached) = (Fx::from_bits(4 * turn), passed, reached);
        let has_arrived = match arrival {
            Arrival::NotYet => false,
            Arrival::There => true,
            Arrival::Joins { goal, far, lost } => {
                // Those who have arrived would fill a third of the disc in which others join them.
                // For one that they hold back, it grows.
                gait.slack = Fx::from_bits(gait.slack.to_bits() + 2 * lost).min(Fx::LIMIT);
                let group = self.groups.binary_search_by_key(&[goal.x, goal.y], |group| group.0);
                let disc = root(3 * group.map_or(0, |at| self.groups[at].1).min(1 << 116));
                far < squared((disc + gait.slack).to_bits() + radius_around(world, slot))
            }
        };
        if has_arrived {
            let passed = gait.route.as_ref().map_or(0, |route| route.via.points().len() as u32);
            *gait = Gait { has_arrived, passed, ..Gait::new(gait.id, gait.route.take()) };
            self.arrivals.push(slot);
        }
    }

    #[inline(never)]
    fn renew(&mut self, gaits: &mut Vec<Gait>) {
        if self.new_coasts.is_empty() {
            return gaits.retain(|gait| !gait.is_blank());
        }
        self.new_coasts.sort_unstable_by_key(|&(id, _)| id);
        let begin = |(id, coast): (UnitId, Coast)| {
            let mut gait = Gait::new(id, None);
            coast.store(&mut gait);
            gait
        };
        let mut new = self.new_coasts.drain(..).peekable();
        for gait in gaits.drain(..).filter(|gait| !gait.is_blank()) {
            while let Some(earlier) = new.next_if(|&(id, _)| id < gait.id) {
                self.gaits.push(begin(earlier));
            }
            self.gaits.push(gait);
        }
        self.gaits.extend(new.map(begin));
        core::mem::swap(gaits, &mut self.gaits);
    }
}
