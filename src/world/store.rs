//! The units of a world, with the lookup by id and the spatial indexes kept in step.

use alloc::vec::Vec;

use super::journal::Journal;
use super::lookup::Lookup;
use super::{Cold, Hot, Sizing};
use crate::broad::{Disc, Index};
use crate::id::UnitId;
use crate::math::{Fx, Vec2};
use crate::shape::{Bounds, Convex, Hull};

/// Where a unit is stored. It changes when another unit is removed, and never affects a result.
pub(crate) type Slot = u32;

/// A body that is not round, turned to its unit's facing.
#[derive(Clone, Debug)]
struct Turned {
    slot: Slot,
    convex: Convex,
    /// The rectangle and the circle around it, from the unit's position.
    bounds: Bounds,
    circle: Disc,
}

/// An entry's radius includes a slack, so searches find a unit anywhere on its way.
#[derive(Clone, Debug, Default)]
pub(crate) struct Store {
    pub(crate) hot: Vec<Hot>,
    pub(crate) cold: Vec<Cold>,
    /// By slot: at least the unit's speed, and after an advance the length of its motion.
    slacks: Vec<Fx>,
    /// At least the length of each motion of the latest advance.
    pub(super) longest_motion: Fx,
    by_id: Lookup,
    /// Every change to `hot` or `cold` must be noted here.
    pub(crate) journal: Journal,
    turned: Vec<Turned>,
    /// By slot, the place in `turned` of each unit that has one.
    turned_at: Vec<u32>,
    /// The round bodies.
    round: Index,
    /// The circles around the other bodies. A wall may lie far from its position,
    hulls: Index,
    /// so their positions have entries of their own.
    anchors: Index,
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
    #[inline(always)]
    pub(crate) fn find(&self, id: UnitId) -> Option<Slot> {
        self.by_id.find(id, &self.hot)
    }

    /// The id must be new.
    pub(crate) fn push(&mut self, hot: Hot, cold: Cold) {
        reserve_one(&mut self.hot);
        reserve_one(&mut self.cold);
        self.journal.fit(self.hot.len());
        self.journal.note(hot.id);
        self.hot.push(hot);
        self.cold.push(cold);
        self.link(self.hot.len() as Slot - 1);
        self.tune();
    }

    pub(crate) fn remove(&mut self, slot: Slot) -> (Hot, Cold) {
        let last = self.hot.len() as Slot - 1;
        self.journal.note(self.hot[slot as usize].id);
        self.unlink(last);
        if slot != last {
            self.unlink(slot);
        }
        let removed = (self.hot.swap_remove(slot as usize), self.cold.swap_remove(slot as usize));
        if slot != last {
            self.link(slot);
        }
        self.tune();
        removed
    }

    /// Gives a unit new values under the same id.
    pub(crate) fn replace(&mut self, slot: Slot, hot: Hot, cold: Cold) {
        let (old_hot, old_cold) = (&self.hot[slot as usize], &self.cold[slot as usize]);
        let same_body = hot.is_round() && old_hot.is_round()
            || (cold.facing, &cold.shape) == (old_cold.facing, &old_cold.shape);
        let stays = same_body && (cold.faction, cold.tags) == (old_cold.faction, old_cold.tags);
        let is_in_place = (hot.position, hot.radius()) == (old_hot.position, old_hot.radius());
        let speed = cold.velocity.length_bound();
        self.journal.note(hot.id);
        if !stays {
            self.unindex(slot);
        }
        (self.hot[slot as usize], self.cold[slot as usize]) = (hot, cold);
        if !stays {
            self.index(slot);
        } else if !is_in_place || !suits(self.slack(slot), speed, hot.radius()) {
            self.slacks[slot as usize] = speed;
            self.refresh(slot);
        }
        self.tune();
    }

    #[inline(always)]
    pub(crate) fn set_position(&mut self, slot: Slot, position: Vec2) {
        self.journal.note(self.hot[slot as usize].id);
        self.shift(slot, position);
        self.tune();
    }

    #[inline(always)]
    fn shift(&mut self, slot: Slot, position: Vec2) {
        let hot = &mut self.hot[slot as usize];
        hot.position = position;
        if hot.is_round() { self.round.set_centre(slot, position) } else { self.refresh(slot) }
    }

