//! The units of a crowd that push one of them.

use alloc::vec::Vec;

use crate::math::{Fx, Vec2};
use crate::world::{Height, Slot, World};

/// Only so many push one unit, the nearest, which bounds the work in a pile.
const MAX_NEIGHBOURS: usize = 32;

/// What is mostly read of a unit that moves, copied so that neighbours are near in memory too.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Member {
    pub(super) position: Vec2,
    /// Of a circle that holds its body.
    pub(super) radius: Fx,
    pub(super) mass: Fx,
    pub(super) height: Height,
    pub(super) slot: Slot,
    /// Its place in the crowd's list.
    pub(super) place: u32,
}

impl Member {
    #[inline]
    pub(super) fn of(world: &World, slot: Slot) -> Self {
        let unit = world.get(slot);
        let reach = || world.hull(slot).reach_from(Vec2::ZERO);
        Self {
            position: unit.position(),
            radius: if unit.is_round() { unit.radius() } else { reach() },
            mass: unit.mass(),
            height: unit.height(),
            slot,
            place: 0,
        }
    }
}

/// The places of a member and of one that pushes it, and the square of their distance.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pair {
    pub(super) own: u32,
    pub(super) other: u32,
    pub(super) square: i128,
}

/// A search for the nearest members that overlap one, which appends them to a list.
pub(super) struct Neighbours<'a> {
    pub(super) member: &'a Member,
    pairs: &'a mut Vec<Pair>,
    first: usize,
    /// The square of the least distance within which there are too many.
    pub(super) cut: i128,
    /// How many it has been offered.
    pub(super) offers: usize,
}

impl<'a> Neighbours<'a> {
    #[inline]
    pub(super) fn new(member: &'a Member, pairs: &'a mut Vec<Pair>) -> Self {
        Self { member, first: pairs.len(), pairs, cut: i128::MAX, offers: 0 }
    }

    /// None may be offered twice.
    #[inline(always)]
    pub(super) fn offer(&mut self, other: &Member) {
        let own = self.member;
        self.offers += 1;
        let x = own.position.x.to_bits() - other.position.x.to_bits();
        let y = own.position.y.to_bits() - other.position.y.to_bits();
        let square = Vec2::from_bits(x, y).wide_square();
        let reach = Fx::from_bits(own.radius.to_bits() + other.radius.to_bits()).wide_square();
        if square < reach.min(self.cut)
            && other.place != own.place
            && other.height.overlaps(own.height)
        {
            self.pairs.push(Pair { own: own.place, other: other.place, square });
            if self.len() > 2 * MAX_NEIGHBOURS {
                self.trim();
            }
        }
    }

    /// How many there are in the end.
    #[inline]
    pub(super) fn finish(&mut self) -> usize {
        if self.len() > MAX_NEIGHBOURS {
            self.trim();
        }
        self.len()
    }

    #[inline]
    fn len(&self) -> usize {
        self.pairs.len() - self.first
    }

    /// Keeps the nearest. All that tie for the last place go, so that none has precedence.
    #[cold]
    fn trim(&mut self) {
        let found = &mut self.pairs[self.first..];
        found.sort_unstable_by_key(|pair| pair.square);
        self.cut = found[MAX_NEIGHBOURS].square;
        let kept = found.partition_point(|pair| pair.square < self.cut);
        self.pairs.truncate(self.first + kept);
    }
}
