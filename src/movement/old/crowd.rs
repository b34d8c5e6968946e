//! The push on each living unit with a mass, from where they all stand.

use alloc::vec::Vec;

use super::neighbours::{Member, Neighbours, Pair};
use super::push::{Links, Push};
use super::tree::Tree;
use crate::math::Fx;
use crate::world::{Slot, World};

/// Each round carries pressure one unit farther through a crowd.
const ROUNDS: usize = 4;
/// With more around one member than this, walls are sought without reading the crowd.
const PILE: usize = 64;

#[derive(Clone, Debug, Default)]
pub(super) struct Crowd {
    /// By slot, and their index is their place.
    members: Vec<Member>,
    pushes: Vec<Push>,
    pub(super) has_pile: bool,
    earlier: Vec<Push>,
    tree: Tree,
    links: Links,
    pairs: Vec<Pair>,
}

impl Crowd {
    pub(super) fn find_pushes(&mut self, world: &World) {
        let Self { members, pushes, has_pile, earlier, tree, links, pairs } = self;
        let is_member =
            |&slot: &Slot| world.get(slot).mass() > Fx::ZERO && world.get(slot).is_alive();
        let slots = world.movers().filter(is_member).zip(0..);
        members.clear();
        members.extend(slots.map(|(slot, place)| Member { place, ..Member::of(world, slot) }));
        tree.build(members);
        pairs.clear();
        pushes.resize(members.len(), Push::default());
        *has_pile = false;
        for (member, push) in
            members.iter().zip(&mut *pushes).take_while(|_| !world.meter.is_exhausted())
        {
            let mut neighbours = Neighbours::new(member, pairs);
            tree.search(&mut neighbours);
            *has_pile |= neighbours.offers > PILE || neighbours.cut < i128::MAX;
            *push = Push::initial(world, neighbours);
        }
        links.set(world, members, pairs);
        earlier.resize(members.len(), Push::default());
        for _ in 0..ROUNDS {
            core::mem::swap(pushes, earlier);
            links.relax(earlier, pushes);
        }
    }

    fn place(&self, slot: Slot) -> Option<usize> {
        self.members.binary_search_by_key(&slot, |member| member.slot).ok()
    }

    pub(super) fn push_on(&self, slot: Slot) -> Push {
        self.place(slot).map_or(Push::default(), |place| self.pushes[place])
    }

    pub(super) fn pushers(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        let places = self.place(slot).into_iter().flat_map(|place| self.links.pushers(place));
        places.map(|other| self.members[other].slot)
    }
}
