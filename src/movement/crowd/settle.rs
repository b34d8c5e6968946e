//! Making the links ready to push, once each member's free motion is known.

use super::body::{Body, Contacts};
use super::link::{Kind, Link, first_touch};
use super::member::Member;
use super::picks::{BATCH, batches, bits};
use super::solver::Solver;
use super::xy::Xy;
use crate::broad::ones;
use crate::world::World;

/// What links are settled by. All is by place.
#[derive(Clone, Copy)]
struct Ends<'a> {
    members: &'a [Member],
    bodies: &'a [Body],
}

impl<'a> Ends<'a> {
    #[inline(always)]
    fn members(self, link: &Link) -> [&'a Member; 2] {
        link.places().map(|place| &self.members[place])
    }

    #[inline(always)]
    fn contacts(self, link: &Link) -> [Contacts; 2] {
        link.places().map(|place| self.bodies[place].contacts)
    }

    /// That of the first against the second.
    #[inline(always)]
    fn motion(self, link: &Link) -> Xy {
        self.bodies[link.places()[0]].free - self.bodies[link.places()[1]].free
    }

    /// Says whether it blocks.
    #[inline(always)]
    fn settle(self, link: &mut Link) -> bool {
        link.settle(self.members(link), self.contacts(link));
        link.kind != Kind::Soft
    }
}

impl Solver {
    /// Also fences off the neighbours that block.
    #[inline(never)]
    pub(super) fn settle_links(&mut self, world: &World) {
        // Walkers see much farther than they can push.
        if !self.walkers.is_empty() {
            self.links.retain(|link| link.is_in_range);
        }
        self.pick_links(world);
        self.sweep_links();
        while let Some(index) = self.blocks.pop() {
            (0..2).for_each(|end| self.fence(index as usize, end));
        }
        for place in self.fences.fenced.iter() {
            self.bodies[place].motion = self.fences.nearest(place, self.bodies[place].motion);
        }
    }

    /// Most links stay as they were made. Circles that need a sweep are left for that.
    #[inline(never)]
    fn pick_links(&mut self, world: &World) {
        let ends = Ends { members: &self.members, bodies: &self.bodies };
        self.sweeps.clear();
        for (first, batch) in batches(&mut self.links) {
            let may_change = |link: &Link| {
                let [own, other] = ends.contacts(link);
                (link.kind != Kind::Soft)
                    | link.is_closed_by(ends.motion(link))
                    | own.shared_with(other).has(Contacts::PILED)
            };
            for at in ones(bits(batch.iter().map(may_change))) {
                let (link, index) = (&mut batch[at], (first + at) as u32);
                if link.kind == Kind::Apart || !link.is_in_range {
                    link.kind = Kind::Apart;
                    continue;
                }
                if link.is_closed_by(ends.motion(link)) {
                    if link.kind != Kind::Solid {
                        self.sweeps.push(index);
                        continue;
                    }
                    link.sweep_bodies(world, ends.members(link), ends.motion(link));
                }
                if ends.settle(link) {
                    self.blocks.push(index);
                }
            }
        }
    }

    /// Turns each normal to where the circles would touch.
    #[inline(never)]
    fn sweep_links(&mut self) {
        let (ends, links) =
            (Ends { members: &self.members, bodies: &self.bodies }, &mut self.links);
        let circles = |link: &Link| {
            let [a, b] = ends.members(link);
            (a.position - b.position, a.radius + b.radius)
        };
        for batch in self.sweeps.chunks(BATCH) {
            let ways = &mut [Xy::ZERO; BATCH][..batch.len()];
            for (way, &index) in ways.iter_mut().zip(batch) {
                *way = ends.motion(&links[index as usize]);
            }
            Xy::normalize(ways);
            for (way, &index) in ways.iter_mut().zip(batch) {
                let link = &links[index as usize];
                let (apart, reach) = circles(link);
                *way = first_touch(apart, reach, ends.motion(link), *way);
            }
            Xy::normalize(ways);
            for (&normal, &index) in ways.iter().zip(batch) {
                let link = &mut links[index as usize];
                let (apart, reach) = circles(link);
                let gap = normal.dot(apart) - reach;
                if gap >= 0 {
                    link.turn((normal, gap));
                }
                if ends.settle(link) {
                    self.blocks.push(index);
                }
            }
        }
    }
}
