//! Which tags the entries of each group have, so that a search can skip whole groups.

use super::ones;

/// What a search asks of an entry's tags, each a bit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct TagTest {
    /// If there are any, it needs one of them.
    pub(crate) any: u64,
    pub(crate) required: u64,
    pub(crate) excluded: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Census {
    /// For each tag, the entries that have it.
    counts: [u32; 64],
    len: u32,
    /// The tags that some entry has, and those that every entry has.
    of_some: u64,
    of_every: u64,
}

impl Default for Census {
    fn default() -> Self {
        Self { counts: [0; 64], len: 0, of_some: 0, of_every: 0 }
    }
}

impl Census {
    pub(crate) fn add(&mut self, tags: u64) {
        ones(tags).for_each(|tag| self.counts[tag] += 1);
        self.of_every = if self.len == 0 { tags } else { self.of_every & tags };
        self.of_some |= tags;
        self.len += 1;
    }

    pub(crate) fn remove(&mut self, tags: u64) {
        ones(tags).for_each(|tag| self.counts[tag] -= 1);
        self.len -= 1;
        for tag in ones(self.of_some) {
            self.of_some &= !(u64::from(self.counts[tag] == 0) << tag);
            self.of_every |= u64::from(self.counts[tag] == self.len) << tag;
        }
    }

    /// False only if every entry fails the test.
    #[inline]
    pub(crate) fn may_pass(&self, test: TagTest) -> bool {
        (self.len > 0)
            & (test.any == 0 || test.any & self.of_some != 0)
            & (test.required & !self.of_some == 0)
            & (test.excluded & self.of_every == 0)
    }
}
