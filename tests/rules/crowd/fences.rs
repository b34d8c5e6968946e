//! "Fences and pushes".

use super::fractions::*;
use super::links::{Kind, Link, support};
use super::members::{Mover, Role};
use crate::bodies::Walker;
use crate::numbers::*;
use crate::slides::{Contact, knock_back, sinks, slide};
use crate::{reach, reach_if};

#[derive(Clone, Copy)]
pub struct Fence {
    u: V,
    room: i128,
    give: i128,
}

impl Fence {
    fn excess(&self, m: V) -> i128 {
        -dot(self.u, m) - self.room
    }
}

fn nearest(fences: &[Fence], m: V) -> V {
    let over = |p: V, by: i128| fences.iter().filter(move |fence| fence.excess(p) > by);
    if over(m, 0).next().is_none() {
        return m;
    }
    let slip = 8 + (m.both_parts() >> 26);
    let propose = |fence: &Fence| {
        let f = m + scale(fence.u, fence.excess(m));
        let (mut least, mut greatest) = (0, 0);
        for other in over(f, slip) {
            let (y, slope) = (other.excess(f), dot(other.u, right(fence.u)));
            if ONE * y > m.both_parts() * slope.abs() {
                return None;
            }
            (least, greatest) = (least.min(ONE * y / slope), greatest.max(ONE * y / slope));
        }
        let point = f + scale(right(fence.u), least + greatest);
        over(point, slip).next().is_none().then_some(point)
    };
    let rank = |&p: &V| ((p - m).square(), p.dot(m), p.dot(right(m)));
    over(m, 0).filter_map(propose).min_by_key(rank).unwrap_or(ZERO)
}

impl Mover<'_> {
    /// Finds the free motion, and the fences of walls.
    pub fn set_out(&mut self, walker: &Walker) {
        let wish = match self.role {
            _ if !self.is_member => self.wish,
            Role::Stands if self.holds() => ZERO,
            _ if self.is_lost && self.mass > 0 && self.yields() => {
                cap(scale(scatter(self.body.id), self.parting / 2), self.parting)
            }
            Role::Stands if self.is_squeezed() && self.links >= 2 => {
                cap(scale(self.gait.coast, ONE / 16 * 15), self.parting)
            }
            Role::Stands => ZERO,
            _ => cap(self.wish, self.range),
        };
        if self.role == Role::Knocked {
            let course = knock_back(walker, wish);
            (self.free, self.bump) = (course.m, course.bump(walker, wish));
        } else if wish != ZERO {
            self.free = slide(walker, wish).m;
        }
        if self.is_member {
            self.free = cap(self.free, self.range);
        }
        self.m = self.free;
        if !self.is_member || self.role == Role::Knocked {
            return;
        }
        let is_near = |bounds| walker.bounds().gap(bounds) <= self.range + GRAZE;
        for wall in walker.walls.iter().filter(|wall| is_near(wall.body.bounds)) {
            let tangent = walker.obstacle(wall.body).tangent(ZERO);
            if tangent.room <= self.range {
                let u = times(tangent.n, 1 << 32).map(|part| part / 4);
                let room = (tangent.room.max(0) + (1 << 20)).max(-dot(u, self.free));
                self.fences.push(Fence { u, room, give: i128::MAX });
            }
        }
    }

    fn pace(&self) -> i128 {
        let parts = self.is_deep || self.drive == 0;
        self.drive.max(if parts { self.parting } else { 0 }).min(self.range)
    }

    /// Steps 4 and 5.
    fn finish(&mut self, walker: &Walker) {
        let mut m = nearest(&self.fences, self.m);
        if m != ZERO && m != self.free {
            let slid = slide(walker, m).m;
            reach_if(slid != m, "a push into a wall");
            m = if slid == m { m } else { cap(slid, self.pace()) };
        }
        let broken = self.fences.iter().filter(|fence| fence.excess(m) > fence.give);
        let allowed = broken.map(|f| ONE * (f.room + f.give) / (f.room + f.excess(m))).min();
        reach_if(allowed.is_some(), "a slide over a fence");
        m = scale(m, allowed.unwrap_or(ONE));
        let is_stirred = self.is_squeezed() || m != ZERO;
        self.is_settling = self.role == Role::Stands && self.drive == 0 && is_stirred;
        self.m = if self.is_settling && m.square() <= (self.r >> 10).pow(2) { ZERO } else { m };
    }
}

impl Link {
    fn is_fenced(&self, movers: &[Mover]) -> bool {
        !self.is_soft || !(movers[self.one].is_piled() || movers[self.other].is_piled())
    }

