//! Where the crowd meets the walls: each wish is slid before the pushes, and each motion after them.

use core::hint::select_unpredictable as choose;
use core::ops::Range;

use super::Stop;
use super::body::{Body, Contacts};
use super::fence::Fence;
use super::member::{Member, NONE, Role};
use super::picks::{BATCH, batches, bits};
use super::rest::COAST;
use super::solver::Solver;
use super::xy::Xy;
use crate::broad::ones;
use crate::math::{Fx, Vec2};
use crate::movement::Gait;
use crate::movement::map::{map, within_map};
use crate::movement::tile;
use crate::movement::walls::Wall;
use crate::shape::Bounds;
use crate::world::{Stops, World};

/// 2^-12. A wall's fence stands this far inside it, or its corner would close a door that just fits.
const WALL_GIVE: i64 = 1 << 20;
/// 2^-7. More than a slide can reach beyond its wish.
const OVERREACH: i64 = 1 << 25;

/// A member near walls, and its part of the list of those that [shield](Wall::has_shield).
#[derive(Clone, Debug)]
pub(super) struct Walled {
    pub(super) place: u32,
    walls: Range<usize>,
}

/// A slide among the walls that shield a member, if that needs no more of the unit or the world.
#[inline]
fn quick_slide(world: &World, walls: &[Wall], member: &Member, wish: Vec2) -> Option<Vec2> {
    let start = member.position.into();
    let is_known = !walls.is_empty() && within_map(world, start, wish) == wish;
    is_known.then(|| tile::slide(walls, start, wish)).flatten()
}

/// A bit for each of some members of a batch that more than neighbours may hinder. It needs none of
/// the units' own records.
#[inline(never)]
fn not_in_the_open(world: &World, members: &[Member], which: u64) -> u64 {
    let map = map(world);
    ones(which).fold(which, |bits, at| {
        let Member { position, radius, range, has_blockers, .. } = members[at];
        let area = Bounds::around(position.into(), Fx::from_bits(radius + range + OVERREACH));
        let is_open =
            !has_blockers && map.encloses(area) && world.is_clear_of_walls(Stops::UNITS, area);
        bits ^ u64::from(is_open) << at
    })
}

/// Starts a batch of bodies with their wishes, and gives a bit for each that may want another motion.
#[inline(never)]
fn start(members: &[Member], contacts: &[Contacts], bodies: &mut [Body]) -> u64 {
    let coasts = Contacts::STANDS | Contacts::SQUEEZED | Contacts::SURROUNDED;
    bits(bodies.iter_mut().zip(members).zip(contacts).map(|((body, member), &contacts)| {
        *body = Body::new(member, contacts);
        contacts.has(coasts) & (member.gait != NONE)
            | (member.walker != NONE)
            | member.is_lost
            | (member.range < member.reach())
    }))
}

impl Solver {
    /// Gives each member the motion that it would make alone, and the fences of the walls in its range.
    #[inline(never)]
    pub(super) fn slide_wishes(&mut self, world: &World, gaits: &[Gait]) {
        self.bodies.resize(self.members.len(), Body::default());
        self.fences.reset(self.members.len());
        self.walled.clear();
        self.walls.clear();
        self.near_walls.clear();
        for first in (0..self.members.len()).step_by(BATCH) {
            let places = first..self.members.len().min(first + BATCH);
            let (members, bodies) = (&self.members[places.clone()], &mut self.bodies[places]);
            for at in ones(start(members, &self.contacts[first..], bodies)) {
                let (member, body) = (&members[at], &mut bodies[at]);
                let gait = gaits.get(member.gait as usize);
                body.free =
                    first_motion(world, gait, member, body, member.steered_wish(&self.walkers));
                body.motion = body.free;
                body.is_crammed =
                    body.has(Contacts::WEDGED) & gait.is_some_and(|it| it.restless > 0);
            }
            let may_move = bits(bodies.iter().zip(members).map(|(body, member)| {
                !body.free.is_zero() | body.has(Contacts::LINKED) & !member.holds
            }));
            let hindered = ones(not_in_the_open(world, members, may_move));
            self.near_walls.extend(hindered.map(|at| first + at));
        }
        world.prefetch_walls(self.near_walls.iter().map(|&it| self.members[it].position.into()));
        (0..self.near_walls.len()).for_each(|at| self.slide_wish(world, self.near_walls[at]));
    }

