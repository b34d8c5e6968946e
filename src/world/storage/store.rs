//! The units of a world, with the lookup by id and the spatial indexes kept in step.

use alloc::vec::Vec;

use super::indexes::Indexes;
use super::journal::{Journal, JournalPosition, page_slots};
use super::lookup::Lookup;
use super::slot_set::SlotSet;
use crate::id::UnitId;
use crate::math::{Fx, Vec2};
use crate::world::{Cold, Hot, WorldState};

/// Where a unit is stored. It changes when another unit is removed, and never affects a result.
pub(crate) type Slot = u32;

#[derive(Clone, Debug, Default)]
pub(crate) struct Store {
    pub(crate) hot: Vec<Hot>,
    pub(crate) cold: Vec<Cold>,
    /// Every change to `hot` or `cold` must be noted here.
    pub(crate) journal: Journal,
    by_id: Lookup,
    pub(in crate::world) movers: SlotSet,
    pub(in crate::world) indexes: Indexes,
    /// At least the length of each motion of the latest advance.
    pub(in crate::world) longest_motion: Fx,
    pub(crate) cell_size: Option<Fx>,
}

fn reserve_one<T>(items: &mut Vec<T>) {
    // Doubling would leave up to half of the largest arrays unused.
    if items.len() == items.capacity() {
        items.reserve_exact(items.len() / 4 + 16);
    }
}

/// Whether a slack covers a length, and is not so much wider that searches would feel it.
#[inline]
fn suits(slack: Fx, length: Fx, radius: Fx) -> bool {
    (length <= slack) & (slack.to_bits() <= 2 * length.to_bits() + radius.to_bits() / 2)
}

impl Store {
    #[inline]
    pub(crate) fn find(&self, id: UnitId) -> Option<Slot> {
        self.by_id.find(id, &self.hot)
    }

    /// The id must be new.
    pub(in crate::world) fn push(&mut self, hot: Hot, cold: Cold) {
        reserve_one(&mut self.hot);
        reserve_one(&mut self.cold);
        self.journal.fit(self.hot.len());
        self.journal.note(self.hot.len() as Slot, hot.id);
        self.hot.push(hot);
        self.cold.push(cold);
        self.link(self.hot.len() - 1);
        self.tune();
    }

    pub(in crate::world) fn remove(&mut self, slot: Slot) -> (Hot, Cold) {
        let (slot, last) = (slot as usize, self.hot.len() - 1);
        self.journal.note(slot as Slot, self.hot[slot].id);
        self.journal.note_page(last as Slot);
        self.unlink(last);
        if slot != last {
            self.unlink(slot);
        }
        let removed = (self.hot.swap_remove(slot), self.cold.swap_remove(slot));
        if slot != last {
            self.link(slot);
        }
        self.tune();
        removed
    }

    /// Gives a unit new values under the same id.
    pub(in crate::world) fn replace(&mut self, slot: Slot, hot: Hot, cold: Cold) {
        let (old_hot, old_cold) = (&mut self.hot[slot as usize], &mut self.cold[slot as usize]);
        let same_body = hot.is_round() && old_hot.is_round()
            || (cold.facing, &cold.shape) == (old_cold.facing, &old_cold.shape);
        let stays =
            same_body && (cold.faction, cold.traits()) == (old_cold.faction, old_cold.traits());
        let is_in_place = (hot.position, hot.radius()) == (old_hot.position, old_hot.radius());
        let speed = cold.velocity.length_bound();
        self.journal.note(slot, hot.id);
        self.movers.set(slot, cold.is_mover());
        if !stays {
            self.indexes.remove(slot, old_cold);
            self.indexes.insert(slot, &hot, &cold);
        }
        (*old_hot, *old_cold) = (hot, cold);
        if stays && !(is_in_place && suits(self.indexes.slack(slot), speed, hot.radius())) {
            self.indexes.refresh(slot, &hot, &self.cold, speed);
        }
        self.tune();
    }

    /// A [`tune`](Self::tune) should follow, but one will do for many moves.
    #[inline]
    pub(in crate::world) fn shift(&mut self, slot: Slot, position: Vec2) {
        let hot = &mut self.hot[slot as usize];
        self.journal.note(slot, hot.id);
        hot.position = position;
        self.indexes.follow(slot, hot, &self.cold);
    }

