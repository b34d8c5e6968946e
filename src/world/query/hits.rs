//! The results of a query, in a buffer that is used again and again.

use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use super::sort::{Found, Spare, sort};
use crate::accessors::getters;
use crate::id::UnitId;
use crate::math::Fx;
use crate::narrow::{Contact, distance};
use crate::world::{Order, Slot, Touching};

/// Up to this limit, hits that come roughly in order are kept in order as they come.
const MOST_KEPT_SORTED: usize = 32;

getters! {
    /// One unit that a query found.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Hit {
        /// The unit.
        id: UnitId,
        /// For a sweep: the time, point and normal.
        contact: Option<Contact>,
        /// The distance from the query's origin to the unit's body, whatever the target radius, rounded
        /// up. It is negative inside the body, and for a sweep it is measured at the start.
        /// `None` unless the buffer was made [with edge distances](Hits::with_edge_distances).
        edge_distance: Option<Fx>,
    }
    private {
        distance: LazyDistance,
    }
}

impl Hit {
    /// The distance from the query's origin, rounded up: to the unit's position, or for a nearest
    /// query the signed distance to the unit as the target radius sees it.
    #[inline]
    pub fn distance(&self) -> Fx {
        self.distance.get()
    }

    #[cfg(feature = "replay")]
    #[inline]
    pub(crate) const fn lazy_distance(&self) -> LazyDistance {
        self.distance
    }
}

/// The signed root of a square, less a radius. Most games never ask for it, so the root waits.
#[derive(Clone, Copy, Debug, Default, Eq)]
#[repr(C, packed(8))]
pub(crate) struct LazyDistance {
    square: i128,
    radius: Fx,
}

impl LazyDistance {
    #[inline]
    pub(crate) fn get(self) -> Fx {
        signed_root(self.square) - self.radius
    }
}

impl PartialEq for LazyDistance {
    fn eq(&self, other: &Self) -> bool {
        key_of(self.square, self.radius) == key_of(other.square, other.radius)
    }
}

impl fmt::Debug for Hit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut hit = f.debug_struct("Hit");
        hit.field("id", &self.id)
            .field("distance", &self.distance())
            .field("contact", &self.contact);
        if let Some(edge_distance) = &self.edge_distance {
            hit.field("edge_distance", edge_distance);
        }
        hit.finish()
    }
}

/// A signed distance in a form that compares exactly with the squared distance of two points.
#[inline]
pub(in crate::world) fn signed_square(distance: Fx) -> i128 {
    distance.wide_product(distance.abs())
}

#[inline]
pub(in crate::world) fn signed_root(square: i128) -> Fx {
    if square < 0 { -distance(-square) } else { distance(square) }
}

/// The signed square of a distance less a radius.
#[inline(always)]
fn key_of(square: i128, radius: Fx) -> i128 {
    if radius == Fx::ZERO { square } else { signed_square(distance(square) - radius) }
}

/// The hits of a query, in order. Each query clears it, and allocates only if it must grow.
#[derive(Clone, Default)]
pub struct Hits {
    pub(crate) found: Vec<Found>,
    spare: Spare,
    /// For a sweep, each hit's contact and squared distance.
    details: Vec<(Contact, i128)>,
    /// In order, each hit's edge distance, if the buffer is to have them.
    edge_distances: Option<Vec<Fx>>,
    /// Still to be taken from the distance of an [only hit](Self::push_only).
    radius: Fx,
    blocker: Option<Hit>,
    /// Room for the walls that a sweep touches at one time.
    pub(super) around: Vec<Touching>,
    order: Order,
    limit: usize,
}

