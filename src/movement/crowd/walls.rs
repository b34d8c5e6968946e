//! Where the crowd meets the walls: each wish is slid before the pushes, and each motion after them.

use super::fence::{Fence, Fences};
use super::member::{Member, Role};
use super::rest::COAST;
use super::xy::{Xy, squared};
use super::{AGAIN, Body, Crowd, LINKED, SQUEEZED, Stop, Worker};
use crate::math::{Fx, Vec2};
use crate::movement::Gait;
use crate::movement::map::map;
use crate::parallel::{Share, UNITS_A_SHARE, each_share};
use crate::shape::Bounds;
use crate::world::{Stops, World};

/// 2^-12. A wall's fence stands this far inside it, or its corner would close a door that just fits.
const WALL_GIVE: i64 = 1 << 20;
/// 2^-7. More than a slide can reach beyond its wish.
const OVERREACH: i64 = 1 << 25;

/// Whether surely nothing but neighbours can hinder a member. It needs none of the unit's own record.
#[inline(never)]
fn is_in_the_open(world: &World, member: &Member) -> bool {
    let reach = Fx::from_bits(member.radius + member.range + OVERREACH);
    let area = Bounds::around(member.position.into(), reach);
    !member.has_blockers && map(world).encloses(area) && world.is_clear_of_walls(Stops::UNITS, area)
}

impl Crowd {
    /// Gives each member the motion that it would make alone, and the fences of the walls in its range.
    #[inline(never)]
    pub(super) fn slide_wishes(&mut self, world: &World, gaits: &[Gait]) {
        let slide = |worker: &mut Worker, Share { first, .. }, share: &mut [Body]| {
            worker.slider.reset();
            for ((place, body), member) in (first..).zip(share).zip(&self.members[first..]) {
                let wish = Self::wish(&self.walkers, member);
                (body.free, body.drive) =
                    (first_motion(world, gaits, member, body, wish), member.drive());
                let may_move = (body.free != Xy::ZERO) | body.has(LINKED) & !member.holds;
                if may_move && !is_in_the_open(world, member) {
                    worker.slide_wish(world, (place < self.placed).then_some(place), member, body);
                }
                body.motion = body.free;
            }
        };
        each_share(&mut self.workers, &mut self.bodies, UNITS_A_SHARE, slide);
        for worker in &mut self.workers {
            worker.fences.drain(..).for_each(|(place, fence)| self.fences.add(place, fence));
        }
    }

    /// Brings each motion within its fences and the walls.
    #[inline(never)]
    pub(super) fn finish(&mut self, world: &World) {
        let finish = |worker: &mut Worker, Share { first, .. }, share: &mut [Body]| {
            for ((place, body), member) in (first..).zip(share).zip(&self.members[first..]) {
                if body.minds_cores && member.role != Role::Knocked {
                    worker.finish(world, &self.fences, place, member, body);
                }
                let is_moved = body.has(SQUEEZED) | (body.motion != Xy::ZERO);
                body.is_settling = (member.role == Role::Stands) & (body.drive == 0) & is_moved;
                if body.is_settling & (body.motion.square() <= squared(member.radius >> 10)) {
                    body.motion = Xy::ZERO;
                }
            }
        };
        each_share(&mut self.workers, &mut self.bodies[..self.placed], UNITS_A_SHARE, finish);
    }

    /// Stops those whom rounding would take deeper into a wall that they are deep in.
    pub(super) fn keep_from_sinking(&mut self, world: &World) {
        let slider = &mut self.workers[0].slider;
        for (member, body) in self.members.iter().zip(&mut self.bodies) {
            if body.is_shortened & body.is_near_wall {
                slider.near(world, member.slot, Fx::from_bits(member.range));
                body.motion = slider.unless_it_sinks(world, body.motion.into()).into();
            }
        }
    }
}

/// What a member sets out to do, before any wall or neighbour.
#[inline]
fn first_motion(world: &World, gaits: &[Gait], member: &Member, body: &Body, wish: Xy) -> Xy {
    let (stands, pace) = (member.role == Role::Stands, member.parting_pace());
    if body.is_lost && member.yields() {
        member.scatter(world).times(pace / 2).capped(pace)
    } else if stands {
        // Two on their own need no help to part, and would overshoot.
        let coasts = body.has(SQUEEZED | LINKED << AGAIN) && !member.holds;
        let gait = gaits.get(member.gait as usize).filter(|_| coasts);
        gait.map_or(Xy::ZERO, |gait| Xy::from(gait.coast).times(COAST).capped(pace))
    } else {
        wish.capped(member.range)
    }
}

impl Worker {
    /// `place` is `None` for a loner.
    #[inline(never)]
    fn slide_wish(
        &mut self,
        world: &World,
        place: Option<usize>,
        member: &Member,
        body: &mut Body,
    ) {
        let (wish, range) = (body.free.into(), Fx::from_bits(member.range));
        body.is_near_wall = self.slider.near(world, member.slot, range);
        if !body.is_near_wall {
            return;
        }
        // A slide can be a hair longer than its wish, and no neighbour beyond its range is known.
        let mut keep = |motion: Vec2| {
            body.free = Xy::from(motion).capped(place.map_or(i64::MAX, |_| member.range));
            body.is_shortened = body.free != motion.into();
        };
        if member.role == Role::Knocked {
            keep(self.slider.stop(world, wish));
            let stop = |(blocker, contact)| Stop { slot: member.slot, blocker, contact };
            return self.stops.extend(self.slider.bump(world, wish).map(stop));
        } else if wish != Vec2::ZERO {
            keep(self.slider.slide(world, wish));
        }
        if let Some(place) = place.filter(|_| body.has(LINKED)) {
            self.slider.planes(world, range, |_, normal, gap| {
                let normal = Xy::from(normal).scaled(1, 4);
                // The slide knows best which corners are in the way.
                let room = (gap.to_bits().max(0) + WALL_GIVE).max(-normal.dot(body.free));
                self.fences.push((place as u32, Fence { normal, room, give: i64::MAX }));
            });
        }
    }

    #[inline(never)]
    fn finish(
        &mut self,
        world: &World,
        fences: &Fences,
        place: usize,
        member: &Member,
        body: &mut Body,
    ) {
        let mut motion = fences.nearest(place, body.motion);
        if body.is_near_wall && motion != body.free && motion != Xy::ZERO {
            self.slider.near(world, member.slot, Fx::from_bits(member.range));
            let slid = Xy::from(self.slider.slide(world, motion.into()));
            motion = if slid == motion { slid } else { slid.capped(body.pace(member)) };
            body.is_shortened = motion != slid;
        }
        body.motion = fences.cut(place, motion);
        body.is_shortened |= body.motion != motion;
    }
}
