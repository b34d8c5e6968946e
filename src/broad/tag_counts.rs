//! Which tags the entries of each group have, so that a search can skip whole groups.

use alloc::vec::Vec;

use super::ones;

/// An entry's 64 tags, and above them a bit for each thing that it stops, and one for having no faction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Traits(u128);

const FIRST_STOP: usize = 64;
const NO_FACTION: usize = 67;
const TRAITS: usize = 68;

impl Traits {
    #[inline]
    pub(crate) const fn new(tags: u64, stops: u8, has_no_faction: bool) -> Self {
        Self(tags as u128 | (stops as u128) << FIRST_STOP | (has_no_faction as u128) << NO_FACTION)
    }

    #[inline]
    fn ones(self) -> impl Iterator<Item = usize> {
        ones(self.0 as u64).chain(ones((self.0 >> 64) as u64).map(|bit| bit + 64))
    }
}

/// What a search asks of an entry's tags, each a bit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct TagTest {
    /// If there are any, it needs one of them.
    pub(crate) any: u64,
    /// Or else to stop one of these. Only the choice of groups looks at it.
    pub(crate) stops: u8,
    pub(crate) required: u64,
    pub(crate) excluded: u64,
}

impl TagTest {
    #[inline]
    pub(crate) fn passes(self, tags: u64) -> bool {
        ((self.any == 0) | (tags & self.any != 0))
            & (!tags & self.required | tags & self.excluded == 0)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TagCounts {
    groups: Vec<Counts>,
    /// By tag.
    holders: Vec<Holders>,
    /// A bit for each group that has entries.
    occupied: u64,
    /// And for each in which none has a faction.
    without_faction: u64,
}

#[derive(Clone, Debug)]
struct Counts {
    len: u32,
    /// The tags that some entry has, and for each tag how many do.
    tags: u128,
    by_tag: [u32; TRAITS],
}

/// A bit for each group in which some entry has a tag, and for each in which every entry does.
#[derive(Clone, Copy, Debug, Default)]
struct Holders {
    some: u64,
    every: u64,
}

fn with_bit(bits: u64, bit: usize, is_set: bool) -> u64 {
    bits & !(1 << bit) | u64::from(is_set) << bit
}

impl TagCounts {
    pub(crate) fn add(&mut self, group: u8, tags: Traits) {
        if self.groups.len() <= usize::from(group) {
            self.groups
                .resize(usize::from(group) + 1, Counts { len: 0, tags: 0, by_tag: [0; TRAITS] });
            self.holders.resize(TRAITS, Holders::default());
        }
        self.count(group.into(), tags, 1);
    }

    pub(crate) fn remove(&mut self, group: u8, tags: Traits) {
        self.count(group.into(), tags, -1);
    }

    fn count(&mut self, group: usize, Traits(tags): Traits, change: i32) {
        let counts = &mut self.groups[group];
        counts.len = counts.len.wrapping_add_signed(change);
        self.occupied = with_bit(self.occupied, group, counts.len > 0);
        for tag in Traits(counts.tags | tags).ones() {
            let count = counts.by_tag[tag].wrapping_add_signed(change * (tags >> tag & 1) as i32);
            counts.by_tag[tag] = count;
            counts.tags = counts.tags & !(1 << tag) | u128::from(count > 0) << tag;
            let Holders { some, every } = &mut self.holders[tag];
            *some = with_bit(*some, group, count > 0);
            *every = with_bit(*every, group, count > 0 && count == counts.len);
        }
        self.without_faction = self.holders[NO_FACTION].every;
    }

    /// Those of some groups that have entries.
    #[inline]
    pub(crate) fn occupied(&self, groups: u64) -> u64 {
        groups & self.occupied
    }

    /// The groups in which no entry has a faction.
    #[inline]
    pub(crate) fn without_faction(&self) -> u64 {
        self.without_faction
    }

    /// Those of some groups that may have an entry which passes a test.
    #[inline(never)]
    pub(crate) fn select(&self, groups: u64, test: TagTest) -> u64 {
        let (mut groups, Some(holders)) =
            (self.occupied(groups), self.holders.first_chunk::<TRAITS>())
        else {
            return 0;
        };
        if test.any != 0 || test.stops != 0 {
            let any = Traits::new(test.any, test.stops, false);
            groups &= any.ones().fold(0, |some, tag| some | holders[tag].some);
        }
        ones(test.required).for_each(|tag| groups &= holders[tag].some);
        ones(test.excluded).for_each(|tag| groups &= !holders[tag].every);
        groups
    }
}
