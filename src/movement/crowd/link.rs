//! Two neighbours: how they lie to each other, and how they share a push.

use super::member::{Member, Role};
use super::neighbours::Pair;
use super::shapes::barrier_of_bodies;
use super::xy::{BITS, ONE, Xy, squared, times};
use crate::world::World;

/// Depths of overlap, in 1,024ths of the smaller diameter. Those who stand ignore this much.
pub(super) const SLOP: i64 = 15;
/// Allies keep out of each other's cores,
pub(super) const CORE: i64 = 184;
/// and whatever walls do to their motions, they get no deeper than this.
const DEEPEST: i64 = 195;
/// A unit that stands deeper was put there, and is *piled*.
pub(super) const PILED: i64 = 200;

/// One that moves counts as so many times heavier against one that stands,
const WAY_MOVING: i64 = 16;
/// and against one that moves behind it.
const WAY_AHEAD: i64 = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Kind {
    /// They pass through each other.
    #[default]
    Apart,
    /// They push each other.
    Soft,
    /// They block each other, as circles.
    Hard,
    /// They block each other by a tag, as their bodies.
    Solid,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Link {
    pub(super) ends: Pair,
    /// From the second to the first.
    pub(super) normal: Xy,
    /// Along the normal.
    pub(super) gap: i64,
    /// A 1,024th of the smaller diameter.
    grain: i64,
    /// More than the rounding in the gap of two that touch.
    rounding: i64,
    /// The depth above which they push.
    pub(super) slop: i64,
    /// For each, the part of that depth that it makes up for, and that times its direction.
    pub(super) shares: [i32; 2],
    pub(super) steps: [[i32; 2]; 2],
    pub(super) kind: Kind,
    pub(super) has_pushed: bool,
}

/// What a link needs to know of one end, once the wishes are settled.
#[derive(Clone, Copy)]
pub(super) struct End<'a> {
    pub(super) member: &'a Member,
    pub(super) wish: Xy,
    pub(super) is_piled: bool,
    /// It is settling between several others.
    pub(super) is_crammed: bool,
    /// An enemy or a holder stands on its goal.
    pub(super) besieges: bool,
    /// It has arrived where the other is going.
    pub(super) awaits: bool,
}

#[inline]
fn rounding(reach: i64) -> i64 {
    16 + (reach >> 23)
}

/// Whether two may be deep enough in each other to push by that alone.
#[inline]
pub(super) fn may_squeeze(a: &Member, b: &Member) -> bool {
    let slop = (a.radius.min(b.radius) >> 9) * SLOP;
    (a.position - b.position).square() < squared(a.radius + b.radius - slop)
}

/// The direction in which two circles touch first as they move, or else come nearest.
#[inline]
pub(super) fn swept_normal(apart: Xy, reach: i64, motion: Xy) -> Xy {
    let way = motion.unit();
    let miss = way.right().dot(apart);
    let half_chord = (squared(reach) - squared(miss)).max(0).unsigned_abs().isqrt() as i64;
    (apart + way.times((-way.dot(apart) - half_chord).clamp(0, way.dot(motion)))).unit()
}

impl Link {
    #[inline]
    pub(super) fn new(world: &World, members: &[Member], ends: Pair) -> Self {
        let [a, b] = ends.map(|place| &members[place as usize]);
        let (apart, reach) = (a.position - b.position, a.radius + b.radius);
        let scatter = |member: &Member| member.scatter(world);
        let normal = if apart == Xy::ZERO { scatter(a) - scatter(b) } else { apart }.unit();
        let kind = if reach == 0 {
            Kind::Apart
        } else if a.is_blocked_with(b, world) {
            Kind::Solid
        } else if a.mass == 0 || b.mass == 0 {
            Kind::Apart
        } else if a.holds
            || b.holds
            || !a.is_ally(b, world)
            || [a.role, b.role] == [Role::Knocked; 2]
        {
            Kind::Hard
        } else {
            Kind::Soft
        };
        let (gap, grain) = (normal.dot(apart) - reach, a.radius.min(b.radius) >> 9);
        let mut link =
            Self { ends, normal, gap, grain, rounding: rounding(reach), kind, ..Self::default() };
        if kind == Kind::Solid {
            link.lay_between_bodies(world, [a, b], Xy::ZERO);
        }
        link
    }

    fn lay_between_bodies(&mut self, world: &World, ends: [&Member; 2], motion: Xy) {
        (self.normal, self.gap) =
            barrier_of_bodies(world, ends, motion, self.normal, self.rounding);
    }

    /// A depth in ULP, from one of the constants above.
    #[inline]
    pub(super) fn depth(&self, grains: i64) -> i64 {
        self.grain * grains + 2 * self.rounding
    }

