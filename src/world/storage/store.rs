//! The units of a world, with the lookup by id and the spatial indexes kept in step.

use super::indexes::Indexes;
use super::journal::{Journal, JournalPosition, page_slots};
use super::lookup::Lookup;
use super::slot_set::SlotSet;
use crate::broad::ones;
use crate::id::UnitId;
use crate::math::{Fx, Vec2};
use crate::world::{Unit, Units, WorldState};

/// Where a unit is stored. It changes when another unit is removed, and never affects a result.
pub(crate) type Slot = u32;

#[derive(Clone, Debug, Default)]
pub(crate) struct Store {
    pub(crate) units: Units,
    /// Every change to `units` must be noted here.
    pub(crate) journal: Journal,
    by_id: Lookup,
    pub(in crate::world) movers: SlotSet,
    pub(in crate::world) indexes: Indexes,
    /// At least the length of each motion of the latest advance.
    pub(in crate::world) longest_motion: Fx,
    /// How many units that moved.
    moved: usize,
    pub(crate) cell_size: Option<Fx>,
}

/// Whether a slack covers a length, and is not so much wider that searches would feel it.
#[inline]
fn suits(slack: Fx, length: Fx, radius: Fx) -> bool {
    (length <= slack) & (slack.to_bits() <= 2 * length.to_bits() + radius.to_bits() / 2)
}

impl Store {
    #[inline]
    pub(crate) fn find(&self, id: UnitId) -> Option<Slot> {
        self.by_id.find(id, &self.units.hot)
    }

    /// Prefetches what leads from an id to its unit.
    #[inline]
    pub(crate) fn prefetch_lookup(&self, id: UnitId) {
        self.by_id.prefetch(id);
    }

    /// Prefetches a unit, which is best done a little after its [lookup](Self::prefetch_lookup).
    #[inline]
    pub(crate) fn prefetch_unit(&self, id: UnitId) {
        let slot = self.by_id.guess(id).unwrap_or(0);
        self.units.prefetch(slot);
        self.indexes.prefetch_slack(slot);
    }

    /// Gives some ids in turn, and prefetches what it takes to find the later ones.
    #[inline(always)]
    pub(crate) fn prefetching(&self, ids: &[UnitId]) -> impl Iterator<Item = UnitId> {
        const AHEAD: usize = 16;
        ids.iter().enumerate().map(move |(at, &id)| {
            if let Some(later) = ids.get(at..=at + 2 * AHEAD) {
                self.prefetch_lookup(later[2 * AHEAD]);
                self.units.prefetch_hot(self.by_id.guess(later[AHEAD]).unwrap_or(0));
            }
            id
        })
    }

    /// The id must be new.
    pub(in crate::world) fn push(&mut self, id: UnitId, unit: Unit) {
        let slot = self.units.len() as Slot;
        self.journal.fit(self.units.len());
        self.journal.note(slot, id);
        self.units.push(id, unit);
        self.link(slot);
        self.tune();
    }

    pub(in crate::world) fn remove(&mut self, slot: Slot) -> Unit {
        let (last, removed) = (self.units.len() as Slot - 1, self.units.get(slot).to_unit());
        self.journal.note(slot, self.units.get(slot).id());
        self.journal.note_page(last);
        self.unlink(last);
        if slot != last {
            self.unlink(slot);
        }
        self.units.swap_remove(slot);
        if slot != last {
            self.link(slot);
        }
        self.tune();
        removed
    }

    /// Gives a unit new values under the same id.
    pub(in crate::world) fn replace(&mut self, slot: Slot, unit: Unit) {
        let old = self.units.get(slot);
        let same_body = old.is_disc() && unit.body.shape.is_none()
            || (unit.facing, unit.body.radius, unit.body.shape.as_deref())
                == (old.facing(), old.radius(), old.shape());
        let stays = same_body
            && (unit.faction, unit.tags, unit.wall) == (old.faction(), old.tags(), old.wall());
        let is_in_place = (unit.position, unit.body.radius) == (old.position(), old.radius());
        let (id, speed, radius) = (old.id(), unit.velocity.length_bound(), unit.body.radius);
        self.journal.note(slot, id);
        if !stays {
            self.indexes.remove(slot, old);
        }
        self.units.set(slot, id, unit);
        self.movers.set(slot, self.units.get(slot).is_mover());
        if !stays {
            self.indexes.insert(slot, self.units.get(slot));
        } else if !(is_in_place && suits(self.indexes.slack(slot), speed, radius)) {
            self.indexes.refresh(slot, self.units.get(slot), speed);
        }
        self.tune();
    }

    /// A [`tune`](Self::tune) should follow, but one will do for many moves.
    #[inline(always)]
    pub(in crate::world) fn shift(&mut self, slot: Slot, position: Vec2) {
        let hot = &mut self.units.hot[slot as usize];
        self.journal.note(slot, hot.id);
        hot.position = position;
        self.indexes.follow(slot, self.units.get(slot), position);
    }

    #[inline(always)]
    pub(crate) fn set_position(&mut self, slot: Slot, position: Vec2) {
        self.shift(slot, position);
        self.tune();
    }