    #[inline(never)]
    fn slide_wish(&mut self, world: &World, place: usize) {
        let (member, body) = (&self.members[place], &mut self.bodies[place]);
        let (wish, range) = (body.free.into(), Fx::from_bits(member.range));
        let mut near = self.slider.near(world, member.slot, range);
        if near.is_empty() {
            return;
        }
        let (walls, is_loner) = (near.shielding(), place >= self.placed);
        let slid = match member.role {
            Role::Knocked => near.stop(wish),
            _ if wish == Vec2::ZERO => wish,
            _ => quick_slide(world, walls, member, wish).unwrap_or_else(|| near.slide(wish)),
        };
        // A slide can be a hair longer than its wish, and no neighbour beyond its range is known.
        body.free = if is_loner { slid.into() } else { Xy::from(slid).capped(member.range) };
        (body.motion, body.is_shortened) = (body.free, body.free != slid.into());
        if member.role == Role::Knocked {
            let stop = |(blocker, contact)| Stop { slot: member.slot, blocker, contact };
            self.outcome.stops.extend(near.bump(wish).map(stop));
        } else if body.has(Contacts::LINKED) {
            near.planes(range, |normal, gap| {
                let normal = Xy::from(normal).scaled(1, 4);
                // The slide knows best which corners are in the way.
                let room = (gap.to_bits().max(0) + WALL_GIVE).max(-normal.dot(body.free));
                self.fences.add(place as u32, Fence { normal, room, give: i64::MAX });
            });
        }
        if !is_loner {
            body.walled = self.walled.len() as u32;
            let first = self.walls.len();
            self.walls.extend_from_slice(walls);
            self.walled.push(Walled { place: place as u32, walls: first..self.walls.len() });
        }
    }

    /// Brings each motion within its fences and the walls.
    #[inline(never)]
    pub(super) fn finish(&mut self, world: &World) {
        for first in (0..self.placed).step_by(BATCH) {
            ones(self.wary.batch(first)).for_each(|at| self.keep_within(world, first + at));
        }
        let is_settling = |body: &Body| {
            let is_moved = body.has(Contacts::SQUEEZED) | !body.motion.is_zero();
            body.has(Contacts::STANDS) & (body.drive == 0) & is_moved
        };
        for (first, bodies) in batches(&mut self.bodies[..self.placed]) {
            for at in ones(bits(bodies.iter().map(is_settling))) {
                let body = &mut bodies[at];
                let goes_on = body.motion.is_longer(self.members[first + at].radius >> 10);
                (body.is_settling, body.motion) = (true, choose(goes_on, body.motion, Xy::ZERO));
            }
        }
    }

    #[inline(never)]
    fn keep_within(&mut self, world: &World, place: usize) {
        let (member, body) = (&self.members[place], &mut self.bodies[place]);
        if member.role == Role::Knocked {
            return;
        }
        let mut motion = self.fences.nearest(place, body.motion);
        let walled = self.walled.get(body.walled as usize);
        if let Some(walled) = walled.filter(|_| motion != body.free && !motion.is_zero()) {
            let (walls, wish) = (&self.walls[walled.walls.clone()], motion.into());
            let range = Fx::from_bits(member.range);
            let slide = || self.slider.near(world, member.slot, range).slide(wish);
            let slid = Xy::from(quick_slide(world, walls, member, wish).unwrap_or_else(slide));
            motion = if slid == motion { slid } else { slid.capped(body.pace()) };
            body.is_shortened = motion != slid;
        }
        body.motion = self.fences.cut(place, motion);
        body.is_shortened |= body.motion != motion;
    }

    /// Stops those whom rounding would take deeper into a wall that they are deep in.
    pub(super) fn keep_from_sinking(&mut self, world: &World) {
        for walled in self.walled.iter().filter(|walled| walled.walls.is_empty()) {
            let place = walled.place as usize;
            let (member, body) = (&self.members[place], &mut self.bodies[place]);
            if body.is_shortened {
                let mut near = self.slider.near(world, member.slot, Fx::from_bits(member.range));
                body.motion = near.unless_it_sinks(body.motion.into()).into();
            }
        }
    }
}

/// What a member sets out to do, before any wall or neighbour.
#[inline]
fn first_motion(world: &World, gait: Option<&Gait>, member: &Member, body: &Body, wish: Xy) -> Xy {
    let (stands, pace) = (member.role == Role::Stands, member.parting_pace());
    if member.is_lost && member.yields() {
        member.scatter(world).times(pace / 2).capped(pace)
    } else if stands {
        // Two on their own need no help to part, and would overshoot.
        let coasts = body.has(Contacts::SQUEEZED | Contacts::SURROUNDED) && !member.holds;
        let gait = gait.filter(|_| coasts);
        gait.map_or(Xy::ZERO, |gait| Xy::from(gait.coast).times(COAST).capped(pace))
    } else {
        wish.capped(member.range)
    }
}
