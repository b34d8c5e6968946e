//! Knockbacks. They come last, so that they can use the room that shoved allies have made.

use super::Stop;
use super::link::{Kind, Link};
use super::member::{Member, Role};
use super::shapes::support;
use super::solver::Solver;
use super::xy::{ONE, Xy, scaled};
use crate::math::Fx;
use crate::narrow::Contact;
use crate::world::World;

/// A neighbour that lets a knockback make only a part of its motion.
#[derive(Clone, Copy, Debug)]
pub(super) struct Check {
    place: u32,
    part: i64,
    link: u32,
    end: usize,
}

impl Solver {
    pub(super) fn knock_back(&mut self, world: &World) {
        let mut checks = core::mem::take(&mut self.checks);
        for (link, index) in self.links.iter().zip(0..).filter(|it| self.is_fenced(it.0)) {
            for (end, place) in link.ends.into_iter().enumerate() {
                if self.members[place as usize].role == Role::Knocked {
                    checks.extend(self.part(link, end).map(|part| Check {
                        place,
                        part,
                        link: index,
                        end,
                    }));
                }
            }
        }
        let blocker = |check: &Check| {
            &self.members[self.links[check.link as usize].ends[1 - check.end] as usize]
        };
        checks.sort_unstable_by_key(|check| {
            (check.place, check.part, world.get(blocker(check).slot).id())
        });
        checks.dedup_by_key(|check| check.place);
        for check in checks.drain(..) {
            let (place, link) = (check.place as usize, &self.links[check.link as usize]);
            let (member, body) = (&self.members[place], &mut self.bodies[place]);
            (body.motion, body.is_shortened) = (body.motion.times(check.part), true);
            let (done, whole) = (body.motion, member.wish);
            let time =
                scaled(Fx::ONE.to_bits(), member.way.dot(done), member.way.dot(whole).max(1));
            let contact = self.contact(world, link, check.end, done, Fx::from_bits(time));
            let blocker = self.members[link.ends[1 - check.end] as usize].slot;
            self.outcome.stops.push(Stop { slot: member.slot, blocker, contact });
        }
        self.checks = checks;
    }

    /// The part of its motion that a link lets a knocked end make, unless that is all of it.
    fn part(&self, link: &Link, end: usize) -> Option<i64> {
        let [own, other] = [end, 1 - end].map(|end| link.ends[end] as usize);
        let (gap, give) = link.leeway(&self.members);
        let approach = -link.normal_to(end).dot(self.bodies[own].motion);
        let theirs = -link.normal_to(1 - end).dot(self.bodies[other].motion);
        let room = match self.members[other].role {
            Role::Knocked => super::fence::part_of(gap, approach, theirs),
            _ => (gap - theirs).max(0),
        };
        (approach > room + give).then(|| scaled(ONE, room, approach))
    }

    /// Where one end of a link touches the other, once it has made a motion.
    pub(super) fn contact(
        &self,
        world: &World,
        link: &Link,
        end: usize,
        motion: Xy,
        time: Fx,
    ) -> Contact {
        let (&Member { position, radius, slot, .. }, normal) =
            (&self.members[link.ends[end] as usize], link.normal_to(end));
        let reach =
            if link.kind == Kind::Solid { support(world.hull(slot), -normal) } else { radius };
        let long = normal.times(Fx::ONE.to_bits());
        Contact {
            time,
            point: (position + motion - normal.times(reach)).into(),
            normal: long.into(),
        }
    }
}
