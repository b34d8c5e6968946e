//! Where the crowd meets the walls: each wish is slid before the pushes, and each motion after them.

use super::fence::Fence;
use super::member::{Member, Role};
use super::rest::COAST;
use super::xy::{Xy, squared};
use super::{Body, Crowd, Stop, Wishes, Worker};
use crate::math::{Fx, Vec2};
use crate::movement::Gait;
use crate::parallel::{Share, UNITS_A_SHARE, each_share};
use crate::world::World;

/// 2^-12. A wall's fence stands this far inside it, or its corner would close a door that just fits.
const WALL_GIVE: i64 = 1 << 20;

impl Crowd {
    /// Gives each member the motion that it would make alone, and the fences of the walls in its range.
    pub(super) fn slide_wishes(&mut self, world: &World, gaits: &[Gait], wishes: Wishes<'_>) {
        each_share(
            &mut self.workers,
            &mut self.bodies,
            UNITS_A_SHARE,
            |worker, Share { first, .. }, share| {
                worker.slider.reset();
                for ((place, body), member) in
                    (first as u32..).zip(share).zip(&self.members[first..])
                {
                    let wish = match (member.role, gaits.get(member.gait as usize)) {
                        (Role::Stands, _) if !body.is_awake || member.holds => continue,
                        _ if body.is_lost
                            && member.mass > 0
                            && !member.holds
                            && member.role != Role::Knocked =>
                        {
                            member
                                .scatter(world)
                                .times(member.parting_pace() / 2)
                                .capped(member.parting_pace())
                        }
                        (Role::Stands, Some(gait)) if body.is_squeezed => {
                            Xy::from(gait.coast).times(COAST).capped(member.parting_pace())
                        }
                        (Role::Stands, _) => Xy::ZERO,
                        _ => Self::wish(&self.walkers, member, wishes).capped(member.range),
                    };
                    (body.free, body.drive) = (wish, member.drive());
                    body.is_near_wall =
                        worker.slider.near(world, member.slot, Fx::from_bits(member.range), &[]);
                    if body.is_near_wall {
                        worker.slide_wish(
                            world,
                            (place, (place as usize) < self.placed),
                            member,
                            body,
                        );
                    }
                    body.motion = body.free;
                }
            },
        );
        for worker in &mut self.workers {
            worker.fences.drain(..).for_each(|(place, fence)| self.fences.add(place, fence));
        }
    }

    /// Brings each motion within its fences and the walls.
    pub(super) fn finish(&mut self, world: &World) {
        each_share(
            &mut self.workers,
            &mut self.bodies,
            UNITS_A_SHARE,
            |worker, Share { first, .. }, share| {
                for ((place, body), member) in (first..).zip(share).zip(&self.members[first..]) {
                    if !body.is_awake || member.role == Role::Knocked {
                        continue;
                    }
                    let mut motion = self.fences.nearest(place, body.motion);
                    if body.is_near_wall && motion != body.free && motion != Xy::ZERO {
                        worker.slider.near(world, member.slot, Fx::from_bits(member.range), &[]);
                        let slid = Xy::from(worker.slider.slide(world, motion.into(), &[]));
                        motion = if slid == motion { slid } else { slid.capped(body.pace(member)) };
                    }
                    body.motion = self.fences.cut(place, motion);
                    body.is_settling = member.role == Role::Stands
                        && body.drive == 0
                        && (body.is_squeezed || body.motion != Xy::ZERO);
                    if body.is_settling && body.motion.square() <= squared(member.radius >> 10) {
                        body.motion = Xy::ZERO;
                    }
                }
            },
        );
    }
}

impl Worker {
    #[inline(never)]
    fn slide_wish(
        &mut self,
        world: &World,
        (place, is_placed): (u32, bool),
        member: &Member,
        body: &mut Body,
    ) {
        let wish = body.free.into();
        // A slide can be a hair longer than its wish, and no neighbour beyond its range is known.
        let kept =
            |motion: Vec2| Xy::from(motion).capped(if is_placed { member.range } else { i64::MAX });
        if member.role == Role::Knocked {
            body.free = kept(self.slider.stop(world, wish, &[]));
            let stop = |(blocker, contact)| Stop { slot: member.slot, blocker, contact };
            return self.stops.extend(self.slider.bump(world, wish).map(stop));
        } else if body.free != Xy::ZERO {
            body.free = kept(self.slider.slide(world, wish, &[]));
        }
        if body.has_links {
            self.slider.planes(world, Fx::from_bits(member.range), &[], |_, normal, gap| {
                let normal = Xy::from(normal).scaled(1, 4);
                // The slide knows best which corners are in the way.
                let room = (gap.to_bits().max(0) + WALL_GIVE).max(-normal.dot(body.free));
                self.fences.push((place, Fence { normal, room, give: i64::MAX }));
            });
        }
    }
}