    /// Turns the normal to where they would touch, and gives each its share.
    #[inline]
    pub(super) fn settle(&mut self, world: &World, [a, b]: [End<'_>; 2]) {
        if self.kind == Kind::Apart || self.gap >= a.member.range + b.member.range {
            self.kind = Kind::Apart;
            return;
        }
        let (motion, is_squeezed) = (a.wish - b.wish, -self.gap > self.depth(SLOP));
        if self.gap > 0 && self.normal.dot(motion) < -self.gap {
            self.sweep(world, [a.member, b.member], motion);
        }
        if self.kind == Kind::Soft {
            self.share_by_mass([a, b]);
        } else if is_squeezed {
            // One was set down in the other, or began to hold in a squeeze.
            let yields = [a, b].map(|End { member, .. }| {
                i64::from(member.mass > 0 && !member.holds && member.role != Role::Knocked)
            });
            let whole = if a.member.mass.min(b.member.mass) > 0 { ONE } else { 0 };
            let shares = yields.map(|own| whole * own / (yields[0] + yields[1]).max(1));
            self.set_shares(shares, [self.normal, -self.normal]);
            if a.is_piled && b.is_piled {
                self.kind = Kind::Soft;
            }
        }
    }

    #[inline(never)]
    fn sweep(&mut self, world: &World, [a, b]: [&Member; 2], motion: Xy) {
        if self.kind == Kind::Solid {
            return self.lay_between_bodies(world, [a, b], motion);
        }
        let (apart, reach) = (a.position - b.position, a.radius + b.radius);
        let normal = swept_normal(apart, reach, motion);
        if normal.dot(apart) >= reach {
            (self.normal, self.gap) = (normal, normal.dot(apart) - reach);
        }
    }

    #[inline]
    fn share_by_mass(&mut self, ends @ [a, b]: [End<'_>; 2]) {
        let mut ways = [self.normal, -self.normal];
        for (way, [own, other]) in ways.iter_mut().zip([[a, b], [b, a]]) {
            if own.member.role == Role::Stands && !own.awaits {
                // It also steps out of the other's path.
                let side = other.member.way.right();
                *way = *way + side.times(if side.dot(*way) > 0 { ONE / 2 } else { -ONE / 2 });
            }
        }
        // In 256ths.
        let weights = match [a.member.role, b.member.role] {
            [Role::Knocked, _] => return self.set_shares([0, ONE], ways),
            [_, Role::Knocked] => return self.set_shares([ONE, 0], ways),
            [Role::Moves, Role::Stands] => [WAY_MOVING << 8, 256],
            [Role::Stands, Role::Moves] => [256, WAY_MOVING << 8],
            [Role::Moves, Role::Moves] if a.besieges || b.besieges => [256; 2],
            [Role::Moves, Role::Moves] => self.right_of_way(a.member.way + b.member.way),
            [Role::Stands, Role::Stands] => {
                self.slop = self.depth(SLOP);
                // Or a light unit between heavy ones would take for ever to part them.
                if a.is_crammed || b.is_crammed {
                    return self.set_shares([ONE / 2; 2], ways);
                }
                [256; 2]
            }
        };
        // The greater mass gets 20 bits, so a weighted one has 32.
        let shift = (a.member.mass | b.member.mass).leading_zeros();
        let [first, second] =
            [0, 1].map(|end| ((ends[end].member.mass as u64) << shift >> 44) * weights[end] as u64);
        let (part, sum) = (second << BITS, first + second);
        self.set_shares([(part / sum) as i64, ONE - part.div_ceil(sum) as i64], ways);
    }

    /// The lead fades in, or two who walk abreast would shiver. A tie goes to the one on the right.
    #[inline]
    fn right_of_way(&self, both: Xy) -> [i64; 2] {
        let ahead = self.normal.wide_dot(both + both.right().times(ONE / 512));
        let lead = (ahead.unsigned_abs() >> (2 * BITS - 11)).min(256) as i64;
        let weight = 256 + (WAY_AHEAD - 1) * lead;
        if ahead > 0 { [weight, 256] } else { [256, weight] }
    }

    #[inline]
    fn set_shares(&mut self, shares: [i64; 2], ways: [Xy; 2]) {
        self.shares = shares.map(|share| share as i32);
        self.steps = [0, 1]
            .map(|end| [ways[end].x, ways[end].y].map(|part| times(part, shares[end]) as i32));
    }

    /// How far the two may close in together, and how far each may overstep its part of that.
    #[inline]
    pub(super) fn leeway(&self, members: &[Member]) -> (i64, i64) {
        let (aimed, least) = match self.kind {
            Kind::Soft => (-self.grain * CORE, -self.depth(DEEPEST) + self.rounding),
            _ => {
                let [a, b] = self.ends.map(|place| &members[place as usize]);
                ((self.rounding << 9) + ((a.range + b.range) >> 22), -self.rounding)
            }
        };
        let (spare, band) = (self.gap - least, aimed - least);
        // Two that are deeper than any motion could have brought them have nothing to keep.
        let give = if spare < -self.rounding { band } else { spare.clamp(0, band) };
        ((self.gap - aimed).max(0), give / 2)
    }

    /// The normal that points to one end.
    #[inline]
    pub(super) fn normal_to(&self, end: usize) -> Xy {
        if end == 0 { self.normal } else { -self.normal }
    }
}
