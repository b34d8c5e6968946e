//! The motions of all units in one tick: walking, pushing and blocking.
//!
//! Each pass reads only what earlier passes wrote, and adds up whole numbers, so neither the order of
//! the units nor the number of threads can change a bit. docs/rules.md has each step, and
//! docs/crowds.md the reasons.

mod body;
mod cells;
mod fence;
mod islands;
mod knock;
mod link;
mod meetings;
mod member;
mod neighbours;
mod outcome;
mod picks;
mod push;
mod rest;
mod roster;
mod rough;
mod settle;
mod shapes;
mod shares;
mod sleep;
mod solver;
mod tree;
mod walk;
mod walls;
mod xy;

use alloc::vec::Vec;
use core::cmp::Reverse;

use roster::{FEWEST, Job, Roster, Wishes};
use solver::Solver;

use super::Gait;
use crate::id::UnitId;
use crate::math::Vec2;
use crate::narrow::Contact;
use crate::parallel::each_job;
use crate::world::{Slot, World};

/// The end of a knockback against a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stop {
    pub(crate) slot: Slot,
    pub(crate) blocker: Slot,
    pub(crate) contact: Contact,
}

/// A vector within ±1/2 that is different for each id, which parts units on one point.
pub(super) fn scatter(id: UnitId) -> Vec2 {
    let mix = |bits: u64| {
        let bits = bits.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        bits ^ bits >> 32
    };
    let bits = mix(mix(id.get()));
    Vec2::from_bits((bits as i32).into(), ((bits >> 32) as i32).into())
}

/// The buffers for moving a world's units. Nothing in them affects a result.
#[derive(Clone, Debug, Default)]
pub(crate) struct Crowd {
    walkers: Vec<walk::Walker>,
    roster: Roster,
    finder: islands::Finder,
    sleepers: sleep::Sleepers,
    /// One for each thread.
    solvers: Vec<Solver>,
    /// Whether all units are solved together, so that their [meetings](Self::meetings) can be told.
    pub(crate) is_explained: bool,
    merger: outcome::Merger,
}

impl Crowd {
    /// Turns each wish into a motion, and brings the gaits up to the end of the tick, but for
    /// [renewing](Self::renew_gaits) their list. `motions` is by slot, and `knocked` has the sorted slots
    /// of those that stop at their first contact.
    pub(crate) fn resolve(
        &mut self,
        world: &World,
        gaits: &mut Vec<Gait>,
        motions: &mut [Vec2],
        knocked: &[Slot],
    ) {
        self.aim(world, gaits, motions, knocked);
        let traffic = self.roster.list(world, motions, !self.walkers.is_empty());
        let Self { walkers, roster, finder, sleepers, solvers, .. } = self;
        let Roster { listed, least_radius, loners, memories, awake, jobs } = roster;
        let (patience, members) = (rest::patience(gaits), listed.len());
        let wishes = Wishes {
            world,
            motions,
            knocked,
            gaits,
            walkers,
            memories,
            traffic,
            patience,
            members,
            least_radius: *least_radius,
        };
        let is_split = !self.is_explained
            && finder.find(&wishes, listed).is_some_and(|islands| {
                sleepers.keep_awake(&wishes, islands, awake, jobs);
                jobs.extend(Job::of_loners(loners.len()));
                // So that no thread is left with a long one at the end.
                jobs.sort_unstable_by_key(|job| Reverse(job.len()));
                solve(&wishes, solvers, jobs, [awake, loners])
            });
        if !is_split {
            let along = if self.is_explained || loners.len() < FEWEST { loners.len() } else { 0 };
            jobs.clear();
            jobs.push(Job { members: 0..listed.len(), loners: 0..along, is_still: false });
            jobs.extend(Job::of_loners(loners.len() - along));
            solve(&wishes, solvers, jobs, [listed, loners]);
        }
        sleepers.note(world, solvers.iter().flat_map(|solver| &solver.outcome.at_ease));
        self.merge(world, gaits, motions);
    }

    /// The ends of knockbacks, by the units' ids.
    pub(crate) fn stops(&self) -> &[Stop] {
        &self.merger.stops
    }

    /// The walkers that have arrived, by id.
    pub(crate) fn arrivals(&self) -> &[Slot] {
        &self.merger.arrivals
    }
}

/// False if a job had too many pairs. The jobs have parts of the lists of members and of loners.
fn solve(
    wishes: &Wishes<'_>,
    solvers: &mut Vec<Solver>,
    jobs: &[Job],
    slots: [&[Slot]; 2],
) -> bool {
    solvers.iter_mut().for_each(Solver::reset);
    each_job(solvers, jobs.iter(), |solver, job| solver.solve(wishes, job, slots));
    solvers.iter().all(|solver| !solver.outcome.has_too_many_pairs)
}
