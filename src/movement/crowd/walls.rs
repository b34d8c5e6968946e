//! Where the crowd meets the walls: each wish is slid before the pushes, and each motion after them.

use core::hint::select_unpredictable as choose;
use core::ops::Range;

use super::body::{Body, Contacts};
use super::fence::{Fence, Fences};
use super::member::{Member, NONE, Role};
use super::picks::{batches, bits};
use super::rest::COAST;
use super::xy::Xy;
use super::{Crowd, Stop, Worker};
use crate::broad::ones;
use crate::math::{Fx, Vec2};
use crate::movement::Gait;
use crate::movement::map::{map, within_map};
use crate::movement::tile;
use crate::movement::walls::Wall;
use crate::parallel::{Share, UNITS_A_SHARE, each_share};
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
        let member = &members[at];
        let reach = Fx::from_bits(member.radius + member.range + OVERREACH);
        let area = Bounds::around(member.position.into(), reach);
        let is_open = !member.has_blockers
            && map.encloses(area)
            && world.is_clear_of_walls(Stops::UNITS, area);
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

impl Crowd {
    /// Gives each member the motion that it would make alone, and the fences of the walls in its range.
    #[inline(never)]
    pub(super) fn slide_wishes(&mut self, world: &World, gaits: &[Gait]) {
        self.bodies.resize(self.members.len(), Body::default());
        let slide = |worker: &mut Worker, Share { first, .. }, share: &mut [Body]| {
            worker.slider.reset();
            world.prefetch_walls(share.len());
            for (first, bodies) in batches(first, share) {
                let members = &self.members[first..][..bodies.len()];
                for at in ones(start(members, &self.contacts[first..], bodies)) {
                    let wish = Self::wish(&self.walkers, &members[at]);
                    bodies[at].free = first_motion(world, gaits, &members[at], &bodies[at], wish);
                    bodies[at].motion = bodies[at].free;
                }
                let may_move = bits(bodies.iter().zip(members).map(|(body, member)| {
                    !body.free.is_zero() | body.has(Contacts::LINKED) & !member.holds
                }));
                for at in ones(not_in_the_open(world, members, may_move)) {
                    let place = (first + at < self.placed).then_some((first + at) as u32);
                    worker.slide_wish(world, place, &members[at], &mut bodies[at]);
                }
            }
        };
        each_share(&mut self.workers, &mut self.bodies, UNITS_A_SHARE, slide);
        self.walled.clear();
        self.walls.clear();
        for worker in &mut self.workers {
            worker.fences.drain(..).for_each(|(place, fence)| self.fences.add(place, fence));
            for Walled { place, walls: Range { start, end } } in worker.walled.drain(..) {
                self.bodies[place as usize].walled = self.walled.len() as u32;
                let walls = self.walls.len() + start..self.walls.len() + end;
                self.walled.push(Walled { place, walls });
            }
            self.walls.append(&mut worker.walls);
        }
    }

    /// Brings each motion within its fences and the walls.
    #[inline(never)]
    pub(super) fn finish(&mut self, world: &World) {
        let finish = |worker: &mut Worker, Share { first, .. }, share: &mut [Body]| {
            for (first, bodies) in batches(first, share) {
                let (places, members) = (first..first + bodies.len(), &self.members[first..]);
                for at in ones(bits(places.map(|place| self.wary.contains(place)))) {
                    let (member, body) = (&members[at], &mut bodies[at]);
                    let walled = self.walled.get(body.walled as usize);
                    let walls = walled.map(|walled| &self.walls[walled.walls.clone()]);
                    if member.role != Role::Knocked {
                        worker.finish(world, (&self.fences, walls), first + at, member, body);
                    }
                }
                let is_settling = |body: &Body| {
                    let is_moved = body.has(Contacts::SQUEEZED) | !body.motion.is_zero();
                    body.has(Contacts::STANDS) & (body.drive == 0) & is_moved
                };
                for at in ones(bits(bodies.iter().map(is_settling))) {
                    let body = &mut bodies[at];
                    let goes_on = body.motion.is_longer(members[at].radius >> 10);
                    (body.is_settling, body.motion) =
                        (true, choose(goes_on, body.motion, Xy::ZERO));
                }
            }
        };
        each_share(&mut self.workers, &mut self.bodies[..self.placed], UNITS_A_SHARE, finish);
    }

