//! One query for many casters.
//!
//! The casters are sorted into zones of the map, so that those who stand together can
//! [share a search](super::shared_search), and threads can share out the map.

use alloc::vec::Vec;
use core::fmt;

use hashbrown::HashTable;

use super::hits::HitTable;
use super::shared_search::{Answer, Caster, SQUARES, SharedSearch};
use crate::broad::hash;
use crate::error::{Error, check_count};
use crate::id::UnitId;
use crate::parallel::{UNITS_A_SHARE, each_share, in_pool};
use crate::prefetch::prefetch;
use crate::world::{Faction, Hit, HitIter, Hits, Query, Slot, World};

/// The hits of each caster of [`World::query_each`]. Each call clears it, and allocates only if it must grow.
#[derive(Clone, Default)]
pub struct HitLists {
    casters: Casters,
    /// By place, where each caster's part of its worker's hits ends.
    ends: Vec<usize>,
    workers: Vec<Worker>,
    /// A place, shifted right by so many bits, is the number of its worker.
    share_bits: u32,
}

#[derive(Clone, Default)]
struct Worker {
    search: SharedSearch,
    one: Hits,
    /// The place of its first caster.
    first: usize,
    all: HitTable,
    /// The casters whose sweeps a wall ended, by place.
    blockers: Vec<(usize, Hit)>,
}

/// The casters by zone, and in a zone by square. A zone holds one faction. A caster's number in
/// that order is its place.
#[derive(Clone, Default)]
struct Casters {
    /// By place.
    sorted: Vec<Caster>,
    /// By the caster's index, its place. During the sort, the number of its square.
    places: Vec<u32>,
    /// In the order of the map, each zone's key and the place after its last caster.
    zones: Vec<(u64, u32)>,
    /// The buffers of the sort. By its key, the number of each zone's first square.
    numbers: HashTable<(u64, u32)>,
    counts: Vec<u32>,
    unsorted: Vec<Caster>,
}

impl Casters {
    /// A counting sort.
    fn sort(&mut self, world: &World, ids: &[UnitId]) -> Result<(), Error> {
        let Self { sorted, places, zones, numbers, counts, unsorted } = self;
        numbers.clear();
        counts.clear();
        places.resize(ids.len(), 0);
        sorted.resize(ids.len(), Caster::default());
        unsorted.resize(ids.len(), Caster::default());
        let zone_bits: [u32; Faction::COUNT as usize] =
            core::array::from_fn(|group| world.store.indexes.round.zone_bits(group as u8));
        // A cache of `numbers` by place on the map, which spares most casters a search. No key is
        // `u64::MAX`, since its low byte is a faction.
        let mut guesses = [(u64::MAX, 0); 256];
        for ((id, caster), square) in
            world.store.prefetching(ids).zip(&mut *unsorted).zip(&mut *places)
        {
            let Some(found) = world.find(id) else { return Err(Error::MissingCaster { id }) };
            let (at, faction) = (world.get(found).position(), world.get(found).faction());
            let bits = zone_bits[usize::from(faction.group())];
            let ([x, y], own) = Caster::new(found, at, bits);
            // A zone's numbers have 27 bits each.
            let key = (((y << 28) + x) << 8) as u64 | u64::from(faction.get());
            let guess = &mut guesses[(x + 16 * y + 136 * i64::from(faction.get())) as usize % 256];
            if guess.0 != key {
                let new = || {
                    counts.extend([0; SQUARES]);
                    (key, (counts.len() - SQUARES) as u32)
                };
                let entry = numbers.entry(hash(key), |it| it.0 == key, |it| hash(it.0));
                *guess = *entry.or_insert_with(new).get();
            }
            (*caster, *square) = (own, guess.1 + own.square());
        }
        places.iter().for_each(|&square| counts[square as usize] += 1);
        zones.clear();
        zones.extend(&*numbers);
        zones.sort_unstable_by_key(|&(key, _)| key);
        let mut end = 0;
        for (_, zone) in zones {
            for count in &mut counts[*zone as usize..][..SQUARES] {
                end += core::mem::replace(count, end);
            }
            *zone = end;
        }
        prefetch(sorted, ids.len(), |caster| caster.square().into());
        for (&caster, place) in unsorted.iter().zip(places) {
            let next = &mut counts[*place as usize];
            (*place, *next) = (*next, *next + 1);
            sorted[*place as usize] = caster;
        }
        Ok(())
    }

