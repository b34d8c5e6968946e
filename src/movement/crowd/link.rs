//! Two neighbours: how they lie to each other, and how they share a push.

use core::hint::select_unpredictable as choose;

use super::member::{Member, Role};
use super::neighbours::Pair;
use super::shapes::barrier_of_bodies;
use super::xy::{BITS, ONE, Xy, scaled, squared};
use crate::movement::direction::root;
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
    pub(super) strides: [[i32; 2]; 2],
    pub(super) kind: Kind,
    pub(super) has_pushed: bool,
}

/// What a link needs to know of one end, once the wishes are settled.
#[derive(Clone, Copy)]
pub(super) struct End<'a> {
    pub(super) member: &'a Member,
    pub(super) wish: Xy,
    pub(super) is_piled: bool,
    /// Several others squeeze it.
    pub(super) is_wedged: bool,
    /// It is settling between several others.
    pub(super) is_crammed: bool,
    /// An enemy or a holder stands on its goal.
    pub(super) besieges: bool,
    /// It has arrived where the other is going.
    pub(super) awaits: bool,
}

impl End<'_> {
    /// Where a push takes it. One that stands also steps out of the other's path.
    #[inline]
    fn direction(self, other: Self, normal: Xy) -> Xy {
        let side = other.member.way.right();
        let sign = choose(side.x * normal.x + side.y * normal.y >= ONE, 1, -1);
        let sign = choose((self.member.role == Role::Stands) & !self.awaits, sign, 0);
        normal + Xy { x: side.x / 2 * sign, y: side.y / 2 * sign }
    }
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
    let half_chord = root((squared(reach) - squared(miss)).max(0)).to_bits();
    (apart + way.times((-way.dot(apart) - half_chord).clamp(0, way.dot(motion)))).unit()
}

impl Link {
    #[inline]
    pub(super) fn new(world: &World, members: &[Member], ends: Pair) -> Self {
        let (a, b) = (&members[ends[0] as usize], &members[ends[1] as usize]);
        let (apart, reach) = (a.position - b.position, a.radius + b.radius);
        let scatter = |member: &Member| member.scatter(world);
        let normal = if apart == Xy::ZERO { scatter(a) - scatter(b) } else { apart }.unit();
        let are_knocked = (a.role == Role::Knocked) & (b.role == Role::Knocked);
        let is_hard = a.holds | b.holds | are_knocked | !a.is_ally(b, world);
        let kind = if reach == 0 {
            Kind::Apart
        } else if a.is_blocked_with(b, world) {
            Kind::Solid
        } else {
            choose(a.mass.min(b.mass) == 0, Kind::Apart, choose(is_hard, Kind::Hard, Kind::Soft))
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
        if (self.gap > 0) & (self.normal.dot(motion) < -self.gap) {
            self.sweep(world, [a.member, b.member], motion);
        }
        if self.kind == Kind::Soft {
            self.share_by_mass(a, b);
            if a.is_piled & b.is_piled & !(a.is_wedged | b.is_wedged) {
                self.part_gradually([a.member, b.member]);
            }
        } else if is_squeezed {
            // One was set down in the other, or began to hold in a squeeze.
            let yields = [a.member, b.member].map(|member| i64::from(member.yields()));
            let whole = if a.member.mass.min(b.member.mass) > 0 { ONE } else { 0 };
            let shares = yields.map(|own| whole * own / (yields[0] + yields[1]).max(1));
            self.set_shares(shares, [self.normal, -self.normal]);
            if a.is_piled && b.is_piled {
                self.kind = Kind::Soft;
            }
        }
    }

    /// Makes up for only so much of an overlap that the lighter keeps to its pace. Otherwise both
    /// would go at that pace, whatever their masses.
    #[cold]
    fn part_gradually(&mut self, [a, b]: [&Member; 2]) {
        let share = self.shares[0].max(self.shares[1]);
        let most = scaled(a.parting_pace().min(b.parting_pace()), ONE, share.into());
        if most > self.slop {
            self.gap = self.gap.max(-most);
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

    /// Roles are as good as random, so this chooses without branches.
    #[inline]
    fn share_by_mass(&mut self, a: End<'_>, b: End<'_>) {
        let ways = [a.direction(b, self.normal), b.direction(a, -self.normal)];
        if (a.member.role == Role::Knocked) | (b.member.role == Role::Knocked) {
            let first = if a.member.role == Role::Knocked { 0 } else { ONE };
            return self.set_shares([first, ONE - first], ways);
        }
        let (first, second) = (a.member.role == Role::Moves, b.member.role == Role::Moves);
        // The lead fades in, or two who walk abreast would shiver. A tie goes to the one on the right.
        let both = a.member.way + b.member.way;
        let ahead =
            self.normal.x * (both.x + both.y / 512) + self.normal.y * (both.y - both.x / 512);
        let lead = choose(a.besieges | b.besieges, 0, (ahead.abs() >> (2 * BITS - 11)).min(256));
        // In 256ths. The greater mass gets 20 bits, so a weighted one has 32.
        let shift = (a.member.mass | b.member.mass).leading_zeros();
        let weighed = |end: End<'_>, moves: bool, other_moves: bool, is_ahead: bool| {
            let among_movers = 256 + (WAY_AHEAD - 1) * choose(is_ahead, lead, 0);
            let weight = choose(moves, choose(other_moves, among_movers, WAY_MOVING << 8), 256);
            ((end.member.mass as u64) << shift >> 44) * weight as u64
        };
        let (own, other) =
            (weighed(a, first, second, ahead > 0), weighed(b, second, first, ahead < 0));
        // Or a light unit between heavy ones would take for ever to part them.
        let is_even = !(first | second) & (a.is_crammed | b.is_crammed);
        let (part, sum) = choose(is_even, (1 << BITS, 2), (other << BITS, own + other));
        self.slop = choose(first | second, 0, self.depth(SLOP));
        self.set_shares([(part / sum) as i64, ONE - part.div_ceil(sum) as i64], ways);
    }

    #[inline]
    fn set_shares(&mut self, [first, second]: [i64; 2], [own, other]: [Xy; 2]) {
        let stride =
            |way: Xy, share: i64| [(way.x * share / ONE) as i32, (way.y * share / ONE) as i32];
        self.shares = [first as i32, second as i32];
        self.strides = [stride(own, first), stride(other, second)];
    }

    /// How far the two may close in together, and how far each may overstep its part of that.
    #[inline]
    pub(super) fn leeway(&self, members: &[Member]) -> (i64, i64) {
        let (aimed, least) = match self.kind {
            Kind::Soft => (-self.grain * CORE, -self.depth(DEEPEST) + self.rounding),
            _ => {
                let (a, b) = (&members[self.ends[0] as usize], &members[self.ends[1] as usize]);
                ((self.rounding << 9) + ((a.range + b.range) >> 22), -self.rounding)
            }
        };
        let (spare, band) = (self.gap - least, aimed - least);
        // Two that are deeper than any motion could have brought them have nothing to keep.
        let give = if spare < -self.rounding { band } else { spare.clamp(0, band) };
        ((self.gap - aimed).max(0), give / 2)
    }

    /// How far the two may close in together, if they are allies.
    #[inline]
    pub(super) fn gap_of_cores(&self) -> i64 {
        (self.gap + self.grain * CORE).max(0)
    }

    /// The normal that points to one end.
    #[inline]
    pub(super) fn normal_to(&self, end: usize) -> Xy {
        if end == 0 { self.normal } else { -self.normal }
    }
}