impl Hits {
    /// An empty buffer.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty buffer whose hits also give their [edge distances](Hit::edge_distance), as for
    /// damage that falls off. Other buffers are spared that work.
    ///
    /// ```
    /// use hitlock::{Hits, Query, Shape, Unit, UnitId, World, fx, vec2};
    ///
    /// let mut world = World::new();
    /// world.insert(UnitId::new(1), Unit::circle(fx!(2))?.at(vec2!(3, 4)))?;
    /// let mut hits = Hits::with_edge_distances();
    /// world.query(&Query::overlap(Shape::circle(fx!(4))?), &mut hits)?;
    /// let hit = hits.first().unwrap();
    /// assert_eq!((hit.distance(), hit.edge_distance()), (fx!(5), Some(fx!(3))));
    /// # Ok::<(), hitlock::Error>(())
    /// ```
    pub fn with_edge_distances() -> Self {
        Self { edge_distances: Some(Vec::new()), ..Self::default() }
    }

    /// The number of hits.
    #[inline]
    pub fn len(&self) -> usize {
        self.found.len()
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    /// The hit at an index of the order.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Hit> {
        let edge_distance = self.edge_distances.as_ref().and_then(|all| all.get(index).copied());
        self.found.get(index).map(|found| Hit { edge_distance, ..self.hit(found) })
    }

    /// The first hit.
    #[inline]
    pub fn first(&self) -> Option<Hit> {
        self.get(0)
    }

    /// The wall that ended a sweep, with the time and point at which it did. It is among the hits
    /// only if it is a target.
    ///
    /// ```
    /// use hitlock::{Hits, Query, Shape, Stops, Unit, UnitId, World, vec2};
    ///
    /// let (wall, mut world, mut hits) = (UnitId::new(1), World::new(), Hits::new());
    /// world.insert(wall, Unit::new(Shape::rect(vec2!(1, 4))?)?.with_wall(Stops::ALL))?;
    /// world.insert(UnitId::new(2), Unit::point().at(vec2!(3, 0)))?;
    /// world.query(&Query::ray_between(vec2!(-5, 0), vec2!(5, 0)), &mut hits)?;
    /// let blocker = hits.blocker().unwrap();
    /// assert!(hits.is_empty() && blocker.id() == wall);
    /// assert_eq!(blocker.contact().unwrap().point(), vec2!(-1, 0));
    /// # Ok::<(), hitlock::Error>(())
    /// ```
    #[inline]
    pub const fn blocker(&self) -> Option<Hit> {
        self.blocker
    }

    pub(in crate::world) fn set_blocker(&mut self, id: UnitId, contact: Contact, square: i128) {
        let distance = LazyDistance { square, radius: Fx::ZERO };
        self.blocker = Some(Hit { id, contact: Some(contact), edge_distance: None, distance });
    }

