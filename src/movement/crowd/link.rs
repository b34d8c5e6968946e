//! Two neighbours, and how they lie to each other.

use alloc::vec::Vec;
use core::hint::select_unpredictable as choose;

use super::body::Contacts;
use super::member::{Member, NONE, Role};
use super::neighbours::Pair;
use super::picks::BATCH;
use super::shapes::barrier_of_bodies;
use super::xy::{ONE, Xy, scaled, squared};
use crate::broad::ones;
use crate::movement::direction::root;
use crate::world::World;

/// Depths of overlap, in 1,024ths of the smaller diameter. Those who stand ignore this much.
const SLOP: i64 = 15;
/// Allies keep out of each other's cores,
pub(super) const CORE: i64 = 184;
/// and whatever walls do to their motions, they get no deeper than this.
const DEEPEST: i64 = 195;
/// A unit that stands deeper was put there, and is *piled*.
const PILED: i64 = 200;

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
    pub(super) normal: [i32; 2],
    /// Along the normal.
    pub(super) gap: i64,
    /// It pushes while the two motions part its ends by less than this.
    pub(super) rest: i64,
    /// A 1,024th of the smaller diameter.
    grain: i64,
    /// More than the rounding in the gap of two that touch.
    rounding: i64,
    /// The index of its spring, once it has pushed.
    pub(super) spring: u32,
    pub(super) kind: Kind,
    /// Whether it began as a soft one.
    pub(super) is_by_mass: bool,
    /// Whether its ends can touch. If not, they only see each other.
    pub(super) is_in_range: bool,
    /// What it says of both ends.
    pub(super) contact: Contacts,
}

/// The `rest` of a link that gives neither end a share.
const SLACK: i64 = i64::MIN;

/// Whether two may be deep enough in each other to push by that alone.
#[inline]
pub(super) fn may_squeeze(a: &Member, b: &Member) -> bool {
    let slop = (a.radius.min(b.radius) >> 9) * SLOP;
    (a.position - b.position).square() < squared(a.radius + b.radius - slop)
}

/// How two circles lie to each other when they touch first as they move, or else come nearest.
/// `way` is the direction of the motion.
#[inline(always)]
pub(super) fn first_touch(apart: Xy, reach: i64, motion: Xy, way: Xy) -> Xy {
    let miss = way.right().dot(apart);
    let half_chord = root((squared(reach) - squared(miss)).max(0)).to_bits();
    apart + way.times((-way.dot(apart) - half_chord).clamp(0, way.dot(motion)))
}

impl Link {
    /// Appends the links of a batch of pairs.
    #[inline(never)]
    pub(super) fn append(world: &World, members: &[Member], pairs: &[Pair], links: &mut Vec<Self>) {
        let ends = |[a, b]: Pair| [&members[a as usize], &members[b as usize]];
        let normals = &mut [Xy::ZERO; BATCH][..pairs.len()];
        for (normal, &pair) in normals.iter_mut().zip(pairs) {
            let [a, b] = ends(pair);
            let apart = a.position - b.position;
            *normal = if apart.is_zero() { a.scatter(world) - b.scatter(world) } else { apart };
        }
        Xy::normalize(normals);
        let (first, mut are_soft) = (links.len(), 0);
        links.extend(pairs.iter().zip(&*normals).map(|(&pair, &normal)| {
            let [a, b] = ends(pair);
            are_soft = 2 * are_soft + u64::from(a.is_soft & b.is_soft & (a.faction == b.faction));
            Self::soft(pair, [a, b], normal)
        }));
        for from_last in ones(!are_soft & u64::MAX >> (BATCH - pairs.len())) {
            let link = &mut links[first + pairs.len() - 1 - from_last];
            link.find_kind(world, ends(link.ends));
        }
    }

    #[inline(always)]
    fn soft(ends: Pair, [a, b]: [&Member; 2], normal: Xy) -> Self {
        let (apart, reach) = (a.position - b.position, a.radius + b.radius);
        let gap = normal.dot(apart) - reach;
        let mut link = Self {
            ends,
            normal: [normal.x as i32, normal.y as i32],
            gap,
            rest: SLACK,
            grain: a.radius.min(b.radius) >> 9,
            rounding: 16 + (reach >> 23),
            spring: NONE,
            kind: Kind::Soft,
            is_by_mass: true,
            is_in_range: gap < a.range + b.range,
            contact: Contacts::default(),
        };
        link.open([a, b]);
        link
    }

    fn find_kind(&mut self, world: &World, [a, b]: [&Member; 2]) {
        let are_knocked = (a.role == Role::Knocked) & (b.role == Role::Knocked);
        let is_hard = a.holds | b.holds | are_knocked | !a.is_ally(b, world);
        self.kind = if a.radius + b.radius == 0 {
            Kind::Apart
        } else if a.is_blocked_with(b, world) {
            self.sweep_bodies(world, [a, b], Xy::ZERO);
            self.is_in_range = self.gap < a.range + b.range;
            Kind::Solid
        } else {
            choose(a.mass.min(b.mass) == 0, Kind::Apart, choose(is_hard, Kind::Hard, Kind::Soft))
        };
        self.is_by_mass = self.kind == Kind::Soft;
        self.open([a, b]);
        self.contact = self.contact.only_if(self.kind != Kind::Apart);
    }

    /// Works out what follows from its gap.
    #[inline(always)]
    fn open(&mut self, ends: [&Member; 2]) {
        self.contact = Contacts::LINKED
            | Contacts::SQUEEZED.only_if(-self.gap > self.depth(SLOP))
            | Contacts::DEEP.only_if(-self.gap > self.depth(PILED));
        self.rest = choose(self.is_by_mass, -self.gap - self.slop(ends), SLACK);
    }

    #[inline(always)]
    pub(super) fn places(&self) -> [usize; 2] {
        [self.ends[0] as usize, self.ends[1] as usize]
    }

    #[inline(always)]
    pub(super) fn normal(&self) -> Xy {
        self.normal.into()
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

    /// The depth that a soft one lets be.
    #[inline(always)]
    fn slop(&self, [a, b]: [&Member; 2]) -> i64 {
        choose((a.role == Role::Stands) & (b.role == Role::Stands), self.depth(SLOP), 0)
    }

    /// Whether its ends are apart, and a motion of the first against the second closes the gap.
    #[inline]
    pub(super) fn is_closed_by(&self, motion: Xy) -> bool {
        (self.gap > 0) & (self.normal().dot(motion) < -self.gap)
    }

    #[inline]
    pub(super) fn turn(&mut self, (normal, gap): (Xy, i64)) {
        (self.normal, self.gap) = ([normal.x as i32, normal.y as i32], gap);
    }

    /// Turns a solid one to where the bodies would touch.
    pub(super) fn sweep_bodies(&mut self, world: &World, ends: [&Member; 2], motion: Xy) {
        self.turn(barrier_of_bodies(world, ends, motion, self.normal(), self.rounding));
    }

    /// Sets the depth at which it pushes.
    #[inline(always)]
    pub(super) fn settle(&mut self, [a, b]: [&Member; 2], [own, other]: [Contacts; 2]) {
        let are_piled = own.shared_with(other).has(Contacts::PILED);
        if self.kind == Kind::Soft {
            let slop = self.slop([a, b]);
            if are_piled & !(own | other).has(Contacts::WEDGED) {
                self.part_gradually([a, b], slop);
            }
            self.rest = -self.gap - slop;
        } else if self.contact.has(Contacts::SQUEEZED) {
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
        let give = choose(spare < -self.rounding, band, spare.max(0).min(band));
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
        choose(end == 0, self.normal(), -self.normal())
    }
}
