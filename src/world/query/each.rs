//! One query for many casters.
//!
//! The casters are sorted into squares of the map, so that those who stand together can
//! [share a search](super::shared_search), and threads can share out the map.

use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use hashbrown::HashTable;

use super::shared_search::SharedSearch;
use crate::broad::hash;
use crate::error::{Error, check_count};
use crate::id::UnitId;
use crate::parallel::{UNITS_A_SHARE, each_share};
use crate::world::{Faction, Hit, HitIter, Hits, Query, Slot, World};

/// The hits of each caster of [`World::query_each`]. Each call clears it, and allocates only if it must grow.
#[derive(Clone, Default)]
pub struct HitLists {
    /// By square.
    hits: Hits,
    /// By the caster's index, its part of `hits`.
    ranges: Vec<Range<usize>>,
    /// The casters whose sweeps a wall ended, by their indexes.
    blockers: Vec<(u32, Hit)>,
    casters: Vec<Caster>,
    squares: Squares,
    workers: Vec<Worker>,
}

/// A caster, in the order of the map.
#[derive(Clone, Copy, Default)]
pub(super) struct Caster {
    pub(super) slot: Slot,
    /// In the list that was given.
    index: u32,
    /// The number of its square, which holds one faction.
    square: u32,
    hit_count: u32,
}

#[derive(Clone, Default)]
struct Worker {
    search: SharedSearch,
    one: Hits,
    all: Hits,
    blockers: Vec<(u32, Hit)>,
}

/// The buffers of a counting sort.
#[derive(Clone, Default)]
struct Squares {
    numbers: HashTable<([i64; 2], u32)>,
    ends: Vec<u32>,
    unsorted: Vec<Caster>,
}

impl Squares {
    fn sort(
        &mut self,
        world: &World,
        ids: &[UnitId],
        sorted: &mut Vec<Caster>,
    ) -> Result<(), Error> {
        let Self { numbers, ends, unsorted } = self;
        numbers.clear();
        ends.clear();
        let digest = |[x, y]: [i64; 2]| hash((x ^ y.rotate_left(32)) as u64);
        let mut size_bits = [None; Faction::COUNT as usize];
        unsorted.resize(ids.len(), Caster::default());
        for ((index, &id), caster) in (0..).zip(ids).zip(&mut *unsorted) {
            let Some(slot) = world.find(id) else { return Err(Error::MissingCaster { id }) };
            let (at, faction) = (world.get(slot).position(), world.get(slot).faction());
            let bits = *size_bits[usize::from(faction.group())]
                .get_or_insert_with(|| world.store.indexes.round.square_bits(faction.group()));
            let (x, y) = (at.x.to_bits() >> bits, at.y.to_bits() >> bits);
            let key = [x, y << 8 | i64::from(faction.get())];
            let square = match numbers.find(digest(key), |known| known.0 == key) {
                Some(known) => known.1,
                None => {
                    numbers.insert_unique(digest(key), (key, ends.len() as u32), |it| digest(it.0));
                    ends.push(0);
                    ends.len() as u32 - 1
                }
            };
            ends[square as usize] += 1;
            *caster = Caster { slot, index, square, hit_count: 0 };
        }
        (1..ends.len()).for_each(|square| ends[square] += ends[square - 1]);
        sorted.resize(ids.len(), Caster::default());
        for &caster in &*unsorted {
            ends[caster.square as usize] -= 1;
            sorted[ends[caster.square as usize] as usize] = caster;
        }
        Ok(())
    }
}

