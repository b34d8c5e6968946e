//! "Links", and how they are settled. Each is kept twice, as seen from either end.

use super::fractions::*;
use super::members::{Allied, Mover, Role};
use crate::bodies::{Body, edges};
use crate::numbers::*;
use crate::{reach, reach_if};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Solid,
    Hard,
    Soft,
}

pub struct Link {
    pub one: usize,
    pub other: usize,
    pub kind: Kind,
    /// Whether it is soft, or counts as such.
    pub is_soft: bool,
    pub d: V,
    pub reach: i128,
    pub n: V,
    pub gap: i128,
    pub e: i128,
    pub grain: i128,
    pub slop: i128,
    pub share: i128,
    pub stride: V,
    /// Whether either end has a share.
    pub is_shared: bool,
}

pub fn support(body: &Body, u: V) -> i128 {
    body.core.iter().map(|&corner| dot(u, corner)).max().unwrap() + body.radius
}

impl Link {
    pub fn new(movers: &[Mover], one: usize, other: usize, allied: Allied) -> Option<Self> {
        let (a, o) = (&movers[one], &movers[other]);
        let (d, reach) = (a.body.at - o.body.at, a.r + o.r);
        let is_named = a.body.names(o.body) || o.body.names(a.body);
        let are_knocked = a.role == Role::Knocked && o.role == Role::Knocked;
        let kind = match () {
            () if reach == 0 => return None,
            () if a.is_in_traffic && o.is_in_traffic && is_named => Kind::Solid,
            () if a.mass == 0 || o.mass == 0 => return None,
            () if a.holds() || o.holds() || !allied(a, o) || are_knocked => Kind::Hard,
            () => Kind::Soft,
        };
        let n = unit(if d == ZERO { scatter(a.body.id) - scatter(o.body.id) } else { d });
        let mut link = Self {
            one,
            other,
            kind,
            is_soft: kind == Kind::Soft,
            d,
            reach,
            n,
            gap: dot(n, d) - reach,
            e: 16 + (reach >> 23),
            grain: a.r.min(o.r) >> 9,
            slop: 0,
            share: 0,
            stride: ZERO,
            is_shared: false,
        };
        if kind == Kind::Solid {
            link.take_barrier(a.body, o.body, ZERO);
        }
        Some(link)
    }

    pub fn depth(&self, k: i128) -> i128 {
        k * self.grain + 2 * self.e
    }

    pub fn squeezes(&self) -> bool {
        -self.gap > self.depth(15)
    }

    fn take_barrier(&mut self, one: &Body, other: &Body, m: V) {
        let Self { d, n, e, .. } = *self;
        let corners = one.core.iter().flat_map(|&p| other.core.iter().map(move |&q| d + p - q));
        let normals = corners
            .flat_map(|d| [unit(d), swept(d, one.radius + other.radius, m)])
            .chain(edges(&one.core).map(|(_, side)| -unit(right(side))))
            .chain(edges(&other.core).map(|(_, side)| unit(right(side))));
        let gap = |u: V| dot(u, d) - support(one, -u) - support(other, u);
        let rank = |&u: &V| {
            let (gap, a) = (gap(u), -dot(u, m));
            let time = if a > gap.max(0) { ONE * gap.max(0) / a } else { ONE };
            ((gap + e).min(0), time, gap, u.dot(n), u.dot(right(n)))
        };
        self.n = normals.filter(|&u| u != ZERO).max_by_key(rank).unwrap_or(n);
        self.gap = gap(self.n);
    }

    /// Whether it is kept.
    pub fn settle(&mut self, movers: &[Mover]) -> bool {
        let (a, o) = (&movers[self.one], &movers[self.other]);
        if self.gap >= a.range + o.range {
            return false;
        }
        let m = a.free - o.free;
        if self.gap > 0 && dot(self.n, m) < -self.gap {
            let u = swept(self.d, self.reach, m);
            if self.kind == Kind::Solid {
                reach("a barrier for a motion");
                self.take_barrier(a.body, o.body, m);
            } else if dot(u, self.d) >= self.reach {
                (self.n, self.gap) = (u, dot(u, self.d) - self.reach);
            }
        }
        let (mut shares, mut direction) = ([0, 0], self.n);
        if self.is_soft {
            shares = self.soft_shares(a, o);
            if a.role == Role::Stands && !o.walk.is_some_and(|walk| a.gait.rests_at(walk.goal)) {
                let s = right(o.way);
                direction = self.n + scale(if dot(s, self.n) > 0 { s } else { -s }, ONE / 2);
            }
            if [a, o].iter().all(|end| end.is_piled() && !end.is_wedged()) {
                reach("two that are piled alone");
                let most = ONE * a.parting.min(o.parting) / shares[0].max(shares[1]);
                self.gap = if most > self.slop { self.gap.max(-most) } else { self.gap };
            }
        } else if self.squeezes() && a.mass > 0 && o.mass > 0 {
            let yielding = [a, o].map(|end| i128::from(end.yields()));
            shares = yielding.map(|yields| yields * ONE / (yielding[0] + yielding[1]).max(1));
            self.is_soft = a.is_piled() && o.is_piled();
            reach_if(self.is_soft, "a pile of enemies");
        }
        (self.share, self.is_shared) = (shares[0], shares != [0, 0]);
        self.stride = scale(direction, self.share);
        true
    }

    fn soft_shares(&mut self, a: &Mover, o: &Mover) -> [i128; 2] {
        let besieges = |end: &Mover| end.walk.is_some_and(|walk| walk.besieges);
        let weights = match (a.role, o.role) {
            (Role::Knocked, _) => return [0, ONE],
            (_, Role::Knocked) => return [ONE, 0],
            (Role::Stands, Role::Stands) => {
                self.slop = self.depth(15);
                if a.is_crammed() || o.is_crammed() {
                    reach("a crammed member");
                    return [ONE / 2; 2];
                }
                [256, 256]
            }
            (Role::Moves, Role::Stands) => [4096, 256],
            (Role::Stands, Role::Moves) => [256, 4096],
            _ if besieges(a) || besieges(o) => [256, 256],
            _ => {
                let b = a.way + o.way;
                let lead = self.n.dot(b + scale(right(b), ONE / 512));
                [lead, -lead].map(|lead| 256 + 3 * (lead >> 49).clamp(0, 256))
            }
        };
        let masses = with_bits(V(a.mass, o.mass), 20);
        let (own, others) = (masses.0 * weights[0], masses.1 * weights[1]);
        [others, own].map(|product| ONE * product / (own + others))
    }
}
