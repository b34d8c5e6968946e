//! The motions of some islands, stage by stage.

use alloc::vec::Vec;

use super::body::{Body, Contacts};
use super::cells::{Cells, Table};
use super::fence::Fences;
use super::link::{Link, may_squeeze};
use super::member::{Member, NONE, Role};
use super::neighbours::Neighbours;
use super::outcome::Outcome;
use super::picks::{BATCH, Places, batches};
use super::push::{ROUNDS, Rounds};
use super::roster::{Job, Wishes};
use super::rough::{RoughLink, RoughMotion, Scale};
use super::walk::Walker;
use super::xy::Xy;
use super::{knock, walls};
use crate::movement::slider::Slider;
use crate::movement::walls::Wall;
use crate::prefetch::prefetch_some;
use crate::world::{Slot, World, work};

/// What one thread needs. The same buffers serve job after job, and so stay in its cache.
#[derive(Clone, Debug, Default)]
pub(super) struct Solver {
    pub(super) cells: Cells,
    slots: Vec<Slot>,
    /// By place. The first `placed` are in the cells, and the others meet only walls.
    pub(super) members: Vec<Member>,
    pub(super) placed: usize,
    pub(super) contacts: Vec<Contacts>,
    pub(super) bodies: Vec<Body>,
    pub(super) walkers: Vec<Walker>,
    pub(super) neighbours: Neighbours,
    pub(super) links: Vec<Link>,
    /// The indexes of the links that need a sweep, and of those that block.
    pub(super) sweeps: Vec<u32>,
    pub(super) blocks: Vec<u32>,
    pub(super) slider: Slider,
    /// The places of those that may meet a wall.
    pub(super) near_walls: Vec<usize>,
    pub(super) walled: Vec<walls::Walled>,
    pub(super) walls: Vec<Wall>,
    pub(super) fences: Fences,
    pub(super) scale: Scale,
    pub(super) rough_links: Vec<RoughLink>,
    /// By place, during the pushes.
    pub(super) rough_motions: Vec<RoughMotion>,
    pub(super) rounds: Rounds,
    /// Those whose motions may yet have to change, and so need all their fences.
    pub(super) wary: Places,
    /// By place, the sum of its overlaps before and after its motion.
    pub(super) strains: Vec<[i64; 2]>,
    pub(super) checks: Vec<knock::Check>,
    pub(super) outcome: Outcome,
}

impl Solver {
    /// Forgets the last tick.
    pub(super) fn reset(&mut self) {
        self.slider.reset();
        self.outcome.clear();
    }

    /// Adds a job to the outcome. It has parts of the lists of members and of loners.
    pub(super) fn solve(&mut self, wishes: &Wishes<'_>, job: &Job, slots: [&[Slot]; 2]) {
        // No stage is inlined: V8 allocates the registers of a huge WebAssembly function badly.
        let Wishes { world, gaits, .. } = *wishes;
        self.enlist(wishes, &slots[0][job.members.clone()], &slots[1][job.loners.clone()]);
        if self.outcome.has_too_many_pairs || !self.find_neighbours(world, wishes.members) {
            self.outcome.has_too_many_pairs = true;
            return;
        }
        self.wake();
        self.link(world);
        self.steer(world, gaits);
        self.slide_wishes(world, gaits);
        self.settle_links(world);
        self.push(gaits);
        self.fence_cores();
        self.finish(world);
        wishes.patience.into_iter().for_each(|patience| self.calm(gaits, patience));
        if !wishes.knocked.is_empty() {
            self.knock_back(world);
        }
        self.keep_from_sinking(world);
        self.conclude(world, gaits);
        if job.is_still && !self.neighbours.are_packed {
            let all = self.members.iter().zip(&self.contacts);
            let at_ease =
                all.filter(|(member, it)| !it.has(Contacts::SQUEEZED) && !member.has_tags);
            self.outcome.at_ease.extend(at_ease.map(|(member, _)| member.slot));
        }
    }