    #[inline]
    pub(crate) fn set_position(&mut self, slot: Slot, position: Vec2) {
        self.shift(slot, position);
        self.tune();
    }

    /// Moves each unit by the motion in its slot, and leaves its slack wide enough for that.
    pub(in crate::world) fn advance(&mut self, motions: &[Vec2]) {
        self.journal.note_all();
        let mut longest = Fx::ZERO;
        for (slot, (hot, &motion)) in (0..).zip(self.hot.iter_mut().zip(motions)) {
            let slack = self.indexes.slack(slot);
            if motion == Vec2::ZERO && slack == Fx::ZERO {
                continue;
            }
            let (length, mut wanted) = (motion.length_bound(), slack);
            hot.position += motion;
            self.journal.note_page(slot);
            longest = longest.max(length);
            if !suits(slack, length, hot.radius()) {
                // With room to spare, since a unit in a crowd moves a little differently each tick.
                let roomy = length + Fx::from_bits(length.to_bits() / 8);
                wanted = roomy.max(self.cold[slot as usize].velocity.length_bound());
            }
            if wanted != slack {
                self.indexes.refresh(slot, hot, &self.cold, wanted);
            } else if motion != Vec2::ZERO {
                self.indexes.follow(slot, hot, &self.cold);
            }
        }
        self.longest_motion = longest;
        self.tune();
    }

    pub(crate) fn set_velocity(&mut self, slot: Slot, velocity: Vec2) {
        self.replace(
            slot,
            self.hot[slot as usize],
            Cold { velocity, ..self.cold[slot as usize].clone() },
        );
    }

    /// Makes the units these, in these slots. A unit that kept its slot only has its entry moved.
    pub(in crate::world) fn restore(&mut self, WorldState { hot, cold, pages, .. }: &WorldState) {
        let kept = self.hot.len().min(hot.len());
        (kept..self.hot.len()).for_each(|slot| self.unlink(slot));
        self.each_changed(pages, kept, |store, slot| {
            if store.hot[slot].id != hot[slot].id {
                store.unlink(slot);
            }
        });
        self.hot.truncate(kept);
        self.cold.truncate(kept);
        self.each_changed(pages, kept, |store, slot| {
            store.restore_unit(slot, &hot[slot], &cold[slot])
        });
        hot.iter().zip(cold).skip(kept).for_each(|(hot, cold)| self.push(*hot, cold.clone()));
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
        visit: impl Fn(&mut Self, usize),
    ) {
        for (page, change) in pages.iter().enumerate() {
            if self.journal.pages.get(page) != Some(change) {
                page_slots(page, len).for_each(|slot| visit(self, slot));
            }
        }
    }

    /// If the slot had another id, that must be unlinked.
    #[inline]
    fn restore_unit(&mut self, slot: usize, hot: &Hot, cold: &Cold) {
        let (own_hot, own_cold) = (&mut self.hot[slot], &mut self.cold[slot]);
        if own_hot.id != hot.id {
            (*own_hot, *own_cold) = (*hot, cold.clone());
            self.link(slot);
        } else if !own_hot.is_like(hot) || own_cold != cold {
            self.replace(slot as Slot, *hot, cold.clone());
        } else if own_hot.position != hot.position {
            own_hot.position = hot.position;
            self.indexes.follow(slot as Slot, hot, &self.cold);
        }
    }

    fn link(&mut self, slot: usize) {
        self.by_id.insert(slot as Slot, &self.hot);
        self.movers.set(slot as Slot, self.cold[slot].is_mover());
        self.indexes.insert(slot as Slot, &self.hot[slot], &self.cold[slot]);
    }

    fn unlink(&mut self, slot: usize) {
        self.by_id.remove(slot as Slot, &self.hot);
        self.movers.set(slot as Slot, false);
        self.indexes.remove(slot as Slot, &self.cold[slot]);
    }

    /// Lets the indexes follow the density of the units.
    #[inline]
    pub(in crate::world) fn tune(&mut self) {
        if self.indexes.is_due() {
            self.indexes.tune(&self.hot, &self.cold, self.cell_size);
        }
    }
}