    fn fence(&self, movers: &[Mover]) -> Fence {
        let (a, o) = (&movers[self.one], &movers[self.other]);
        let (aim, least) = match self.is_soft {
            true => (-184 * self.grain, self.e - self.depth(195)),
            false => (512 * self.e + ((a.range + o.range) >> 22), -self.e),
        };
        let (g, spare) = ((self.gap - aim).max(0), self.gap - least);
        let (approach, others) = (-dot(self.n, a.m), -dot(-self.n, o.m));
        let is_alone = a.role == Role::Knocked && o.role != Role::Knocked;
        let room = if is_alone { (g - others).max(0) } else { part(g, approach, others) };
        let give = if spare < -self.e { aim - least } else { spare.clamp(0, aim - least) } / 2;
        Fence { u: self.n, room, give }
    }
}

fn fence_links(movers: &mut [Mover], links: &[Link], soft: bool) {
    for link in links.iter().filter(|link| link.is_soft == soft) {
        if link.is_fenced(movers) && movers[link.one].role != Role::Knocked {
            let fence = link.fence(movers);
            movers[link.one].fences.push(fence);
        }
    }
}

/// A round of step 2.
fn push(movers: &mut [Mover], links: &[Link]) {
    let mut pushes = vec![(ZERO, 0, 0); movers.len()];
    for link in links.iter().filter(|link| link.share > 0) {
        let (a, o) = (&movers[link.one], &movers[link.other]);
        let x = -link.gap - dot(link.n, a.m - o.m);
        if x > link.slop {
            let (sum, shares, drive) = pushes[link.one];
            pushes[link.one] =
                (sum + scale(link.stride, x), shares + link.share, o.drive.max(drive));
        }
    }
    for (a, (sum, shares, drive)) in movers.iter_mut().zip(pushes).filter(|(_, push)| push.1 > 0) {
        let (sum, load) = (sum.map(|part| (part as i64).into()), shares / 4 * 3);
        let sum = if load > ONE { scale(sum, (1 << 60) / load) } else { sum };
        a.drive = a.drive.max(drive);
        let sum = sum.map(|part| part.clamp(-1 << 58, 1 << 58));
        a.m = nearest(&a.fences, cap(a.m + sum, a.pace()));
    }
}

/// Step 6.
fn tire(movers: &mut [Mover], links: &[Link]) {
    let patience = 32 + 2 * root(movers.iter().filter(|a| a.gait.restless > 0).count() as i128);
    for (i, a) in movers.iter_mut().enumerate() {
        if a.is_settling && a.gait.restless >= patience {
            let own = || links.iter().filter(|link| link.one == i && link.is_shared);
            let overlap = |m: V| own().map(|l| (-dot(l.n, m) - l.gap).max(0)).sum::<i128>();
            let [before, after] = [ZERO, a.m].map(|m| overlap(m).min(i64::MAX.into()));
            reach("a weary member");
            a.m = if before - after > a.r.min(before) / 16 { scale(a.m, ONE / 2) } else { ZERO };
        }
    }
}

/// Step 7.
fn stop_the_knocked(movers: &mut [Mover], links: &[Link]) {
    let mut stops = Vec::new();
    for link in links.iter().filter(|link| movers[link.one].role == Role::Knocked) {
        let (fence, approach) = (link.fence(movers), -dot(link.n, movers[link.one].m));
        if link.is_fenced(movers) && approach > fence.room + fence.give {
            stops.push((ONE * fence.room / approach, movers[link.other].body.id, link));
        }
    }
    stops.sort_by_key(|&(allowed, id, link)| (link.one, allowed, id));
    stops.dedup_by_key(|(.., link)| link.one);
    for (allowed, unit, &Link { one, n, kind, .. }) in stops {
        reach("a knockback into a member");
        let a = &mut movers[one];
        a.m = scale(a.m, allowed);
        let extent = if kind == Kind::Solid { support(a.body, -n) } else { a.r };
        let (time, point) = ((dot(a.way, a.m) << 32) / a.v, a.body.at + a.m - scale(n, extent));
        let bumps = a.bump.into_iter().chain([Contact { unit, time, normal: n * 4, point }]);
        a.bump = bumps.min_by_key(|bump| (bump.time, bump.unit));
    }
}

/// From the free motions to the final ones.
pub fn resolve(movers: &mut [Mover], links: &[Link], walkers: &[Walker]) {
    fence_links(movers, links, false);
    movers.iter_mut().for_each(|a| a.m = nearest(&a.fences, a.m));
    (0..4).for_each(|_| push(movers, links));
    fence_links(movers, links, true);
    for (a, walker) in movers.iter_mut().zip(walkers) {
        if a.is_member && a.role != Role::Knocked {
            a.finish(walker);
        }
    }
    tire(movers, links);
    stop_the_knocked(movers, links);
    for (a, walker) in movers.iter_mut().zip(walkers) {
        if a.is_member && sinks(walker, a.m) {
            a.m = ZERO;
        }
    }
}