    #[inline(never)]
    fn enlist(&mut self, wishes: &Wishes<'_>, members: &[Slot], loners: &[Slot]) {
        let table = Table::new(members.len(), wishes.cell_bits(members));
        let position = |slot: Slot| {
            wishes.prefetch(slot);
            wishes.world.get(slot).position().into()
        };
        self.cells.sort(table, members, position, &mut self.slots);
        self.slots.extend_from_slice(loners);
        self.placed = members.len();
        self.members.resize(self.slots.len(), Member::default());
        for (first, batch) in batches(&mut self.members) {
            enlist(wishes.world, wishes, &self.slots[first..], batch);
        }
        self.walkers.clear();
        if !wishes.walkers.is_empty() {
            for member in self.members.iter_mut().filter(|member| member.walker != NONE) {
                self.walkers.push(wishes.walkers[member.walker as usize]);
                member.walker = self.walkers.len() as u32 - 1;
            }
        }
    }

    /// Drops the pairs that are too far from any wish or overlap for a push to reach them.
    #[inline(never)]
    fn wake(&mut self) {
        let Self { members, contacts, neighbours, .. } = self;
        let (mut ranges, mut moving) = (0, 0);
        contacts.resize(members.len(), Contacts::default());
        for (place, (member, contacts)) in members.iter().zip(&mut *contacts).enumerate() {
            let stands = member.role == Role::Stands;
            *contacts = if stands { Contacts::STANDS } else { Contacts::AWAKE };
            ranges |= if place < self.placed { member.range } else { 0 };
            moving += usize::from(!stands);
        }
        self.scale = Scale::new(ranges);
        for &place in &neighbours.lost {
            members[place as usize].is_lost = true;
            contacts[place as usize] |= Contacts::AWAKE | Contacts::SQUEEZED | Contacts::DEEP;
        }
        // Where many move, few could sleep.
        if moving > members.len() / 8 {
            return;
        }
        for round in 0..=ROUNDS {
            let mut has_spread = false;
            for &[a, b] in &neighbours.pairs {
                let [a, b] = [a as usize, b as usize];
                let was = [a, b].map(|place| contacts[place].has(Contacts::AWAKE));
                if was[0] | was[1] || round == 0 && may_squeeze(&members[a], &members[b]) {
                    has_spread |= was != [true; 2];
                    [a, b].into_iter().for_each(|place| contacts[place] |= Contacts::AWAKE);
                }
            }
            if !has_spread {
                break;
            }
        }
        let is_awake = |&place: &u32| contacts[place as usize].has(Contacts::AWAKE);
        neighbours.pairs.retain(|ends| ends.iter().any(is_awake));
    }

    #[inline(never)]
    fn link(&mut self, world: &World) {
        let (pairs, contacts) = (&self.neighbours.pairs, &mut self.contacts[..]);
        world.meter.charge(work::LINK * pairs.len());
        self.links.clear();
        for (first, pairs) in (0..).step_by(BATCH).zip(pairs.chunks(BATCH)) {
            Link::append(world, &self.members, pairs, &mut self.links);
            for link in &self.links[first..] {
                link.places().into_iter().for_each(|place| contacts[place].add(link.contact));
            }
        }
    }
}

/// Only of an argument does the compiler know that no write changes it, so `world` is one.
#[inline(never)]
fn enlist(world: &World, wishes: &Wishes<'_>, slots: &[Slot], batch: &mut [Member]) {
    let Wishes { motions, knocked, traffic, .. } = *wishes;
    let motions = &motions[..world.slots().len()];
    let last_gait = wishes.gaits.len().saturating_sub(1);
    let (mut ways, mut movers, mut count) = ([Xy::ZERO; BATCH], [0; BATCH], 0);
    for (at, (member, &slot)) in batch.iter_mut().zip(slots).enumerate() {
        wishes.prefetch(slots.get(at + 8).copied().unwrap_or(0));
        let wish = motions[slot as usize].into();
        *member = Member::new(world, slot, wish, wishes.memory(slot));
        world.prefetch_clearance(member.position.into());
        // One without a gait asks for the last, which is cheaper than the branch.
        prefetch_some(wishes.gaits.get(last_gait.min(member.gait as usize)));
        (ways[count % BATCH], movers[count % BATCH]) = (wish, at as u8);
        count += usize::from(!wish.is_zero());
    }
    Xy::normalize(&mut ways[..count]);
    for (&way, at) in ways[..count].iter().zip(movers) {
        let member = &mut batch[usize::from(at)];
        let is_knocked = knocked.binary_search(&member.slot).is_ok();
        member.set_off(way, if is_knocked { Role::Knocked } else { Role::Moves });
    }
    for member in batch.iter_mut().filter(|_| traffic.is_any()) {
        member.has_tags = traffic.involves(world.get(member.slot));
        member.is_soft &= !member.has_tags;
    }
}