    /// Moves each unit by the motion in its slot, and leaves its slack wide enough for that.
    pub(super) fn advance(&mut self, motions: &[Vec2]) {
        self.journal.note_all();
        self.longest_motion = Fx::ZERO;
        for (slot, &motion) in motions.iter().enumerate() {
            let slack = self.slacks[slot];
            if motion == Vec2::ZERO && slack == Fx::ZERO {
                continue;
            }
            let (hot, length) = (&mut self.hot[slot], motion.length_bound());
            let position = hot.position + motion;
            self.longest_motion = self.longest_motion.max(length);
            if !suits(slack, length, hot.radius()) {
                // With room to spare, since a unit in a crowd moves a little differently each tick.
                let roomy = length + Fx::from_bits(length.to_bits() / 8);
                self.slacks[slot] = roomy.max(self.cold[slot].velocity.length_bound());
            }
            if self.slacks[slot] != slack {
                hot.position = position;
                self.refresh(slot as Slot);
            } else if motion != Vec2::ZERO {
                self.shift(slot as Slot, position);
            }
        }
        self.tune();
    }

    #[inline]
    pub(super) fn slack(&self, slot: Slot) -> Fx {
        self.slacks[slot as usize]
    }

    pub(crate) fn set_velocity(&mut self, slot: Slot, velocity: Vec2) {
        self.slacks[slot as usize] = velocity.length_bound();
        self.cold[slot as usize].velocity = velocity;
        self.journal.note(self.hot[slot as usize].id);
        self.refresh(slot);
        self.tune();
    }

    /// Makes the units these, in these slots. A unit that kept its slot only has its entry moved.
    pub(crate) fn restore(&mut self, hot: &[Hot], cold: &[Cold]) {
        self.journal.note_all();
        let kept = self.hot.len().min(hot.len());
        let displaced =
            |store: &Self, slot: usize| slot >= kept || store.hot[slot].id != hot[slot].id;
        for slot in 0..self.hot.len() {
            if displaced(self, slot) {
                self.unlink(slot as Slot);
            }
        }
        self.hot.truncate(kept);
        self.cold.truncate(kept);
        for (slot, (hot, cold)) in hot.iter().zip(cold).enumerate() {
            if slot >= kept {
                self.push(*hot, cold.clone());
            } else if displaced(self, slot) {
                (self.hot[slot], self.cold[slot]) = (*hot, cold.clone());
                self.link(slot as Slot);
            } else if !self.hot[slot].is_like(hot) || self.cold[slot] != *cold {
                self.replace(slot as Slot, *hot, cold.clone());
            } else if self.hot[slot].position != hot.position {
                self.set_position(slot as Slot, hot.position);
            }
        }
        self.tune();
    }

    fn link(&mut self, slot: Slot) {
        self.by_id.insert(slot, &self.hot);
        self.index(slot);
    }

    fn unlink(&mut self, slot: Slot) {
        self.by_id.remove(slot, &self.hot);
        self.unindex(slot);
    }

    fn index(&mut self, slot: Slot) {
        let cold = &self.cold[slot as usize];
        let (group, tags) = (cold.faction.get(), cold.tags.to_bits());
        if self.slacks.len() <= slot as usize {
            reserve_one(&mut self.slacks);
            self.slacks.push(Fx::ZERO);
        }
        self.slacks[slot as usize] = cold.velocity.length_bound();
        let Some(shape) = &cold.shape else {
            return self.round.insert(slot, group, tags, self.position_disc(slot));
        };
        let convex = shape.turned(cold.facing);
        let bounds = convex.hull().bounds();
        let centre = bounds.centre();
        let circle = Disc { centre, radius: convex.hull().reach_from(centre) };
        if self.turned_at.len() <= slot as usize {
            self.turned_at.resize(slot as usize + 1, 0);
        }
        self.turned_at[slot as usize] = self.turned.len() as u32;
        self.turned.push(Turned { slot, convex, bounds, circle });
        self.anchors.insert(slot, group, tags, self.position_disc(slot));
        self.hulls.insert(slot, group, tags, self.hull_disc(slot));
    }

