//! Which of the indexes a search needs, and how it asks each.

use alloc::vec::Vec;
use core::mem::take;

use crate::broad::{Batch, Grid, Index, Probe, ShortList, TagTest, Visit};
use crate::math::{Fx, Vec2};
use crate::shape::Bounds;
use crate::world::storage::indexes::Indexes;
use crate::world::{Sizing, Slot, World, work};

/// A bit for each faction that a search must look for among the discs, and among the other bodies.
#[derive(Clone, Copy)]
pub(in crate::world) struct Selection {
    round: u64,
    shaped: u64,
}

/// One index, as a search is to use it. The searches are those of [`Index`].
#[derive(Clone, Copy)]
pub(in crate::world) struct Source<'a> {
    index: &'a Index,
    groups: u64,
    /// All of its candidates, if they are known already.
    few: Option<&'a ShortList>,
    /// What to add to a probe's radius.
    pub(in crate::world) margin: Fx,
    /// Whether the target radius makes all of its units round.
    pub(in crate::world) all_round: bool,
}

impl Source<'_> {
    /// Whether the bounds of each candidate meet the area of the search.
    #[inline]
    pub(in crate::world) fn are_near(self) -> bool {
        self.few.is_some()
    }

    #[inline(always)]
    pub(in crate::world) fn within(
        self,
        probe: &Probe,
        bounds: &Bounds,
        visit: &mut dyn FnMut(&Batch<'_>) -> bool,
    ) -> bool {
        match self.few {
            Some(few) => visit(&few.batch()),
            None => self.index.within(self.groups, probe, bounds, visit),
        }
    }

    #[inline]
    pub(in crate::world) fn list(self, bounds: Bounds, most: usize, slots: &mut Vec<Slot>) {
        match self.few {
            Some(few) => slots.extend(few.batch().keys()),
            None => self.index.list(self.groups, bounds, most, slots),
        }
    }

    #[inline(always)]
    pub(in crate::world) fn along(
        self,
        probe: &Probe,
        motion: Vec2,
        latest: &mut Fx,
        visit: Visit<'_, '_>,
    ) {
        match self.few {
            Some(few) => visit(&few.batch(), latest),
            None => self.index.along(self.groups, probe, motion, latest, visit),
        }
    }

    #[inline]
    pub(in crate::world) fn nearest(
        self,
        probe: &Probe,
        range: &mut Fx,
        visit: &mut dyn FnMut(Slot, &mut Fx),
    ) {
        match self.few {
            Some(few) => few.batch().keys().for_each(|slot| visit(slot, range)),
            None => self.index.nearest(self.groups, probe, range, visit),
        }
    }
}

impl Indexes {
    /// [`select`](Self::select), without the groups in which no unit has a faction.
    #[inline(always)]
    pub(in crate::world) fn select_targets(
        &self,
        factions: u64,
        test: Option<TagTest>,
    ) -> Selection {
        let Selection { round, shaped } = self.select(factions, test);
        let [no_round, no_shaped] =
            [&self.round, &self.hulls].map(|index| index.tag_counts.without_faction());
        Selection { round: round & !no_round, shaped: shaped & !no_shaped }
    }

    /// Where the units of some groups are that may pass a test.
    #[inline(always)]
    pub(in crate::world) fn select(&self, factions: u64, test: Option<TagTest>) -> Selection {
        let (round, hulls) = (&self.round.tag_counts, &self.hulls.tag_counts);
        let Some(test) = test else {
            let (round, shaped) = (round.occupied(factions), hulls.occupied(factions));
            return Selection { round, shaped };
        };
        Selection { round: round.select(factions, test), shaped: hulls.select(factions, test) }
    }

    /// The grid that holds all of a selection, if its units are round and there is one.
    #[inline]
    pub(in crate::world) fn only_grid(&self, selection: Selection) -> Option<&Grid> {
        if selection.shaped == 0 { self.round.only_grid(selection.round) } else { None }
    }
}

impl World {
    /// Calls `search` for each index that holds some of a selection, as the rule sees them. If the
    /// rule has both a body and a circle, two of them can propose one unit. Bodies that keep out of
    /// `area` may be left out.
    #[inline]
    pub(in crate::world) fn each_source(
        &self,
        Selection { round, shaped }: Selection,
        rule: Sizing,
        area: impl FnOnce() -> Bounds,
        mut search: impl FnMut(Source<'_>),
    ) {
        self.meter.charge(work::SEARCH);
        if self.meter.is_exhausted() {
            return;
        }
        let (indexes, circle) = (&self.store.indexes, rule.circle.unwrap_or_default());
        let mut hulls = if rule.has_body { shaped } else { 0 };
        let mut anchors = if rule.circle.is_some() { shaped } else { 0 };
        let mut near = ShortList::default();
        let few = (hulls != 0 && self.gather(hulls, area(), &mut near)).then_some(&near);
        if few.is_some_and(ShortList::is_empty) {
            hulls = 0;
        }
        let circles = |index, groups, all_round| Source {
            index,
            groups,
            few: None,
            margin: circle,
            all_round,
        };
        // A loop, so that the search is compiled once.
        let mut source = circles(&indexes.round, round, true);
        loop {
            if source.groups != 0 {
                search(source);
            }
            source = if hulls | anchors == 0 {
                return;
            } else if hulls != 0 {
                Source { few, margin: Fx::ZERO, ..circles(&indexes.hulls, take(&mut hulls), false) }
            } else {
                circles(&indexes.anchors, take(&mut anchors), !rule.has_body)
            };
        }
    }

    /// Lists the bodies of some factions that are no discs and may be in an area, if they are few.
    #[inline(never)]
    fn gather(&self, factions: u64, area: Bounds, few: &mut ShortList) -> bool {
        let is_wanted = |group: u8| factions >> (group % 64) & 1 != 0;
        let list = |slot| {
            !self.is_near_body(slot, area)
                || !is_wanted(self.get(slot).faction().group())
                || few.push(slot)
        };
        let search = self.store.indexes.footprint.search(factions, area);
        search.is_some_and(|it| it.is_quick() && it.each(|kind| is_wanted(kind.group), list))
    }

    /// Whether a key of the footprint is a body that may be in an area.
    #[inline(always)]
    pub(super) fn is_near_body(&self, slot: Slot, area: Bounds) -> bool {
        let indexes = &self.store.indexes;
        indexes.is_shaped(slot) && indexes.hull_bounds(slot, self.get(slot)).overlaps(area)
    }
}