    /// Those from one place to another, zone by zone.
    fn between(&self, mut start: usize, end: usize) -> impl Iterator<Item = &[Caster]> {
        let zones = &self.zones[self.zones.partition_point(|zone| zone.1 as usize <= start)..];
        zones.iter().map_while(move |zone| {
            let casters = &self.sorted[start..end.min(zone.1 as usize)];
            start += casters.len();
            (!casters.is_empty()).then_some(casters)
        })
    }
}

impl Worker {
    fn run(
        &mut self,
        (world, query): (&World, &Query),
        casters: &Casters,
        first: usize,
        ends: &mut [usize],
    ) {
        self.first = first;
        let (Self { search, one, all, blockers, .. }, mut alone) = (self, query.clone());
        all.clear();
        blockers.clear();
        let mut ask = |caster: Slot, place: usize, all: &mut HitTable| {
            alone.caster = Some(world.get(caster).id());
            // The query has passed its check, and the caster is there.
            _ = world.query(&alone, one);
            all.append(one);
            blockers.extend(one.blocker().map(|wall| (place, wall)));
        };
        let (ask, mut done): (&mut dyn FnMut(_, _, &mut _), _) = (&mut ask, 0);
        for casters in casters.between(first, first + ends.len()) {
            search.run(
                world,
                query,
                casters,
                #[inline(always)]
                |caster, answer| {
                    match answer {
                        Answer::Nothing => {}
                        Answer::Only(it) => all.push(world.get(it.slot).id(), it.square, it.radii),
                        Answer::Unknown => ask(caster, first + done, all),
                    }
                    ends[done] = all.len();
                    done += 1;
                },
            );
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
        let HitLists { casters: sorted, ends, workers, share_bits } = lists;
        let query = query.clone().cast_by(UnitId::new(0));
        (query.check())
            .and_then(|()| check_count("casters", casters.len(), Self::MAX_UNITS))
            .and_then(|()| sorted.sort(self, casters))
            .inspect_err(|_| sorted.places.clear())?;
        self.store.indexes.round.prefetch_for(casters.len());
        self.store.indexes.hulls.prefetch_for(casters.len());
        ends.resize(casters.len(), 0);
        in_pool(casters.len() >= 4 * UNITS_A_SHARE, || {
            *share_bits = each_share(workers, ends, UNITS_A_SHARE, |worker, share, ends| {
                worker.run((self, &query), sorted, share.first, ends)
            });
        });
        Ok(())
    }
}

impl HitLists {
    /// An empty buffer.
    pub fn new() -> Self {
        Self::default()
    }

    /// The place of the caster at an index, and its worker.
    #[inline]
    fn find(&self, index: usize) -> Option<(usize, &Worker)> {
        let place = *self.casters.places.get(index)? as usize;
        Some((place, &self.workers[place >> self.share_bits]))
    }

    /// The hits of the caster at an index, in order. There are none beyond the last caster.
    #[inline]
    pub fn get(&self, index: usize) -> HitIter<'_> {
        let Some((place, worker)) = self.find(index) else { return HitIter::empty() };
        let start = if worker.first == place { 0 } else { self.ends[place - 1] };
        worker.all.part(start..self.ends[place])
    }

    /// The first of those.
    #[inline]
    pub fn first(&self, index: usize) -> Option<Hit> {
        self.get(index).next()
    }

    /// The [wall](Hits::blocker) that ended the sweep of the caster at an index.
    pub fn blocker(&self, index: usize) -> Option<Hit> {
        let (place, Worker { blockers, .. }) = self.find(index)?;
        blockers.binary_search_by_key(&place, |&(own, _)| own).ok().map(|found| blockers[found].1)
    }

    /// Each caster's hits.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = HitIter<'_>> {
        (0..self.casters.places.len()).map(|index| self.get(index))
    }
}

impl fmt::Debug for HitLists {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(Vec::from_iter)).finish()
    }
}