    fn unindex(&mut self, slot: Slot) {
        let tags = self.cold[slot as usize].tags.to_bits();
        if self.hot[slot as usize].is_round() {
            return self.round.remove(slot, tags);
        }
        self.anchors.remove(slot, tags);
        self.hulls.remove(slot, tags);
        let place = self.turned_at[slot as usize];
        self.turned.swap_remove(place as usize);
        if let Some(moved) = self.turned.get(place as usize) {
            self.turned_at[moved.slot as usize] = place;
        }
    }

    /// Updates the entries of a unit whose position, radius or slack changed.
    fn refresh(&mut self, slot: Slot) {
        if self.hot[slot as usize].is_round() {
            return self.round.set_disc(slot, self.position_disc(slot));
        }
        self.anchors.set_disc(slot, self.position_disc(slot));
        self.hulls.set_disc(slot, self.hull_disc(slot));
    }

    #[inline]
    fn position_disc(&self, slot: Slot) -> Disc {
        let hot = &self.hot[slot as usize];
        Disc { centre: hot.position, radius: hot.radius() + self.slack(slot) }
    }

    fn hull_disc(&self, slot: Slot) -> Disc {
        let (position, circle) = (self.position_disc(slot), self.turned(slot).circle);
        Disc { centre: position.centre + circle.centre, radius: position.radius + circle.radius }
    }

    #[inline]
    fn turned(&self, slot: Slot) -> &Turned {
        &self.turned[self.turned_at[slot as usize] as usize]
    }

    #[inline]
    fn tune(&mut self) {
        if self.round.is_due() | self.anchors.is_due() | self.hulls.is_due() {
            self.tune_indexes();
        }
    }

    #[cold]
    fn tune_indexes(&mut self) {
        let [mut round, mut anchors, mut hulls] =
            [&mut self.round, &mut self.anchors, &mut self.hulls].map(core::mem::take);
        round.tune(|slot| self.position_disc(slot), self.cell_size);
        anchors.tune(|slot| self.position_disc(slot), self.cell_size);
        hulls.tune(|slot| self.hull_disc(slot), self.cell_size);
        (self.round, self.anchors, self.hulls) = (round, anchors, hulls);
    }

    /// The bounds in the world of a body that is not round.
    #[inline(always)]
    pub(crate) fn turned_bounds(&self, slot: Slot) -> Bounds {
        self.turned(slot).bounds.moved(self.hot[slot as usize].position)
    }

    /// The units whose bodies are not round.
    pub(crate) fn turned_slots(&self) -> impl Iterator<Item = Slot> {
        self.turned.iter().map(|turned| turned.slot)
    }

    /// A unit as a target-radius rule sees it: one hull, or the union of two.
    #[inline(always)]
    pub(crate) fn seen_as(&self, slot: Slot, rule: Sizing) -> (Hull<'_>, Option<Hull<'_>>) {
        let hot = &self.hot[slot as usize];
        if hot.is_round() || !rule.has_body {
            return (Hull::circle(rule.round(hot.radius())), None);
        }
        (self.turned(slot).convex.hull(), rule.circle.map(Hull::circle))
    }

    /// See [`Index::closest`].
    #[inline(always)]
    pub(crate) fn closest(&self, factions: u64, point: Vec2) -> Option<(Slot, Fx)> {
        if self.anchors.has_any(factions) { None } else { self.round.closest(factions, point) }
    }

    /// Calls `search` for each index that holds units of these factions as the rule sees them, with
    /// what to add to a probe's radius, and whether the rule makes all of its units round.
    /// If the rule has both a body and a circle, two of them can propose one unit.
    #[inline(always)]
    pub(crate) fn each_index(
        &self,
        factions: u64,
        rule: Sizing,
        mut search: impl FnMut(&Index, Fx, bool),
    ) {
        let circle = rule.circle.unwrap_or_default();
        // A loop, so that the search is compiled once.
        let (mut index, mut margin, mut all_round) = (&self.round, circle, true);
        let has_turned = self.hulls.has_any(factions);
        let (mut wants_hulls, mut wants_anchors) =
            (has_turned & rule.has_body, has_turned & rule.circle.is_some());
        loop {
            search(index, margin, all_round);
            (index, margin, all_round) = if core::mem::take(&mut wants_hulls) {
                (&self.hulls, Fx::ZERO, false)
            } else if core::mem::take(&mut wants_anchors) {
                (&self.anchors, circle, !rule.has_body)
            } else {
                return;
            };
        }
    }
}
