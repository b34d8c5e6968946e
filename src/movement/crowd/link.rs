//! Two neighbours, and how they lie to each other.

use core::hint::select_unpredictable as choose;

use super::Body;
use super::member::{Member, NONE, Role};
use super::neighbours::Pair;
use super::shapes::barrier_of_bodies;
use super::xy::{ONE, Xy, scaled, squared};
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
    normal: [i32; 2],
    /// Along the normal.
    pub(super) gap: i64,
    /// It pushes while the two motions part its ends by less than this.
    pub(super) rest: i64,
    /// A 1,024th of the smaller diameter.
    grain: i64,
    /// More than the rounding in the gap of two that touch.
    rounding: i64,
    /// The index of its shares, once it has pushed.
    pub(super) shares: u32,
    pub(super) kind: Kind,
    /// Whether it began as a soft one.
    pub(super) is_by_mass: bool,
}

/// The `rest` of a link that gives neither end a share.
const SLACK: i64 = i64::MIN;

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
    #[inline(always)]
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
        let (normal, gap) = match kind {
            Kind::Solid => barrier_of_bodies(world, [a, b], Xy::ZERO, normal, rounding(reach)),
            _ => (normal, gap),
        };
        Self {
            ends,
            normal: [normal.x as i32, normal.y as i32],
            gap,
            rest: SLACK,
            grain,
            rounding: rounding(reach),
            shares: NONE,
            kind,
            is_by_mass: kind == Kind::Soft,
        }
    }

    /// From the second to the first.
    #[inline(always)]
    pub(super) fn normal(&self) -> Xy {
        Xy { x: self.normal[0].into(), y: self.normal[1].into() }
    }

    /// Whether either end has a share.
    #[inline]
    pub(super) fn can_push(&self) -> bool {
        self.rest != SLACK
    }

    /// A depth in ULP, from one of the constants above.
    #[inline]
    pub(super) fn depth(&self, grains: i64) -> i64 {
        self.grain * grains + 2 * self.rounding
    }

    /// Turns the normal to where they would touch, and sets the depth at which it pushes.
    #[inline(always)]
    pub(super) fn settle(&mut self, world: &World, [a, b]: [&Member; 2], [own, other]: [&Body; 2]) {
        if self.kind == Kind::Apart || self.gap >= a.range + b.range {
            self.kind = Kind::Apart;
            return;
        }
        let (motion, is_squeezed) = (own.free - other.free, -self.gap > self.depth(SLOP));
        if (self.gap > 0) & (self.normal().dot(motion) < -self.gap) {
            self.sweep(world, [a, b], motion);
        }
        let are_piled = own.is_piled(a) & other.is_piled(b);
        if self.kind == Kind::Soft {
            let stand = (a.role == Role::Stands) & (b.role == Role::Stands);
            let slop = choose(stand, self.depth(SLOP), 0);
            if are_piled & !(own.is_wedged() | other.is_wedged()) {
                self.part_gradually([a, b], slop);
            }
            self.rest = -self.gap - slop;
        } else if is_squeezed {
            // One was set down in the other, or began to hold in a squeeze.
            let can_push = a.mass.min(b.mass) > 0 && (a.yields() || b.yields());
            self.rest = if can_push { -self.gap } else { SLACK };
            self.kind = if are_piled { Kind::Soft } else { self.kind };
        }
    }

    /// Makes up for only so much of an overlap that the lighter keeps to its pace. Otherwise both
    /// would go at that pace, whatever their masses.
    #[cold]
    fn part_gradually(&mut self, [a, b]: [&Member; 2], slop: i64) {
        let [first, second] = super::shares::by_weight([a, b], [1, 1]);
        let most = scaled(a.parting_pace().min(b.parting_pace()), ONE, first.max(second));
        if most > slop {
            self.gap = self.gap.max(-most);
        }
    }

    #[inline(never)]
    fn sweep(&mut self, world: &World, [a, b]: [&Member; 2], motion: Xy) {
        let (apart, reach) = (a.position - b.position, a.radius + b.radius);
        let (normal, gap) = if self.kind == Kind::Solid {
            barrier_of_bodies(world, [a, b], motion, self.normal(), self.rounding)
        } else {
            let normal = swept_normal(apart, reach, motion);
            (normal, normal.dot(apart) - reach)
        };
        if gap >= 0 || self.kind == Kind::Solid {
            (self.normal, self.gap) = ([normal.x as i32, normal.y as i32], gap);
        }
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
        if end == 0 { self.normal() } else { -self.normal() }
    }
}