    /// The hits.
    #[inline]
    pub fn iter(&self) -> HitIter<'_> {
        HitIter { list: List::Hits(self), rest: 0..self.len() }
    }

    /// The ids of the units that were hit.
    #[inline]
    pub fn ids(&self) -> impl ExactSizeIterator<Item = UnitId> + DoubleEndedIterator + Clone {
        self.found.iter().map(|found| found.id)
    }

    #[inline]
    pub(crate) fn slots(&self) -> impl ExactSizeIterator<Item = Slot> + Clone {
        self.found.iter().map(|found| found.slot)
    }

    #[inline]
    pub(crate) fn hit(&self, found: &Found) -> Hit {
        let (contact, square) = match self.details.get(found.detail as usize) {
            Some(&(contact, square)) => (Some(contact), square),
            None => (None, found.key),
        };
        let distance = LazyDistance { square, radius: self.radius };
        Hit { id: found.id, contact, edge_distance: None, distance }
    }

    #[inline]
    pub(crate) fn begin(&mut self, order: Order, limit: Option<u32>) {
        self.found.clear();
        self.details.clear();
        (self.order, self.radius, self.blocker) = (order, Fx::ZERO, None);
        self.set_limit(limit);
    }

    #[inline]
    pub(in crate::world) fn set_limit(&mut self, limit: Option<u32>) {
        self.limit = limit.map_or(usize::MAX, |limit| limit as usize);
    }

    #[inline]
    pub(crate) fn push(&mut self, key: i128, id: UnitId, slot: Slot) {
        self.found.push(Found { key, id, slot, detail: 0 });
    }

    /// Gives an empty buffer a round unit, by its radius and the squared distance of its centre. Most
    /// often no other comes to be compared with it, and its distance takes no root until it is read.
    #[inline(always)]
    pub(super) fn push_only(&mut self, square: i128, radius: Fx, id: UnitId, slot: Slot) {
        self.radius = radius;
        self.push(square, id, slot);
    }

    /// [`offer_first`](Self::offer_first), where there may be an [only hit](Self::push_only).
    #[inline]
    pub(super) fn offer_rival(&mut self, key: i128, id: UnitId, slot: Slot) {
        if let Some(only) = self.found.first_mut() {
            only.key = key_of(only.key, core::mem::take(&mut self.radius));
        }
        self.offer_first(key, id, slot);
    }

    #[inline]
    pub(in crate::world) fn wants_only_the_first(&self) -> bool {
        self.limit == 1 && self.order == Order::Distance
    }

    /// Adds a hit. If that fills the limit, gives the key and slot of the last hit that is still
    /// wanted: any later in the order can then be left out.
    #[inline]
    pub(in crate::world) fn offer(
        &mut self,
        key: i128,
        id: UnitId,
        slot: Slot,
    ) -> Option<(i128, Slot)> {
        if self.wants_only_the_first() {
            self.offer_first(key, id, slot)
        } else {
            self.offer_among_many(key, id, slot)
        }
    }

    #[inline]
    fn offer_first(&mut self, key: i128, id: UnitId, slot: Slot) -> Option<(i128, Slot)> {
        let detail = self.details.len() as u32;
        match self.found.first_mut() {
            Some(best) if (best.key, best.id) <= (key, id) => return None,
            Some(best) => *best = Found { key, id, slot, detail },
            None => self.found.push(Found { key, id, slot, detail }),
        }
        Some((key, slot))
    }

    #[inline(never)]
    fn offer_among_many(&mut self, key: i128, id: UnitId, slot: Slot) -> Option<(i128, Slot)> {
        let found = Found { key, id, slot, detail: self.details.len() as u32 };
        if self.limit <= MOST_KEPT_SORTED && self.order == Order::Distance {
            let before = self.found.iter().rposition(|other| (other.key, other.id) <= (key, id));
            if before.is_some_and(|index| self.found[index].id == id) {
                return None;
            }
            self.found.insert(before.map_or(0, |index| index + 1), found);
            self.found.truncate(self.limit);
        } else {
            self.found.push(found);
            if self.found.len() / 2 < self.limit || self.order != Order::Distance {
                return None;
            }
            self.finish();
        }
        self.found
            .last()
            .filter(|_| self.found.len() == self.limit)
            .map(|last| (last.key, last.slot))
    }

    /// Whether a sweep's only hit is settled against a unit, since a lower id is hit at the start.
    #[inline]
    pub(in crate::world) fn is_closed_to(&self, id: UnitId) -> bool {
        self.limit == 1 && self.found.first().is_some_and(|best| (best.key == 0) & (best.id < id))
    }

    /// [`offer`](Self::offer) for a sweep. Gives the latest time that is still wanted.
    #[inline(always)]
    pub(crate) fn offer_contact(
        &mut self,
        contact: Contact,
        square: i128,
        id: UnitId,
        slot: Slot,
    ) -> Option<Fx> {
        let latest = self.offer(contact.time.wide(), id, slot).map(|(key, _)| Fx::from_wide(key));
        self.details.push((contact, square));
        latest
    }

    /// Gives some of a sweep's hits a later contact. It must be [finished](Self::finish) after that.
    pub(crate) fn put_off(&mut self, mut later: impl FnMut(Slot, Contact) -> Option<Contact>) {
        for found in &mut self.found {
            let (contact, _) = &mut self.details[found.detail as usize];
            *contact = later(found.slot, *contact).unwrap_or(*contact);
            found.key = contact.time.wide();
        }
    }

    /// Orders the hits, drops any that was proposed twice, and applies the limit.
    #[inline]
    pub(crate) fn finish(&mut self) {
        if self.found.len() > 1 {
            self.sort(self.limit);
        }
        self.found.truncate(self.limit);
    }

    /// Orders the hits, and keeps the first that are wanted, up to the limit. No more are asked about.
    pub(crate) fn keep_first(&mut self, mut is_wanted: impl FnMut(Slot) -> bool) {
        if self.found.len() > 1 {
            self.sort(usize::MAX);
        }
        let mut room = self.limit;
        self.found.retain(|found| {
            let is_kept = room > 0 && is_wanted(found.slot);
            room -= usize::from(is_kept);
            is_kept
        });
    }

    #[inline]
    pub(in crate::world) fn has_edge_distances(&self) -> bool {
        self.edge_distances.is_some()
    }

    #[inline(never)]
    pub(in crate::world) fn measure_edges(&mut self, measure: impl Fn(Slot) -> Fx) {
        if let Some(distances) = &mut self.edge_distances {
            distances.clear();
            distances.extend(self.found.iter().map(|found| measure(found.slot)));
        }
    }

    fn sort(&mut self, wanted: usize) {
        match self.order {
            Order::Distance => sort(&mut self.found, &mut self.spare, wanted, |found| found.key),
            Order::Id => {
                sort(&mut self.found, &mut self.spare, wanted, |found| found.id.get().into())
            }
        }
    }
}