    /// Moves each unit by the motion in its slot, and leaves its slack wide enough for that.
    pub(in crate::world) fn advance(&mut self, motions: &[Vec2]) {
        self.journal.note_all();
        self.indexes.round.prefetch_for(self.moved);
        (self.longest_motion, self.moved) = (Fx::ZERO, 0);
        for page in 0..self.journal.pages.len() {
            let slots = page_slots(page, motions.len());
            self.advance_page(slots.start as Slot, &motions[slots]);
        }
        self.tune();
    }

    /// Bits say which entries of the indexes must change, since that is hard to predict.
    #[inline]
    fn advance_page(&mut self, first: Slot, motions: &[Vec2]) {
        let slots = first as usize..first as usize + motions.len();
        let slacks = self.indexes.slacks(slots.clone());
        if motions.iter().all(|&motion| motion == Vec2::ZERO)
            && slacks.iter().all(|&slack| slack == Fx::ZERO)
        {
            return;
        }
        let (mut moved, mut unsuited, mut longest) = (0, 0, self.longest_motion);
        for (at, ((hot, motion), &slack)) in
            self.units.hot[slots].iter_mut().zip(motions).zip(slacks).enumerate()
        {
            let length = motion.rough_length();
            hot.position += *motion;
            longest = longest.max(length);
            moved |= u64::from(length != Fx::ZERO) << at;
            unsuited |= u64::from(!suits(slack, length, hot.radius())) << at;
        }
        self.longest_motion = longest;
        if moved != 0 {
            self.journal.note_page(first);
            self.moved += u64::count_ones(moved) as usize;
        }
        for at in ones(unsuited) {
            let (slot, length) = (first + at as Slot, motions[at].rough_length());
            // With room to spare, since a unit in a crowd moves a little differently each tick.
            let roomy = length + Fx::from_bits(length.to_bits() / 8);
            let wanted = roomy.max(self.units.get(slot).velocity().length_bound());
            if wanted != self.indexes.slack(slot) {
                self.indexes.refresh(slot, self.units.get(slot), wanted);
                moved &= !(1 << at);
            }
        }
        for slot in ones(moved).map(|at| first + at as Slot) {
            let unit = self.units.get(slot);
            self.indexes.follow(slot, unit, unit.position());
        }
    }

    /// It must be in range.
    #[inline]
    pub(crate) fn set_velocity(&mut self, slot: Slot, velocity: Vec2) {
        self.units.warm[slot as usize].velocity = velocity;
        let (unit, speed) = (self.units.get(slot), velocity.length_bound());
        self.journal.note(slot, unit.id());
        if !suits(self.indexes.slack(slot), speed, unit.radius()) {
            self.indexes.refresh(slot, unit, speed);
            self.tune();
        }
    }

    /// Makes the units these, in these slots. A unit that kept its slot only has its entry moved.
    pub(in crate::world) fn restore(&mut self, WorldState { units, pages, .. }: &WorldState) {
        let kept = self.units.len().min(units.len());
        (kept..self.units.len()).for_each(|slot| self.unlink(slot as Slot));
        self.each_changed(pages, kept, |store, slot| {
            if store.units.get(slot).id() != units.get(slot).id() {
                store.unlink(slot);
            }
        });
        self.units.truncate(kept);
        self.each_changed(pages, kept, |store, slot| store.restore_unit(slot, units));
        for unit in (kept..units.len()).map(|slot| units.get(slot as Slot)) {
            self.push(unit.id(), unit.to_unit());
        }
        self.journal.note_all();
        self.journal.pages.clone_from(pages);
        self.tune();
    }

    /// Visits those of the first `len` slots whose pages differ from some others.
    #[inline]
    fn each_changed(
        &mut self,
        pages: &[JournalPosition],
        len: usize,
        visit: impl Fn(&mut Self, Slot),
    ) {
        for (page, change) in pages.iter().enumerate() {
            if self.journal.pages.get(page) != Some(change) {
                page_slots(page, len).for_each(|slot| visit(self, slot as Slot));
            }
        }
    }

    /// If the slot had another id, that must be unlinked.
    #[inline]
    fn restore_unit(&mut self, slot: Slot, units: &Units) {
        let (own, saved) = (self.units.get(slot), units.get(slot));
        if own.id() != saved.id() {
            self.units.set(slot, saved.id(), saved.to_unit());
            return self.link(slot);
        }
        if !self.units.is_like(units, slot) {
            return self.replace(slot, saved.to_unit());
        }
        let has_turned = own.velocity() != saved.velocity();
        if own.position() != saved.position() {
            self.units.hot[slot as usize].position = saved.position();
            self.indexes.follow(slot, self.units.get(slot), saved.position());
        }
        if has_turned {
            self.set_velocity(slot, saved.velocity());
        }
    }

    fn link(&mut self, slot: Slot) {
        self.by_id.insert(slot, &self.units.hot);
        self.movers.set(slot, self.units.get(slot).is_mover());
        self.indexes.insert(slot, self.units.get(slot));
    }

    fn unlink(&mut self, slot: Slot) {
        self.by_id.remove(slot, &self.units.hot);
        self.movers.set(slot, false);
        self.indexes.remove(slot, self.units.get(slot));
    }

    /// Lets the indexes follow the density of the units.
    #[inline]
    pub(in crate::world) fn tune(&mut self) {
        if self.indexes.is_due() {
            self.indexes.tune(&self.units, self.cell_size);
        }
    }
}
