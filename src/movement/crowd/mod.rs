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
mod tree;
mod walk;
mod walls;
mod xy;

use alloc::vec::Vec;

use fence::{Fence, Fences};
use link::{End, Kind, Link, PILED, SLOP, may_squeeze};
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
    has_links: bool,
    has_several_links: bool,
    is_near_wall: bool,
    /// Whether its motion has been scaled, and so rounded, since the walls had their say.
    is_shortened: bool,
    /// Whether it starts deeper in a neighbour than those who stand put up with,
    is_squeezed: bool,
    /// or in several,
    is_wedged: bool,
    /// or deeper than a crowd could have brought it,
    is_deep: bool,
    /// and stands there,
    is_piled: bool,
    /// or has too many on its very centre to tell a way out.
    is_lost: bool,
    /// Whether its motion may yet have to change, and so needs all its fences.
    minds_cores: bool,
    /// Whether it stands, and nothing but overlaps would move it.
    is_settling: bool,
}

impl Body {
    /// How far pushes may take it.
    #[inline]
    fn pace(&self, member: &Member) -> i64 {
        let parts = self.is_deep || self.drive == 0;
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
    springs: Vec<push::Spring>,
    /// The links that push in a round, each with how far its ends part.
    pushing: Vec<(u32, i64)>,
    fences: Fences,
    pushes: Vec<push::Push>,
    places: Vec<u32>,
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
        self.enlist(world, gaits, motions, knocked);
        self.find_neighbours(world);
        self.wake();
        self.link(world);
        self.steer(world, gaits);
        self.fences.reset(self.members.len());
        self.slide_wishes(world);
        self.settle_links(world, gaits);
        self.push();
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
            [body.is_awake, body.is_lost, body.is_squeezed, body.is_deep] = [true; 4];
            body.is_piled = members[place as usize].role == Role::Stands;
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
        let pairs = &self.neighbours.pairs;
        world.meter.charge(work::LINK * pairs.len());
        self.links.resize(pairs.len(), Link::default());
        each_share(
            &mut self.workers,
            &mut self.links,
            UNITS_A_SHARE,
            |_, Share { first, .. }, share| {
                for (link, &ends) in share.iter_mut().zip(&pairs[first..]) {
                    *link = Link::new(world, &self.members, ends);
                }
            },
        );
        for link in self.links.iter().filter(|link| link.kind != Kind::Apart) {
            for place in link.ends.map(|place| place as usize) {
                let (body, stands) =
                    (&mut self.bodies[place], self.members[place].role == Role::Stands);
                body.has_several_links = core::mem::replace(&mut body.has_links, true);
                let squeezes = -link.gap > link.depth(SLOP);
                body.is_wedged |= body.is_squeezed & squeezes;
                body.is_squeezed |= squeezes;
                body.is_deep |= -link.gap > link.depth(PILED);
                body.is_piled = body.is_deep & stands;
            }
        }
    }

    /// Gives the links their shares, and fences off the neighbours that block.
    #[inline(never)]
    fn settle_links(&mut self, world: &World, gaits: &[Gait]) {
        let Self { members, bodies, walkers, links, .. } = self;
        let end = |own: u32, other: u32| {
            let (member, body) = (&members[own as usize], &bodies[own as usize]);
            let walker = |place: u32| walkers.get(members[place as usize].walker as usize);
            let besieges = walker(own).is_some_and(|walker| walker.view.besieges);
            let awaits =
                walker(other).is_some_and(|other| walk::rests_at(gaits, member, other.goal));
            End {
                member,
                wish: body.free,
                is_piled: body.is_piled,
                is_wedged: body.is_wedged,
                is_crammed: body.is_wedged & member.is_restless,
                besieges,
                awaits,
            }
        };
        each_share(&mut self.workers, links, UNITS_A_SHARE, |_, _, share| {
            for link @ &mut Link { ends: [a, b], .. } in share {
                link.settle(world, [end(a, b), end(b, a)]);
            }
        });
        self.springs.clear();
        for index in 0..self.links.len() {
            let link = &self.links[index];
            if link.shares != [0; 2] {
                self.springs.push(push::Spring::new(link, index));
            }
            if matches!(link.kind, Kind::Hard | Kind::Solid) {
                self.fence(index, |_| true);
            }
        }
        for (place, body) in self.bodies[..self.placed].iter_mut().enumerate() {
            body.motion = self.fences.nearest(place, body.motion);
        }
    }
}