impl Worker {
    fn run(&mut self, world: &World, query: &Query, casters: &mut [Caster]) {
        let (Self { search, one, all, blockers }, mut alone) = (self, query.clone());
        for casters in casters.chunk_by_mut(|a, b| a.square == b.square) {
            let mut shared = search.begin(world, query, casters);
            for caster in casters {
                let before = all.len();
                if !shared.as_mut().is_some_and(|shared| shared.answer(caster.slot, all)) {
                    alone.caster = Some(world.get(caster.slot).id());
                    // The query has passed its check, and the caster is there.
                    _ = world.query(&alone, one);
                    all.append(one);
                    blockers.extend(one.blocker().map(|wall| (caster.index, wall)));
                }
                caster.hit_count = (all.len() - before) as u32;
            }
        }
    }
}

impl World {
    /// Runs one query for each of some casters, as for "each soldier's nearest enemy in sight" or "who
    /// is within 3 of each". The hits are those of [`query`](Self::query) with that
    /// [caster](Query::cast_by), but casters that stand together share the work. With the feature
    /// `rayon`, so do threads.
    ///
    /// ```
    /// use hitlock::{Faction, HitLists, Query, Unit, UnitId, World, fx, vec2};
    ///
    /// let (ids, mut world) = ([1, 2, 3].map(UnitId::new), World::new());
    /// world.insert(ids[0], Unit::point())?;
    /// world.insert(ids[1], Unit::point().at(vec2!(30, 0)))?;
    /// world.insert(ids[2], Unit::point().at(vec2!(4, 0)).with_faction(Faction::new(1)))?;
    ///
    /// let mut targets = HitLists::new();
    /// world.query_each(&Query::nearest(fx!(9)), &ids, &mut targets)?;
    /// let target = |index| targets.first(index).map(|hit| hit.id());
    /// assert_eq!([0, 1, 2].map(target), [Some(ids[2]), None, Some(ids[0])]);
    /// # Ok::<(), hitlock::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the query fails its [check](Query::check), or a caster is missing. There are then no lists.
    pub fn query_each(
        &self,
        query: &Query,
        casters: &[UnitId],
        lists: &mut HitLists,
    ) -> Result<(), Error> {
        let HitLists { hits, ranges, blockers, casters: sorted, squares, workers } = lists;
        ranges.clear();
        blockers.clear();
        hits.begin_lists();
        let query = query.clone().cast_by(UnitId::new(0));
        query.check()?;
        check_count("casters", casters.len(), Self::MAX_UNITS)?;
        squares.sort(self, casters, sorted)?;
        workers.iter_mut().for_each(|worker| worker.all.begin_lists());
        each_share(workers, sorted, UNITS_A_SHARE, |worker, _, share| {
            worker.run(self, &query, share)
        });
        workers.iter().for_each(|worker| hits.append(&worker.all));
        workers.iter_mut().for_each(|worker| blockers.append(&mut worker.blockers));
        blockers.sort_unstable_by_key(|&(index, _)| index);
        ranges.resize(casters.len(), 0..0);
        sorted.iter().fold(0, |start, caster| {
            let end = start + caster.hit_count as usize;
            ranges[caster.index as usize] = start..end;
            end
        });
        Ok(())
    }
}

impl HitLists {
    /// An empty buffer.
    pub fn new() -> Self {
        Self::default()
    }

    /// The hits of the caster at an index, in order. There are none beyond the last caster.
    #[inline]
    pub fn get(&self, index: usize) -> HitIter<'_> {
        self.hits.part(self.ranges.get(index).cloned().unwrap_or_default())
    }

    /// The first of those.
    #[inline]
    pub fn first(&self, index: usize) -> Option<Hit> {
        self.get(index).next()
    }

    /// The [wall](Hits::blocker) that ended the sweep of the caster at an index.
    pub fn blocker(&self, index: usize) -> Option<Hit> {
        let found = self.blockers.binary_search_by_key(&index, |&(own, _)| own as usize);
        found.ok().map(|found| self.blockers[found].1)
    }

    /// Each caster's hits.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = HitIter<'_>> {
        self.ranges.iter().map(|range| self.hits.part(range.clone()))
    }
}

impl fmt::Debug for HitLists {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(Vec::from_iter)).finish()
    }
}
