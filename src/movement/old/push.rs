//! The pushes between members that overlap.
//!
//! Each pass runs over all links at once: a loop for each member would mispredict at every end.

use alloc::vec::Vec;

use super::neighbours::{Member, Neighbours, Pair};
use crate::math::{Fx, Vec2};
use crate::movement::crowd::scatter;
use crate::movement::direction::root;
use crate::world::{World, work};

/// 2^-14. Two are parted by this much more than they overlap, so that a crowd comes to a full stop.
const CLEARANCE: i64 = 1 << 18;
/// The bits after the point of a link's normal, weight and share.
const BITS: u32 = 30;

/// How far the crowd moves a member.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Push {
    pub(super) by: Vec2,
    pub(super) pushers: u32,
}

/// What one neighbour does to a member.
#[derive(Clone, Copy, Debug)]
struct Link {
    own: u32,
    other: u32,
    normal: [i32; 2],
    /// The normal, times the part of the depth that the member makes up for in each round.
    weight: [i32; 2],
    share: u32,
    depth: i64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Links {
    links: Vec<Link>,
    /// For each member, the sum of its shares and the greatest.
    loads: Vec<[i64; 2]>,
}

impl Push {
    /// What a member starts with, once the search for its neighbours has ended.
    #[inline]
    pub(super) fn initial(world: &World, mut neighbours: Neighbours<'_>) -> Self {
        let (pushers, member) = (neighbours.finish() as u32, neighbours.member);
        world.meter.charge(neighbours.offers + work::LINK * pushers as usize);
        let by = match neighbours.cut {
            0 => scatter(world.get(member.slot).id()) * (member.radius + member.radius),
            _ => Vec2::ZERO,
        };
        Self { by, pushers }
    }
}

impl Links {
    /// Makes the links of all members.
    pub(super) fn set(&mut self, world: &World, members: &[Member], pairs: &[Pair]) {
        let Self { links, loads } = self;
        links.clear();
        loads.clear();
        loads.resize(members.len(), [0; 2]);
        links.extend(pairs.iter().map(|pair| {
            let link = Link::new(world, members, pair);
            let [sum, greatest] = &mut loads[pair.own as usize];
            (*sum, *greatest) =
                (*sum + i64::from(link.share), i64::from(link.share).max(*greatest));
            link
        }));
        // Whole shares would overshoot, and a packed crowd would shiver.
        for link in links {
            let [sum, greatest] = loads[link.own as usize];
            let divisor = (1 << BITS) + (sum - greatest) / 2;
            let weigh = |part: i32| (i64::from(part) * i64::from(link.share) / divisor) as i32;
            link.weight = [weigh(link.normal[0]), weigh(link.normal[1])];
        }
    }

    /// One round: each member makes up for its part of what the pushes `before` leave of its
    /// overlaps.
    pub(super) fn relax(&self, before: &[Push], after: &mut [Push]) {
        after.copy_from_slice(before);
        // A member's weights add up to under 2, so each push stays below 2^61.
        let bits = |push: &Push| (push.by.x.to_bits(), push.by.y.to_bits());
        for link in &self.links {
            let (x, y) = bits(&before[link.own as usize]);
            let (other_x, other_y) = bits(&before[link.other as usize]);
            let normal = Vec2::from_bits(link.normal[0].into(), link.normal[1].into());
            let made_up = normal.wide_dot(Vec2::from_bits(x - other_x, y - other_y)) >> BITS;
            let left = (link.depth - made_up as i64).clamp(0, 1 << 58);
            // Towards zero. The weight is moved to the top, so that the step is the high word.
            let step = |weight: i32| {
                let product = i128::from(i64::from(weight) << 32) * i128::from(left << (32 - BITS));
                (product >> 64) as i64 + i64::from((weight < 0) & (product as u64 != 0))
            };
            let push = &mut after[link.own as usize];
            let (x, y) = bits(push);
            push.by = Vec2::from_bits(x + step(link.weight[0]), y + step(link.weight[1]));
        }
    }

    /// The places of those that push a member.
    pub(super) fn pushers(&self, place: usize) -> impl Iterator<Item = usize> {
        let owned = self.links.iter().filter(move |link| link.own as usize == place);
        owned.map(|link| link.other as usize)
    }
}

impl Link {
    /// It has no weight yet.
    #[inline(always)]
    fn new(world: &World, members: &[Member], pair: &Pair) -> Self {
        let (own, other) = (&members[pair.own as usize], &members[pair.other as usize]);
        let (mut apart, mut square) = (own.position - other.position, pair.square);
        if square == 0 {
            apart = scatter(world.get(own.slot).id()) - scatter(world.get(other.slot).id());
            square = apart.wide_square();
        }
        // The normal needs a length of 32 bits, however near the two are.
        let up = 31_u32.saturating_sub(square.ilog2() / 2);
        let length = root((square << (2 * up)) - 1).to_bits() + 1;
        let distance = if pair.square == 0 { 0 } else { ((length - 1) >> up) + 1 };
        let masses = [own.mass.to_bits() as u64, other.mass.to_bits() as u64];
        let down = length.ilog2() - 31;
        let part = |value: Fx| {
            let size =
                (value.to_bits().unsigned_abs() << up >> down << BITS) / (length as u64 >> down);
            size as i32 * value.to_bits().signum() as i32
        };
        Self {
            own: pair.own,
            other: pair.other,
            weight: [0; 2],
            share: ((u128::from(masses[1]) << BITS) / u128::from(masses[0] + masses[1])) as u32,
            normal: [part(apart.x), part(apart.y)],
            depth: (own.radius + other.radius).to_bits() - distance + CLEARANCE,
        }
    }
}