    /// Stops those whom rounding would take deeper into a wall that they are deep in.
    pub(super) fn keep_from_sinking(&mut self, world: &World) {
        let slider = &mut self.workers[0].slider;
        for walled in self.walled.iter().filter(|walled| walled.walls.is_empty()) {
            let place = walled.place as usize;
            let (member, body) = (&self.members[place], &mut self.bodies[place]);
            if body.is_shortened {
                let mut near = slider.near(world, member.slot, Fx::from_bits(member.range));
                body.motion = near.unless_it_sinks(body.motion.into()).into();
            }
        }
    }
}

/// What a member sets out to do, before any wall or neighbour.
#[inline]
fn first_motion(world: &World, gaits: &[Gait], member: &Member, body: &Body, wish: Xy) -> Xy {
    let (stands, pace) = (member.role == Role::Stands, member.parting_pace());
    if member.is_lost && member.yields() {
        member.scatter(world).times(pace / 2).capped(pace)
    } else if stands {
        // Two on their own need no help to part, and would overshoot.
        let coasts = body.has(Contacts::SQUEEZED | Contacts::SURROUNDED) && !member.holds;
        let gait = gaits.get(member.gait as usize).filter(|_| coasts);
        gait.map_or(Xy::ZERO, |gait| Xy::from(gait.coast).times(COAST).capped(pace))
    } else {
        wish.capped(member.range)
    }
}

impl Worker {
    /// `place` is `None` for a loner.
    #[inline(never)]
    fn slide_wish(&mut self, world: &World, place: Option<u32>, member: &Member, body: &mut Body) {
        let (wish, range) = (body.free.into(), Fx::from_bits(member.range));
        let mut near = self.slider.near(world, member.slot, range);
        if near.is_empty() {
            return;
        }
        let walls = near.shielding();
        let slid = match member.role {
            Role::Knocked => near.stop(wish),
            _ if wish == Vec2::ZERO => wish,
            _ => quick_slide(world, walls, member, wish).unwrap_or_else(|| near.slide(wish)),
        };
        // A slide can be a hair longer than its wish, and no neighbour beyond its range is known.
        body.free = Xy::from(slid).capped(place.map_or(i64::MAX, |_| member.range));
        (body.motion, body.is_shortened) = (body.free, body.free != slid.into());
        if member.role == Role::Knocked {
            let stop = |(blocker, contact)| Stop { slot: member.slot, blocker, contact };
            self.stops.extend(near.bump(wish).map(stop));
        }
        let Some(place) = place else { return };
        self.walled.push(Walled { place, walls: self.walls.len()..self.walls.len() + walls.len() });
        self.walls.extend_from_slice(walls);
        if member.role != Role::Knocked && body.has(Contacts::LINKED) {
            near.planes(range, |normal, gap| {
                let normal = Xy::from(normal).scaled(1, 4);
                // The slide knows best which corners are in the way.
                let room = (gap.to_bits().max(0) + WALL_GIVE).max(-normal.dot(body.free));
                self.fences.push((place, Fence { normal, room, give: i64::MAX }));
            });
        }
    }

    /// `walls` is `None` in the open.
    #[inline(never)]
    fn finish(
        &mut self,
        world: &World,
        (fences, walls): (&Fences, Option<&[Wall]>),
        place: usize,
        member: &Member,
        body: &mut Body,
    ) {
        let mut motion = fences.nearest(place, body.motion);
        if let Some(walls) = walls.filter(|_| motion != body.free && !motion.is_zero()) {
            let (wish, range) = (motion.into(), Fx::from_bits(member.range));
            let slide = || self.slider.near(world, member.slot, range).slide(wish);
            let slid = Xy::from(quick_slide(world, walls, member, wish).unwrap_or_else(slide));
            motion = if slid == motion { slid } else { slid.capped(body.pace()) };
            body.is_shortened = motion != slid;
        }
        body.motion = fences.cut(place, motion);
        body.is_shortened |= body.motion != motion;
    }
}