impl PartialEq for Hits {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other) && self.blocker == other.blocker
    }
}

impl Eq for Hits {}

impl fmt::Debug for Hits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}

impl<'a> IntoIterator for &'a Hits {
    type Item = Hit;
    type IntoIter = HitIter<'a>;

    #[inline]
    fn into_iter(self) -> HitIter<'a> {
        self.iter()
    }
}

/// The hits of many casters. Most games read only their ids, so those lie apart.
#[derive(Clone, Debug, Default)]
pub(super) struct HitTable {
    ids: Vec<UnitId>,
    distances: Vec<LazyDistance>,
    /// If they are a sweep's.
    contacts: Vec<Contact>,
}

impl HitTable {
    pub(super) fn clear(&mut self) {
        self.ids.clear();
        self.distances.clear();
        self.contacts.clear();
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.ids.len()
    }

    /// Adds a hit whose distance is the signed root of `square`, less `radius`.
    #[inline]
    pub(super) fn push(&mut self, id: UnitId, square: i128, radius: Fx) {
        self.ids.push(id);
        self.distances.push(LazyDistance { square, radius });
    }

    pub(super) fn append(&mut self, hits: &Hits) {
        for Hit { id, contact, distance, .. } in hits {
            self.push(id, distance.square, distance.radius);
            self.contacts.extend(contact);
        }
    }

    #[inline]
    pub(super) const fn part(&self, rest: Range<usize>) -> HitIter<'_> {
        HitIter { list: List::Table(self), rest }
    }

    #[inline]
    fn get(&self, index: usize) -> Option<Hit> {
        let (&id, &distance) = (self.ids.get(index)?, self.distances.get(index)?);
        let contact = self.contacts.get(index).copied();
        Some(Hit { id, contact, edge_distance: None, distance })
    }
}

/// The iterator of [`Hits::iter`].
#[derive(Clone, Debug)]
pub struct HitIter<'a> {
    list: List<'a>,
    rest: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
enum List<'a> {
    Hits(&'a Hits),
    Table(&'a HitTable),
}

impl HitIter<'_> {
    pub(super) fn empty() -> Self {
        static NONE: HitTable =
            HitTable { ids: Vec::new(), distances: Vec::new(), contacts: Vec::new() };
        NONE.part(0..0)
    }
}

impl Iterator for HitIter<'_> {
    type Item = Hit;

    #[inline]
    fn next(&mut self) -> Option<Hit> {
        match (self.list, self.rest.next()?) {
            (List::Hits(hits), index) => hits.get(index),
            (List::Table(table), index) => table.get(index),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.rest.size_hint()
    }
}

impl ExactSizeIterator for HitIter<'_> {}
