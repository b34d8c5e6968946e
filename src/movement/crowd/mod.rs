//! The motions of all units in one tick: walking, pushing and blocking.
//!
//! Each pass reads only what earlier passes wrote, and adds up whole numbers, so neither the order of
//! the units nor the number of threads can change a bit. docs/rules.md has each step, and
//! docs/crowds.md the reasons.

mod body;
mod cells;
mod fence;
mod knock;
mod link;
mod meetings;
mod member;
mod neighbours;
mod picks;
mod push;
mod rest;
mod roster;
mod rough;
mod settle;
mod shapes;
mod shares;
mod tree;
mod walk;
mod walls;
mod xy;

use alloc::vec::Vec;

use body::{Body, Contacts};
use fence::{Fence, Fences};
use link::{Link, may_squeeze};
use member::{Member, Role};
use picks::{Places, batches};
use rough::{RoughLink, RoughMotion, Scale};

use super::Gait;
use super::slider::Slider;
use super::walls::Wall;
use crate::id::UnitId;
use crate::math::Vec2;
use crate::narrow::Contact;
use crate::parallel::{Share, UNITS_A_SHARE, each_share};
use crate::world::{Slot, World, work};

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

/// What one thread needs.
#[derive(Clone, Debug, Default)]
struct Worker {
    slider: Slider,
    found: neighbours::Found,
    walled: Vec<walls::Walled>,
    walls: Vec<Wall>,
    fences: Vec<(u32, Fence)>,
    /// The indexes of the links that need a sweep, and of those that block.
    sweeps: Vec<u32>,
    blocks: Vec<u32>,
    stops: Vec<Stop>,
}

/// The buffers for moving a world's units. Nothing in them affects a later tick.
#[derive(Clone, Debug, Default)]
pub(crate) struct Crowd {
    roster: roster::Roster,
    cells: cells::Cells,
    /// By place. The first `placed` are in the cells, and the others meet only walls.
    members: Vec<Member>,
    placed: usize,
    contacts: Vec<Contacts>,
    bodies: Vec<Body>,
    /// Those of the first `placed`, during the pushes.
    rough_motions: Vec<RoughMotion>,
    scale: Scale,
    walled: Vec<walls::Walled>,
    walls: Vec<Wall>,
    walkers: Vec<walk::Walker>,
    neighbours: neighbours::Neighbours,
    ranges: Vec<(u32, i64)>,
    links: Vec<Link>,
    rough_links: Vec<RoughLink>,
    fences: Fences,
    rounds: push::Rounds,
    /// Those whose motions may yet have to change, and so need all their fences.
    wary: Places,
    checks: Vec<knock::Check>,
    stops: Vec<Stop>,
    rest: rest::Rest,
    workers: Vec<Worker>,
}

impl Crowd {
    /// Turns each wish into a motion, and brings the gaits up to the end of the tick. `motions` is by
    /// slot, and `knocked` has the sorted slots of those that stop at their first contact.
    pub(crate) fn resolve(
        &mut self,
        world: &World,
        gaits: &mut Vec<Gait>,
        motions: &mut [Vec2],
        knocked: &[Slot],
    ) {
        // No stage is inlined: V8 allocates the registers of a huge WebAssembly function badly.
        self.stops.clear();
        self.rest.arrivals.clear();
        self.aim(world, gaits, motions, knocked);
        self.enlist(world, motions, knocked);
        self.find_neighbours(world);
        self.wake();
        self.link(world);
        self.steer(world, gaits);
        self.fences.reset(self.members.len());
        self.slide_wishes(world, gaits);
        self.settle_links(world);
        self.push(gaits);
        self.fence_cores();
        self.finish(world);
        self.calm(gaits);
        if !knocked.is_empty() {
            self.knock_back(world);
            // A neighbour that stops a knockback comes before any wall.
            self.workers.iter_mut().for_each(|worker| self.stops.append(&mut worker.stops));
            self.stops.sort_unstable_by_key(|it| {
                (world.get(it.slot).id(), it.contact.time, world.get(it.blocker).id())
            });
            self.stops.dedup_by_key(|stop| stop.slot);
        }
        self.keep_from_sinking(world);
        self.remember(world, gaits, motions);
    }

    /// The ends of knockbacks, by the units' ids.
    pub(crate) fn stops(&self) -> &[Stop] {
        &self.stops
    }

    /// The walkers that have arrived, by id.
    pub(crate) fn arrivals(&self) -> &[Slot] {
        &self.rest.arrivals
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
        for round in 0..=push::ROUNDS {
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
        let (members, pairs) = (&self.members[..], &self.neighbours.pairs);
        world.meter.charge(work::LINK * pairs.len());
        self.links.resize(pairs.len(), Link::default());
        let link = |_: &mut _, Share { first, .. }, share: &mut [Link]| {
            for (first, batch) in batches(first, share) {
                Link::fill(world, members, &pairs[first..], batch);
            }
        };
        each_share(&mut self.workers, &mut self.links, UNITS_A_SHARE, link);
        let contacts = &mut self.contacts[..];
        for link in &self.links {
            link.places().into_iter().for_each(|place| contacts[place].add(link.contact));
        }
    }
}
