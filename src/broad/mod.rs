//! The spatial index. It only proposes candidates, so nothing here can change a result: every
//! search proposes each entry that matters. It may propose others too, and any more than once.
//!
//! An entry is a circle. Entries are split by group (faction) and then by size, and each part is a
//! wrapping grid of their centres whose cell size follows its density. docs/architecture.md has more.

mod along;
mod around;
mod batch;
mod block;
mod camps;
mod cells;
mod density;
mod distant;
mod edit;
mod footprint;
mod four_cells;
mod grid;
mod group;
mod index;
mod nearest;
mod nearest_far;
mod parts;
mod patches;
mod regions;
mod shortlist;
mod tag_counts;
mod within;

pub(crate) use batch::{Batch, ShortList};
pub(crate) use footprint::{Footprint, Outline};
pub(crate) use grid::Grid;
pub(crate) use index::Index;
pub(crate) use nearest::Surroundings;
pub(crate) use parts::Kind;
pub(crate) use tag_counts::{TagCounts, TagTest, Traits};

use crate::math::{Fx, Vec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Disc {
    pub(crate) centre: Vec2,
    pub(crate) radius: Fx,
    /// The part of the radius that is room to move in.
    pub(crate) slack: Fx,
}

/// The circle that a search is made with.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Probe {
    pub(crate) centre: Vec2,
    pub(crate) radius: Fx,
    /// Whether the entries count with their radii, or as points.
    pub(crate) sized: bool,
}

/// Takes a sweep's candidates, and may lower the time that is still wanted. Below zero, none is.
pub(crate) type Visit<'a, 'v> = &'a mut (dyn FnMut(&Batch<'_>, &mut Fx) + 'v);

/// The positions of the set bits, from the lowest.
#[inline]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> + Clone {
    core::iter::from_fn(move || {
        (bits != 0).then(|| {
            let lowest = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            lowest
        })
    })
}

/// Folded, since a hash table uses both the lowest and the highest bits.
#[inline]
pub(crate) fn hash(key: u64) -> u64 {
    let product = u128::from(key) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}
