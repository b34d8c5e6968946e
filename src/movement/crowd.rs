//! The push on each living unit with a mass, from where they all stand.

use alloc::vec::Vec;

use super::cells::Cells;
use super::neighbours::{Member, Neighbours, Pair};
use super::push::{Links, Push};
use super::tree::Tree;
use crate::math::Fx;
use crate::parallel::{Share, UNITS_A_SHARE, each_share};
use crate::world::{Slot, World};

/// Each round carries pressure one unit farther through a crowd.
const ROUNDS: usize = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Crowd {
    /// By place.
    pub(super) pushes: Vec<Push>,
    /// Whether some stood too densely for the cells.
    pub(super) has_pile: bool,
    earlier: Vec<Push>,
    cells: Cells,
    tree: Tree,
    workers: Vec<Worker>,
}

#[derive(Clone, Debug, Default)]
struct Worker {
    links: Links,
    pairs: Vec<Pair>,
    /// The places of those that are left to the tree.
    piled: Vec<usize>,
}

impl Crowd {
    /// By place.
    pub(super) fn members(&self) -> &[Member] {
        &self.cells.members
    }

    /// About how far from its centre a member reaches in a tick.
    pub(super) fn usual_reach(&self) -> Fx {
        Fx::from_bits(1 << self.cells.size_bits >> 1)
    }

    /// Works out the pushes.
    pub(super) fn find_pushes(&mut self, world: &World, members: &[Member]) {
        self.cells.sort(members);
        self.link(world);
        let Self { pushes, earlier, workers, .. } = self;
        earlier.resize(pushes.len(), Push::default());
        for _ in 0..ROUNDS {
            core::mem::swap(pushes, earlier);
            each_share(workers, pushes, UNITS_A_SHARE, |worker, Share { first, .. }, after| {
                worker.links.relax(earlier, first, after)
            });
        }
    }

    fn link(&mut self, world: &World) {
        let Self { pushes, cells, tree, workers, .. } = self;
        let members = &cells.members[..];
        pushes.resize(members.len(), Push::default());
        workers.iter_mut().for_each(|worker| worker.links.clear());
        each_share(
            workers,
            pushes,
            UNITS_A_SHARE,
            |Worker { links, pairs, piled }, Share { first, .. }, pushes| {
                pairs.clear();
                for (member, push) in members[first..].iter().zip(&mut *pushes) {
                    let mut neighbours = Neighbours::new(member, pairs);
                    if cells.search(&mut neighbours) {
                        *push = Push::initial(world, neighbours);
                    } else {
                        neighbours.abandon();
                        piled.push(member.place as usize);
                    }
                }
                links.add(world, members, first..first + pushes.len(), pairs);
            },
        );
        self.has_pile = workers.iter().any(|worker| !worker.piled.is_empty());
        if !self.has_pile {
            return;
        }
        tree.build(members);
        each_share(
            workers,
            pushes,
            UNITS_A_SHARE,
            |Worker { links, pairs, piled }, Share { first, .. }, pushes| {
                pairs.clear();
                for place in piled.drain(..).take_while(|_| !world.meter.is_exhausted()) {
                    let mut neighbours = Neighbours::new(&members[place], pairs);
                    tree.search(&mut neighbours);
                    pushes[place - first] = Push::initial(world, neighbours);
                }
                links.add(world, members, first..first + pushes.len(), pairs);
            },
        );
    }

    /// The units that push the member at a place.
    pub(super) fn pushers(&self, place: usize) -> impl Iterator<Item = Slot> {
        let places = self.workers.iter().flat_map(move |worker| worker.links.pushers(place));
        places.map(|other| self.members()[other].slot)
    }
}
