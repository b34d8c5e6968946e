//! The motions of all units in one tick: walking, pushing and blocking.
//!
//! Each pass reads only what earlier passes wrote, and adds up whole numbers, so neither the order of
//! the units nor the number of threads can change a bit. docs/rules.md has each step, and
//! docs/crowds.md the reasons.

mod cells;
mod fence;
mod knock;
mod link;
mod meetings;
mod member;
mod neighbours;
mod push;
mod rest;
mod roster;
mod shapes;
mod shares;
mod tree;
mod walk;
mod walls;
mod xy;

use alloc::vec::Vec;

use fence::{Fence, Fences};
use link::{Kind, Link, PILED, SLOP, may_squeeze};
use member::{Member, Role};
use xy::Xy;

use super::Gait;
use super::slider::Slider;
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

/// How a member's motion stands.
#[derive(Clone, Copy, Debug, Default)]
struct Body {
    motion: Xy,
    /// The motion that it would make with only walls in its way.
    free: Xy,
    /// The greatest of its own and its pushers'.
    drive: i64,
    /// Whether a push may reach it.
    is_awake: bool,
    /// What its links say of it: the bits below.
    contacts: u8,
    is_near_wall: bool,
    /// Whether its motion has been scaled, and so rounded, since the walls had their say.
    is_shortened: bool,
    /// Whether it has too many on its very centre to tell a way out.
    is_lost: bool,
    /// Whether its motion may yet have to change, and so needs all its fences.
    minds_cores: bool,
    /// Whether it stands, and nothing but overlaps would move it.
    is_settling: bool,
}

const LINKED: u8 = 1;
/// It starts deeper in a neighbour than those who stand put up with,
const SQUEEZED: u8 = 2;
/// or deeper than a crowd could have brought it.
const DEEP: u8 = 4;
/// The shift of a bit that more than one link has set.
const AGAIN: u32 = 3;

impl Body {
    #[inline(always)]
    fn add_contact(&mut self, bits: u8) {
        self.contacts |= bits | (self.contacts & bits) << AGAIN;
    }

    #[inline(always)]
    fn has(&self, bits: u8) -> bool {
        self.contacts & bits == bits
    }

    /// Whether several squeeze it.
    #[inline(always)]
    fn is_wedged(&self) -> bool {
        self.has(SQUEEZED << AGAIN)
    }

    /// Whether it stands where it is deep.
    #[inline(always)]
    fn is_piled(&self, member: &Member) -> bool {
        self.has(DEEP) & (member.role == Role::Stands)
    }

    /// How far pushes may take it.
    #[inline]
    fn pace(&self, member: &Member) -> i64 {
        let parts = self.has(DEEP) || self.drive == 0;
        self.drive.max(if parts { member.parting_pace() } else { 0 }).min(member.range)
    }
}

/// What one thread needs.
#[derive(Clone, Debug, Default)]
struct Worker {
    slider: Slider,
    found: neighbours::Found,
    fences: Vec<(u32, Fence)>,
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
    bodies: Vec<Body>,
    walkers: Vec<walk::Walker>,
    neighbours: neighbours::Neighbours,
    ranges: Vec<(u32, i64)>,
    links: Vec<Link>,
    shares: Vec<[shares::Share; 2]>,
    /// The links that push in a round, each with its depth.
    pushing: Vec<(u32, i64)>,
    fences: Fences,
    pushes: Vec<push::Push>,
    /// A bit for each place that has one.
    pushed: Vec<u64>,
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
        self.remember(world, gaits);
        for (member, body) in self.members.iter().zip(&self.bodies) {
            motions[member.slot as usize] = body.motion.into();
        }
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
    fn wake(&mut self) {
        let Self { members, bodies, neighbours, .. } = self;
        bodies.clear();
        bodies.extend(
            members.iter().map(|it| Body { is_awake: it.role != Role::Stands, ..Body::default() }),
        );
        for &place in &neighbours.lost {
            let body = &mut bodies[place as usize];
            (body.is_awake, body.is_lost, body.contacts) = (true, true, SQUEEZED | DEEP);
        }
        // Where many move, few could sleep.
        if members.iter().filter(|it| it.role != Role::Stands).count() > members.len() / 8 {
            return;
        }
        for round in 0..=push::ROUNDS {
            let mut has_spread = false;
            for &[a, b] in &neighbours.pairs {
                let [a, b] = [a as usize, b as usize];
                let was = [bodies[a].is_awake, bodies[b].is_awake];
                let is_awake =
                    was[0] | was[1] || round == 0 && may_squeeze(&members[a], &members[b]);
                has_spread |= was != [is_awake; 2];
                (bodies[a].is_awake, bodies[b].is_awake) = (is_awake, is_awake);
            }
            if !has_spread {
                break;
            }
        }
        neighbours.pairs.retain(|ends| ends.iter().any(|&place| bodies[place as usize].is_awake));
    }

    #[inline(never)]
    fn link(&mut self, world: &World) {
        let (members, pairs) = (&self.members[..], &self.neighbours.pairs);
        world.meter.charge(work::LINK * pairs.len());
        self.links.resize(pairs.len(), Link::default());
        each_share(
            &mut self.workers,
            &mut self.links,
            UNITS_A_SHARE,
            |_, Share { first, .. }, share| {
                for (link, &ends) in share.iter_mut().zip(&pairs[first..]) {
                    *link = Link::new(world, members, ends);
                }
            },
        );
        let bodies = &mut self.bodies[..];
        for link in self.links.iter().filter(|link| link.kind != Kind::Apart) {
            let bit = |depth: i64, bit: u8| u8::from(-link.gap > link.depth(depth)) * bit;
            let bits = LINKED | bit(SLOP, SQUEEZED) | bit(PILED, DEEP);
            link.ends.iter().for_each(|&place| bodies[place as usize].add_contact(bits));
        }
    }

    /// Makes the links ready to push, and fences off the neighbours that block.
    #[inline(never)]
    fn settle_links(&mut self, world: &World) {
        let (members, bodies) = (&self.members[..self.placed], &self.bodies[..self.placed]);
        each_share(&mut self.workers, &mut self.links, UNITS_A_SHARE, |_, _, share| {
            for link in share {
                let [a, b] = link.ends.map(|place| place as usize);
                link.settle(world, [&members[a], &members[b]], [&bodies[a], &bodies[b]]);
            }
        });
        // Walkers see much farther than they can push.
        if !self.walkers.is_empty() {
            self.links.retain(|link| link.kind != Kind::Apart);
        }
        for index in 0..self.links.len() {
            if matches!(self.links[index].kind, Kind::Hard | Kind::Solid) {
                self.fence(index, |_| true);
            }
        }
        for place in self.fences.fenced() {
            self.bodies[place].motion = self.fences.nearest(place, self.bodies[place].motion);
        }
    }
}
